#!/bin/sh
test_description='an operation that is left half-way leaves no stale mention unseen'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# A commit by hand is told from a pick by its date, so the two must not share a second.
GIT_AUTHOR_DATE=$(days_ago -1)T12:00
export GIT_AUTHOR_DATE

# These two go by $word, which is Decision or ADR.
add_entry () {
	case $word in
	Decision) mkdir -p .agentera && { test "$1" != 1 || echo decisions: >$DECISIONS; } && decision "$1" "$2" >>$DECISIONS ;;
	ADR) mkdir -p docs/adr && echo "# $1. About $2" >"docs/adr/000$1-$2.md" ;;
	esac
}

cite () {
	printf '%s\n' "int $1;" "/* $1 follows $word ${2:-4} */" >>"$1.c"
}

# Both add entry 4. Topic cites its own in each of three commits, of which number $1 conflicts.
part () {
	fresh_repo && add_entry 1 one && add_entry 2 two && add_entry 3 three && echo base >shared &&
	save start && git agentera init >/dev/null && save "set up" && git switch -q -c topic &&
	(
		GIT_AUTHOR_DATE=$(days_ago 3)T12:00 && GIT_COMMITTER_DATE=$GIT_AUTHOR_DATE &&
		export GIT_AUTHOR_DATE GIT_COMMITTER_DATE && add_entry 4 theirs &&
		for n in 1 2 3; do
			cite topic$n && { test $n != "$1" || echo topic >shared; } && save "step $n" || return
		done
	) &&
	git switch -q main && add_entry 4 ours && cite ours && echo main >shared && save ours
}

by_hand () {
	echo both >shared && save "by hand"
}

edit_pick () {
	GIT_SEQUENCE_EDITOR="perl -pi -e 's/^pick/edit/ if \$. == $1'" git rebase -i main topic
}

cited () {
	cat ours.c topic*.c | sed -n 's/.* \([0-9]*\) \*\/$/\1/p' | xargs
}

# caught NUMBERS: check and status object, until a bare repair makes the files cite those.
caught () {
	test_expect_code 1 git agentera check &&
	{ test "$word" = ADR || git agentera status --json | jq -e ".stale_mentions | length > 0"; } &&
	git agentera repair && save repaired && same "$(cited)" "$*" && git agentera check
}

test_expect_success 'a picked line is not listed for an entry that the trunk has rewritten' '
	word=ADR && part 0 && on topic "cite old 3" && git mv docs/adr/0003-three.md docs/adr/0003-other.md && save &&
	git cherry-pick topic 2>../err && test_must_be_empty ../err
'

for word in Decision ADR; do
	test_expect_success "$word: a line that is picked without its entry is listed" '
		part 0 && git cherry-pick topic 2>../err && grep "without the entry" ../err &&
		grep -x "topic3.c:2: $word.4" ../err && git reset -q --hard HEAD^ &&
		git cherry-pick topic topic~2 2>../err && ! grep warning ../err && same "$(cited)" "4 5 5" &&
		part 1 && test_must_fail git rebase main topic && git rebase --skip 2>../err &&
		same "$(grep -c "^topic[23].c:2: " ../err)" 2
	'

	for n in 1 2 3; do
		test_expect_success "$word: rebase --quit after a commit by hand at pick $n" '
			part $n && test_must_fail git rebase main topic && echo both >shared && git commit -a --no-edit &&
			git rebase --quit && git switch -C topic && caught 4 $(seq $n | sed s/./5/)
		'
	done

	test_expect_success "$word: rebase --quit, and then a commit" '
		part 2 && test_must_fail git rebase main topic && git rebase --quit && by_hand && caught 4 5 5
	'

	for way in merge rebase; do
		test_expect_success "$word: rebase --quit, and a $way that moves the stale lines before any repair" '
			part 2 && git branch third main^ && on third "add_entry 4 third" &&
			test_must_fail git rebase main topic && by_hand && git rebase --quit && git switch -c other &&
			{ test $word = Decision || { git rm -q docs/adr/0004-theirs.md && add_entry 5 theirs &&
				git add -A && unhooked commit --amend --no-edit; }; } &&
			git branch -f main third && git $way main 2>../said && grep "moved with the wrong entry" ../said &&
			caught 5 6 6
		'
	done

	test_expect_success "$word: rebase --apply is quit" '
		part 2 && test_must_fail git rebase --apply main topic && by_hand && git rebase --quit && caught 4 5 5
	'

	test_expect_success "$word: the state of a rebase is removed, and its branch deleted" '
		part 1 && test_must_fail git rebase main topic && by_hand && rm -r .git/rebase-merge &&
		git switch -c other && git branch -D topic && caught 4 5
	'

	test_expect_success "$word: the rest is picked after a quit" '
		part 1 && test_must_fail git rebase main topic && by_hand && git rebase --quit &&
		git cherry-pick topic~2..topic && caught 4 5 5 5
	'

	test_expect_success "$word: a checkout in the middle of a rebase, and work elsewhere" '
		part 2 && test_must_fail git rebase main topic && by_hand && git checkout -b half && git rebase --quit &&
		git switch main && echo more >>shared && git commit -am more && git switch half && caught 4 5 5
	'

	test_expect_success "$word: rebase --skip" '
		part 2 && test_must_fail git rebase main topic && git rebase --skip && same "$(cited)" "4 5 5" && git agentera check
	'

	test_expect_success "$word: rebase --skip of the last pick" '
		part 3 && test_must_fail git rebase main topic && git rebase --skip && same "$(cited)" "4 5 5" && git agentera check
	'

	test_expect_success "$word: a commit by hand, and then rebase --skip" '
		part 2 && test_must_fail git rebase main topic && by_hand && git rebase --skip &&
		same "$(cited)" "4 5 5 5" && git agentera check
	'

	test_expect_success "$word: a commit by hand at the last pick, and then rebase --skip" '
		part 3 && test_must_fail git rebase main topic && by_hand && git rebase --skip &&
		same "$(cited)" "4 5 5 5" && git agentera check
	'

	test_expect_success "$word: a pick is split, and the rebase goes on" '
		part 0 && edit_pick 1 && git reset HEAD^ && git add topic1.c && git commit -m code && save entry &&
		git rebase --continue && same "$(cited)" "4 5 5 5" && git agentera check
	'

	test_expect_success "$word: a pick is split, entry first, and the rebase is quit" '
		part 0 && edit_pick 1 && git reset HEAD^ && git add -A && git reset topic1.c && git commit -m entry &&
		save code && git rebase --quit && caught 4 5
	'

	test_expect_success "$word: a pick is split, entry last, and the rebase is quit" '
		part 0 && edit_pick 1 && git reset HEAD^ && git add topic1.c && git commit -m code && save entry &&
		git rebase --quit && caught 4 5
	'

	test_expect_success "$word: cherry-pick --quit, and then a commit" '
		part 2 && test_must_fail git cherry-pick ..topic && git cherry-pick --quit && by_hand && caught 4 5 5
	'

	test_expect_success "$word: a commit, and then cherry-pick --quit" '
		part 2 && test_must_fail git cherry-pick ..topic && by_hand && git cherry-pick --quit && caught 4 5 5
	'

	test_expect_success "$word: merge --quit, and then a commit" '
		part 1 && test_must_fail git merge topic && git merge --quit && by_hand && git branch -D topic && caught 4 5 5 5
	'

	test_expect_success "$word: am --quit, and then a commit" '
		part 2 && git format-patch --stdout ..topic >../patches &&
		test_must_fail unhooked am -3 ../patches && git am --quit && by_hand && caught 4 5 5
	'

	test_expect_success "$word: it is not pushed" '
		part 1 && git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q &&
		test_must_fail git merge topic && git merge --quit && by_hand &&
		test_must_fail git push origin main && caught 4 5 5 5 && git push origin main
	'

	test_expect_success "$word: a number that is changed back on purpose stays" '
		part 0 && git rebase main topic && edit topic2.c s/5/4/ && git agentera check && git commit -am "ours is meant" &&
		git agentera check && git agentera repair && same "$(cited)" "4 5 4 5"
	'

	test_expect_success "$word: a line of a skipped commit that is typed anew among others is only listed" '
		part 2 && test_must_fail git rebase main topic && git rebase --skip &&
		printf "%s\n" "int one;" "int two;" "/* topic2 follows $word 4 */" >topic2.c && save &&
		git agentera check >../out 2>&1 && ! grep stale ../out &&
		git agentera repair 2>../err && is_clean && grep -A1 "history cannot tell" ../err | grep "^topic2.c:3:"
	'

	test_expect_success "$word: a line that is reworded in the conflict" '
		part 2 && test_must_fail git rebase main topic && edit topic2.c "s/follows/still follows/" && by_hand &&
		git rebase --quit && caught 4 5 5
	'

	test_expect_success "$word: a squash by hand, in a clone that has only the branches" '
		part 0 && unhooked merge --squash topic && unhooked commit -m squashed && git clone -q --no-local . ../other &&
		cd ../other && git agentera init && caught 4 5 5 5
	'

	test_expect_success "$word: a rebase puts back a commit whose item main has of its own entry" '
		part 0 && item="printf \"# TODO\n\n- [ ] Test $word 4\n\" >TODO.md" && on topic "$item" && eval "$item" && save &&
		git rebase main topic && same "$(sed -n "s/.*Test $word //p" TODO.md | sort | xargs)" "4 5"
	'

	test_expect_success "$word: a number that a later commit corrects follows the entry that it came to mean" '
		part 0 && on topic "add_entry 5 second" && on topic "edit topic2.c s/4/5/" && git rebase main topic &&
		same "$(cited)" "4 5 6 5" && git agentera check
	'

	test_expect_success "$word: the branch is not blamed for a copy that was left half-way" '
		part 2 && on topic "add_entry 5 second && cite topic4 5" && git switch --detach topic && git reset --soft topic~4 &&
		save all && test_must_fail git rebase main && by_hand && git rebase --quit && git switch topic &&
		git agentera check && git agentera repair && is_clean
	'
done

test_expect_success 'a record is renamed by hand at the stop' '
	part 1 && test_must_fail git rebase main topic && git rm -qf docs/adr/0004-theirs.md && add_entry 5 theirs &&
	by_hand && git rebase --quit && caught 4 5
'

test_expect_success 'a repeated record and its repair are rebased, where a third has the number' '
	part 1 && git branch third main^ && on third "add_entry 4 third" && on topic "echo \"- [ ] Test ADR 4\" >TODO.md" &&
	test_must_fail git merge topic && git merge --quit && by_hand && caught 4 5 5 5 &&
	git switch -c other && git branch -f main third && git rebase main &&
	same "$(cited)" "5 6 6 6" && grep "Test ADR 6" TODO.md && git agentera check
'

test_expect_success 'so is a line that was picked while the number stood twice' '
	part 3 && git branch third main^ && on third "add_entry 4 third" && on topic "echo \"- [ ] Test ADR 4\" >TODO.md" &&
	git switch -q topic && git reset -q --soft HEAD~2 && save last && git switch -q main &&
	test_must_fail git rebase main topic && by_hand && git rebase --quit && caught 4 5 5 5 &&
	git switch -c other && git branch -f main third && git rebase main &&
	same "$(cited)" "5 6 6 6" && grep "Test ADR 6" TODO.md && git agentera check
'

test_expect_success 'a line stays with its record when a later pick repeats the number' '
	part 1 && git branch third main^ && on third "add_entry 4 third" && echo "- [ ] Test ADR 4" >TODO.md && save &&
	test_must_fail git merge topic && git merge --quit && by_hand && caught 4 5 5 5 &&
	git switch -c other && git branch -f main third && git rebase main && grep "Test ADR 5" TODO.md
'

test_done
