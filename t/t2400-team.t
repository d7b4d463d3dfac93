#!/bin/sh
test_description='the less planned ways in which a team uses git'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# What follows is committed a minute after what went before.
tick () {
	clock=$((${clock:-$(date +%s)} + 60)) && export GIT_COMMITTER_DATE="$clock +0000"
}

# cite TOPIC: adds a decision, and a file that mentions it.
cite () {
	add_decision "$1" && echo "/* Decision $(number_of "$1") */" >"$1.c"
}

# cites TOPIC...: each of those files names its own decision.
cites () {
	for topic; do
		same "$(cat "$topic.c")" "/* Decision $(number_of "$topic") */" || return
	done
}

test_expect_success 'a rebase that was undone makes no mention stale' '
	project && on topic "cite first" && on topic "cite second" && add_decision ours && save &&
	git switch -q topic && tick && git rebase main && git reset --hard ORIG_HEAD && git agentera check &&
	tick && git commit --amend --no-edit && git agentera check && git agentera repair && cites first second
'

test_expect_success 'nor does one that was made in the same second as its commits' '
	tick && project && on topic "cite first" && on topic "cite second" && add_decision ours && save &&
	git switch -q topic && git rebase main && git reset --hard ORIG_HEAD && git agentera check &&
	git commit --amend --no-edit --no-verify --signoff && git agentera check
'

test_expect_success 'a setting of git blame that names no file' '
	project && git config blame.ignoreRevsFile .git-blame-ignore-revs && on topic "cite first" &&
	git switch -q topic && git agentera renumber D4 5 && cites first
'

test_expect_success 'rebase --rebase-merges, where the merge moves an entry once more' '
	project && on side "cite side" && on topic "cite own" && add_decision ours && save &&
	git switch -q topic && git merge side && git rebase --rebase-merges main &&
	same "$(number_of own) $(number_of side)" "5 6" && cites own side && is_clean && git agentera check
'

test_expect_success 'the repair of two fused entries can be committed and pushed' '
	project && on topic "cite theirs" && add_decision ours && save &&
	git clone -q . ../mate && cd ../mate && echo "*.yaml merge=union" >.git/info/attributes &&
	git merge origin/topic && git clone -q --bare . ../hub && git clone -q ../hub ../back && cd ../back &&
	git agentera init && git agentera check 2>&1 | grep "hint:.*git agentera repair" &&
	git agentera repair && git commit -am repaired && git push &&
	same "$(numbers $DECISIONS)" "1 2 3 4 5" && cites theirs
'

test_expect_success 'a mention that was committed before its entry, which a stash then moved' '
	project && on theirs "cite theirs" && cite mine && git add mine.c && git commit -q -m code &&
	git rebase --autostash theirs && same "$(number_of mine)" 5 &&
	git agentera repair >../out 2>&1 && grep "mine.c:1" ../out && ! grep theirs.c ../out &&
	same "$(cat mine.c)" "/* Decision 4 */" && cites theirs
'

test_expect_success 'the untracked files of a stash that holds the entry' '
	project && cite mine && git stash -q -u && add_decision ours && save && git stash pop &&
	git agentera repair && same "$(number_of mine)" 5 && cites mine
'

test_expect_success 'the untracked files of a stash that holds only a mention' '
	clash && git switch -q topic && printf "/* %s */\n" "Decision 4" "and more" >new.c && git stash -q -u &&
	git rebase main && git stash pop && git add new.c && test_must_fail git commit -m new &&
	git agentera repair && grep "Decision 5" new.c
'

# listed FILE: ../err names the mention in its first line as one that was left.
listed () {
	sed -n "/history cannot tell/,\$p" ../err | grep "^$1:1: Decision 4 → 5" && grep "Decision 4" "$1"
}

for command in "merge main" "rebase main" "merge --squash main"; do
	test_expect_success "git $command lists an untracked file, and leaves it" '
		clash && git switch -q topic && echo "Decision 4" >new.c && echo "Decision 3" >old.c &&
		git init -q nested && ln -s /nowhere link && git $command 2>../err && listed new.c && ! grep old.c ../err
	'
done

test_expect_success 'a merge that stopped lists what is still uncommitted' '
	clash && git switch -q topic && echo "Decision 4" >main.c && git merge --no-commit main &&
	git commit --no-edit 2>../err && listed main.c
'

test_expect_success 'a stash that holds the entry lists the untracked file that it left' '
	project && on topic "add_decision theirs" && cite mine && git stash -q && git merge topic &&
	git stash pop 2>../err && listed mine.c
'

for command in merge rebase; do
	test_expect_success "the untracked files that git $command --autostash left are repaired" '
		project && on topic "add_decision theirs" && cite mine && mkdir -p new/deep && cp mine.c new/deep &&
		git $command --autostash topic && git commit -am "the entry alone" && git add -A &&
		test_must_fail git commit -m rest && git agentera repair && same "$(number_of mine)" 5 &&
		cites mine && test_cmp mine.c new/deep/mine.c && git fsck --strict
	'
done

test_expect_success 'git switch --merge leaves no mention unnoticed' '
	project && on topic "add_decision theirs" && add_decision mine && echo "Decision 4" >main.c &&
	git switch --merge topic 2>../err && git agentera repair && { listed main.c || grep "Decision 5" main.c; }
'

test_expect_success 'a pick is not taken for a stash that has the same log' '
	clash && git switch -q topic && echo more >>main.c && git rebase --autostash main 2>../err &&
	! grep "repair" ../err
'

for command in "cherry-pick -n topic" "cherry-pick -xn topic" "apply --3way ../patch"; do
	test_expect_success "after git $command, the commit is refused until a repair" '
		project && on topic "cite theirs" && git diff main topic >../patch && add_decision ours && save &&
		git $command && test_must_fail git commit -m picked && git agentera repair && git commit -am picked &&
		same "$(number_of theirs)" 5 && cites theirs
	'
done

test_expect_success 'in a range that is picked without commits, the later mentions are stale too' '
	clash && git cherry-pick -n main..topic && git agentera repair && git commit -am picked && followed
'

for mode in literal glob noglob icase; do
	test_expect_success "git --$mode-pathspecs merge" '
		clash && git --$mode-pathspecs merge topic && followed && git --$mode-pathspecs agentera check
	'
done

test_expect_success 'a squash that stopped has all its messages in the new numbers' '
	project && git switch -q -c topic && cite theirs && save "Record Decision 4" && echo theirs >main.c && save &&
	git switch -q main && add_decision ours && echo ours >main.c && save &&
	test_must_fail git merge --squash topic && echo both >main.c && git commit -a --no-edit &&
	cites theirs && git log -1 | grep "Record Decision 5"
'

test_expect_success 'taking the side of a stash brings no old number back for good' '
	project && on topic "cite mine" && add_decision ours && save && git switch -q topic &&
	echo more >>mine.c && git rebase --autostash main && git checkout --theirs mine.c && git add mine.c &&
	test_must_fail git commit -m more && git agentera repair && same "$(xargs <mine.c)" "/* Decision 5 */ more"
'

for command in merge cherry-pick; do
	test_expect_success "taking their side in a $command brings no old number back" '
		project && on topic "cite mine" && git branch later topic && add_decision ours && save && git merge topic &&
		on later "echo more >>mine.c" && test_must_fail git $command later &&
		git checkout --theirs mine.c && git commit -a --no-edit &&
		same "$(git show HEAD:mine.c | xargs)" "/* Decision 5 */ more" && is_clean
	'
done

test_done
