#!/bin/sh
test_description='checkpoint and land, killed at one point after another

A point is each call of git that the command makes, and each hook or filter that git runs, some
of them while it holds its locks. A few are tried; all of them with --long-tests.'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

stride=17
test -z "$TEST_LONG" || stride=1

# At the point numbered $KILL_AT, it kills the process group that doomed() made, or its leader.
mkdir "$HOME/bin"
cat >"$HOME/bin/point" <<'EOF'
#!/bin/sh
test -n "$KILL_AT" && echo >>"$HOME/points" || exit 0
test "$(wc -l <"$HOME/points")" -lt "$KILL_AT" || ! mkdir "$HOME/killed" 2>/dev/null ||
	kill -9 "$KILL_WHOM$LEADER"
EOF
cat >"$HOME/bin/git" <<EOF
#!/bin/sh
"\$HOME/bin/point"
exec '$(command -v git)' "\$@"
EOF
chmod +x "$HOME/bin/point" "$HOME/bin/git"

# doomed POINT group|leader ARG...: fails if the command ended before that point.
doomed () {
	rm -rf "$HOME/points" "$HOME/killed" &&
	at=$1 whom=$(test "$2" = leader || echo -) && shift 2 &&
	{
		KILL_AT=$at KILL_WHOM=$whom PATH=$HOME/bin:$PATH \
			perl -e 'setpgrp; $ENV{LEADER} = $$; exec "git-agentera", @ARGV' -- "$@"
		test -d "$HOME/killed"
	}
}

project_with_points () {
	plain_project 10 &&
	for hook in pre-commit pre-merge-commit commit-msg post-commit post-merge post-rewrite \
		post-index-change reference-transaction
	do
		write_hook $hook 'exec "$HOME/bin/point"' || return
	done &&
	git config filter.point.smudge '"$HOME/bin/point"; cat' &&
	echo '*.c filter=point' >.gitattributes &&
	git agentera init >/dev/null && save "set up"
}

has_no_lock () {
	same "$(find .git -name '*.lock' -o -name journal)" ""
}

# again ARG...: runs the command, and removes the locks that it names, as the user would.
again () {
	for _ in here "in the other worktree" last; do
		git agentera "$@" 2>../err && return
		sed -n "s/^hint: if no git process is running, remove '\(.*\)'\$/\1/p" ../err >../locks
		test -s ../locks || break
		while read -r lock; do rm "$lock"; done <../locks
	done
	cat ../err && false
}

# sweep group|leader VERIFY ARG...: each time from the present state, kills and runs again.
sweep () {
	victim=$1 verify=$2 && shift 2 &&
	case=$(dirname "$PWD") && cp -Rp "$case" "$case.saved" && point=$((stride / 2 + 1)) &&
	while doomed "$point" "$victim" "$@"; do
		again "$@" && $verify && has_no_lock && git fsck --no-dangling ||
			{ echo "killed at point $point" && return 1; }
		cd "$HOME" && rm -rf "$case" && cp -Rp "$case.saved" "$case" && cd "$case/project" &&
		point=$((point + stride)) || return
	done &&
	echo "# the command ended before point $point" && test "$point" -gt 10
}

checkpoint_is_whole () {
	same "$(git log -1 --format=%s HEAD^)" "set up" &&
	same "$(numbers "$PROGRESS")" "$(spaced_seq 11 -1 2)" &&
	same "$(git status --porcelain)" "M  main.c"
}

landing_is_whole () {
	has_landed one && has_landed ours && git agentera check &&
	grep -q "Decision 12 is about one" TODO.md &&
	same "$(numbers "$DECISIONS" | tr ' ' '\n' | tail -n 3 | paste -s -d ' ' -)" "10 11 12" &&
	same "$(git status --porcelain)" " M main.c" && same "$(tail -n 1 main.c)" half &&
	same "$(git branch --format='%(refname:short)')" main && ! test -e ../one &&
	same "$(cat .agentera/session.yaml*)" ignored
}

# Only one side changes TODO.md, so that nothing but settling mends its mention.
prepare_landing () {
	project_with_points && echo session.yaml >>.git/info/exclude && dispatch one &&
	(cd ../one && edit TODO.md "s/Close the socket/Decision 11 is about one/" &&
	 echo second >second.c && save && echo ignored >.agentera/session.yaml) &&
	work ours && edit CHANGELOG.md s/parser/lexer/ && echo half >>main.c
}

for victim in group leader; do
	test_expect_success "checkpoint, when its $victim is killed" '
		project_with_points && add_cycle draft && echo staged >>main.c && git add main.c &&
		sweep $victim checkpoint_is_whole checkpoint
	'

	test_expect_success "land, when its $victim is killed" '
		prepare_landing && sweep $victim landing_is_whole worktree land ../one
	'

	test_expect_success "land --rebase, when its $victim is killed" '
		prepare_landing && sweep $victim landing_is_whole worktree land --rebase ../one
	'
done

# From here on, the only point is the one that a test sets up.
rm "$HOME/bin/git"

test_expect_success 'a checkpoint does not commit half a landing, and names the cure' '
	project_with_hook pre-merge-commit "exec \"\$HOME/bin/point\"" && dispatch one && work ours &&
	doomed 1 group worktree land --keep ../one &&
	test_expect_code 1 git agentera checkpoint 2>../err &&
	sed -n "s/^hint: finish it with: //p" ../err >../cure && grep -e --keep ../cure
'

test_expect_success 'what was written since the kill is kept' '
	edit TODO.md s/socket/port/ && echo new >new.c && git add new.c && echo edited >>one.c &&
	test_expect_code 1 sh ../cure &&
	same "$(tail -n 1 one.c) $(git diff --cached --name-only | paste -s -d " " -)" "edited new.c one.c" &&
	git rm -qf one.c new.c && sh ../cure &&
	has_landed one && grep port TODO.md && is_clean
'

test_expect_success 'the files that git gave to a killed driver are removed' '
	project && echo "main.c merge=fatal" >>.git/info/attributes &&
	git config merge.fatal.driver "\"\$HOME/bin/point\"" &&
	dispatch one && (cd ../one && echo theirs >>main.c && save) && echo ours >>main.c && work ours &&
	doomed 1 group worktree land ../one &&
	ls .merge_file_* &&
	again worktree land ../one && has_landed one && is_clean && has_no_lock
'

test_expect_success 'a removal that was cut short is finished' '
	project && echo "*.o" >.gitignore && save && dispatch one && : >../one/one.o &&
	mkdir ../bin && cat >../bin/git <<-EOF &&
	#!/bin/sh
	case "\$*" in *"worktree remove"*)
		rm ../one/.git ../one/.gitignore ../one/one.c && kill -9 \$PPID && exit
	esac
	exec "$(command -v git)" "\$@"
	EOF
	chmod +x ../bin/git &&
	! PATH=$PWD/../bin:$PATH git-agentera worktree land ../one &&
	git agentera worktree land ../one &&
	has_landed one && ! test -e ../one && test_must_fail git rev-parse --verify one
'

test_expect_success 'a lock is named, and never removed: it may be that of a commit in progress' '
	project_with_hook pre-commit "exec \"\$HOME/bin/point\"" && add_cycle draft &&
	doomed 1 group checkpoint && echo more >>main.c &&
	GIT_EDITOR="env -u GIT_INDEX_FILE git agentera checkpoint 2>../err; echo mine >" git commit -q -a &&
	grep "remove .*/index.lock" ../err && same "$(git log -1 --format=%s)" mine && is_clean
'

test_done
