#!/bin/sh
test_description='who keeps a number'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

with_remote () {
	git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q
}

test_expect_success 'a shared branch keeps its numbers against a feature that is rebased onto it' '
	project && with_remote && git switch -q -c develop && part_ways &&
	git push -q -u origin develop topic && git rebase origin/develop topic && followed
'

test_expect_success 'agentera.trunk may name several, in rank' '
	project && git config agentera.trunk main && git config --add agentera.trunk develop &&
	git switch -q -c develop && part_ways && git switch -q topic && git merge develop && followed &&
	on main "add_decision first" && git switch -q develop && git merge main &&
	same "$(number_of first) $(number_of ours)" "4 5"
'

test_expect_success 'a number that the trunk has twice does not go to a third' '
	project && on third "add_decision third" && decision 4 ours >>$DECISIONS && decision 4 theirs >>$DECISIONS &&
	save && with_remote && on topic "add_decision more" && git switch -q third && git merge topic &&
	same "$(number_of ours) $(number_of theirs) $(number_of more) $(number_of third)" "4 4 5 6"
'

test_expect_success 'a merge does not give out a number that the trunk has withdrawn' '
	project && part_ways && git revert --no-edit HEAD && git merge topic && is_clean &&
	same "$(numbers $DECISIONS)" "1 2 3 5" && grep "Built Decision 5" $PROGRESS
'

test_expect_success 'nor does a rebase' '
	project && part_ways && git revert --no-edit HEAD && git rebase main topic && is_clean &&
	same "$(numbers $DECISIONS)" "1 2 3 5" && git grep "Built Decision 5" HEAD^
'

# withdraw NUMBER: main has had that decision, and no longer has.
withdraw () {
	decision "$1" "withdrawn$1" >>$DECISIONS && save && git revert --no-edit HEAD
}

two_on_topic () {
	project && on topic "add_decision first && echo Decision 4 >first.c" &&
	on topic "add_decision second && echo Decision 5 >second.c"
}

for way in "merge topic" "rebase main topic" "cherry-pick main..topic" "merge --squash topic"; do
	test_expect_success "nor one below a number that clashes: $way" '
		two_on_topic && withdraw 4 && decision 5 kept >>$DECISIONS && save && git $way &&
		same "$(number_of kept) $(number_of first) $(number_of second)" "5 6 7" &&
		same "$(cat first.c) $(cat second.c)" "Decision 6 Decision 7"
	'
done

for way in "rebase main topic" "rebase --apply main topic" "cherry-pick main..topic"; do
	test_expect_success "two picks that have withdrawn numbers each get another: $way" '
		two_on_topic && withdraw 4 && withdraw 5 && git $way &&
		same "$(number_of first) $(number_of second) $(cat first.c second.c | xargs)" \
			"6 7 Decision 6 Decision 7"
	'

	test_expect_success "and so does one that follows a clash: $way" '
		two_on_topic && add_decision kept && save && withdraw 5 && git $way &&
		same "$(number_of first) $(number_of second) $(cat first.c second.c | xargs)" \
			"6 7 Decision 6 Decision 7"
	'
done

for way in --no-rebase --rebase; do
	test_expect_success "the local trunk gives up a number that the remote has withdrawn: pull $way" '
		project && git branch early && withdraw 4 && with_remote && git reset -q --hard early &&
		add_decision mine && echo Decision 4 >mine.c && save && git pull $way origin main &&
		same "$(number_of mine) $(cat mine.c)" "5 Decision 5" && git push origin main
	'

	test_expect_success "also below one that clashes: pull $way" '
		project && git branch early && withdraw 4 && decision 5 kept >>$DECISIONS && save && with_remote &&
		git reset -q --hard early && add_decision first && save && add_decision second && save &&
		git pull $way origin main && git push origin main &&
		same "$(number_of kept) $(number_of first) $(number_of second)" "5 6 7"
	'
done

test_expect_success 'where no hook ran, a range and a push find such a number, and repair moves it' '
	two_on_topic && withdraw 4 && with_remote &&
	test_expect_code 1 git agentera check main..topic 2>../err >&2 && grep number-reused ../err &&
	unhooked merge topic && test_must_fail git push origin main 2>../err &&
	grep "Decision 4 was once published as .*withdrawn4.*number-reused" ../err &&
	git agentera repair && git commit -am repaired && git agentera check origin/main..main &&
	git push origin main &&
	same "$(number_of first) $(number_of second) $(cat first.c second.c | xargs)" "5 6 Decision 5 Decision 6"
'

test_expect_success 'a withdrawn entry may be pushed again' '
	project && withdraw 4 && with_remote && git revert --no-edit HEAD && git push origin main
'

test_expect_success 'the withdrawn entry itself can have its number again' '
	project && add_decision ours && save && git revert --no-edit HEAD &&
	on topic "git revert --no-commit HEAD" && add_cycle more && save && git merge topic &&
	same "$(number_of ours)" 4
'

test_expect_success 'the search for used numbers ends where the log was made' '
	fresh_repo && for n in 1 2 3; do echo $n >main.c && save || return; done &&
	set -- --context c --choice c --rejected r --reasoning r --confidence firm &&
	git agentera add decision --question First "$@" && save && git revert --no-edit HEAD &&
	rm -f ".git/objects/$(git rev-parse HEAD~4 | sed "s,..,&/,")" &&
	git agentera add decision --question Second "$@" && same "$(numbers $DECISIONS)" 2
'

test_done
