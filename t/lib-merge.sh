# shellcheck shell=sh
# For tests of merges: two branches that part, and one file merged from three texts.

# on BRANCH COMMANDS: runs them there, commits, and comes back. A new branch starts at HEAD.
on () {
	{ git switch -q "$1" 2>/dev/null || git switch -q -c "$1"; } && eval "$2" && save && git switch -q -
}

# number_of TOPIC [FILE]: the number of the full entry about it.
number_of () {
	tr -d '\r' <"${2:-$DECISIONS}" |
		awk -v topic="$1" '/- number:/ { n = $3 } /(choice|what):/ && $NF == topic { print n }'
}

# clash: main and topic each add Decision 4. Topic mentions its own in later commits.
clash () {
	project "$@" && part_ways
}

part_ways () {
	on topic "add_decision theirs" &&
	on topic "add_cycle theirs 'Built Decision $(next_number "$DECISIONS").'" &&
	on topic "echo '- Caching (Decision $(next_number "$DECISIONS"))' >>CHANGELOG.md" &&
	add_decision ours && save
}

# followed: topic's decision is 5 now, and its mentions are committed so.
followed () {
	is_clean &&
	same "$(number_of ours) $(number_of theirs)" "4 5" &&
	git grep -q "Built Decision 5" HEAD -- "$PROGRESS" &&
	git grep -q "Caching (Decision 5)" HEAD -- CHANGELOG.md
}

# texts: splits stdin at lines of four dashes into base, ours, theirs and expect.
texts () {
	fresh_repo &&
	awk 'BEGIN { split("base ours theirs expect", name); n = 1; for (i in name) printf "" >name[i] }
		/^----$/ { n++; next } { print >name[n] }'
}

# drive PATH: merges those files as the artifact at PATH, into ours.
drive () {
	git agentera driver merge -- base ours theirs 7 "$1"
}

# merges_to PATH, conflicts_to PATH: with the texts on stdin.
merges_to () {
	texts && drive "$1" && test_cmp expect ours
}

conflicts_to () {
	texts && test_expect_code 1 drive "$1" && test_cmp expect ours
}

# markdown PATH OUTCOME TITLE: a test of one of those, with the texts on stdin.
markdown () {
	cat >"$HOME/texts"
	test_expect_success "$3" "$2 $1 <\"\$HOME/texts\""
}
