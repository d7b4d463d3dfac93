# shellcheck shell=sh
# For tests of the installation: hooks of others, and proof that ours run.

. "$AGENTERA_SOURCE/t/lib-merge.sh"

git version | awk -F '[ .]' '{ exit !($3 == 2 && $4 < 54) }' && test_set_prereq HOOK_FILES

# guarded: a repeated number cannot be committed.
guarded () {
	decision 3 twin >>"$DECISIONS" &&
	test_expect_code 1 git commit -am twin 2>"$HOME/err" >&2 &&
	grep "decisions.yaml:" "$HOME/err" &&
	git checkout -q -- "$DECISIONS"
}

# settles: a merge, a squash, a pick and a rebase each move the mentions. HEAD is left as it was.
settles () {
	start=$(git rev-parse HEAD) && branch=$(git branch --show-current) &&
	part_ways && git tag ours &&
	git merge topic && followed && git reset -q --hard ours &&
	git merge --squash topic && git commit -qm squash && followed && git reset -q --hard ours &&
	git cherry-pick ..topic && followed && git reset -q --hard ours &&
	git rebase ours topic && followed &&
	git switch -q "$branch" && git reset -q --hard "$start" && git branch -qD topic && git tag -d ours
}

# own_hook PATH: one that logs its name, arguments and input, needs a file beside it, and can veto.
own_hook () {
	mkdir -p "${1%/*}" &&
	cat >"$1" <<-\EOF &&
	#!/bin/sh
	. "${0%/*}/sibling"
	echo "${0##*/} $*" >>"$HOME/ran"
	cat >>"$HOME/ran"
	test ! -e veto
	EOF
	chmod +x "$1" && : >"${1%/*}/sibling" && : >"$HOME/ran"
}

# old_relay FOLDER: as version 0.1 marked its hooks.
old_relay () {
	mkdir -p "$1" &&
	printf '%s\n' '#!/bin/sh' "# Written by 'git agentera init'; 'git agentera uninstall' removes it." \
		'# End of what git agentera wrote.' >"$1/pre-push" &&
	chmod +x "$1/pre-push"
}
