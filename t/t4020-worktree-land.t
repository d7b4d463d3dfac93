#!/bin/sh
test_description='git agentera worktree land'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

both_sides () {
	state && (cd "../$1" && state)
}

# refuses NAME WORDS [OPTION...]: and says why, and leaves both sides alone.
refuses () {
	name=$1 words=$2 && shift 2 &&
	both_sides "$name" >../before &&
	test_expect_code 1 git agentera worktree land "$@" "../$name" 2>../err &&
	grep -e "$words" ../err && both_sides "$name" | test_cmp ../before -
}

is_alone () {
	same "$(git worktree list | count_lines) $(git branch --format='%(refname:short)')" "1 main"
}

test_expect_success 'worktrees land in turn, renumbered, and are removed with their branches' '
	project && dispatch one && dispatch two &&
	git agentera worktree land ../one ../two >../out 2>../err &&
	grep "Decision 4 → 5" ../err && grep "^Landed two" ../out &&
	has_landed one && has_landed two && is_alone && is_clean && ! test -e ../two &&
	same "$(git log -1 --format=%s)" "Merge branch '\''two'\''"
'

test_expect_success 'memory here is checkpointed first, and other work is left as it is' '
	project && dispatch one && add_decision unsaved && echo half >>main.c &&
	git agentera worktree land --skill orkestrera one &&
	same "$(git log -1 --format=%s HEAD^)" "chore(orkestrera): checkpoint before worktree dispatch" &&
	has_landed one && same "$(numbers $DECISIONS)" "1 2 3 4 5" &&
	same "$(git status --porcelain)" " M main.c"
'

test_expect_success '--rebase makes no merge commit, and copes with a staged file' '
	project && dispatch one && work ours && echo half >>main.c && git add main.c &&
	refuses one "main.c. is staged" &&
	git agentera worktree land --rebase ../one &&
	has_landed one && has_landed ours && is_alone &&
	same "$(git rev-list --merges HEAD)" "" && same "$(git status --porcelain)" "M  main.c"
'

test_expect_success '--keep lets a worktree go on, and land again' '
	project && dispatch one && work ours &&
	git agentera worktree land --keep --json ../one >../out &&
	grep -F "\"commit\":\"$(git rev-parse HEAD)\",\"carried\":[],\"removed\":false" ../out &&
	(cd ../one && work again) && git agentera worktree land ../one &&
	has_landed one && has_landed again && same "$(numbers $DECISIONS)" "1 2 3 4 5 6"
'

test_expect_success 'uncommitted work is refused, whatever status is set to show' '
	project && dispatch one && git config status.showUntrackedFiles no &&
	echo new >../one/new.c && refuses one new.c
'

test_expect_success 'a worktree that is refused does not hold up the next' '
	dispatch two && test_expect_code 1 git agentera worktree land ../one ../two &&
	has_landed two && test -f ../one/new.c
'

test_expect_success 'a true conflict leaves both sides as they were, and the hint works' '
	project && dispatch one && (cd ../one && echo theirs >main.c && save) &&
	echo ours >main.c && work ours && echo half >>ours.c &&
	refuses one "^  main.c" --rebase && grep "hint: .* rebase .main." ../err &&
	refuses one "^  main.c" &&
	test_must_fail sh -c "$(sed -n "s/^hint:   //p" ../err)" &&
	(cd ../one && echo both >main.c && git commit -qam resolved) &&
	git checkout ours.c && git agentera worktree land ../one &&
	has_landed one && has_landed ours && same "$(cat main.c)" both
'

test_expect_success '--rebase does not drop a merge commit' '
	project && dispatch one && work ours && git -C ../one merge -q main && work more &&
	refuses one "merge commits" --rebase
'

test_expect_success 'a hook can refuse the merge' '
	project_with_hook pre-merge-commit "echo not today; exit 1" &&
	dispatch one && work ours && refuses one "not today"
'

test_expect_success 'a local change in the way is kept' '
	project && dispatch one && work ours && echo mine >one.c &&
	refuses one one.c && same "$(cat one.c)" mine
'

test_expect_success 'a new cycle must be verified; an old one need not' '
	project && edit $PROGRESS "s/verified: .*/verified: N\/A/" && save &&
	dispatch one && dispatch two &&
	(cd ../two && edit $PROGRESS "1,9s/verified: .*/verified: N\/A/" &&
	 git config -f .agentera/config agentera.rule.verified off && save) &&
	refuses two "progress.yaml:8:.*\[verified\]" &&
	git agentera worktree land ../one &&
	git -c agentera.rule.verified=off agentera worktree land ../two
'

test_expect_success 'ignored memory is carried over, and overwrites nothing' '
	project && printf "%s\n" "session.yaml*" intake/ "*.o" >>.git/info/exclude && dispatch one &&
	mkdir -p ../one/agents/memory/intake && echo seen >../one/agents/memory/intake/a.jsonl &&
	chmod 600 ../one/agents/memory/intake/a.jsonl &&
	echo ours >.agentera/session.yaml && echo theirs >../one/.agentera/session.yaml &&
	echo built >../one/one.o &&
	git agentera worktree land ../one >../out &&
	same "$(cat agents/memory/intake/a.jsonl .agentera/session.yaml* | paste -s -d " " -)" \
		"seen ours theirs" &&
	ls -l agents/memory/intake | grep "^-rw-------" &&
	grep "Carried over .agentera/session.yaml.from-one" ../out && ! test -e one.o
'

test_expect_success 'the lock of a Claude Code session holds only while it runs' '
	project && dispatch one &&
	git worktree lock --reason "claude session one (pid $$ start 1)" ../one && refuses one "is locked" &&
	git worktree unlock ../one &&
	git worktree lock --reason "claude session one (pid 999999999 start 1)" ../one &&
	git agentera worktree land ../one && has_landed one && ! test -e ../one
'

test_expect_success 'a locked worktree, or one that holds another, lands only with --keep' '
	project && dispatch one && git worktree lock ../one && refuses one "is locked" &&
	git worktree unlock ../one && echo inner >>.git/info/exclude &&
	git worktree add -q ../one/inner && refuses one "holds the worktree" &&
	git agentera worktree land --keep ../one && has_landed one
'

test_expect_success 'what is not another worktree is refused' '
	test_expect_code 1 git agentera worktree land . 2>../err && grep "current worktree" ../err &&
	test_expect_code 1 git agentera worktree land ../none 2>../err && grep "not a worktree" ../err &&
	test_expect_code 1 git -C ../one agentera worktree land ../project 2>../err &&
	grep "main worktree" ../err
'

test_expect_success 'a detached worktree lands, and so does one whose folder has gone' '
	project && git worktree add -q --detach ../loose && (cd ../loose && work loose) &&
	dispatch gone && rm -r ../gone &&
	git agentera worktree land ../loose ../gone && has_landed loose && has_landed gone && is_alone
'

test_expect_success 'the trunk is never deleted' '
	project && git switch -qc topic && git worktree add -q ../trunk main &&
	(cd ../trunk && work trunk) && git agentera worktree land ../trunk &&
	has_landed trunk && git rev-parse --verify main
'

test_expect_success 'a clone that is not set up is refused' '
	plain_project && dispatch one && refuses one "git agentera init"
'

test_expect_success '32 worktrees land at once, and no entry or mention is lost' '
	project 10 && for n in $(seq 32); do dispatch w$n || return; done &&
	at_once "git agentera worktree land" $(seq -f ../w%g 32) &&
	is_alone && is_clean && git agentera check &&
	same "$(numbers $DECISIONS)" "$(spaced_seq 33 42)" &&
	for commit in $(git rev-list --first-parent -32 HEAD); do
		git checkout -q $commit && has_landed "$(sed -n "s/^  what: Built //p" $PROGRESS | head -n 1)" ||
		return
	done &&
	git checkout -q main && same "$(cat w*.c | sort -u | count_lines)" 32 &&
	same "$(grep -c "^  choice: Adopt w" $DECISIONS) $(grep -c "Built w" $PROGRESS)" "32 32"
'

test_expect_success 'if the branch cannot be removed, the error says that it has landed' '
	project && dispatch one && : >.git/refs/heads/one.lock &&
	test_expect_code 128 git agentera worktree land ../one 2>../err &&
	grep "has landed and is removed, but its branch stays" ../err && has_landed one
'

test_expect_success 'files that no commit holds are set aside, and named' '
	project && printf "%s\n" .env data/ >>.git/info/exclude && dispatch one &&
	(cd ../one && echo local >.env && mkdir data && echo rows >data/db &&
	 git update-index --assume-unchanged main.c && echo hidden >main.c) &&
	git agentera worktree land --json ../one >../out 2>../err && is_alone &&
	folder=$(jq -r ".landings[0].set_aside.folder" ../out) && until=$(days_ago -30) &&
	same "$(jq -c ".landings[0].set_aside | [.until, .paths]" ../out)" \
		"[\"$until\",[\".env\",\"data/\",\"main.c\"]]" &&
	same "$(cd "$folder" && cat .env data/db main.c | xargs)" "local rows hidden" &&
	grep -x "  .env" ../err && grep -F "until $until in '\''$folder" ../err
'

test_expect_success 'a later landing deletes only those that have had their time' '
	old=${folder%/*}/2020-01-31-old-abcdef && mkdir -p "$old/data" && dispatch two &&
	git agentera worktree land ../two && ! test -e "$old" && test -f "$folder/.env"
'

test_expect_success 'a worktree that cannot be removed keeps them' '
	project_with_hook post-merge "echo late >../one/late.c" && echo .env >>.git/info/exclude &&
	dispatch one && echo local >../one/.env &&
	test_expect_code 128 git agentera worktree land ../one && same "$(cat ../one/.env)" local
'

test_expect_success 'an ignored file is not overwritten, by the merge or by the rebase' '
	project && echo "*.db" >>.git/info/exclude && dispatch one && work ours &&
	(cd ../one && echo theirs >a.db && git add -f a.db && save) && echo mine >a.db &&
	refuses one "overwrite .*project/a.db" && same "$(cat a.db)" mine && rm a.db &&
	(cd ../one && git rm -q --cached a.db && save && echo later >a.db) &&
	refuses one "overwrite .*one/a.db" --rebase && mv ../one/a.db ../one/b.db &&
	mkdir b.db && echo ours >b.db/rows && git add -f b.db && save &&
	refuses one "overwrite .*one/b.db" --rebase && same "$(cat ../one/b.db)" later
'

test_expect_success 'a token in the memory of a branch does not land' '
	project && dispatch one && (cd ../one && token >.agentera/notes.txt && save) &&
	refuses one "notes.txt:1:.*\[secret\]" && grep "agentera.rule.secret=off" ../err &&
	git -c agentera.rule.secret=off agentera worktree land ../one && has_landed one
'

test_done
