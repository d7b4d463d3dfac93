#!/bin/sh
test_description='where no hook could settle, check finds the stale mentions and repair moves them'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

git --list-cmds=main | grep -qx replay && test_set_prereq REPLAY

# As a forge does it, but with the driver.
merge_unseen () {
	git reset -q --hard "$(git commit-tree -p HEAD -p "$1" -m merged "$(git merge-tree --write-tree HEAD "$1")")"
}

# caught [RANGE]: both mentions that topic wrote are errors, until a bare repair.
caught () {
	test_expect_code 1 git agentera check "$@" >../out 2>&1 &&
	same "$(sed -n "s/:.*\[mention-stale\]\$//p" ../out | xargs)" "$PROGRESS CHANGELOG.md" &&
	git agentera repair && git add -A && git commit -m repaired && followed && git agentera check
}

# A clone with no driver, in the middle of merging topic.
without_the_tool () {
	clash 3 && git clone -q . ../mate && cd ../mate && test_expect_code 1 git merge origin/topic
}

back_with_the_tool () {
	git clone -q . ../back && cd ../back && git agentera init
}

test_expect_success 'a merge that no hook saw, in a clone that has only its history' '
	clash && merge_unseen topic && git branch -D topic && git clone -q --no-local . ../other &&
	cd ../other && git agentera init && caught HEAD^..HEAD
'

test_expect_success 'later work does not hide it, and a later mention is not blamed' '
	clash && merge_unseen topic && echo "/* Decision 4 is ours. */" >>main.c && add_decision later && save &&
	caught && grep "Decision 4 is ours" main.c
'

test_expect_success 'status looks again when a fetch brings the original of a rebased commit' '
	clash && git switch -q -c rebased topic &&
	unhooked rebase -q main &&
	git clone -q --no-local --single-branch . ../other && cd ../other &&
	same "$(git agentera status --json | jq ".stale_mentions | length")" 0 &&
	git fetch -q origin topic:topic &&
	same "$(git agentera status --json | jq ".stale_mentions | length")" 2
'

test_expect_success 'one that was mended by hand raises no alarm' '
	clash && merge_unseen topic && edit $PROGRESS "s/Decision 4/Decision 5/" &&
	edit CHANGELOG.md "s/(Decision 4)/as in Decision 5/" && save && git agentera check &&
	git agentera repair 2>&1 | grep "Nothing to repair"
'

test_expect_success 'it is not pushed' '
	clash && git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q &&
	merge_unseen topic && test_must_fail git push origin main 2>../err && grep "CHANGELOG.md:.*mention-stale" ../err &&
	caught && git push origin main
'

test_expect_success 'a teammate renumbers by hand, and forgets the mentions' '
	without_the_tool && git checkout --ours $DECISIONS && add_decision theirs && save &&
	back_with_the_tool && caught
'

test_expect_success 'a teammate accepts both sides, which fuses two entries' '
	without_the_tool && edit $DECISIONS "/^<<<<<<</d; /^=======/d; /^>>>>>>>/d" && save &&
	back_with_the_tool && git agentera repair && save && followed && git agentera check
'

test_expect_success 'an entry is renumbered by hand, in a commit of its own' '
	project && on topic "add_decision theirs && echo \"/* Decision 4 */\" >>main.c" && git switch -q topic &&
	edit $DECISIONS "s/number: 4/number: 5/" && git add -u &&
	test_must_fail git commit -m moved 2>../err && grep "main.c:2:.*mention-stale" ../err &&
	git agentera repair && grep "Decision 5" main.c
'

test_expect_success 'a stash that holds the entry and its mentions' '
	project && add_decision theirs && add_cycle theirs "Built Decision 4." &&
	echo "- Caching (Decision 4)" >>CHANGELOG.md && git stash -q && add_decision ours && save &&
	git stash pop && test_must_fail git commit -am popped && caught
'

test_expect_success 'an autostash that holds only a mention' '
	clash && git switch -q topic && echo "/* Decision 4 */" >>main.c && git rebase --autostash main 2>../err &&
	grep "git agentera repair" ../err && test_must_fail git commit -am more &&
	git agentera repair && grep "Decision 5" main.c && git commit -am more && followed
'

test_expect_success 'a line that is typed anew, after its stash was dropped, stays' '
	clash && git switch -q topic && echo "/* Decision 4 */" >>main.c && git stash -q &&
	git rebase main && git stash drop && echo "/* Decision 4 */" >>main.c &&
	git agentera repair && grep "Decision 4" main.c && git commit -am more
'

test_expect_success REPLAY 'git replay' '
	clash && git replay --onto main main..topic | git update-ref --stdin && git switch -q topic && caught
'

test_expect_success 'where history cannot tell, the line is listed and left' '
	project && decision 4 ours >>$DECISIONS && save && decision 4 theirs >>$DECISIONS && save &&
	printf "%s\n" "Decision 4" "Decision 4, Adopt theirs" >notes && (GIT_AUTHOR_DATE=2040-01-01T00:00 && export GIT_AUTHOR_DATE && save) &&
	git agentera repair 2>../err && grep -A1 "history cannot tell" ../err | grep "^notes:1:" &&
	same "$(cut -c 1-10 notes | xargs)" "Decision 4 Decision 5"
'

# A teammate has published a third Decision 4, so ours moves on, and takes the stale lines along.
publish_third () {
	git switch -q -c third "$(git merge-base main topic)" && add_decision third && save &&
	git update-ref refs/remotes/origin/main third && git remote add origin ../nowhere && git switch -q -
}

caught_again () {
	same "$(number_of third) $(number_of ours) $(number_of theirs)" "4 5 6" &&
	test_expect_code 1 git agentera check >../out 2>&1 && grep "CHANGELOG.md:.*mention-stale" ../out &&
	git agentera repair && git commit -am repaired && git agentera check &&
	grep "Built Decision 6" $PROGRESS && grep "Caching (Decision 6)" CHANGELOG.md &&
	grep "Decision 5 is ours" main.c
}

test_expect_success 'a stale line that a later merge has moved with the wrong entry' '
	clash && echo "/* Decision 4 is ours. */" >>main.c && save && publish_third &&
	merge_unseen topic && git merge origin/main && caught_again
'

test_expect_success 'and one that a later rebase has' '
	project && git switch -q -c topic && add_decision theirs && add_cycle theirs "Built Decision 4." &&
	echo "- Caching (Decision 4)" >>CHANGELOG.md && save caching && git switch -q main &&
	add_decision ours && echo "/* Decision 4 is ours. */" >>main.c && save && publish_third &&
	unhooked rebase main topic && git rebase origin/main && caught_again
'

test_expect_success 'and one that a squash has left' '
	clash && echo "/* Decision 4 is ours. */" >>main.c && save && publish_third &&
	unhooked merge --squash topic && unhooked commit -qm squashed && git rebase origin/main && caught_again
'

test_expect_success 'and one that was left behind by hand' '
	project && on topic "add_decision theirs && echo \"/* Decision 4 */\" >>main.c" && publish_third &&
	git switch -q topic && edit $DECISIONS "s/number: 4/number: 5/" && decision 4 ours >>$DECISIONS &&
	unhooked commit -qam moved && git merge origin/main &&
	cp -R . ../unhinted && git agentera repair && grep "Decision $(number_of theirs) " main.c &&
	cd ../unhinted && rm .git/agentera/hints &&
	git agentera repair 2>&1 | grep -A1 "history cannot tell" | grep "^main.c:2: Decision 5 → 6"
'

test_expect_success 'and one whose number was vacated by hand, and filled later' '
	project && on topic "add_decision theirs && echo \"/* Decision 4 is theirs. */\" >>main.c" && publish_third &&
	git switch -q topic && edit $DECISIONS "s/number: 4/number: 5/" && unhooked commit -qam moved &&
	decision 4 ours >>$DECISIONS && unhooked commit -qam filled && git merge origin/main &&
	test_expect_code 1 git agentera check && git agentera repair &&
	grep "Decision $(number_of theirs) is theirs" main.c
'

test_expect_success 'a side with several entries and no stale line leaves no hint' '
	project && on topic "add_decision one && add_decision two && echo \"/* Decision 4 */\" >>main.c" &&
	publish_third && git switch -q topic && git merge origin/main 2>../said && ! grep warning ../said &&
	test ! -e .git/agentera/hints
'

test_expect_success 'the rule can be turned off' '
	clash && merge_unseen topic && test_expect_code 1 git agentera check &&
	git -c agentera.rule.mention-stale=off agentera check
'

test_done
