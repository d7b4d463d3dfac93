#!/bin/sh
test_description='git agentera why'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

reasons () {
	asked '[.entries[] | "\(.entry.choice // .entry.what | split(" ")[1]) \(.clues[0].type)"] | join(", ")' why "$@"
}

test_expect_success 'cited, then in a message, then recorded with it' '
	project && mkdir src && seq 40 >src/index.c && add_decision together && save &&
	edit src/index.c "s/^30$/See Decision 2; D1 = 0/" && save "fix: follow Decision 3" &&
	same "$(reasons src/index.c)" "topic2 cited, topic3 message, together recorded" &&
	git agentera why src/index.c | grep "^    cited at line 30$" &&
	same "$(cd src && reasons index.c -n 1)" "topic2 cited" &&
	same "$(asked .omitted why src -n 1)" 2
'

test_expect_success 'a line has its own commits, also after a rename and an edit' '
	git mv src/index.c src/list.c && save &&
	same "$(reasons src/list.c)" "topic2 cited, topic3 message, together recorded" &&
	same "$(reasons src/list.c:2)" "together recorded" &&
	edit src/list.c "1,10d" &&
	same "$(reasons src/list.c:20)" "topic2 cited, topic3 message, together recorded" &&
	same "$(reasons src/list.c:22-23)" "topic2 cited, together recorded"
'

test_expect_success 'a commit that touched everything tells little' '
	add_cycle sweep && for n in $(seq 30); do echo "$n" >"src/$n.c" || return; done &&
	save "reformat, as Decision 1 wants" &&
	same "$(reasons src/list.c)" \
		"topic2 cited, topic3 message, together recorded, topic1 message, sweep recorded"
'

test_expect_success 'a deleted file has its history, and what never was is refused' '
	git rm -q src/1.c && save &&
	same "$(reasons src/1.c)" "topic1 message, sweep recorded" &&
	test_expect_code 1 git agentera why src/none.c &&
	test_expect_code 1 git agentera why src/2.c:2 &&
	test_expect_code 1 git agentera why ../outside &&
	test_expect_code 129 git agentera why src/2.c:0
'

test_expect_success 'a message means the number of its day' '
	project && git switch -q -c topic && add_decision theirs && save &&
	echo cache >cache.c && save "follow Decision 4" &&
	git switch -q main && add_decision ours && save && git merge -q topic &&
	same "$(reasons cache.c)" "theirs message"
'

test_expect_success 'a stale mention counts for the entry that it was written of' '
	stale_merge && same "$(reasons theirs.c)" "theirs cited"
'

test_expect_success 'entities are cited by id, and recorded with their files' '
	fresh_repo && decision 1 old | entity decisions/decision aaaaaaaaaa && save &&
	decision 1 new | entity decisions/decision bbbbbbbbbb && echo "see aaaaaaaaaa" >a.c && save &&
	same "$(reasons a.c)" "old cited, new recorded"
'

test_done
