#!/bin/sh
test_description='init, uninstall and doctor'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

state () {
	git config --local -l && cat .git/info/attributes .git/hooks/* .githooks/* 2>/dev/null
	ls .git/hooks
}

guarded () {
	decision 3 twin >>$DECISIONS &&
	test_expect_code 1 git commit -am twin 2>"$HOME/err" &&
	grep "decisions.yaml:" "$HOME/err" &&
	git checkout -q -- $DECISIONS
}

own_hook () {
	mkdir -p "${1%/*}" &&
	printf '%s\n' '#!/bin/sh' '. "${0%/*}/sibling"' 'echo "${0##*/} $*" >>"$HOME/ran"' \
		'cat >>"$HOME/ran"' 'test ! -e veto' >"$1" &&
	chmod +x "$1" && : >"${1%/*}/sibling" && : >"$HOME/ran"
}

git version | awk -F '[ .]' '{ exit !($3 == 2 && $4 < 54) }' && test_set_prereq HOOK_FILES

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

test_expect_success HOOK_FILES 'doctor notices a hooks path that was reset, or dangles' '
	project && mkdir .other && git config core.hooksPath .other &&
	test_expect_code 1 git agentera doctor >../out && grep "was set to .*other" ../out &&
	git agentera init && git agentera doctor && guarded &&
	git config core.hooksPath .gone &&
	test_expect_code 1 git agentera doctor --json >../out && grep "does not exist" ../out
'

test_expect_success 'a global installation guards projects, and no other repository' '
	cp "$HOME/.gitconfig" "$HOME/config.before" && git agentera init --global &&
	plain_project && own_hook .git/hooks/pre-commit && guarded && grep pre-commit "$HOME/ran" &&
	part_ways && git merge topic && same "$(number_of theirs)" 5 &&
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
	test_expect_code 1 git agentera doctor >../out && grep "is gone" ../out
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
	git config --global core.hooksPath "$PWD/second" && git agentera init &&
	grep second .git/agentera/hooks/pre-commit && test ! -e .git/hooks/pre-commit &&
	git config --global --unset core.hooksPath && git agentera init &&
	git agentera doctor && test ! -e .git/agentera/hooks && test_cmp ../plain .git/config
'

test_expect_success 'init removes a hook of ours that it no longer installs' '
	project 1 && git config hook.agentera-pre-merge-commit.event pre-merge-commit &&
	git agentera init && test_must_fail git config hook.agentera-pre-merge-commit.event &&
	git agentera doctor
'

test_done
