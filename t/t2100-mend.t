#!/bin/sh
test_description='resolve and repair'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

keep_both () {
	git show :2:$DECISIONS >$DECISIONS && decision 4 theirs >>$DECISIONS && save
}

test_expect_success 'resolve finishes and stages a merge that had no driver' '
	plain_project && part_ways && test_expect_code 1 git merge topic &&
	git agentera resolve && git commit --no-edit && followed
'

test_expect_success 'resolve does not overwrite what a person wrote' '
	plain_project && part_ways && test_expect_code 1 git merge topic && echo "# mine" >>$DECISIONS &&
	test_expect_code 1 git agentera resolve && grep "# mine" $DECISIONS &&
	git agentera resolve --force && git commit --no-edit && followed
'

test_expect_success 'nor an edit that adds no line which the sides lack' '
	plain_project && part_ways && test_expect_code 1 git merge topic &&
	edit $DECISIONS "s/context: It came up in review./confidence: provisional/" && cp $DECISIONS ../edited &&
	test_expect_code 1 git agentera resolve 2>../err && grep "has been edited" ../err &&
	test_cmp ../edited $DECISIONS
'

test_expect_success 'resolve marks a true conflict, and finishes once it is chosen' '
	plain_project && part_ways && on topic "edit $DECISIONS 13s/provisional/firm/" &&
	edit $DECISIONS 13s/provisional/exploratory/ && save && test_expect_code 1 git merge topic &&
	test_expect_code 1 git agentera resolve && same "$(grep -c "^<<<<<<<" $DECISIONS)" 1 &&
	edit $DECISIONS "/^<<<<<<</,/^=======/d; /^>>>>>>>/d" && git add $DECISIONS &&
	git agentera resolve && git commit --no-edit && followed
'

test_expect_success 'resolve needs a merge' '
	project && test_expect_code 1 git agentera resolve 2>../err && grep "no merge" ../err
'

test_expect_success 'repair mends a merge that kept both, and a second run does nothing' '
	plain_project && part_ways && test_expect_code 1 git merge topic && keep_both &&
	git agentera repair --dry-run >../diff && grep -x "+- number: 5" ../diff && is_clean &&
	git agentera repair && save && followed && git agentera repair && is_clean
'

test_expect_success 'repair does not undo what was typed in a merge that fused two entries' '
	plain_project && part_ways && echo "*.yaml merge=union" >.git/info/attributes &&
	git merge --no-commit topic && edit $DECISIONS "s/handle topic1?/handle the first topic?/" && save &&
	test_expect_code 1 git agentera repair 2>../err && grep "line 4 was typed in it" ../err && is_clean
'

test_expect_success 'repair gives the number to the trunk, whichever parent that is' '
	plain_project && part_ways && git switch -q topic && test_expect_code 1 git merge main &&
	git show :2:$DECISIONS >$DECISIONS && decision 4 ours >>$DECISIONS && save &&
	git agentera repair && save && followed && same "$(numbers $DECISIONS)" "1 2 3 4 5"
'

# published_both KEEPING OPTION: topic merges main without the tool, and is published as the trunk.
published_both () {
	plain_project && part_ways && git remote add origin ../none && git update-ref refs/remotes/origin/main main && git switch -q topic &&
	test_expect_code 1 git merge origin/main && $1 && git add -A && git commit -q "$2" &&
	git update-ref refs/remotes/origin/main topic && git switch -q -C main
}

keep_whole () {
	git show :2:$DECISIONS >$DECISIONS && decision 4 ours >>$DECISIONS
}

keep_fused () {
	edit $DECISIONS "/^[<=>]\{7\}/d"
}

for keeping in keep_whole keep_fused; do
	test_expect_success "repair knows by the reflog or the subject which was published first: $keeping" '
		published_both "$keeping" -mboth && git agentera repair && save && followed &&
		published_both "$keeping" --no-edit && git reflog expire --expire=all --all &&
		git agentera repair && save && followed
	'
done

test_expect_success 'repair drops a copy, moves an uncommitted twin, and sorts' '
	project && { decision 5 later && decision 2 topic2 && decision 3 twin; } >>$DECISIONS &&
	git agentera repair && same "$(numbers $DECISIONS) $(number_of topic3) $(number_of twin)" "1 2 3 5 6 3 6"
'

test_expect_success 'after a stash pop, repair moves the uncommitted mentions' '
	project && add_decision stashed && echo "- [ ] Try Decision 4" >>TODO.md && git stash -q &&
	add_decision ours && echo "- Done: Decision 4" >>CHANGELOG.md && save &&
	git stash pop 2>../err && grep "git agentera repair" ../err && git agentera repair && git agentera repair &&
	same "$(number_of stashed)" 5 && grep "Try Decision 5" TODO.md && grep "Done: Decision 4" CHANGELOG.md
'

test_expect_success 'a stashed mention of a committed entry that moves' '
	clash && git switch -q topic && echo "- [ ] Try Decision 4" >>TODO.md &&
	git merge --autostash main 2>../err && grep "git agentera repair" ../err &&
	git agentera repair && grep "Try Decision 5" TODO.md
'

test_expect_success 'resolve also mends a file that merged by lines, cleanly and wrongly' '
	plain_project && part_ways && edit CHANGELOG.md "s/^## .Unreleased.\$/&\n\n## [1.0.0]/" && save &&
	test_expect_code 1 git merge topic && git agentera resolve &&
	sed "/1.0.0/q" CHANGELOG.md | grep "Caching (Decision 5)"
'

test_expect_success 'repair follows all that was rebased with the entry, and nothing written later' '
	plain_project && part_ways && test_expect_code 1 git rebase main topic &&
	git show main:$DECISIONS >$DECISIONS && decision 4 theirs >>$DECISIONS &&
	git add -u && git rebase --continue &&
	echo "- [ ] Later, on Decision 4" >>TODO.md && git commit --date="2099-01-01 00:00" -am later &&
	git agentera repair && save && followed && grep "Later, on Decision 4" TODO.md
'

test_done
