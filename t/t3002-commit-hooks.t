#!/bin/sh
test_description='the hooks that check: a ratchet on what is staged'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

CHECKPOINT='chore(build): checkpoint before worktree dispatch'

# passes [OPTION...]: commits everything, and the hooks say nothing.
passes () {
	git add -A && git commit -q -m work "$@" 2>../err && test_must_be_empty ../err
}

# refused RULE [OPTION...]
refused () {
	rule=$1 && shift &&
	git add -A && test_expect_code 1 git commit -q -m work "$@" 2>../err &&
	grep "error: .*\[$rule\]" ../err
}

warns () {
	git add -A && git commit -q -m work 2>../err && grep "warning: .*\[$1\]" ../err
}

drop_decision () {
	edit "$DECISIONS" "/^- number: $1\$/,/confidence/d"
}

# processes HOOK: how many times it runs git.
processes () {
	rm -f ../trace && GIT_TRACE="$PWD/../trace" git-agentera hook "$@" && grep -c built-in ../trace
}

test_expect_success 'the hint names a way to commit, and it works' '
	project && decision 3 twin >>$DECISIONS &&
	refused number-repeated &&
	grep "git -c agentera.rule.number-repeated=off commit" ../err &&
	git -c agentera.rule.number-repeated=off commit -q -m twin
'

test_expect_success 'a log that git cannot read is not taken for one that is absent' '
	(project && echo "- [ ] [fix] As Decision 9 says" >>TODO.md && git add TODO.md &&
	 blob=$(git rev-parse HEAD:$DECISIONS) && rm -f ".git/objects/$(echo "$blob" | sed "s,..,&/,")" &&
	 test_expect_code 128 git-agentera hook pre-commit 2>../err &&
	 grep "git lacks the object $blob" ../err)
'

test_expect_success 'an old fault blocks nothing, but another like it does' '
	add_decision next && passes &&
	decision 4 other >>$DECISIONS && refused number-repeated &&
	same "$(grep -c error: ../err)" 1
'

test_expect_success 'mending one entry is no licence to break another' '
	project && edit $DECISIONS "13s/provisional/sure/" && save &&
	edit $DECISIONS "1s/^/# moves every line\n/" && passes &&
	edit $DECISIONS "s/sure/firm/; \$s/provisional/sure/" && refused field-enum
'

test_expect_success 'the faults of the last version that parsed are old' '
	project && edit $DECISIONS "13s/provisional/sure/" && save &&
	echo "a: b: c" >>$DECISIONS && save &&
	edit $DECISIONS "\$d" && drop_decision 2 && refused entry-removed &&
	git checkout -q HEAD~1 -- $DECISIONS && passes
'

test_expect_success 'the faults of migrated Markdown are old' '
	project && git rm -q $PROGRESS &&
	printf "%s\n" "# Progress" "" "## Cycle 1 · 2026-01-02 · feat: parser" "" "**What**: A parser" \
		>.agentera/PROGRESS.md && save &&
	git agentera migrate && test_expect_code 1 git agentera check && passes
'

test_expect_success 'removing, renumbering and reusing' '
	project &&
	drop_decision 3 && refused entry-removed && git reset -q --hard &&
	git rm -q $PROGRESS && refused entry-removed && git reset -q --hard &&
	edit $DECISIONS "s/number: 3/number: 4/" && refused entry-renumbered && git reset -q --hard &&
	edit TODO.md "s/ISS-2/ISS-3/" && refused entry-renumbered && git reset -q --hard &&
	drop_decision 3 && cat >>$DECISIONS <<-EOF &&
	- {number: 3, date: 2026-06-01, question: Tabs, context: Style, choice: Spaces,
	   reasoning: Taste, confidence: firm, alternatives: [{name: Spaces, status: chosen}]}
	EOF
	refused number-reused && git reset -q --hard &&
	edit TODO.md "/ISS-1/d" && warns entry-removed
'

test_expect_success 'to make room for a new entry is to renumber' '
	edit $DECISIONS "s/number: 3/number: 4/" && decision 3 intruder >../new &&
	edit $DECISIONS "25r ../new" && refused entry-renumbered
'

test_expect_success 'a log may move with its mapping, but not be left behind' '
	project && git config agentera.rule.docs-structure off &&
	edit $DECISIONS "13s/provisional/sure/" && save &&
	echo "mapping: [{artifact: DECISIONS.md, path: why.yaml}]" >.agentera/docs.yaml &&
	refused entry-removed &&
	git mv $DECISIONS why.yaml && passes &&
	decision 3 twin >>why.yaml && refused number-repeated
'

test_expect_success 'a repair may renumber from the repeated number on' '
	project && { decision 3 twin && decision 4 later; } >>$DECISIONS && save &&
	edit $DECISIONS "38s/3/4/; 50s/4/5/; 2s/1/7/" && refused entry-renumbered &&
	edit $DECISIONS "2s/7/1/" && passes
'

test_expect_success 'a revert may remove its entry' '
	project && add_decision wrong && passes &&
	git revert --no-commit HEAD && passes
'

test_expect_success '--amend may take back its own entry, and no other' '
	project && add_decision wrong && passes &&
	drop_decision 4 && drop_decision 2 && refused entry-removed --amend &&
	grep "Decision 2.* is gone \[" ../err &&
	git checkout -q HEAD~1 -- $DECISIONS && passes --amend --allow-empty
'

test_expect_success '--amend is read as git reads it' '
	project && add_decision wrong && passes && echo text >./--amend && drop_decision 4 &&
	for words in "-m --amend" "-qam --amend" "--mess --amend" "--trailer --amend" \
		"--amend --no-amend" "--am --no-am" "-i -- --amend"
	do
		refused entry-removed $words || return
	done &&
	tip=$(git rev-parse HEAD) && git config alias.redo "commit --amend" &&
	for words in "commit --am" "commit -mm --amend" "commit -uno --amend" "commit -u --amend" \
		"commit -m -- --amend" "commit --no-amend --amend" "-c a.b=c -C . commit --amend" redo
	do
		git $words -m work && git reset -q --soft $tip || return
	done
'

test_expect_success 'a squash brings its faults along, and it or a pick may renumber' '
	project && git switch -q -c side && add_decision ours && save &&
	git switch -q main && add_decision theirs && edit $PROGRESS "1,/build/s/build/ship/" && save &&
	git switch -q side && git merge -q --squash main &&
	same "$(numbers $DECISIONS)" "1 2 3 4 5" && git commit -q -m squashed &&
	git reset -q --hard HEAD~1 && git cherry-pick -n main &&
	git checkout -q HEAD -- $PROGRESS && git commit -q -m picked
'

test_expect_success 'a hand resolution must keep the entries of both sides' '
	project && git switch -q -c side && add_decision theirs && save &&
	git switch -q main && echo more >>main.c && save &&
	git merge -q --no-commit side && git checkout -q HEAD -- $DECISIONS &&
	refused entry-removed &&
	git checkout -q side -- $DECISIONS && passes
'

test_expect_success 'even where they are near twins of one number' '
	project && git switch -q -c side && add_decision theirs && save &&
	git switch -q main && add_decision ours && save &&
	git merge -q --no-commit side && git checkout -q side -- $DECISIONS &&
	refused entry-removed && grep "Adopt ours" ../err
'

test_expect_success 'an entry that was picked, then reworded, is one entry' '
	project && git switch -q -c side && add_decision shared && save &&
	git switch -q main && git cherry-pick -x side && edit $DECISIONS "s/Adopt shared/Take shared/" && save &&
	git merge -q --no-commit side && passes
'

test_expect_success 'a repair passes' '
	plain_project && git switch -q -c side && add_decision theirs && add_decision later && save &&
	git switch -q main && add_decision ours && save && git merge -q -s ours --no-commit side &&
	{ decision 4 theirs && decision 5 later; } >>$DECISIONS && save &&
	git agentera init && git agentera repair && same "$(numbers $DECISIONS)" "1 2 3 4 5 6" && passes
'

test_expect_success 'a clean merge is stopped for an error that neither side had' '
	project && cat >.agentera/plan.yaml <<-EOF && save &&
	header: {level: light, created: 2026-05-04, status: active, title: Ship}
	what: Ship it
	why: It is time
	tasks:
	- {number: 1, name: Read, status: pending, depends_on: []}
	- {number: 2, name: Think, status: odd}
	- {number: 3, name: Write, status: pending, depends_on: []}
	EOF
	git switch -q -c side && edit .agentera/plan.yaml "/Read/s/\[\]/[3]/" && save &&
	git switch -q main && edit .agentera/plan.yaml "/Write/s/\[\]/[1]/" && save &&
	test_expect_code 1 git merge side 2>../err &&
	grep dependency-cycle ../err && ! grep field-enum ../err
'

test_expect_success 'compaction is due when an entry is added, by the configured limits' '
	project && git config agentera.progress.full 3 &&
	add_cycle fourth && refused compaction-due &&
	git agentera compact && passes &&
	git config agentera.progress.archived 0 &&
	edit $PROGRESS "s/Nothing/Little/" && passes &&
	git agentera compact && passes
'

test_expect_success 'a log that was never compacted only warns' '
	project 12 && add_cycle more && warns compaction-due
'

test_expect_success 'only a new password or a new wrong reference warns' '
	project && add_cycle leak "Used password=$(token | cut -c 5-) for Decision 40." &&
	warns secret && grep "\[reference\]" ../err &&
	edit $PROGRESS "s/Used/Tried/" && passes
'

test_expect_success 'a new token is an error that can be waived, and is not repeated' '
	project && add_cycle leak "$(token)" && edit $PROGRESS "1,9s/chore/$(token)/" &&
	refused secret && ! grep "$(token | cut -c 1-12)" ../err &&
	edit $PROGRESS "s/type: ghp.*/type: chore/" && git -c agentera.rule.secret=off commit -qam waived &&
	edit $PROGRESS "s/discovered: ghp/discovered: Used ghp/" && passes &&
	mkdir .agentera/archive && cp $PROGRESS .agentera/archive/copy.txt && passes
'

test_expect_success 'in any file of the memory, also one that has not parsed for some time' '
	project && echo "a: b: c" >.agentera/vision.yaml && mkdir -p .agentera/optimize/speed &&
	seq 9000 >.agentera/optimize/speed/run.log && save &&
	for path in .agentera/vision.yaml .agentera/optimize/speed/run.log .agentera/PLAN.md CHANGELOG.md; do
		token >>$path && refused secret && git reset -q --hard || return
	done &&
	edit .agentera/optimize/speed/run.log "4500s/.*/$(token)/" && refused secret && grep run.log:4500: ../err
'

test_expect_success 'a feat with a cycle wants a changelog line' '
	project && add_cycle one && git add -A && git commit -q -m "feat(cli): one" 2>../err &&
	grep "warning: .*\[changelog-line\]" ../err &&
	git agentera check HEAD~1.. | grep changelog-line &&
	add_cycle two && echo "- Two" >>CHANGELOG.md && git commit -qam "fix: two" 2>../err &&
	test_must_be_empty ../err &&
	add_cycle three && passes
'

test_expect_success 'a checkpoint holds only artifacts' '
	project && add_cycle one && echo more >>main.c &&
	test_expect_code 1 git commit -qam "$CHECKPOINT" 2>../err &&
	grep "^main.c:.*\[checkpoint\]" ../err &&
	git commit -q -m "$CHECKPOINT" $PROGRESS &&
	git commit -q --no-verify -am "$CHECKPOINT" &&
	test_expect_code 1 git agentera check HEAD~1..
'

test_expect_success 'a commit of source starts one process' '
	project && echo "index: [{path: main.c}]" >.agentera/docs.yaml && save &&
	echo more >>main.c && git add -A &&
	same "$(processes pre-commit)" 1
'

test_expect_success 'the settings are read for a new entry, but not for an edit' '
	edit $PROGRESS "s/Nothing/Little/" && git add -A &&
	same "$(processes pre-commit)" 2 &&
	add_cycle more && git add -A &&
	same "$(processes pre-commit)" 3
'

test_expect_success 'a repository without memory is left alone' '
	fresh_repo && echo "<<<<<<< a" >TODO.md && git add -A &&
	git-agentera hook pre-commit
'

test_expect_success 'the rules of features go through the same ratchet' '
	project && mkdir -p agents/roadmaps &&
	printf "%s\n" "## Phase 1" "" "- [ ] Wait <!-- blocked-by: nobody -->" >agents/roadmaps/road.md &&
	refused blocker-unknown && save &&
	edit agents/roadmaps/road.md "1s/^/# Roadmap\n/" && passes
'

test_expect_success 'a push is refused for a new repeated number, not for a published one' '
	project && git init -q --bare ../hub && git remote add origin ../hub && git push -q origin main &&
	decision 3 twin >>$DECISIONS && save &&
	test_expect_code 1 git push origin main 2>../err && grep number-repeated ../err &&
	test_expect_code 1 git push origin main:new &&
	git -c agentera.rule.number-repeated=off push -q origin main &&
	add_decision next && save && git push -q origin main:new && git push -q origin main :new
'

test_expect_success 'pre-merge-commit checks what is staged, if it is not told of the other side' '
	project && decision 3 twin >>$DECISIONS && git add -u &&
	test_expect_code 1 git agentera hook pre-merge-commit 2>../err && grep number-repeated ../err
'

test_expect_success 'a commit that is pushed to several refs is checked for each' '
	project && git init -q --bare ../hub && git remote add origin ../hub &&
	git push -q origin main main:dev && published=$(git rev-parse HEAD) &&
	edit $DECISIONS "s/number: 3/number: 4/" && save &&
	test_expect_code 1 git push origin main:dev main:fresh main 2>../err &&
	grep entry-renumbered ../err && same "$(git -C ../hub rev-parse main)" $published
'

test_expect_success 'a branch can drop or replace what the trunk never had' '
	project && git switch -q -c topic &&
	add_decision rejected && passes &&
	drop_decision 4 && passes &&
	add_decision first && passes &&
	drop_decision 4 && printf "%s\n" "- number: 4" "  date: 2026-06-01" "  question: Is a cache needed?" \
		"  context: Reads are slow." "  alternatives: [{name: None, status: chosen}]" \
		"  choice: None" "  reasoning: Disks are fast." "  confidence: firm" >>$DECISIONS && passes &&
	git agentera check main..topic &&
	drop_decision 3 && refused entry-removed &&
	git reset -q --hard && git switch -q main && git merge -q --no-ff topic &&
	git agentera check HEAD^..HEAD &&
	drop_decision 4 && refused entry-removed
'

test_expect_success 'a merge of two branches may not lose what the trunk never had' '
	project && git switch -q -c one && add_decision theirs && save &&
	git switch -q -c two main && echo more >>main.c && save &&
	git merge --no-commit one && git checkout HEAD -- $DECISIONS &&
	refused entry-removed
'

test_expect_success 'a branch can drop an entity of its own' '
	project && entity_file=.agentera/entities/decisions/decision &&
	decision 1 old | entity decisions/decision aaaaaaaaaa && save && git switch -q -c topic &&
	decision 2 new | entity decisions/decision bbbbbbbbbb && save &&
	rm $entity_file/bbbbbbbbbb.yaml && passes &&
	rm $entity_file/aaaaaaaaaa.yaml && refused entry-removed
'

test_done
