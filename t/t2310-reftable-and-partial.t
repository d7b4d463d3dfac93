#!/bin/sh
test_description='the daily work, in a reftable repository and in partial clones'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

git init -q --ref-format=reftable probe 2>/dev/null && test_set_prereq REFTABLE
HUB=$HOME/hub

# Decision 1 is left only in history, and topic and main each have a Decision 4.
test_expect_success 'a hub' '
	project &&
	git config agentera.decisions.full 1 && git config agentera.decisions.archived 1 && compacted &&
	! grep topic1 $DECISIONS && part_ways &&
	git clone -q --bare . "$HUB" && git -C "$HUB" config uploadpack.allowFilter true
'

# cloned: enters a new clone of the form in hand, which has fetched nothing on demand yet.
cloned () {
	cd "$(mktemp -d "$HOME/case.XXXXXX")" && git clone -q "$form" "file://$HUB" project && cd project &&
	case $form in
	--filter=*) git rev-list --objects --all --missing=print | grep -q '^?' ;;
	*) test -d .git/reftable ;;
	esac &&
	git agentera init >/dev/null && is_clean
}

for form in --ref-format=reftable --filter=blob:none --filter=tree:0; do
	case $form in
	*reftable) needs=REFTABLE ;;
	*) needs= ;;
	esac

	test_expect_success "$needs" "$form: status, show, log and check read all of history" '
		cloned && git agentera doctor &&
		git agentera show decision 1 | grep "Adopt topic1" &&
		cloned && same "$(asked "[.entries[].entry.number] | sort" log decisions --all)" "[1,2,3,4]" &&
		cloned && git agentera status >../out && grep "Cycle 3" ../out && ! grep uncommitted ../out &&
		git agentera check && git agentera check HEAD^..HEAD &&
		test_expect_code 1 git -c agentera.rule.number-taken=error agentera check main..origin/topic >../out &&
		grep number-taken ../out
	'

	test_expect_success "$needs" "$form: a commit may not repeat a number, reuse one or remove an entry" '
		cloned && add_decision sound && git commit -qam sound &&
		edit $DECISIONS "s/^- number: 5/- number: 4/" &&
		test_expect_code 1 git commit -qam twin 2>../err && grep number-repeated ../err &&
		git reset -q --hard origin/main && add_decision again &&
		edit $DECISIONS "s/^- number: 5/- number: 1/" &&
		test_expect_code 1 git commit -qam again 2>../err && grep "Decision 1" ../err &&
		git checkout -q HEAD^ -- $DECISIONS &&
		test_expect_code 1 git commit -qam removed 2>../err && grep entry-removed ../err
	'

	test_expect_success "$needs" "$form: a merge, a squash and a pick renumber" '
		cloned && git merge -q origin/topic && followed &&
		same "$(git rev-parse @{1})" "$(git rev-parse origin/main)" && git agentera check &&
		git reset -q --hard origin/main &&
		git merge -q --squash origin/topic && git commit -qm squash && followed &&
		git reset -q --hard origin/main && git cherry-pick ..origin/topic && followed
	'

	test_expect_success "$needs" "$form: a rebase renumbers" '
		cloned && git switch -q -c mine --no-track origin/topic && git branch -qdr origin/topic &&
		git rebase -q main && followed && git agentera check &&
		git push -q --dry-run origin mine
	'

	test_expect_success "$needs" "$form: a mention that no hook moved is found and repaired" '
		cloned &&
		unhooked merge -q origin/topic &&
		test_expect_code 1 git agentera check >../out && grep "CHANGELOG.md.*mention-stale" ../out &&
		git agentera repair && save && followed
	'

	test_expect_success "$needs" "$form: worktrees start from a checkpoint, and land" '
		cloned && add_decision unsaved && git agentera checkpoint && is_clean &&
		dispatch one && dispatch two && git agentera worktree list | grep two &&
		git agentera worktree land ../one && git agentera worktree land --rebase ../two &&
		has_landed one && has_landed two && is_clean && git agentera check && git fsck
	'
done

for form in --filter=blob:none --filter=tree:0; do
	test_expect_success "$form: without its remote, history is a failure and not a gap" '
		cloned && git remote set-url origin "file://$HOME/gone" &&
		for command in "show decision 1" "log decisions --all" "grep topic1" check; do
			test_expect_code 128 git agentera $command 2>../err && grep "promisor remote" ../err || return
		done &&
		echo more >>main.c && git commit -qam source
	'
done

test_done
