#!/bin/sh
test_description='the subtasks of Backlog.md follow their parent'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

TASKS=backlog/tasks

# task NUMBER TITLE
task () {
	mkdir -p $TASKS && {
		printf -- '---\nid: TASK-%s\ntitle: %s\n' "$1" "$2" &&
		case $1 in *.*) echo "parent_task_id: TASK-${1%.*}" ;; esac &&
		printf -- '---\n\nAbout %s.\n' "$2"
	} >"$TASKS/task-$1 - $2.md"
}

backlog () {
	fresh_repo && task 1 First && save && git agentera init >../told && save
}

# Main and topic each add task 2 with a subtask. Topic adds more in a later commit.
task_clash () {
	backlog && on topic "task 2 Theirs && task 2.1 Child" &&
	on topic "task 2.1.1 Grandchild && echo 'TASK-2.1, [it]($TASKS/task-2.1%20-%20Child.md)' >theirs.md" &&
	task 2 Ours && task 2.1 Mine && echo TASK-2.1 >ours.md && save
}

names () {
	(cd $TASKS && printf '%s\n' *) | sed 's/^task-//; s/ - /:/; s/\.md$//' | xargs
}

followed () {
	same "$(names)" "1:First 2:Ours 2.1:Mine 3:Theirs 3.1:Child 3.1.1:Grandchild" &&
	same "$(grep id: "$TASKS/task-3.1.1 - Grandchild.md" | xargs)" "id: TASK-3.1.1 parent_task_id: TASK-3.1" &&
	same "$(cat ours.md theirs.md | xargs)" "TASK-2.1 TASK-3.1, [it]($TASKS/task-3.1%20-%20Child.md)" &&
	git agentera check
}

test_expect_success 'in a merge, a squash, picks and a rebase' '
	task_clash && start=$(git rev-parse HEAD) && git merge topic && is_clean && followed &&
	git reset -q --hard $start && git merge --squash topic && git commit -m squashed && is_clean && followed &&
	git reset -q --hard $start && git cherry-pick ..topic && is_clean && followed &&
	git reset -q --hard $start && git rebase main topic && is_clean && followed &&
	git show "HEAD^:$TASKS/task-3.1 - Child.md" | grep -x "id: TASK-3.1"
'

test_expect_success 'an edit that is not committed goes along' '
	task_clash && git clone -q -b topic . ../clone && cd ../clone && git agentera init &&
	echo Unsaved. >>"$TASKS/task-2.1 - Child.md" && git merge origin/main && followed &&
	same "$(git diff --name-only)" "$TASKS/task-3.1 - Child.md" && grep Unsaved "$TASKS/task-3.1 - Child.md"
'

test_expect_success 'repair mends what a forge has merged' '
	task_clash &&
	unhooked merge topic &&
	test_must_fail git agentera check &&
	git agentera repair && followed
'

test_expect_success 'renumber takes them along, committed or not' '
	backlog && task 2 Second && task 2.1 Child && save && task 2.2 New &&
	git agentera renumber --force TASK-2 7 && same "$(names)" "1:First 7:Second 7.1:Child 7.2:New"
'

test_expect_success 'one that is added under the old number follows in the next merge' '
	task_clash && git merge topic && on topic "task 2.2 Late" && git merge topic && is_clean &&
	grep -x "id: TASK-3.2" "$TASKS/task-3.2 - Late.md" && rm "$TASKS/task-3.2 - Late.md" && followed
'

test_expect_success 'two subtasks with one number are an error' '
	backlog && git init -q --bare ../remote && git push -q ../remote main &&
	on topic "task 1.1 Theirs" && task 1.01 Ours && save && git merge topic &&
	test_expect_code 1 git agentera check >../out 2>&1 && grep "number of another subtask" ../out &&
	test_must_fail git push ../remote main 2>../err && grep "number of another subtask" ../err &&
	git rm -q "$TASKS/task-1.1 - Theirs.md" && task 1.2 Theirs && save && git agentera check &&
	task 1.2 Third && git add -A && test_must_fail git commit -m third
'

test_expect_success 'tasks in the same words are two if each mentions a task of its own side' '
	backlog && on topic "task 2 Import && task 3 Test && echo Of TASK-2. >>\"$TASKS/task-3 - Test.md\"" &&
	task 2 Export && task 3 Docs && task 4 Test && echo Of TASK-2. >>"$TASKS/task-4 - Test.md" && save &&
	git merge topic && same "$(names)" "1:First 2:Export 3:Docs 4:Test 5:Import 6:Test" &&
	grep "Of TASK-2" "$TASKS/task-4 - Test.md" && grep "Of TASK-5" "$TASKS/task-6 - Test.md"
'

test_done
