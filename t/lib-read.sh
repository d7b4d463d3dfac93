# shellcheck shell=sh
# For the tests of status, show, log and diff.

# asked FILTER COMMAND...: the command's JSON, through jq.
asked () {
	filter=$1 && shift &&
	git agentera "$@" --json >"$HOME/answer" && jq -c -r "$filter" "$HOME/answer"
}

# save_on DATE: commits everything, as of noon that day.
save_on () {
	(
		export GIT_AUTHOR_DATE="$1T12:00:00" GIT_COMMITTER_DATE="$1T12:00:00" &&
		git add -A && git commit -q --no-verify --allow-empty -m "on $1"
	)
}

# keep_few: two full entries and two archive lines, so that few entries are enough to drop one.
keep_few () {
	for name in decisions progress todo; do
		git config "agentera.$name.full" 2 && git config "agentera.$name.archived" 2 || return
	done
}

compacted () {
	git agentera compact >/dev/null && save compact
}

# write_plan STATUS[:DEPENDENCY]...: one task for each.
write_plan () {
	number=0 &&
	{
		printf '%s\n' "header: {level: light, created: 2026-05-01, status: active, title: Ship it}" \
			"what: Ship" "why: It is time" "tasks:" &&
		for task; do
			number=$((number + 1))
			case $task in *:*) needs="'${task#*:}'" ;; *) needs= ;; esac
			echo "- {number: $number, name: Step $number, status: ${task%:*}, depends_on: [$needs]}"
		done
	} >.agentera/plan.yaml
}

# entity ARTIFACT/KIND ID: makes one of the fields on stdin, and turns the layout on.
entity () {
	mkdir -p ".agentera/entities/$1" &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	{ printf '%s\n' "id: $2" "artifact: ${1%/*}" "record:" && sed '/^- number:/d; s/^ \{0,1\}/   /'; } \
		>".agentera/entities/$1/$2.yaml"
}

# v1_decision NUMBER TOPIC: prints an entry of DECISIONS.md.
v1_decision () {
	printf '%s\n' "## Decision $1 · 2026-05-04" "" "**Question**: How should we handle $2?" \
		"**Choice**: Adopt $2" "**Reasoning**: The reason for $2." "**Confidence**: firm" ""
}

# stale_merge: a merge that no hook saw has made Decision 4 of theirs.c 5. That of ours.c stays.
stale_merge () {
	project && git switch -q -c topic &&
	add_decision theirs && echo "/* Cached, as Decision 4 says. */" >theirs.c && save &&
	git switch -q main &&
	add_decision ours && echo "/* Decision 4 wants it sorted. */" >ours.c && save &&
	unhooked merge -q topic &&
	grep "Decision 4" theirs.c
}
