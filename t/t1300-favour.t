#!/bin/sh
test_description='-X ours and -X theirs'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# reword WORD: edits a field, an item and a line of prose.
reword () {
	edit $DECISIONS "s/handle topic1?/handle $1?/" && edit TODO.md "s/ISS-1: .*/& $1/" &&
	echo "Made $1." >DESIGN.md
}

# Beside those conflicts, each side adds a Decision 4.
quarrel () {
	project && echo Made. >DESIGN.md && save && on topic "reword there" && part_ways && reword here && save
}

won () {
	followed && git agentera check && grep "handle $1?" $DECISIONS && grep "ISS-1: .* $1$" TODO.md &&
	same "$(cat DESIGN.md) $(grep -c ISS-1 TODO.md)" "Made $1. 1"
}

while read -r winner command; do
	test_expect_success "git $command" '
		quarrel && git $command </dev/null && won $winner
	'
done <<EOF
here merge -X ours topic
there merge -Xours -Xtheirs topic
there pull --no-rebase --strategy-option=theirs . topic
here rebase -X ours main topic
there rebase -X theirs main topic
there cherry-pick -X theirs ..topic
EOF

test_expect_success 'the options of the branch count' '
	quarrel && git config branch.main.mergeOptions "--no-ff -X theirs" && git merge topic && won there
'

test_expect_success 'a rebase and a run of picks keep it when they go on' '
	for command in "rebase -X theirs main topic" "cherry-pick -X theirs ..topic"; do
		project && echo Made. >DESIGN.md && save && on topic "git rm -q main.c" && on topic "reword there" &&
		part_ways && reword here && echo more >>main.c && save &&
		test_expect_code 1 git $command && git rm -q main.c &&
		GIT_EDITOR=true git "${command%% *}" --continue && won there || return
	done
'

test_expect_success 'a message or another option is not taken for it' '
	quarrel && test_expect_code 1 git merge -X patience -m "as with -X ours" topic &&
	grep "^<<<<<<<" TODO.md
'

test_expect_success 'a log that does not parse stays in conflict, with the entries of both' '
	project && on topic "add_decision theirs && echo \"]\" >>$DECISIONS" && add_decision ours && save &&
	test_expect_code 1 git merge -X ours topic 2>../err && grep "would drop more" ../err &&
	grep "Adopt theirs" $DECISIONS && grep "Adopt ours" $DECISIONS
'

test_done
