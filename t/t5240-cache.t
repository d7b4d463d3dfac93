#!/bin/sh
test_description='the cache changes no answer'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

CACHE=.git/agentera/cache

answers () {
	for command in status prime check "show D1 --all" "show D4" "log --all" "grep topic" "why main.c" "why main.c:1"; do
		# shellcheck disable=SC2086
		git agentera $command --json 2>&1
		echo "$command: $?"
	done
}

# The cache that earlier states have left gives the answers that none gives, and is then put back.
cache_agrees () {
	answers >../stale && answers >../warm &&
	mv $CACHE ../kept && answers >../cold && rm -r $CACHE && mv ../kept $CACHE &&
	diff ../cold ../stale && diff ../cold ../warm
}

# started COMMAND...: the git commands that it runs.
started () {
	rm -f "$HOME/trace" && GIT_TRACE="$HOME/trace" git agentera "$@" >/dev/null &&
	sed -n "s/.*built-in: git //p" "$HOME/trace"
}

test_expect_success 'across commits and compaction' '
	project && keep_few && cache_agrees &&
	for n in 4 5 6; do
		add_decision "topic$n" && echo "Decision $n" >>main.c && save "Decision $n" || return
	done &&
	cache_agrees && compacted && cache_agrees && grep "\"dropped\"" ../cold >/dev/null
'

test_expect_success 'a new commit starts no walk' '
	add_cycle more && save && ! started log --all | grep "^rev-list" && cache_agrees
'

test_expect_success 'across amend, reset, rebase, merge and gc' '
	edit $DECISIONS s/topic6/amended/ && git commit -q --no-verify -a --amend -m "Decision 2" &&
	cache_agrees &&
	git branch old && git reset -q --hard HEAD~4 && cache_agrees &&
	add_decision rebased && echo "Decision 5" >other.c && save && git branch side &&
	git rebase -q old && cache_agrees &&
	git switch -q side && add_cycle side && save && git merge -q old && cache_agrees &&
	git branch -q -D main old && git reflog expire --expire=now --all && git gc -q --prune=now &&
	cache_agrees
'

test_expect_success 'across an edit that keeps size and time' '
	echo "Decision 7" >kept.c && save && answers >../before &&
	cp -p $DECISIONS ../time && edit $DECISIONS s/rebased/topic_x/ && touch -r ../time $DECISIONS &&
	cp -p kept.c ../time && edit kept.c s/7/4/ && touch -r ../time kept.c &&
	cache_agrees && grep topic_x ../cold >/dev/null && grep kept.c ../cold >/dev/null
'

test_expect_success 'across files that come and go' '
	git checkout -q . && echo "Decision 4" >new.c && git add new.c && rm -r $CACHE && cache_agrees &&
	git rm -q --cached new.c main.c && cache_agrees && git reset -q --hard && cache_agrees
'

test_expect_success 'across a replaced commit, and a clone that is deepened' '
	git replace --graft HEAD && cache_agrees && git replace -d HEAD && cache_agrees &&
	git clone -q --depth 2 "file://$PWD" ../shallow && (
		cd ../shallow && cache_agrees && git fetch -q --deepen 2 && cache_agrees &&
		git fetch -q --unshallow && cache_agrees
	)
'

test_expect_success 'torn, garbled, unwritable, or written by two at once' '
	answers >../right &&
	for table in "$CACHE"/*; do
		head -c $(($(wc -c <"$table") / 2)) "$table" >../half && cp ../half "$table" || return
	done &&
	answers | diff ../right - &&
	for table in "$CACHE"/*; do
		perl -pe y/o/0/ <"$table" >../garbled && cp ../garbled "$table" || return
	done &&
	answers | diff ../right - &&
	rm -r $CACHE && : >$CACHE && answers | diff ../right - && rm $CACHE &&
	{ answers >../one & answers >../two; } && wait &&
	diff ../right ../one && diff ../right ../two && answers | diff ../right -
'

test_expect_success 'it is saved although the reader leaves early' '
	project && add_decision "$(spaced_seq 30000)" && save &&
	git agentera log --all | true && ! started log --all | grep "^rev-list"
'

test_expect_success 'anchors and aliases come back from it' '
	project && edit $DECISIONS "4s/question: /&\&q /; 16s/question: .*/question: *q/" &&
	same "$(asked .entry.question show D2)" "How should we handle topic1?" && cache_agrees
'

test_expect_success 'across what the next pull would move' '
	project && git clone -q . ../theirs && git remote add origin ../theirs &&
	(cd ../theirs && add_decision theirs && save) && git fetch -q origin &&
	git branch -q -u origin/main && add_decision ours && save && cache_agrees &&
	same "$(git agentera status --json | jq -c "[.moves[] | [.from, .to]]")" "[[4,5]]" &&
	(cd ../theirs && add_decision more && save) && git fetch -q origin && cache_agrees &&
	same "$(git agentera status --json | jq -c "[.moves[] | [.from, .to]]")" "[[4,6]]"
'

test_expect_success 'the picks of a rebase share one search for withdrawn numbers' '
	project && git branch early && add_decision withdrawn && save && git revert --no-edit HEAD &&
	for n in $(seq 5 12); do decision "$n" "topic$n" >>$DECISIONS && save || return; done &&
	git switch -q -c late HEAD^ && add_decision one && save && add_decision two && save &&
	GIT_TRACE="$HOME/late" git rebase -q main &&
	same "$(grep -c "built-in: git rev-list.*--skip=.* $(git rev-parse main) " "$HOME/late")" 1 &&
	git switch -q early && add_decision three && add_decision four && save &&
	GIT_TRACE="$HOME/early" git rebase -q main &&
	grep "built-in: git rev-list.*--skip=[1-9]" "$HOME/early" &&
	same "$(numbers $DECISIONS)" "1 2 3 5 6 7 8 9 10 11 12 13 14"
'

test_expect_success 'across an attribute that takes a stale line out' '
	stale_merge && echo "theirs.c -agentera-mentions" >.git/info/attributes && cache_agrees &&
	! grep mention-stale ../cold && rm .git/info/attributes && cache_agrees &&
	grep mention-stale ../cold >/dev/null
'

test_expect_success 'a stale line is searched for once, and then followed into the work tree' '
	stale_merge && git agentera status >/dev/null && ! started status | grep -E "^(rev-list|grep)" &&
	{ echo && cat theirs.c; } >../lower && cp ../lower theirs.c && cache_agrees &&
	git agentera status | grep "theirs.c:2: .*Decision 4.* now Decision 5" &&
	edit $DECISIONS "s/number: 5/number: 6/" && cache_agrees &&
	git agentera status | grep "theirs.c:2: .*Decision 4.* now Decision 6" &&
	edit theirs.c s/4/6/ && cache_agrees && ! grep mention-stale ../cold
'

test_expect_success 'across a folder of records that is declared later' '
	project && mkdir notes && echo "# 1. One" >notes/0001-one.md && echo "/* ADR-0001 */" >one.c && save &&
	git mv notes/0001-one.md notes/0002-one.md && add_decision more && save && cache_agrees &&
	git config -f .agentera/config agentera.adr.folder notes && cache_agrees &&
	grep mention-stale ../cold >/dev/null
'

test_expect_success 'git is asked only about the new commits for the records that came and went' '
	project && mkdir notes && git config -f .agentera/config agentera.adr.folder notes &&
	for n in 1 2 3; do echo "# $n. topic$n" >"notes/000$n-topic$n.md" || return; done && save &&
	git rm -q notes/0001-topic1.md && save && cache_agrees && before=$(git rev-parse HEAD) &&
	git rm -q notes/0002-topic2.md && save && add_cycle more && save &&
	started log --all | grep "^log.* notes$" >../walks && ! grep -v -e "--not $before" ../walks &&
	cache_agrees && same "$(asked "[.entries[].entry.number]" log adr --all)" "[3,2,1]" &&
	git reset -q --hard "$before" && git rm -q notes/0003-topic3.md && save && cache_agrees
'

test_expect_success 'across a number that stands twice, until one is changed by hand' '
	project && git switch -q -c topic && add_decision theirs && echo "/* Decision 4 */" >theirs.c && save &&
	git switch -q main && add_decision ours && save && unhooked merge -q -s ours --no-commit topic &&
	decision 4 theirs >>$DECISIONS && git checkout topic theirs.c && git add -A &&
	unhooked commit -qm both && cache_agrees && git checkout HEAD^ $DECISIONS &&
	decision 5 theirs >>$DECISIONS && save && cache_agrees && grep mention-stale ../cold >/dev/null
'

test_expect_success 'where nothing has a number, history is not searched for stale mentions' '
	fresh_repo && printf "# Changelog\n\n## Unreleased\n\n- One\n" >CHANGELOG.md && save &&
	echo "- Two" >>CHANGELOG.md && save && ! started status | grep -e --reflog &&
	add_decision first && save && started status | grep -e --reflog
'

test_expect_success 'a hook sees a new mapping of the same size' '
	project && printf "mapping:\n- artifact: DECISIONS.md\n  path: one.yaml\n" >.agentera/docs.yaml &&
	git mv $DECISIONS one.yaml && save && decision 3 twin >>one.yaml &&
	test_expect_code 1 git commit -qam twin && test -f $CACHE/mappings &&
	edit .agentera/docs.yaml s/one.yaml/two.yaml/ && git mv one.yaml two.yaml &&
	test_expect_code 1 git commit -qam twin 2>../err && grep "^two.yaml:.*number-repeated" ../err
'

test_expect_success 'a partial clone fetches the versions of a log together' '
	project && for n in $(seq 4 15); do add_decision "topic$n" && save || return; done &&
	git config uploadpack.allowFilter true && git config uploadpack.allowAnySHA1InWant true &&
	git agentera log decisions --all --json >../whole &&
	git clone -q --filter=blob:none "file://$PWD" ../partial && cd ../partial &&
	same "$(started show D1 | grep -c "^fetch")" 1 &&
	git agentera log decisions --all --json | diff ../whole -
'

test_done
