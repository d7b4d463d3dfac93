#!/bin/sh
test_description='living beside husky, lefthook, pre-commit and Git LFS'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-install.sh"

# With AGENTERA_ALL_TOOLS set, a tool that is missing fails its tests.
for tool in husky lefthook pre-commit git-lfs; do
	if test -n "${AGENTERA_ALL_TOOLS:-}" || command -v $tool >/dev/null; then
		test_set_prereq "$(echo $tool | tr a-z- A-Z_)"
	fi
done

# configure_TOOL HOOK...: each of the tool's hooks is to log its name.
configure_husky () {
	mkdir -p .husky && for hook; do echo "echo $hook >>\"\$HOME/ran\"" >".husky/$hook"; done
}

configure_lefthook () {
	for hook; do
		printf '%s\n' "$hook:" "  commands:" "    log:" "      run: echo $hook >>\"\$HOME/ran\""
	done >lefthook.yml
}

configure_pre_commit () {
	{
		echo "default_install_hook_types: [$(echo "$*" | tr ' ' ,)]" &&
		echo "repos: [{repo: local, hooks: [" &&
		for hook; do
			echo "  {id: $hook, name: $hook, stages: [$hook], language: system, always_run: true,"
			echo "   pass_filenames: false, entry: sh -c 'echo $hook >>\"\$HOME/ran\"'},"
		done &&
		echo "]}]"
	} >.pre-commit-config.yaml
}

install_husky () { husky; }
install_lefthook () { lefthook install; }
install_pre_commit () { pre-commit install; }

# take_up TOOL HOOK...
take_up () {
	tool=$1 && shift && "configure_$tool" "$@" && save "use $tool" && "install_$tool"
}

# pushes_are_guarded: from a branch that is not checked out, which lefthook would pass over.
pushes_are_guarded () {
	git init -q --bare ../origin.git && git remote add origin ../origin.git &&
	git push -q -u origin HEAD && on twin "decision 3 twin >>$DECISIONS" &&
	test_expect_code 1 git push origin twin >../out 2>&1 && grep number-repeated ../out
}

# all_work HOOK...: ours do their jobs, and those of the other tool have run.
all_work () {
	: >"$HOME/ran" && guarded && settles && git agentera doctor && is_clean &&
	for hook; do grep -x "$hook" "$HOME/ran" || return; done
}

for name in husky lefthook pre_commit; do
	prereq=$(echo $name | tr '[:lower:]' '[:upper:]')

	test_expect_success "$prereq" "$name before us, and again with more hooks" "
		plain_project && take_up $name pre-commit && git agentera init && save &&
		take_up $name pre-commit commit-msg post-merge post-rewrite post-commit pre-push &&
		install_$name && all_work pre-commit commit-msg post-merge post-rewrite && pushes_are_guarded
	"

	test_expect_success "$prereq" "$name after us" "
		project && take_up $name pre-commit post-merge && all_work pre-commit post-merge
	"

	test_expect_success "$prereq" "$name in a linked worktree" "
		project && take_up $name pre-commit post-merge && git worktree add -q ../side && cd ../side &&
		git commit -q --allow-empty -m first && all_work
	"

	test_expect_success "$prereq" "$name goes on working after uninstall" "
		project && take_up $name pre-commit && git agentera init && git agentera uninstall &&
		! grep -rl agentera .git/hooks .git/config && is_clean &&
		: >\"\$HOME/ran\" && decision 3 twin >>$DECISIONS && git commit -qam twin &&
		grep -x pre-commit \"\$HOME/ran\"
	"
done

test_expect_success PRE_COMMIT 'a hook of the user beside a manager does not keep it out' '
	plain_project && own_hook .git/hooks/pre-commit && own_hook .git/hooks/commit-msg &&
	take_up pre_commit pre-commit && cp -r .git/hooks ../before &&
	git agentera init && save && pre-commit install && all_work pre-commit &&
	grep ^commit-msg "$HOME/ran" && grep ^pre-commit[.] "$HOME/ran" &&
	git agentera uninstall && diff -r ../before .git/hooks
'

test_expect_success HOOK_FILES,PRE_COMMIT 'a commit is checked even when pre-commit has deleted our hook' '
	project && take_up pre_commit pre-commit && pre-commit install --overwrite && guarded &&
	git agentera status | grep "do not run: pre-commit"
'

test_expect_success LEFTHOOK 'the local settings of lefthook stay in force, in any syntax' '
	plain_project && take_up lefthook pre-commit &&
	printf "%s\n" "# mine" "pre-commit:" "  commands:" "    mine: {run: touch ../mine}" >../local.yml &&
	printf "%s\n" "[pre-commit.commands.mine]" "run = \"touch ../mine\"" >../local.toml &&
	for syntax in yml toml; do
		cp ../local.$syntax lefthook-local.$syntax && git agentera init && git agentera doctor &&
		guarded && rm ../mine && git agentera uninstall &&
		test_cmp ../local.$syntax lefthook-local.$syntax && rm lefthook-local.$syntax &&
		test ! -e lefthook-local.yml || return 1
	done
'

test_expect_success LEFTHOOK 'a squash right after lefthook has taken post-merge' '
	clash && take_up lefthook post-merge &&
	git merge --squash topic && git commit -qm squash && followed
'

# track_large_file, then large_file_arrives: a push takes the content along.
track_large_file () {
	git lfs track "*.bin" && echo large >data.bin && save
}

large_file_arrives () {
	git init -q --bare ../origin.git && git push "file://$PWD/../origin.git" main &&
	same "$(find ../origin.git/lfs/objects -type f -exec cat {} +)" large
}

test_expect_success GIT_LFS 'LFS before us' '
	plain_project && git lfs install --local && track_large_file && cp -r .git/hooks ../before &&
	git agentera init && save && all_work && large_file_arrives &&
	git agentera uninstall && diff -r ../before .git/hooks
'

test_expect_success GIT_LFS 'LFS after us, wherever our hooks are' '
	for setting in : "own_hook .git/hooks/pre-commit" "git config core.hooksPath ../hooks"; do
		plain_project && $setting && git agentera init && git lfs install --local --skip-repo &&
		track_large_file && all_work && large_file_arrives || return 1
	done
'

test_expect_success GIT_LFS 'LFS gets its hooks when ours go' '
	project && git lfs install --local --skip-repo && track_large_file &&
	git agentera uninstall && large_file_arrives
'

test_expect_success GIT_LFS 'LFS in a stranger to a global installation' '
	git agentera init --global && test_when_finished "git agentera uninstall --global" &&
	fresh_repo && git lfs install --local && track_large_file && large_file_arrives
'

for name in husky lefthook pre_commit; do
	test_expect_success "HOOK_FILES,GIT_LFS,$(echo $name | tr '[:lower:]' '[:upper:]')" "LFS beside $name" "
		project && take_up $name pre-commit pre-push && git lfs install --local --skip-repo &&
		track_large_file && large_file_arrives
	"
done

test_expect_success 'no clone gets a conditional include, which would stop the worktrees of Claude Code' '
	for setting in : "own_hook .git/hooks/pre-commit" "git config core.hooksPath ../hooks"; do
		plain_project 1 && git config include.path mine && $setting && git agentera init && save &&
		git worktree add -q ../side && (cd ../side && git agentera doctor) &&
		! git config --local --includes --list | grep -i "^includeif" &&
		git agentera uninstall && same "$(git config --local --get-all include.path)" mine || return 1
	done
'

test_expect_success HOOK_FILES 'the relay prevails over a hooks path that stands below an include' '
	plain_project && printf "%s\n" "[include]" "path = mine" "[core]" "hooksPath = ../hooks" >>.git/config &&
	git agentera init && save && guarded
'

test_expect_success 'a copy of a clone with worktrees runs its own hooks, not those of the original' '
	plain_project && own_hook .git/hooks/pre-commit && git agentera init && save &&
	git worktree add -q ../side && cp -R . ../copy && echo "exit 1" >.git/hooks/sibling &&
	cd ../copy && git commit --allow-empty -m copied && grep ^pre-commit "$HOME/ran" && guarded
'

test_expect_success HOOK_FILES,PRE_COMMIT 'the advice of pre-commit to unset the hooks path works' '
	plain_project && own_hook .git/hooks/commit-msg && git agentera init && save &&
	git config --unset-all core.hooksPath && take_up pre_commit pre-commit &&
	git agentera init && all_work pre-commit
'

test_done
