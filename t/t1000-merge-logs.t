#!/bin/sh
test_description='numbered logs through the operations of git'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

test_expect_success 'a clash moves theirs, and says so' '
	clash && git merge topic 2>../err && followed && grep -x "Decision 4 → 5" ../err
'

test_expect_success 'a pull moves ours, since theirs is published' '
	for how in --no-rebase --rebase; do
		project && git clone -q . ../clone && add_decision published && save &&
		cd ../clone && git agentera init && add_decision first && add_decision second && save &&
		git pull $how && same "$(number_of published) $(number_of first) $(number_of second)" "4 5 6" ||
		return 1
	done
'

test_expect_success 'a trunk that is pulled by its URL counts as published' '
	project && git clone -q . ../clone && add_decision published && save &&
	cd ../clone && git remote remove origin && git agentera init && add_decision local && save &&
	git pull ../project main && same "$(number_of published) $(number_of local)" "4 5"
'

test_expect_success 'agentera.trunk names who keeps the number' '
	clash && git config agentera.trunk topic && git merge topic &&
	same "$(number_of theirs) $(number_of ours)" "4 5" && grep "Built Decision 4" $PROGRESS
'

test_expect_success 'an entry that was picked, and then edited on both sides, is one' '
	clash && git cherry-pick topic~2 && edit $DECISIONS "s/Adopt theirs/Really adopt theirs/" && save &&
	on topic "edit $DECISIONS \"s/handle theirs/deal with theirs/\"" && git merge topic &&
	same "$(numbers $DECISIONS)" "1 2 3 4 5" &&
	grep "Really adopt theirs" $DECISIONS && grep "deal with theirs" $DECISIONS
'

test_expect_success 'the edit of an entry that we lack does not land on its namesake' '
	clash && on topic "edit $DECISIONS \"\\\$s/provisional/firm/\"" &&
	test_expect_code 1 git cherry-pick topic &&
	sed "/^<<<<<<</,/^>>>>>>>/d" $DECISIONS >../ours && ! grep firm ../ours
'

test_expect_success 'an edit finds an entry whose number and title have both changed' '
	clash && git merge topic && edit $DECISIONS "s/choice: Adopt theirs/choice: Prefer theirs/" && save &&
	on topic "edit $DECISIONS \"\\\$s/provisional/firm/\"" && git merge topic &&
	same "$(numbers $DECISIONS) $(tail -n 1 $DECISIONS)" "1 2 3 4 5   confidence: firm"
'

test_expect_success 'a criss-cross merge keeps each entry once' '
	clash && main=$(git rev-parse main) && git merge topic && add_decision more && save &&
	on topic "git merge $main && add_decision extra" && git merge topic &&
	same "$(numbers $DECISIONS)" "1 2 3 4 5 6 7" && grep "Built Decision $(number_of theirs)" $PROGRESS
'

test_expect_success 'two full logs merge into a full log' '
	clash 10 && for branch in topic main; do
		git switch -q $branch && git agentera compact && save || return 1
	done && git merge topic &&
	same "$(numbers $DECISIONS)" "3 4 5 6 7 8 9 10 11 12" && same "$(grep -c summary: $DECISIONS)" 2
'

test_expect_success 'only a true merge may archive an edit that the trunk lacks' '
	project 10 && on topic "edit $PROGRESS \"/Built topic1\\\$/,\\\$s/Nothing/Precious/\"" &&
	add_cycle new && git agentera compact && save && start=$(git rev-parse HEAD) &&
	git merge topic && ! grep Precious $PROGRESS && git reset -q --hard $start &&
	git merge --squash topic && git grep --cached Precious && git reset -q --hard &&
	git rebase main topic && grep Precious $PROGRESS
'

test_expect_success 'numbers that a side has spent and dropped are not given out again' '
	project && on topic "add_cycle theirs" &&
	{ echo cycles: && cycle 70 newest && echo archive: && echo "- summary: \"Cycle 69: Older\""; } >$PROGRESS &&
	save && git merge topic && same "$(number_of theirs $PROGRESS)" 71
'

test_expect_success 'a conflict honours the style and the size of markers' '
	project && echo "*.yaml conflict-marker-size=9" >>.gitattributes && save &&
	on topic "edit $DECISIONS \"\\\$s/provisional/firm/\"" && edit $DECISIONS "\$s/provisional/exploratory/" && save &&
	test_expect_code 1 git -c merge.conflictStyle=diff3 merge topic &&
	same "$(tail -n 7 $DECISIONS | cut -c 1-15 | sed "s/ [A-Za-z0-9]*$//" | tr -d " \n")" \
		"<<<<<<<<<confidence:|||||||||confidence:=========confidence:>>>>>>>>>"
'

test_expect_success 'what does not parse is merged by lines, and named' '
	clash && on topic "edit $DECISIONS \"s/choice: Adopt theirs/choice: a: b/\"" &&
	test_expect_code 1 git merge topic 2>../err && grep "decisions.yaml:[0-9]*:[0-9]*: " ../err &&
	grep "^<<<<<<<" $DECISIONS
'

test_expect_success 'the driver leaves no state but the cache' '
	clash && rm -rf .git/agentera/cache && find .git -type f ! -path "*/objects/*" | sort >../before &&
	git merge-tree --write-tree main topic >../tree && rm -rf .git/agentera/cache &&
	find .git -type f ! -path "*/objects/*" | sort | test_cmp ../before - && is_clean &&
	git grep -q "number: 5" "$(cat ../tree)"
'

test_expect_success 'a pick that the trunk has edited merges back into its branch' '
	clash && git cherry-pick topic~2 && edit $DECISIONS "s/Adopt theirs/Really adopt theirs/" && save &&
	git switch -q topic && git merge main && followed && same "$(numbers $DECISIONS)" "1 2 3 4 5"
'

test_expect_success 'entries that differ only in what they cite are two' '
	project && on topic "add_cycle it \"Closed ISS-1.\"" && add_cycle it "Closed ISS-2." && save &&
	git merge topic && same "$(grep -c "Closed ISS" $PROGRESS)" 2
'

test_expect_success 'the edit of a reverted entry does not land on the next to take its number' '
	project && add_decision old && save && on topic "edit $DECISIONS \"\\\$s/provisional/firm/\"" &&
	git revert --no-edit HEAD && add_decision new && save &&
	test_expect_code 1 git merge topic && git merge --abort && test_expect_code 1 git rebase main topic
'

test_expect_success 'an entry that was picked and has since been dropped stays dropped' '
	project && on topic "add_cycle theirs" && git cherry-pick -x topic &&
	{ echo cycles: && cycle 70 newest && echo archive: && echo "- summary: \"Cycle 69: Older\""; } >$PROGRESS &&
	save && git merge topic && same "$(numbers $PROGRESS)" 70
'

test_expect_success 'a main that is pulled by its URL does not outrank our remote' '
	project && git clone -q . ../fork && add_decision published && save &&
	git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q &&
	(cd ../fork && add_decision offered && save) && git pull ../fork main &&
	same "$(number_of published) $(number_of offered)" "4 5"
'

test_expect_success 'a fork gives way to the project that it follows, and can push that' '
	project && git clone -q --bare . ../fork.git && add_decision upstream && save &&
	git clone -q ../fork.git ../fork && cd ../fork && git agentera init &&
	add_decision own && save && git push -q && git remote add upstream ../project &&
	git pull upstream main && same "$(number_of own)" 5 && git push
'

test_done
