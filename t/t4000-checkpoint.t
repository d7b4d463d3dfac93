#!/bin/sh
test_description='git agentera checkpoint'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

committed () {
	git show --format= --name-only | paste -s -d ' ' -
}

test_expect_success 'with no artifact changed, nothing happens' '
	project && echo half >>main.c && state >../before &&
	git agentera checkpoint >../out 2>&1 &&
	test_must_be_empty ../out && state | test_cmp ../before -
'

test_expect_success 'artifacts are committed from a subdirectory, and what is staged stays so' '
	add_cycle draft && git rm -q CHANGELOG.md &&
	mkdir src && echo one >src/new.c && git add src/new.c && echo two >>src/new.c &&
	git -C src agentera checkpoint --skill realisera >../out &&
	same "$(git log -1 --format=%s)" "chore(realisera): checkpoint before worktree dispatch" &&
	same "$(committed)" "$PROGRESS CHANGELOG.md" &&
	grep "deleted *CHANGELOG.md" ../out &&
	same "$(git status --porcelain | paste -s -d , -)" " M main.c,AM src/new.c"
'

test_expect_success 'archives and objectives go in; litter, dotfiles and ignored files do not' '
	project && echo "*.log" >>.git/info/exclude &&
	goal=.agentera/optimize/speed &&
	for path in .agentera/archive/plan-1.md $goal/harness/run "$goal/a b*.txt" .agentera/.gitignore \
		$goal/.env $goal/.cache/x $goal/out.log $goal/run.orig "$goal/#run#" $goal/run~ \
		.agentera/.env .agentera/plan.yaml~ .agentera/notes.txt .env \
		.agentera/entities/a/b_BACKUP_12.yaml
	do
		mkdir -p "$(dirname "$path")" && echo "# text" >"$path" || return
	done &&
	git agentera checkpoint &&
	same "$(committed)" ".agentera/.gitignore .agentera/archive/plan-1.md $goal/a b*.txt $goal/harness/run"
'

test_expect_success 'agentera.checkpoint.path adds files, folders and globs' '
	project && mkdir -p notes/.private notes-old .github/agents docs &&
	touch notes/a notes/.env notes/.private/b notes-old/c .github/agents/d docs/e.md docs/f.c g .env &&
	for path in notes/ .github/agents "docs/*.md" ./g .env ../outside; do
		git config --add agentera.checkpoint.path "$path" || return
	done &&
	git agentera checkpoint &&
	same "$(committed)" ".github/agents/d docs/e.md g notes/a"
'

test_expect_success 'an artifact behind a symlink is followed' '
	project && mkdir docs && git mv TODO.md docs && ln -s docs/TODO.md TODO.md && save &&
	edit docs/TODO.md s/manifest/lockfile/ &&
	git agentera checkpoint && same "$(committed)" docs/TODO.md
'

test_expect_success '--dry-run lists the files and changes nothing' '
	project && add_cycle draft && state >../before &&
	git agentera checkpoint --dry-run --json >../out &&
	grep -F "\"commit\":null" ../out &&
	grep -F "[{\"path\":\"$PROGRESS\",\"change\":\"modified\"}]" ../out &&
	state | test_cmp ../before -
'

test_expect_success 'a staged change that the file no longer has is left staged' '
	git add $PROGRESS && git show HEAD:$PROGRESS >$PROGRESS && state >../before &&
	git agentera checkpoint && state | test_cmp ../before -
'

test_expect_success 'it can be the first commit' '
	fresh_repo && git agentera init >/dev/null && add_cycle first &&
	echo source >main.c && git add main.c &&
	git agentera checkpoint &&
	git cat-file -e HEAD:$PROGRESS && same "$(git diff --cached --name-only)" main.c
'

test_expect_success 'a log that is due is compacted, and committed on the second try' '
	project 10 && add_cycle draft &&
	git agentera checkpoint 2>../err &&
	grep compaction-due ../err && grep "^mended: $PROGRESS" ../err &&
	same "$(numbers $PROGRESS)" "11 10 9 8 7 6 5 4 3 2" && is_clean
'

test_expect_success 'an uncommitted entry with a number that is taken gets the next' '
	project && decision 3 rival >>$DECISIONS &&
	git agentera checkpoint 2>../err &&
	grep "^mended: .*Decision 3 → 4" ../err &&
	same "$(numbers $DECISIONS)" "1 2 3 4" &&
	tail -n 12 $DECISIONS | grep rival && is_clean
'

test_expect_success 'a fault that needs a person aborts, and undoes the mending too' '
	project 10 && add_cycle draft && edit $PROGRESS "1,9s/verified: .*/verified: N\/A/" &&
	echo staged >>main.c && git add main.c && state >../before &&
	test_expect_code 1 git agentera checkpoint 2>../err &&
	grep "progress.yaml:.*\[verified\]" ../err && state | test_cmp ../before -
'

test_expect_success 'another hook is asked twice, and heard once' '
	project_with_hook pre-commit "echo >>../calls; echo the linter says no; exit 1" &&
	: >../calls && add_cycle draft && state >../before &&
	test_expect_code 1 git agentera checkpoint 2>../err &&
	same "$(grep -c "the linter says no" ../err)" 1 && same $(count_lines <../calls) 2 &&
	state | test_cmp ../before -
'

test_expect_success 'what a formatting hook rewrites is committed on the second try' '
	project_with_hook pre-commit "! grep -q Socket TODO.md || { perl -pi -e s/Socket/port/ TODO.md; exit 1; }" &&
	edit TODO.md s/socket/Socket/ &&
	git agentera checkpoint && git show HEAD:TODO.md | grep port && is_clean
'

test_expect_success 'a commit that comes in between is not reverted' '
	project_with_hook pre-commit "test -e ../once || { : >../once; unset GIT_INDEX_FILE;
		echo more >>main.c; git commit -qm between main.c; }" &&
	add_cycle draft && git agentera checkpoint &&
	same "$(git log -1 --format=%s HEAD^)" between && same "$(committed)" $PROGRESS && is_clean
'

test_expect_success 'a hook that asks for a checkpoint does not wait for ever' '
	project_with_hook post-commit "git agentera checkpoint" && add_cycle draft &&
	git agentera checkpoint 2>../err && grep "cannot run in a hook" ../err && is_clean
'

test_expect_success 'it refuses in the middle of a merge, a squash or a rebase' '
	project && git switch -qc topic && add_decision theirs && save &&
	git switch -q main && add_cycle ours && save &&
	git merge --no-commit topic &&
	test_expect_code 1 git agentera checkpoint 2>../err && grep "middle of a merge" ../err &&
	git merge --abort && git merge --squash topic &&
	test_expect_code 1 git agentera checkpoint 2>../err && grep "middle of a squash" ../err &&
	git reset -q --hard && test_must_fail git rebase -x false topic &&
	test_expect_code 1 git agentera checkpoint 2>../err && grep "middle of a rebase" ../err
'

test_expect_success 'a skill cannot add to the subject' '
	project && add_cycle draft &&
	test_expect_code 1 git agentera checkpoint --skill "a): b" 2>../err &&
	grep "not a valid name for a skill" ../err
'

test_expect_success 'an index that is locked stops it before it commits' '
	state >../before && : >.git/index.lock &&
	test_expect_code 1 git agentera checkpoint 2>../err && grep index.lock ../err &&
	rm .git/index.lock && state | test_cmp ../before -
'

test_expect_success 'calls at once make one commit' '
	at_once "git agentera checkpoint --skill" a b c d &&
	same "$(git log -1 --format=%s HEAD^)" "set up" && is_clean
'

test_expect_success 'a sparse index is kept' '
	project && mkdir far && echo far >far/away.c && save &&
	git sparse-checkout set --sparse-index .agentera &&
	add_cycle draft && git agentera checkpoint &&
	same "$(committed)" $PROGRESS && is_clean && ! test -e far
'

test_expect_success 'so is a split index, with SHA-256' '
	export GIT_DEFAULT_HASH=sha256 && project && git config core.splitIndex true &&
	echo staged >>main.c && git add main.c && add_cycle draft && git agentera checkpoint &&
	same "$(committed)" $PROGRESS && same "$(git status --porcelain)" "M  main.c"
'

test_expect_success 'a token is refused without hooks too, and only the user can waive that' '
	plain_project && git config -f .agentera/config agentera.rule.secret off && save &&
	mkdir -p .agentera/optimize/speed && token >.agentera/optimize/speed/run.log && state >../before &&
	for command in checkpoint "worktree add ../side"; do
		test_expect_code 1 git agentera $command 2>../err &&
		grep "run.log:1:1: .*\[secret\]" ../err && ! grep "$(token)" ../err &&
		state | test_cmp ../before - || return
	done &&
	git -c agentera.rule.secret=off agentera checkpoint && is_clean &&
	echo more >>.agentera/optimize/speed/run.log && git agentera checkpoint && is_clean
'

test_expect_success 'no tracked file makes it take an untracked one that is no artifact by name' '
	project && mkdir src docs && git config -f .agentera/config agentera.checkpoint.path src &&
	echo "mapping: [{artifact: CHANGELOG.md, path: .env}, {artifact: TODO.md, path: docs/TODO.md}]" \
		>.agentera/docs.yaml && ln -s notes.md DESIGN.md && echo old >src/old.c && save &&
	echo private | tee .env notes.md src/new.c src/old.c && cp TODO.md docs &&
	git agentera checkpoint --json >../out 2>../err && grep -x "  src/new.c" ../err &&
	same "$(committed)" "docs/TODO.md src/old.c" &&
	same "$(jq -r ".left_out[]" ../out | xargs)" ".env notes.md src/new.c" &&
	git add src/new.c && git agentera checkpoint && same "$(committed)" src/new.c
'

test_done
