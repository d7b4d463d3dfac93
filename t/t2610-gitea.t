#!/bin/sh
test_description='ten requests through the buttons of a real forge'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

if ! command -v gitea >/dev/null || ! command -v curl >/dev/null; then
	test -z "$AGENTERA_ALL_TOOLS" || error "gitea or curl is missing"
	skip_all='gitea or curl is missing'
	test_done
fi

# Gitea writes hooks that do not bear the space in the name of the trash directory.
forge=$(mktemp -d) || exit
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')
site=http://team:$password@127.0.0.1:$port
export no_proxy=127.0.0.1 NO_PROXY=127.0.0.1
cat >"$forge/app.ini" <<EOF
WORK_PATH = $forge
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
ROOT_URL = http://127.0.0.1:$port/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = $forge/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
EOF

# api METHOD PATH [JSON]
api () {
	curl -sS --fail-with-body -X "$1" -H 'Content-Type: application/json' ${3:+-d "$3"} "$site/api/v1/$2"
}

# patiently COMMAND...: the forge does its work in queues.
patiently () {
	for _ in $(seq 240); do
		"$@" && return
		sleep 0.5
	done
	false
}

# adr NUMBER TOPIC
adr () {
	mkdir -p docs/adr &&
	printf '# %d. Use %s\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use %s.\n' "$1" "$2" "$2" \
		>"docs/adr/$(printf %04d "$1")-use-$2.md"
}

request () {
	add_decision "$1" && add_cycle "$1" "Decision 4 is about $1." && adr 3 "$1" &&
	echo "/* Decision 4, Cycle 4, ADR-0003; after Decision 3 and ADR-0002 */" >"$1.c"
}

is_mergeable () {
	api GET "repos/team/project/pulls/$1" |
		jq -e --arg tip "$(git rev-parse "origin/r$1")" '.mergeable and .head.sha == $tip' >/dev/null
}

# press NUMBER BUTTON
press () {
	api POST "repos/team/project/pulls/$1/merge" "{\"Do\": \"$2\"}"
}

# answers STATUS NUMBER BUTTON
answers () {
	press "$2" "$3" 2>&1 | grep "error: $1"
}

land () {
	patiently is_mergeable "$1" && patiently press "$@" && git agentera catch-up --push --all
}

test_expect_success 'the forge starts' '
	gitea -c "$forge/app.ini" migrate >"$forge/log" &&
	gitea -c "$forge/app.ini" admin user create --username team --password "$password" \
		--email team@example.com --must-change-password=false &&
	{ gitea -c "$forge/app.ini" web >"$forge/log" 2>&1 & } && server=$! &&
	cleanup "kill $server; wait $server; rm -rf \"$forge\"" &&
	patiently api GET version && api POST user/repos "{\"name\": \"project\"}" >/dev/null
'

test_expect_success 'ten requests each take Decision 4, Cycle 4 and ADR-0003' '
	plain_project && adr 1 records && adr 2 git && save && git agentera init && save "set up" &&
	git tag start && for n in $(seq 10); do on "r$n" "request r$n" || return; done &&
	git remote add origin "$site/team/project.git" && git push -q origin main && git push -q --all origin &&
	for n in $(seq 10); do
		patiently api POST repos/team/project/pulls "{\"base\": \"main\", \"head\": \"r$n\", \"title\": \"r$n\"}" \
			>/dev/null || return
	done
'

test_expect_success 'the rebase button lands a request that needs nothing' '
	land 1 rebase
'

# It replays the commits of the author, and leaves out every merge.
test_expect_success 'it refuses one that has been caught up' '
	patiently is_mergeable 2 && patiently answers 409 2 rebase
'

test_expect_success 'merge and squash land the others, with only catch-up in between' '
	for n in 2 4 6 8; do land $n merge && land $((n + 1)) squash || return; done && land 10 merge &&
	git merge -q --ff-only origin/main
'

test_expect_success 'no number stands twice, and no mention is stale' '
	for n in $(seq 10); do
		grep "Decision $((n + 3)), Cycle $((n + 3)), .*after Decision 3 and ADR-0002" "r$n.c" &&
		git agentera show decision $((n + 3)) | grep "Adopt r$n\$" &&
		git agentera show cycle $((n + 3)) | grep "Decision $((n + 3)) is about r$n\." || return
	done &&
	git agentera check && git agentera check start..main && git agentera repair && is_clean
'

test_expect_success 'the same holds of the ADRs' '
	grep docs/adr .agentera/config && same "$(git ls-files docs/adr | count_lines)" 12 &&
	for n in $(seq 10); do
		number=$(printf %04d $((n + 2))) &&
		grep "^# $((n + 2))\. Use r$n\$" "docs/adr/$number-use-r$n.md" && grep "ADR-$number;" "r$n.c" || return
	done
'

test_done
