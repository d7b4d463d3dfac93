# shellcheck shell=sh disable=SC2034 # the tests use the variables
# A project whose program is to be made smaller, and an evaluator that runs and weighs it.

# shellcheck source=t/test-lib.sh
. "$(dirname "$0")/test-lib.sh"

REGISTER=.git/agentera/experiments/size.jsonl
OBJECTIVE=.agentera/optimera/size/objective.yaml
EXPERIMENTS=.agentera/optimera/size/experiments.yaml

# program BYTES [FAULT]: writes double.sh at that size. FAULT names a way to misbehave.
cat >"$HOME/program" <<'EOF'
#!/bin/sh
test "$2" = RED && factor=3 || factor=2
printf "%-$(($1 - 1))s\n" "echo \$((\$1 * $factor)) # $2" >double.sh
EOF
chmod +x "$HOME/program"

program () {
	"$HOME/program" "$@"
}

# lab: enters a new project, tagged base, in which double.sh has 100 bytes.
lab () {
	project 1 && program 100 && cat >measure.sh <<'EOF' && chmod +x measure.sh && save && git tag base
#!/bin/sh
state=present
bytes=$(($(wc -c <double.sh)))
test "$(sh double.sh 21)" = 42 && pass=true || pass=false
caller () {
	pid=$$
	until ps -o comm= -p $pid | grep -q 'git-agentera$'; do pid=$(ps -o ppid= -p $pid); done
	echo $pid
}
case $(cat double.sh) in
*UNREADABLE*) state=unreadable ;;
*EXIT*) trap 'exit 3' EXIT ;;
*CHATTER*) trap 'echo done' EXIT ;;
*HANG*) sleep 60 & echo $! >"$HOME/sleeper" && wait ;;
*LITTER*) echo log >litter && echo "# formatted" >>double.sh ;;
*SWITCH*) git switch -q elsewhere ;;
*CRASH*) kill -KILL "$(caller)" && exit ;;
*SIGNAL*) kill -TERM "$(caller)" && sleep 60 ;;
esac
echo "measuring"
echo "{\"schema_version\": 1, \"name\": \"size\", \"pass\": $pass, \"score\": -$bytes," \
	"\"metric\": $bytes, \"metric_state\": \"$state\", \"direction\": \"minimize\"}"
EOF
}

start () {
	git agentera experiment start size --evaluator ./measure.sh "$@"
}

size () {
	wc -c <double.sh | tr -d ' '
}

decisions () {
	jq -r '.decision // empty' $REGISTER | paste -s -d ' ' -
}

statuses () {
	sed -n 's/^ *status: //p' $EXPERIMENTS | paste -s -d ' ' -
}

is_dead () {
	case $(ps -o stat= -p "$1") in "" | Z*) ;; *) false ;; esac
}

# veto SCRIPT [HOOK]: makes it the only hook of the commands that `vetoed` runs.
veto () {
	rm -rf "$HOME/veto" && mkdir "$HOME/veto" &&
	printf '#!/bin/sh\n%s\n' "$1" >"$HOME/veto/${2:-pre-commit}" && chmod +x "$HOME"/veto/*
}

vetoed () {
	git -c core.hooksPath="$HOME/veto" "$@"
}

# crash_in HOOK N ARGS...: runs git agentera ARGS, and kills it in that hook of its Nth commit.
crash_in () {
	veto "echo >>\"\$HOME/veto/count\"
test \$(wc -l <\"\$HOME/veto/count\") -eq $2 || exit 0
kill -KILL \$PPID \$(ps -o ppid= -p \$PPID)" "$1" &&
	shift 2 &&
	test_expect_code 137 vetoed agentera "$@"
}
