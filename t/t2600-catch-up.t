#!/bin/sh
test_description='git agentera catch-up, and what is said of a request beforehand'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"
. "$AGENTERA_SOURCE/t/lib-worktree.sh"

# publish: ../hub gets every branch, and is origin.
publish () {
	git clone -q --bare . ../hub && git remote add origin ../hub && git fetch -q
}

hub () {
	git -C ../hub "$@"
}

# forge COMMANDS: runs them in a new clone that lacks the tool, commits, and pushes.
forge () {
	rm -rf ../forge && git clone -q ../hub ../forge &&
	(cd ../forge && eval "$1" && { is_clean || save; } && git push -q)
}

states () {
	git agentera catch-up --json "$@" | jq -r '[.branches[] | "\(.branch):\(.state)"] | join(" ")'
}

release () {
	git agentera release 0.2.0 >/dev/null && save release
}

late_line () {
	printf '%s\n' "- A late feature" "  on two lines" >>CHANGELOG.md && echo late >late.c
}

# is_open: the late line is above the release.
is_open () {
	sed '/0\.2\.0/,$d' CHANGELOG.md | grep -A 1 "^- A late feature" | grep "^  on two lines" &&
	same "$(grep -c "late feature" CHANGELOG.md)" 1
}

test_expect_success 'a pushed branch is told what will move' '
	clash && publish && git switch -q topic && git branch -q -u origin/topic &&
	git agentera status | grep "origin/main: Decision 4 → 5" &&
	git agentera diff origin/main...topic | grep "Will move.*Decision 4 → 5" &&
	same "$(git agentera diff --json main... | jq -c ".moves | map([.from, .to])")" "[[4,5]]" &&
	git agentera check origin/main.. | grep "decisions.yaml:38:.*4 → 5 \[number-taken\]" &&
	test_expect_code 1 git -c agentera.rule.number-taken=error agentera check origin/main..
'

test_expect_success 'without --push the remote is left alone' '
	hub for-each-ref >../before && same "$(states origin/topic)" origin/topic:ready &&
	hub for-each-ref | test_cmp ../before -
'

test_expect_success 'a branch that is checked out is left' '
	state >../before && test_expect_code 1 git agentera catch-up topic 2>../err &&
	grep "checked out" ../err && state | test_cmp ../before -
'

test_expect_success 'with --push, plain git can squash it; no file here is touched and no hook runs' '
	echo edit >>main.c && state >../before &&
	for name in pre-push reference-transaction; do write_hook $name "touch ../ran" || return; done &&
	git agentera catch-up --push topic 2>../err && grep "Decision 4 → 5" ../err &&
	state | test_cmp ../before - && test ! -e ../ran &&
	same "$(hub rev-parse topic^1 topic^2)" "$(git rev-parse topic main)" &&
	git agentera check origin/main..origin/topic >../out && test_cmp /dev/null ../out &&
	hub for-each-ref >../before && same "$(states --push --all)" origin/topic:needless &&
	hub for-each-ref | test_cmp ../before - &&
	forge "git merge -q --squash origin/topic" && (cd ../forge && followed)
'

test_expect_success 'a branch that was squashed in gets no further merge' '
	forge "add_decision later && add_cycle later" &&
	same "$(states --push --all)" origin/topic:landed
'

test_expect_success 'local branches move, also in a bare repository that lacks the set-up' '
	clash && on idle "echo idle >idle.c" && git switch -q --orphan pages && echo page >page && save &&
	git switch -q main && echo more >>main.c && save && git clone -q --bare . ../hub &&
	same "$(cd ../hub && states --all)" "idle:needless pages:needless topic:done" &&
	git agentera catch-up topic && git switch -q topic && followed &&
	same "$(hub rev-parse topic^{tree})" "$(git rev-parse topic^{tree})" && hub fsck --strict
'

test_expect_success 'many at once get what each would alone, and no retired number' '
	project && for n in 1 2 3 4 5 6; do git switch -q -c r$n && work r$n && git switch -q main || return; done &&
	add_decision ours && save && add_decision wrong && save && git revert --no-edit HEAD &&
	cp -R . ../alone && git agentera catch-up --all && git grep "Decision 6 is about r6" r6 &&
	for n in 1 2 3 4 5 6; do
		git -C ../alone agentera catch-up r$n &&
		same "$(git rev-parse r$n^{tree})" "$(git -C ../alone rev-parse r$n^{tree})" || return
	done
'

test_expect_success '--all keeps the trunk out of maintenance branches' '
	clash && git branch release/1.2 topic && git branch 1.x topic && git branch release-notes topic &&
	git branch old topic && on old "echo fix >fix.c" && git tag -a -m fix v1.0.1 old && git tag v2.0 main &&
	same "$(states --all)" \
		"1.x:maintenance old:maintenance release-notes:done release/1.2:maintenance topic:done" &&
	same "$(git rev-parse old 1.x)" "$(git rev-parse v1.0.1^0 topic^)" &&
	same "$(states release/1.2)" release/1.2:done
'

test_expect_success 'it works with SHA-256' '
	(GIT_DEFAULT_HASH=sha256 && export GIT_DEFAULT_HASH && clash &&
	git agentera catch-up --all && git switch -q topic && followed)
'

test_expect_success 'any other conflict is left to the author, and holds up no other branch' '
	project && on source "add_decision a && echo a >main.c" &&
	on field "edit $DECISIONS \"s/Adopt topic1/Drop it/\"" && on gone "git rm -q TODO.md" &&
	part_ways && echo b >main.c && edit $DECISIONS "s/Adopt topic1/Keep it/" && echo >>TODO.md && save &&
	git rev-parse source field gone >../before &&
	test_expect_code 1 git agentera catch-up source field gone topic 2>../err &&
	grep "source.*main.c" ../err && grep "field.*decisions.yaml" ../err && grep "gone.*TODO.md" ../err &&
	git agentera catch-up --all && git rev-parse source field gone | test_cmp ../before - &&
	git switch -q topic && followed
'

test_expect_success 'generated files and logs of other tools stop nothing' '
	project && mkdir -p .hatch3r/learnings && log=.hatch3r/bypass-log.jsonl && index=.hatch3r/learnings/INDEX.md &&
	echo 0 >$log && echo base >$index && save &&
	on topic "echo 1 >>$log && echo theirs >$index" && echo 2 >>$log && echo ours >$index && save &&
	git agentera catch-up topic && echo 3 >>$log && save && git agentera catch-up topic &&
	same "$(git show topic:$log | paste -s -d " " -)" "0 2 3 1" && ! git grep "<<<" topic
'

test_expect_success 'it works in a partial clone, and from a post-receive hook' '
	clash && publish && hub config uploadpack.allowFilter true &&
	git clone -q --filter=blob:none "file://${PWD%/*}/hub" ../partial &&
	same "$(cd ../partial && unset GIT_NO_LAZY_FETCH && states origin/topic)" origin/topic:ready &&
	printf "#!/bin/sh\ngit agentera catch-up --all\n" >../hub/hooks/post-receive && chmod +x ../hub/hooks/post-receive &&
	add_cycle more && save && git push -q origin main && same "$(hub rev-parse topic^2)" "$(git rev-parse main)"
'

test_expect_success 'no driver runs that an attribute names' '
	project && echo "main.c merge=own" >>.gitattributes && save &&
	git config merge.own.driver "touch \"$PWD/../ran\"" &&
	on topic "echo a >main.c" && echo b >main.c && save &&
	same "$(states topic)" topic:conflict && test ! -e ../ran
'

test_expect_success 'what only the branch holds is not compacted, even from the trunk' '
	project 1 && on topic "for n in \$(seq 10); do add_cycle new\$n; done" && add_cycle ours && save &&
	git agentera catch-up topic && same "$(git show topic:$PROGRESS | grep -c "what: Built new")" 10
'

test_expect_success 'a lost race is run again; a refusal is reported' '
	clash && git switch -q -c later topic && echo later >later.c && save && git switch -q main && publish &&
	git config remote.origin.receivepack "git -C ../hub update-ref refs/heads/topic later; git config --unset remote.origin.receivepack; git-receive-pack" &&
	git agentera catch-up --push topic && same "$(hub rev-parse topic^1)" "$(git rev-parse later)" &&
	printf "#!/bin/sh\nexit 1\n" >../hub/hooks/pre-receive && chmod +x ../hub/hooks/pre-receive &&
	test_expect_code 1 git agentera catch-up --push later 2>../err && grep "hook declined" ../err
'

test_expect_success 'a branch that is deleted meanwhile stays deleted' '
	clash && publish &&
	git config remote.origin.receivepack "git -C ../hub update-ref -d refs/heads/topic; git-receive-pack" &&
	test_expect_code 1 git agentera catch-up --push topic && test -z "$(hub branch --list topic)"
'

test_expect_success 'bad input is refused' '
	test_expect_code 129 git agentera catch-up && test_expect_code 129 git agentera catch-up --all topic &&
	test_expect_code 1 git agentera catch-up nothing && test_expect_code 1 git agentera catch-up main &&
	test_expect_code 1 git agentera catch-up --push topic &&
	test_expect_code 1 git agentera catch-up --trunk nothing topic &&
	git clone -q --depth 1 "file://$PWD" ../shallow &&
	test_expect_code 1 git -C ../shallow agentera catch-up --all 2>../err && grep unshallow ../err
'

test_expect_success 'a line that would cleanly go into a release is a reason to catch up' '
	project && on late late_line && release && git clone -q . ../plain &&
	same "$(states late)" late:done && git switch -q late && is_open
'

test_expect_success 'once a forge has merged it, check finds it and repair moves it' '
	cd ../plain && git tag start && git merge -q --no-ff origin/late &&
	git agentera check start.. | grep "CHANGELOG.md:[0-9]*:.*changelog-late" &&
	git agentera repair && is_open && save && git agentera check start.. >../out && test_cmp /dev/null ../out
'

test_expect_success 'so too after a squash whose branch is gone' '
	git reset -q --hard start && git merge -q --squash origin/late && save "Add a feature (#7)" &&
	git remote remove origin && git agentera repair && is_open
'

test_expect_success 'a line that a person adds to a release stays' '
	git reset -q --hard start && echo "- Forgotten" >>CHANGELOG.md && save &&
	late_line && save "Last touches (#8)" && git tag v0.2.0 &&
	git agentera repair && is_clean
'

test_expect_success 'a server checks each push, and its own hook still runs' '
	plain_project && publish && printf "#!/bin/sh\ncat >>seen\n" >../hub/hooks/pre-receive &&
	chmod +x ../hub/hooks/pre-receive && hub agentera init && hub agentera init &&
	add_decision sound && save && git push -q origin main && grep refs/heads/main ../hub/seen &&
	decision 4 twin >>$DECISIONS && save &&
	test_expect_code 1 git push origin main 2>../err && grep number-repeated ../err &&
	test_expect_code 1 git push origin main:new 2>../err && grep number-repeated ../err &&
	git agentera repair && save && git push -q origin main main:new && git push -q origin :new
'

test_expect_success 'it refuses a forced push that gives a published number away' '
	git reset -q --hard HEAD~3 && add_decision other && save &&
	test_expect_code 1 git push -f origin main 2>../err && grep number-taken ../err &&
	git push -q origin main:request
'

test_expect_success 'the settings of the trunk count, and not those of the push' '
	git reset -q --hard origin/main && git config -f .agentera/config agentera.rule.number-repeated off && save &&
	decision 4 twin2 >>$DECISIONS && git config -f .agentera/config agentera.rule.number-order off && save &&
	test_expect_code 1 git push origin main &&
	git reset -q HEAD~1 && git commit -q -m order .agentera/config && git push -q origin main &&
	save && git push -q origin main
'

test_expect_success 'uninstall gives the hook back' '
	hub agentera uninstall && grep seen ../hub/hooks/pre-receive && test ! -e ../hub/hooks/pre-receive.own
'

test_done
