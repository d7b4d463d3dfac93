#!/bin/sh
test_description='the manual names all that the program offers'
. "$(dirname "$0")/test-lib.sh"

MANUAL=$AGENTERA_SOURCE/Documentation

# commands [PARENT]: those that -h lists.
commands () {
	git agentera "$@" -h | sed -n 's/^   \([a-z][a-z-]*\) .*/\1/p'
}

# offered COMMAND: its subcommands, and the long options of it and of those.
offered () {
	commands "$1" &&
	for subcommand in "" $(commands "$1"); do
		git agentera "$1" ${subcommand:+"$subcommand"} -h
	done | sed -n 's/^    \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

test_expect_success 'each command is in the overview, and has a page with its options' '
	fresh_repo && commands >../commands && grep -x status ../commands &&
	offered todo | grep -x -e --severity &&
	for command in $(cat ../commands); do
		grep -q "\`$command\`" "$MANUAL/git-agentera.adoc" || echo "$command"
		for word in $(offered "$command"); do
			grep -q -e "$word" "$MANUAL/git-agentera-$command.adoc" || echo "$command $word"
		done
	done >../missing &&
	test_must_be_empty ../missing
'

test_expect_success 'each rule is described' '
	git agentera check --rules | cut -d " " -f 1 >../rules && grep -x syntax ../rules &&
	for rule in $(cat ../rules); do
		grep -q -e "\`$rule\`" -e "^|$rule " "$MANUAL"/*.adoc || echo "$rule"
	done >../missing &&
	test_must_be_empty ../missing
'

test_done
