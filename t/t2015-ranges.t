#!/bin/sh
test_description='how a range is spelled once its entries have moved'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# noted TEXT: a project of nine decisions, whose TODO.md says that.
noted () {
	project 9 && echo "$1" >>TODO.md && save
}

# moved FROM TO TEXT: what the note reads after that move, which the hooks accept.
moved () {
	git agentera renumber --force "D$1" "$2" && same "$(tail -n 1 TODO.md)" "$3" &&
	git -c agentera.rule.entry-renumbered=off commit -q -a -m "move $1"
}

test_expect_success 'entries that move one by one end in one range' '
	noted "See Decisions 1-4 for that." &&
	moved 1 21 "See Decisions 21 and 2-4 for that." &&
	moved 2 22 "See Decisions 21-22 and 3-4 for that." &&
	moved 3 23 "See Decisions 21-23 and 4 for that." &&
	moved 4 24 "See Decisions 21-24 for that." && git agentera check
'

test_expect_success 'and so they do from the other end, and with the name repeated' '
	noted "See D1–D3." &&
	moved 3 23 "See D1–D2 and D23." &&
	moved 2 22 "See D1 and D22–D23." &&
	moved 1 21 "See D21–D23." && git agentera check
'

test_expect_success 'a list has commas, and one "and"' '
	noted "Decisions 9 and 1-5" &&
	moved 2 12 "Decisions 9, 1, 12 and 3-5" &&
	moved 4 14 "Decisions 9, 1, 12, 3, 14 and 5" &&
	noted "Decisions 1-3, and 7" && moved 2 12 "Decisions 1, 12, 3, and 7" &&
	noted "Decisions 1, 5-6 and 9" && moved 7 17 "Decisions 1, 5-6 and 9" &&
	moved 9 7 "Decisions 1 and 5-7"
'

test_expect_success 'the parts of a range in the singular stay mentions' '
	noted "Decision 1-2 say so" &&
	moved 2 12 "Decision 1 and Decision 12 say so" &&
	moved 12 13 "Decision 1 and Decision 13 say so"
'

test_expect_success 'in a list without a range only the digits change' '
	noted "Decisions 8, 9, and 2" && moved 2 10 "Decisions 8, 9, and 10"
'

# merged TEXT EXPECTED: topic says that of its Decisions 4 to 6, which become 5 to 7.
merged () {
	project && note=$1 &&
	on topic 'add_decision a && add_decision b && add_decision c && echo "$note" >notes.txt' &&
	add_decision ours && save && git merge -q topic && same "$(cat notes.txt)" "$2" &&
	git agentera check && git agentera repair && is_clean
}

test_expect_success 'numbers that were consecutive before stay as they were written' '
	merged "Decisions 4-5 and 6" "Decisions 5-6 and 7"
'

test_expect_success 'a part of a range is not taken for the stale number that it replaces' '
	merged "We rely on Decisions 3-4 and 5 for the cache" "We rely on Decisions 3, 5 and 6 for the cache"
'

test_done
