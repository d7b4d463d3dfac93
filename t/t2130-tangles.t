#!/bin/sh
test_description='mentions in tangled histories'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# record NUMBER SLUG [TEXT]
record () {
	mkdir -p docs/adr && printf '# %s. %s\n\n%s\n' "$1" "$2" "$3" >"docs/adr/000$1-$2.md"
}

adr_project () {
	project && record 1 one && record 2 two && record 3 three && save && git agentera init >/dev/null && save
}

# Topic cites main's record, which it lacks, and its own; the last line names both.
cite_both () {
	adr_project && on topic "record 4 faster-search \"It needs a cache.\"" &&
	on topic "printf \"%s\\\\n\" \"Plugins (ADR 4) come later.\" \"See ADR 4.\" \"The cache of ADR 4.\" \"Search (ADR 4) serves plugins.\" >notes" &&
	record 4 load-plugins-from-a-cache && save
}

only_the_first_is_left () {
	same "$(tr -cd "0-9" <notes)" 4555 && grep -A1 "history cannot tell" ../err | grep "^notes:1:"
}

test_expect_success 'a merge leaves a line that names the record which keeps the number' '
	cite_both && git merge topic 2>../err && only_the_first_is_left && git agentera check
'

test_expect_success 'so does renumber' '
	cite_both && unhooked merge topic && git agentera renumber docs/adr/0004-faster-search.md 2>../err &&
	only_the_first_is_left
'

test_expect_success 'a title within a longer word names no record' '
	adr_project && record 4 go && save && record 4 search && echo "We chose ADR 4 long ago." >notes && save &&
	git agentera renumber docs/adr/0004-search.md && grep "ADR 5" notes
'

test_expect_success 'a record that moves onto the number is no rival' '
	adr_project && on topic "record 4 plugins && record 5 search && echo \"Plugins need ADR 5.\" >notes" &&
	record 4 ours && save && git merge topic && grep "need ADR 6" notes
'

test_expect_success 'a rebased merge renames a record whose mention has moved' '
	adr_project && on topic "record 4 first" && git branch side topic && on side "record 5 side \"After ADR 4.\"" &&
	on topic "record 5 second" && record 4 ours && save && git switch -q topic && git merge side &&
	git rebase --rebase-merges main && grep "After ADR 5" docs/adr/0007-side.md && git agentera check
'

test_expect_success 'a line of the second of two merge bases is in its own numbers' '
	project && (
		GIT_COMMITTER_DATE=$(days_ago -1)T12:00 && export GIT_COMMITTER_DATE &&
		on topic "add_decision theirs && add_cycle theirs \"Built Decision 4.\""
	) &&
	add_decision ours && add_cycle ours "Planned Decision 4." && save && git branch old && git merge topic &&
	git switch -q topic && git merge old && add_cycle more && save && git switch -q main && add_cycle other && save &&
	git merge topic && git agentera check && grep "Built Decision 5" $PROGRESS && grep "Planned Decision 4" $PROGRESS
'

test_expect_success 'an item comes back that git found to be there already in the middle of a rebase' '
	adr_project && on topic "record 4 theirs" && on topic "edit TODO.md \"s/Close the socket/&\\\\
- [ ] Test ADR 4/\"" &&
	git checkout topic -- TODO.md && record 4 ours && save && git rebase main topic &&
	same "$(sed -n "s/.*Test ADR //p" TODO.md | sort | xargs)" "4 5"
'

test_expect_success 'a commit is squashed into a later one' '
	project && on topic "add_decision theirs && echo Decision 4 >one" && on topic "echo Decision 4 >two" &&
	add_decision ours && save &&
	printf "%s\n" "pick $(git rev-parse topic)" "fixup $(git rev-parse topic^)" >../todo &&
	GIT_SEQUENCE_EDITOR="cp ../todo" git rebase -i main topic &&
	same "$(git rev-list --count main..)" 1 && same "$(cat one two | xargs)" "Decision 5 Decision 5"
'

test_expect_success 'a rebase that flattens a merge keeps the like entries of both its sides' '
	project && on topic "add_decision first" && git branch side topic &&
	on side "add_decision topic137 \"It follows Decision 1 [m138].\"" &&
	on topic "add_decision topic141 \"It follows Decision 2 [m142].\"" &&
	add_decision ours && save && git switch -q topic && git merge side && git rebase main &&
	same "$(number_of topic141) $(number_of topic137)" "6 7"
'

test_expect_success 'the picks that settling has replaced raise no alarm' '
	adr_project && on topic "record 4 theirs" && record 4 ours && save && git switch -q topic && git merge main &&
	record 6 more && printf "%s\n" "ADR 4" "is ours" >notes && save && on main "record 5 later" &&
	git rebase main && git agentera check && git agentera repair && is_clean && grep "ADR 4" notes
'

test_expect_success 'a mention that is picked before its entry does not go to one that is like it' '
	project && on topic "add_decision topic15 None." && on topic "add_decision topic20 None." &&
	on topic "echo Decision 5 >notes" && add_decision topic25 None. && save &&
	printf "pick %s\n" $(git rev-parse topic~2 topic topic~1) >../todo &&
	GIT_SEQUENCE_EDITOR="cp ../todo" git rebase -i main topic && same "$(cat notes)" "Decision 6"
'

test_expect_success 'a record that is there under two numbers is joined, and moves again' '
	adr_project && on topic "record 4 theirs \"As ADR 4 says.\"" && git branch old topic && on old "record 5 more" &&
	record 4 ours && save && git rebase main topic && git switch -q old && git merge topic && is_clean &&
	same "$(cd docs/adr && echo 000[4-9]*)" "0004-ours.md 0005-more.md 0006-theirs.md" &&
	grep "As ADR 6" docs/adr/0006-theirs.md
'

test_expect_success 'a later copy of the same second is not taken for the original of a settled commit' '(
	GIT_COMMITTER_DATE=$(days_ago 0)T12:00:00 && export GIT_COMMITTER_DATE &&
	project && on topic "add_decision first" && on topic "add_decision theirs" &&
	on topic "echo Decision 5 >notes" && on topic "echo more >more" && add_decision ours && save &&
	git rebase main topic && on main "add_decision second" && git rebase main &&
	git agentera check && git reset -q --hard ORIG_HEAD && git agentera check
)'

test_expect_success 'a branch that has picked our line is not taken for its source' '
	project && git branch other && add_decision first && add_decision second && save &&
	echo Decision 4 >notes && save cite && git switch -q other && (
		GIT_COMMITTER_DATE=$(days_ago -1)T12:00 && export GIT_COMMITTER_DATE &&
		unhooked cherry-pick main && add_decision second && save
	) && git switch -q main && git agentera check
'

items () {
	sed -n 's/^- \[\(.\)\] ~*ISS-\([0-9]*\): \([^~]*\).*/\1\2 \3;/p' TODO.md | xargs
}

todo_project () {
	fresh_repo && git agentera init && add_decision one && add_decision two && git agentera todo add First && save
}

test_expect_success 'a resolved item keeps its number when its words are filed again' '
	todo_project && echo ISS-1 >notes && save && on topic "git agentera todo resolve 1 && git agentera todo add First" &&
	echo "- [ ] ISS-2: Other" >>TODO.md && save && git merge topic &&
	same "$(items)" "2 Other; 3 First; x1 First;" && same "$(cat notes)" ISS-1
'

test_expect_success 'items in the same words are two if they mention different entries' '
	todo_project && git tag start && on topic "echo \"- [ ] ISS-2: Build Decision 1\" >>TODO.md" &&
	echo "- [ ] ISS-2: Build Decision 2" >>TODO.md && save && git merge topic &&
	same "$(items)" "1 First; 2 Build Decision 2; 3 Build Decision 1;" && git reset -q --hard start &&
	on second "add_decision theirs && echo \"- [ ] ISS-2: Build Decision 3\" >>TODO.md" &&
	add_decision ours && git checkout second -- TODO.md && save && git merge second &&
	same "$(items)" "1 First; 2 Build Decision 3; 3 Build Decision 4;" && git reset -q --hard start &&
	on third "printf -- \"- [ ] ISS-%s\n\" \"2: Leak\" \"3: Test ISS-2\" >>TODO.md" &&
	git show third:TODO.md | sed s/Leak/Colour/ >TODO.md && save && git merge third &&
	same "$(items)" "1 First; 2 Colour; 3 Test ISS-2; 4 Leak; 5 Test ISS-4;"
'

test_done
