#!/bin/sh
test_description='mentions follow a moved entry, in the commits themselves'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

command -v ssh-keygen >/dev/null && test_set_prereq SSH

stop_on_source () {
	on topic "echo theirs >main.c" && echo ours >main.c && save
}

test_expect_success 'a merge keeps its parents, author and message' '
	clash && parents=$(git rev-parse main topic | xargs) &&
	GIT_AUTHOR_NAME=Other git merge -m "Bring it home" topic && followed && git diff-files --quiet &&
	same "$(git log -1 --format="%P %an %s")" "$parents Other Bring it home" && git fsck
'

test_expect_success 'a fast-forward onto an unsettled merge replaces nothing' '
	plain_project && part_ways && git agentera init && save && git branch behind &&
	tree=$(git merge-tree --write-tree main topic) &&
	fetched=$(git commit-tree -p main -p topic -m unsettled $tree) &&
	git switch -q behind && git merge $fetched && same "$(git rev-parse HEAD)" $fetched
'

test_expect_success 'a merge that is finished by hand keeps what the hand wrote' '
	clash && stop_on_source && test_expect_code 1 git merge topic && echo both >main.c &&
	echo "- By hand, for Decision 4" >>CHANGELOG.md && git commit --no-verify -am merged &&
	followed && grep "By hand, for Decision 4" CHANGELOG.md
'

test_expect_success 'their side of a conflict is renumbered once it is chosen' '
	clash && on topic "edit $PROGRESS \"\\\$s/Finish the feature/Serve Decision 4/\"" &&
	edit $PROGRESS "\$s/Finish the feature/Other/" && save && test_expect_code 1 git merge topic &&
	edit $PROGRESS "/^<<<<<<</,/^=======/d; /^>>>>>>>/d" && git commit -am merged &&
	followed && grep "Serve Decision 5" $PROGRESS
'

test_expect_success 'one line that both sides wrote, of different entries, becomes two' '
	clash && echo "- Caching (Decision 4)" >>CHANGELOG.md && save && git merge topic &&
	followed && grep "Caching (Decision 4)" CHANGELOG.md
'

test_expect_success 'a later edit of a renumbered field merges cleanly' '
	clash && git merge topic && on topic "edit $PROGRESS \"s/Decision 4\\./Decision 4. Twice./\"" &&
	git merge topic && grep "Built Decision 5. Twice." $PROGRESS
'

test_expect_success 'uncommitted mentions follow our entry too' '
	clash && git switch -q topic && echo "- [ ] Revisit D4" >>TODO.md && echo "- Draft (D4)" >>CHANGELOG.md &&
	git merge main && same "$(git status --porcelain | xargs)" "M CHANGELOG.md M TODO.md" &&
	grep "Revisit D5" TODO.md && same "$(tail -n 2 CHANGELOG.md | xargs)" "- Caching (Decision 5) - Draft (D5)"
'

test_expect_success 'a squash, also one that stops' '
	clash && start=$(git rev-parse HEAD) && git merge --squash topic && git commit -m squashed && followed &&
	git reset -q --hard $start && on topic "edit TODO.md s/socket/pipe/" && edit TODO.md s/socket/file/ && save &&
	test_expect_code 1 git merge --squash topic && git checkout --ours TODO.md && git commit -am squashed && followed
'

test_expect_success 'each commit of a rebase is settled, with either backend' '
	for backend in --merge --apply; do
		clash && git rebase $backend main topic && followed &&
		same "$(git symbolic-ref HEAD) $(git rev-list --count main..)" "refs/heads/topic 3" &&
		git grep -q "Built Decision 5" HEAD^ || return 1
	done
'

test_expect_success 'an interactive rebase with a fixup and a stop' '
	clash && stop_on_source && git switch -q topic &&
	test_expect_code 1 env GIT_SEQUENCE_EDITOR="sed -i.bak 3s/^pick/fixup/" git rebase -i main &&
	echo both >main.c && git add main.c && git rebase --continue && followed &&
	same "$(git rev-list --count main..)" 3
'

test_expect_success 'a rebase carries branches, notes and merges' '
	clash && git switch -q topic && git branch stacked HEAD^ && git notes add -m noted HEAD^ &&
	git switch -q -c side HEAD~2 && echo "- [ ] Test Decision 4" >>TODO.md && save &&
	git switch -q topic && git merge side &&
	git -c notes.rewriteRef=refs/notes/commits rebase --rebase-merges --update-refs main &&
	followed && grep "Test Decision 5" TODO.md && git grep -q "Test Decision 5" HEAD^2 &&
	same "$(git rev-parse stacked side)" "$(git rev-parse HEAD~2 HEAD^2)" && same "$(git notes show stacked)" noted
'

test_expect_success 'a range of picks, with a stop at the end or before it' '
	clash && start=$(git rev-parse HEAD) && git cherry-pick ..topic && followed &&
	git reset -q --hard $start && stop_on_source && test_expect_code 1 git cherry-pick ..topic &&
	echo both >main.c && git add main.c && git cherry-pick --continue 2>../err &&
	grep "git agentera resolve" ../err && git agentera resolve && followed &&
	git reset -q --hard HEAD~4 && test_expect_code 1 git cherry-pick topic topic~3 topic~2 topic^ &&
	echo both >main.c && git add main.c && git cherry-pick --continue && followed
'

test_expect_success 'picks one at a time' '
	clash && for commit in topic~2 topic^ topic; do git cherry-pick $commit || return 1; done && followed
'

test_expect_success 'a range whose last pick is skipped is settled by the next commit' '
	clash && stop_on_source && test_expect_code 1 git cherry-pick ..topic && git cherry-pick --skip &&
	echo more >>main.c && save && followed
'

test_expect_success 'an octopus is refused, or else settled' '
	project && on one "add_cycle one" && on two "cycle 4 two >>$PROGRESS" &&
	echo more >>main.c && save && test_expect_code 1 git merge one two && git merge --abort &&
	git merge --no-verify one two && is_clean && same "$(numbers $PROGRESS)" "5 4 3 2 1"
'

test_expect_success 'experiments belong to their objective' '
	project && mkdir -p .agentera/optimize/a .agentera/optimize/b && log=.agentera/optimize/a/experiments.yaml &&
	printf "experiments:\n- {number: 0, label: base}\n" | tee $log >.agentera/optimize/b/experiments.yaml && save &&
	on topic "echo \"- {number: 1, label: theirs}\" >>$log &&
		echo \"note: EXP-1\" | tee .agentera/optimize/a/objective.yaml >.agentera/optimize/b/objective.yaml" &&
	echo "- {number: 1, label: ours}" >>$log && save && git merge --no-verify topic &&
	same "$(cat .agentera/optimize/*/objective.yaml | xargs)" "note: EXP-2 note: EXP-1"
'

test_expect_success 'with autocrlf, in a sparse checkout, and with SHA-256' '
	clash && git config core.autocrlf true && git rm -qr . && git reset -q --hard &&
	git merge topic && followed && same "$(grep -c "$(printf "\r")" CHANGELOG.md)" "$(count_lines <CHANGELOG.md)" &&
	clash && git sparse-checkout set --sparse-index elsewhere && git merge topic && is_clean &&
	! test -e $PROGRESS && git grep -q "Built Decision 5" HEAD &&
	(GIT_DEFAULT_HASH=sha256 && export GIT_DEFAULT_HASH && clash && git merge topic && followed && git fsck)
'

test_expect_success SSH 'a signed merge is signed again' '
	clash && ssh-keygen -q -t ed25519 -N "" -f ../key && echo "* $(cat ../key.pub)" >../signers &&
	git config gpg.format ssh && git config user.signingKey "$PWD/../key" &&
	git config gpg.ssh.allowedSignersFile "$PWD/../signers" &&
	git merge -S topic && followed && git verify-commit HEAD
'

test_expect_success 'if it cannot finish, it changes nothing and names the command that will' '
	clash && unhooked merge topic &&
	unsettled=$(git rev-parse HEAD) && : >.git/MERGE_HEAD && : >.git/refs/heads/main.lock &&
	test_expect_code 128 git agentera hook post-merge 0 2>../err && rm .git/MERGE_HEAD .git/refs/heads/main.lock &&
	same "$(git rev-parse HEAD)" $unsettled && is_clean &&
	$(sed -n "s/.*run .\(git agentera repair.*\).\$/\1/p" ../err) && save && followed
'

test_expect_success 'our side of a conflict keeps its meaning once it is chosen' '
	clash && on topic "edit $PROGRESS \"\\\$s/Finish the feature/Theirs, Decision 4/\"" &&
	edit $PROGRESS "\$s/Finish the feature/Ours, Decision 4/" && save && test_expect_code 1 git merge topic &&
	edit $PROGRESS "/^<<<<<<</d; /^=======/,/^>>>>>>>/d" && git commit -am merged &&
	followed && grep "Ours, Decision 4" $PROGRESS
'

test_expect_success 'a mention that is picked before its entry' '
	clash && git switch -q topic &&
	env GIT_SEQUENCE_EDITOR="sed -i.bak \"1{h;d;};3G\"" git rebase -i main && followed
'

test_expect_success 'a file that a squash has settled meets its branch again' '
	clash && on topic "echo \"north_star: Decision 4\" >.agentera/vision.yaml" &&
	git merge --squash topic && save && git merge topic && followed && grep "Decision 5" .agentera/vision.yaml
'

test_expect_success 'a revert brings an entry back with its mentions' '
	clash && git merge topic && git revert --no-edit -m 1 HEAD && add_decision later && save &&
	git revert --no-edit HEAD^ && same "$(number_of theirs)" 6 && is_clean && grep "Built Decision 6" $PROGRESS
'

test_expect_success 'a log that one side has mapped elsewhere' '
	clash && git mv $DECISIONS why.yaml &&
	echo "mapping: [{artifact: DECISIONS.md, path: why.yaml}]" >.agentera/docs.yaml &&
	git agentera init && save && git merge topic && (DECISIONS=why.yaml && followed)
'

# Topic's decision is published as 4, after a sibling has merged it as 5.
published_after_sibling () {
	project && git clone -q --bare . ../origin && git remote add origin ../origin &&
	on topic "add_decision ours" && on sibling "add_decision theirs" &&
	on sibling "add_cycle theirs \"Built Decision 4.\" && echo \"- Caching (Decision 4)\" >>CHANGELOG.md" &&
	on sibling "git merge --no-commit topic" && git merge topic && git push -q origin main
}

test_expect_success 'a published number stays, though only their side changed the log' '
	published_after_sibling && git merge --no-ff sibling && followed
'

test_expect_success 'after a fast-forward, the push is refused and repair gives the number back' '
	published_after_sibling && git merge --ff-only sibling &&
	test_expect_code 1 git push origin main 2>../err && grep "Decision 4 → 5" ../err &&
	git agentera repair && git commit -am repaired && followed && git push origin main
'

test_expect_success 'a mention that was committed before its entry' '
	project && on topic "echo \"- [ ] See Decision 4\" >>TODO.md" && on topic "add_decision theirs" &&
	add_decision ours && save && git rebase main topic && git grep "See Decision 5" HEAD^
'

test_expect_success 'like cycles that each cite the decision of their own side are two' '
	clash && add_cycle theirs "Built Decision 4." && save && git merge topic &&
	followed && grep "Built Decision 4" $PROGRESS && same "$(numbers $PROGRESS)" "5 4 3 2 1"
'

test_expect_success 'a line that is reworded before the merge is committed' '
	clash && git merge --no-commit topic && edit CHANGELOG.md "s/Caching/Fast Caching/" &&
	git commit -am merged && followed
'

test_expect_success 'a count that follows a label is no mention' '
	clash && on topic "echo \"- Reread the decision 4 times; Decision 4 times out\" >>CHANGELOG.md" &&
	git merge topic && followed && grep "the decision 4 times; Decision 5 times out" CHANGELOG.md
'

test_expect_success 'removal conflicts with a corrected mention, but not with one that a merge moved' '
	project && echo "- [ ] Apply Decision 1" >>TODO.md && echo "see: Decision 1" >.agentera/vision.yaml &&
	echo "more: text" >>.agentera/vision.yaml && save &&
	on topic "edit TODO.md s/Decision.1/Decision\\ 2/ && edit .agentera/vision.yaml s/1/2/" &&
	edit TODO.md /Apply/d && edit .agentera/vision.yaml /see/d && save &&
	test_expect_code 1 git merge topic && grep "Apply Decision 2" TODO.md && grep "see: Decision 2" .agentera/vision.yaml &&
	clash && git merge topic && on topic "edit CHANGELOG.md /Caching/d" &&
	git merge topic && ! grep Caching CHANGELOG.md
'

test_expect_success 'git am refuses a patch that repeats a number, and tells when one moves' '
	project && on topic "edit TODO.md \"3s/.*/&\\n- [ ] ISS-3: Theirs/\"" && git format-patch -1 --stdout topic >../patch &&
	edit TODO.md "s/.*Annoying/&\n- [ ] ISS-3: Ours/" && save &&
	test_must_fail git am ../patch 2>../err && grep number-repeated ../err &&
	git agentera repair && git add -u && git am --continue && grep "ISS-4: Theirs" TODO.md &&
	clash && git format-patch --stdout ..topic >../patch &&
	git am --3way ../patch 2>../err && grep "repair. moves the mentions" ../err
'

test_expect_success 'a rebase keeps a commit that only looks like one of the trunk' '
	line="echo \"- [ ] Build Decision 4\" >>TODO.md" &&
	project && on topic "add_decision theirs" && on topic "$line" && git branch short topic &&
	on topic "edit TODO.md \"s/Build Decision 4/& well/\"" && on topic "echo more >>main.c" &&
	add_decision ours && save && eval "$line" && save &&
	git rebase main short && is_clean && same "$(git rev-list --count main..)" 2 &&
	same "$(grep -o "Build.*" TODO.md | xargs)" "Build Decision 4 Build Decision 5" &&
	git rebase main topic && is_clean && same "$(git rev-list --count main..)" 4 &&
	same "$(grep -o "Build.*" TODO.md | xargs)" "Build Decision 4 Build Decision 5 well" && git fsck
'

test_expect_success 'such a commit stays dropped if the trunk has both lines' '
	project && on topic "add_decision theirs" && on topic "$line" && on topic "echo more >>main.c" &&
	add_decision ours && eval "$line" && save && git merge --squash topic^ && save && grep "Build Decision 5" TODO.md &&
	git rebase main topic && is_clean && same "$(git rev-list --count main..) $(grep -c Build TODO.md)" "1 2"
'

test_expect_success 'a move in a listed folder is noticed' '
	project && log=.agentera/optimize/a/experiments.yaml && mkdir -p ${log%/*} &&
	printf "experiments:\n- {number: 0, label: base}\n" >$log && save &&
	on topic "echo \"- {number: 1, label: theirs}\" >>$log && echo \"- Tried EXP-1\" >>CHANGELOG.md" &&
	echo "- {number: 1, label: ours}" >>$log && save &&
	git merge topic && is_clean && grep "Tried EXP-2" CHANGELOG.md
'

test_done
