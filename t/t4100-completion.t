#!/bin/sh
test_description='completion for bash, zsh and fish'
. "$(dirname "$0")/test-lib.sh"

SCRIPTS=$AGENTERA_SOURCE/contrib/completion
GIT_FOR_BASH=/usr/share/bash-completion/completions/git
export SCRIPTS GIT_FOR_BASH
command -v bash >/dev/null && test -f $GIT_FOR_BASH && test_set_prereq BASH
command -v zsh >/dev/null && test_set_prereq ZSH
command -v fish >/dev/null && test_set_prereq FISH

offers () {
	git-agentera complete "$@" | cut -f 1 | paste -s -d ' ' -
}

test_expect_success 'commands, subcommands and options come from -h' '
	same "$(offers chec)" "check checkpoint" &&
	same "$(offers worktree l)" "land list" &&
	same "$(offers worktree land --keep ../one --r)" --rebase &&
	git-agentera complete checkpoint --d | grep "^--dry-run	only list"
'

test_expect_success 'so do the words that a usage spells out' '
	same "$(offers set de)" decision &&
	same "$(offers todo move ISS-1 "")" "annoying critical degraded normal"
'

test_expect_success 'a value, a path and what follows -- are left to the shell' '
	same "$(offers checkpoint --skill "")$(offers worktree land "")$(offers check -- -)" "" &&
	same "$(offers checkpoint --skill -x --d)" --dry-run
'

test_expect_success 'hidden commands stay hidden, and nothing typed is run' '
	same "$(offers hoo)$(offers complet)" "" &&
	plain_project && add_cycle draft &&
	offers checkpoint -- "" && offers checkpoint --skill "" && offers todo add text "" &&
	same "$(git status --porcelain)" " M $PROGRESS"
'

in_bash () {
	bash -c '. "$GIT_FOR_BASH" && . "$SCRIPTS/git-agentera" &&
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$* && COMP_POINT=${#COMP_LINE} &&
		$(complete -p "$1" | sed "s/.*-F \([^ ]*\).*/\1/") "$1" "${!#}"
		echo ${COMPREPLY[@]}' bash "$@"
}

test_expect_success BASH 'bash' '
	same "$(in_bash git agentera worktree l)" "land list" &&
	same "$(in_bash git -C . agentera checkpoint --d)" --dry-run &&
	same "$(in_bash git-agentera chec)" "check checkpoint"
'

# Types the line and a tab into a real line editor, and prints what the line has become.
cat >"$HOME/type.zsh" <<'EOF'
zmodload zsh/zpty
zpty editor TERM=xterm zsh -f -i
zpty -w editor 'fpath=($SCRIPTS $fpath); autoload compinit; compinit -u -D; bindkey -e'
zpty -w editor 'keep () { print -r -- $BUFFER >~/line; exit }; zle -N keep; bindkey "^X" keep'
zpty -w editor 'print RE''ADY | tr A-Z a-z'
zpty -r editor output '*ready*'
zpty -w -n editor "$1"$'\t\C-x'
zpty -r editor >/dev/null
cat ~/line
EOF

test_expect_success ZSH 'zsh' '
	same "$(zsh ~/type.zsh "git agentera worktree la")" "git agentera worktree land " &&
	same "$(zsh ~/type.zsh "git-agentera checkpoint --d")" "git-agentera checkpoint --dry-run " &&
	same "$(zsh ~/type.zsh "git agentera worktree land TO")" "git agentera worktree land TODO.md "
'

in_fish () {
	fish -c 'source $SCRIPTS/git-agentera.fish; complete -C $argv[1]' "$1" | cut -f 1 |
	paste -s -d ' ' -
}

test_expect_success FISH 'fish' '
	same "$(in_fish "git agentera worktree l")" "land list" &&
	same "$(in_fish "git-agentera checkpoint --d")" --dry-run &&
	same "$(in_fish "git agentera worktree land TO")" TODO.md
'

test_expect_success 'help is another way to say -h' '
	same "$(git agentera help)" "$(git agentera -h)" &&
	same "$(git agentera help status)" "$(git agentera status -h)"
'

test_done
