#!/bin/sh
test_description='init, uninstall and doctor'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-install.sh"

state () {
	git config --local -l && cat .git/info/attributes .git/hooks/* .githooks/* 2>/dev/null
	ls .git/hooks
}

test_expect_success 'a second init changes nothing, and a clone stays clean' '
	project && state >../before && git agentera init && state >../after &&
	test_cmp ../before ../after && is_clean && git agentera doctor &&
	git clone -q -c core.autocrlf=true . ../clone && cd ../clone && git agentera init && is_clean
'

test_expect_success 'attributes that were there stay, and ours prevail' '
	plain_project && printf "*.png binary\n*.yaml merge=union" >.gitattributes &&
	echo "*.c diff=cpp" >.git/info/attributes && git agentera init &&
	grep -x "*.png binary" .gitattributes && grep -x "*.c diff=cpp" .git/info/attributes &&
	same "$(git check-attr merge $DECISIONS sub/TODO.md | cut -d" " -f3 | xargs)" "agentera unspecified"
'

test_expect_success 'a mapped path is taken over instead of the default' '
	project && printf "mapping:\n- {artifact: TODO.md, path: \"docs/to do [1].md\"}\n" >.agentera/docs.yaml &&
	test_expect_code 1 git agentera doctor >../out && grep "to do" ../out &&
	git agentera init && git agentera doctor &&
	git check-attr merge TODO.md | grep unspecified
'

test_expect_success 'a hunk header names its entry' '
	project && add_decision new && save && sed "\$s/provisional/firm/" $DECISIONS >../new &&
	cp ../new $DECISIONS && git diff | grep "^@@.* - number: 4"
'

test_expect_success 'uninstall restores the clone' '
	for folder in .git/hooks .githooks; do
		plain_project && own_hook $folder/pre-commit &&
		{ test $folder = .git/hooks || git config core.hooksPath $folder; } &&
		state >../before && git agentera init && git agentera uninstall &&
		state >../after && test_cmp ../before ../after || return 1
	done
'

test_expect_success 'own hooks keep their name, folder, input and veto' '
	plain_project && own_hook .git/hooks/pre-commit && own_hook .git/hooks/post-rewrite &&
	own_hook .git/hooks/pre-rebase && git agentera init && save && guarded && part_ways &&
	git rebase main topic && followed &&
	grep "^pre-rebase main topic" "$HOME/ran" && same "$(grep -c "^[0-9a-f]\{40\} " "$HOME/ran")" 3 &&
	: >veto && test_expect_code 1 git commit --allow-empty -m vetoed
'

test_expect_success 'set up from a linked worktree, and then moved' '
	plain_project && own_hook .git/hooks/pre-commit && git worktree add -q ../side &&
	(cd ../side && git agentera init && save && guarded) && guarded &&
	cd .. && mv project moved && cd moved && : >"$HOME/ran" && guarded && grep pre-commit "$HOME/ran"
'

test_expect_success 'a worktree that is made after a move has all hooks' '
	for folder in usual shared; do
		plain_project && own_hook .git/hooks/pre-commit && own_hook "$HOME/shared/pre-commit" &&
		{ test $folder = usual || git config core.hooksPath "$HOME/shared"; } &&
		git agentera init && save && cd .. && mv project moved && git -C moved worktree add -q ../side &&
		cd side && : >"$HOME/ran" && guarded && grep pre-commit "$HOME/ran" || return 1
	done
'

test_expect_success HOOK_FILES 'status, doctor and the driver say so when the hooks are displaced' '
	clash && mkdir .other && git config core.hooksPath .other &&
	test_expect_code 1 git agentera doctor >../out && grep "was set to .*other" ../out &&
	git agentera status >../out && grep "was set to .*other" ../out && grep "git agentera init" ../out &&
	git config core.hooksPath .gone &&
	test_expect_code 1 git agentera doctor --json >../out && grep "does not exist" ../out &&
	git merge topic 2>../err && grep "^warning: mentions in other files may not move" ../err &&
	git agentera init && git agentera doctor && git agentera repair && save && followed && guarded
'

test_expect_success HOOK_FILES 'they say so when a newer git has set the clone up' '
	plain_project && mkdir ../bin &&
	printf "%s\n" "#!/bin/sh" "test \$1 = version && exec echo git version 2.54.0" \
		"exec $(command -v git) \"\$@\"" >../bin/git && chmod +x ../bin/git &&
	PATH="$PWD/../bin:$PATH" git-agentera init && save && part_ways &&
	git agentera status | grep "older git" &&
	git merge topic 2>../err && grep "older git" ../err &&
	git agentera init && git agentera doctor
'

test_expect_success HOOK_FILES 'a hooks path of the user stays theirs, and is followed' '
	plain_project && own_hook ../first/pre-commit && git config core.hooksPath ../first &&
	git agentera init && save && same "$(git config --local core.hooksPath)" ../first &&
	own_hook ../second/commit-msg && git config core.hooksPath ../second &&
	git agentera doctor && settles && guarded &&
	grep ^commit-msg "$HOME/ran" && ! grep ^pre-commit "$HOME/ran" &&
	git config --unset core.hooksPath &&
	test_expect_code 1 git agentera doctor >../out && grep "no longer needed" ../out &&
	git agentera init && test_must_fail git config core.hooksPath
'

test_expect_success 'what a pre-commit hook of the user stages is checked' '
	project && decision 3 twin >../twin &&
	mkdir ../own && printf "%s\n" "#!/bin/sh" "cat ../twin >>$DECISIONS" "git add $DECISIONS" >../own/pre-commit &&
	chmod +x ../own/pre-commit && git config core.hooksPath ../own && git agentera init &&
	for how in "" -a main.c; do
		echo more >>main.c && git add main.c &&
		test_expect_code 1 git commit -m more $how 2>../err && grep number-repeated ../err &&
		git reset -q --hard || return 1
	done
'

test_expect_success 'init says what it overrides, and what it does not reach' '
	fresh_repo && echo "CHANGELOG.md merge=union" >.gitattributes &&
	mkdir -p app/.agentera && : >app/$DECISIONS && git agentera init 2>../err &&
	grep "CHANGELOG.md. had the attribute .merge=union" ../err && grep "app/.agentera. is not looked after" ../err &&
	rm -r app && git agentera init 2>../err && test_must_be_empty ../err
'

test_expect_success 'the tracked attributes name other tools only where they are used' '
	project 1 && ! grep -E "hatch3r|roadmaps|optimera" .gitattributes &&
	git check-attr merge agents/roadmaps/a.md | grep agentera &&
	mkdir .hatch3r && git agentera init && grep hatch3r .gitattributes && save &&
	rmdir .hatch3r && git agentera init && is_clean
'

test_expect_success 'init takes out the relays of version 0.1' '
	cp "$HOME/.gitconfig" "$HOME/config.before" && plain_project && own_hook ../own/pre-commit &&
	global=$HOME/.local/share/agentera/hooks && old_relay "$global" && old_relay .git/agentera/hooks &&
	echo ../own >.git/agentera/hooks/.previous-setting &&
	git config --global core.hooksPath "$global" && git config core.hooksPath .git/agentera/hooks &&
	test_expect_code 1 git agentera doctor >../out && grep "an earlier version" ../out &&
	git agentera init 2>../err && grep "git lfs push --all" ../err && git agentera doctor &&
	test ! -e "$global" && test ! -e .git/agentera/hooks && test_cmp "$HOME/config.before" "$HOME/.gitconfig" &&
	same "$(git config --local core.hooksPath)" ../own && save && guarded && grep ^pre-commit "$HOME/ran"
'

test_expect_success 'a global installation serves projects, and touches no other repository' '
	cp "$HOME/.gitconfig" "$HOME/config.before" && git agentera init --global &&
	test_when_finished "cp \"\$HOME/config.before\" \"\$HOME/.gitconfig\"" &&
	plain_project && test_must_fail git config core.hooksPath &&
	part_ways && git merge topic 2>../err && same "$(number_of theirs)" 5 &&
	if test_have_prereq HOOK_FILES; then grep "git agentera init" ../err; else guarded; fi &&
	fresh_repo && echo "<<<<<<< x" >TODO.md && git add . && git commit -qm first 2>../err &&
	test_must_be_empty ../err && git agentera uninstall --global &&
	test_cmp "$HOME/config.before" "$HOME/.gitconfig"
'

test_expect_success 'without the program, a hook says so and a merge leaves markers' '
	plain_project && mkdir ../bin && cp "$AGENTERA_BUILD/git-agentera" ../bin &&
	../bin/git-agentera init && save && part_ways && rm ../bin/git-agentera &&
	mkdir ../bare && ln -s "$(command -v git)" ../bare/git &&
	test_expect_code 1 env PATH="$PWD/../bare" git commit --allow-empty -m x 2>../err &&
	grep "cannot find git-agentera" ../err &&
	test_expect_code 1 env PATH="$PWD/../bare" git merge topic &&
	grep "^<<<<<<<" $DECISIONS && grep "Adopt theirs" $DECISIONS &&
	test_expect_code 1 git agentera doctor >../out && grep "is gone" ../out &&
	git add $DECISIONS && PATH="$PWD/../bare" git commit --no-verify --no-edit &&
	PATH="$PWD/../bare" git worktree add ../side
'

test_expect_success HOOK_FILES 'a line that was added to one of our hooks is not deleted' '
	project && echo "# mine" >>.git/hooks/post-merge && git agentera init && git agentera doctor &&
	git agentera uninstall && grep "# mine" .git/hooks/post-merge
'

test_expect_success 'uninstall keeps a link into the dotfiles, also to a file that it leaves empty' '
	fresh_repo && : >../attributes && ln -s "$PWD/../attributes" .git/info/attributes &&
	git agentera init && grep merge= ../attributes && git agentera uninstall &&
	test -L .git/info/attributes && test_must_be_empty ../attributes
'

test_expect_success HOOK_FILES 'a second init follows the hooks path of a wider scope as it comes and goes' '
	plain_project 1 && git agentera init && cp .git/config ../plain &&
	git config --global core.hooksPath "$PWD/first" && git agentera init &&
	own_hook "$PWD/second/pre-commit" && git config --global core.hooksPath "$PWD/second" &&
	git commit --allow-empty -m x && grep pre-commit "$HOME/ran" && test ! -e .git/hooks/pre-commit &&
	git config --global --unset core.hooksPath && git agentera init &&
	git agentera doctor && test_cmp ../plain .git/config
'

test_expect_success 'init removes a hook of ours that it no longer installs' '
	project 1 && git config hook.agentera-pre-merge-commit.event pre-merge-commit &&
	git agentera init && test_must_fail git config hook.agentera-pre-merge-commit.event &&
	git agentera doctor
'

test_done
