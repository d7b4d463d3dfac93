#!/bin/sh
test_description='git agentera roadmap'
# shellcheck source=t/test-lib.sh
. "$(dirname "$0")/test-lib.sh"

MAP=agents/roadmaps/ship.md
DASHBOARD=agents/roadmaps-progress.md

# write FILE LINE...
write () {
	mkdir -p "${1%/*}" && file=$1 && shift && printf '%s\n' "$@" >"$file"
}

# query FILTER [SUBCOMMAND...]
query () {
	filter=$1 && shift && git agentera roadmap "$@" --json | jq -c "$filter"
}

# blocker ID STATUS [FIELD...]: a sound entry, with each "Label: value" ahead of the usual fields.
blocker () {
	echo "### blocker: $1" && echo "- **Status:** $2" && shift 2 &&
	printf '%s\n' "$@" "Owner: user" "Blocks: Phase 1" "What to do: (a) wait (b) pay" \
		"Resolved when: it is chosen" "Recommendation: wait" "If you do nothing: it waits" |
	sed 's/^\([^:]*\): */- **\1:** /'
}

COUNTS='.roadmaps[0] | [.done, .open, .deferred, .cancelled]'

test_expect_success 'a project without roadmaps has nothing to show, write or check' '
	project &&
	same "$(query .roadmaps)" "[]" &&
	git agentera roadmap --check && git agentera roadmap --write && is_clean
'

test_expect_success 'boxes count from the first phase on, nested or fenced' '
	write $MAP "# Roadmap: Ship it" "- [ ] a prerequisite" \
		"## Phase 1: Build" "- [x] one" "  * [X] nested" "- [ ]" "+ [ ] no box" "1. [ ] no box" \
		"- [x]no box" "### Phase 2.5b — Test" "- [~] later" "- [-] never" \
		"## Phase overview" "#### Phase 3" "## Phase 4." "\`\`\`" "- [ ] fenced" "\`\`\`" \
		"## Phase IV" "" "- [x] under a heading without a name" "## Phase F3 - Rest" &&
	same "$(query "$COUNTS")" "[3,2,1,1]" &&
	same "$(query ".roadmaps[0] | [.title, .percent, .uncounted]")" "[\"Ship it\",60,1]" &&
	same "$(query "[.roadmaps[0].phases[] | .id + \"/\" + .name + \"/\" + .state] | join(\", \")")" \
		"\"1/Build/in progress, 2.5b/Test/not started, IV//done, F3/Rest/empty\"" &&
	git -C agents agentera roadmap >../out &&
	grep "^██████░░░░  60%   3/5   Ship it, 1 deferred, 1 cancelled" ../out &&
	grep "1 box is above the first phase" ../out
'

test_expect_success 'CRLF, a BOM, no-break spaces and no final newline change nothing' '
	git agentera roadmap --json >../expect && cp $MAP ../plain &&
	{ printf "\357\273\277" && sed "s/$/\r/;s/ /\xc2\xa0/" ../plain | perl -0777 -pe "s/\r\n\z//"; } >$MAP &&
	git agentera roadmap --json | cmp - ../expect &&
	cp ../plain $MAP
'

test_expect_success 'templates, drafts and what is put away are left out' '
	for name in template README open-questions-2 archive/old skipped/no stubs/s later/l team/sub
	do
		write agents/roadmaps/$name.md "## Phase 1" "- [x] a" || return 1
	done &&
	write agents/roadmaps/idea.md --- "status: \"Draft\"" "not: yaml: at all" --- "## Phase 1" &&
	write agents/roadmaps/list.md "- [ ] no phases" &&
	same "$(query "[.roadmaps[].title]")" "[\"Ship it\",\"sub\"]" &&
	git agentera roadmap 2>&1 >/dev/null | grep "list.md is not counted"
'

test_expect_success 'a half is rounded to the even neighbour' '
	write agents/roadmaps/team/sub.md "## Phase 1" "- [x] a" && seq 7 | sed "s/^/- [ ] /" >>$file &&
	same "$(query .roadmaps[1].percent)" 12
'

test_expect_success 'the dashboard is written, and found stale' '
	test_expect_code 1 git agentera roadmap --check 2>../err && grep "is missing" ../err &&
	git agentera roadmap --write && git agentera roadmap --check &&
	git agentera check >../out 2>&1 && ! grep dashboard ../out &&
	grep -F "| 1 | [Ship it](roadmaps/ship.md) | 4 | 7 | 2 | 3 | 1 | 1 | 0 | ██████░░░░ 60% |" $DASHBOARD &&
	edit $DASHBOARD "s/$/\r/" && git agentera roadmap --check &&
	edit $MAP "s/\[ \] fenced/[x] fenced/" &&
	test_expect_code 1 git agentera roadmap --check 2>../err && grep "is stale" ../err &&
	git agentera check 2>&1 | grep "warning: .*\[roadmap-dashboard\]"
'

test_expect_success 'titles stay text, in the dashboard and on a terminal' '
	write "agents/roadmaps/a (b).md" "# A | <b> $(printf "\033")[2J" "## Phase 1" &&
	git agentera roadmap --write &&
	grep -F "[A \\| \\<b\\> " $DASHBOARD | grep -F "(roadmaps/a%20%28b%29.md)" &&
	git agentera roadmap >../out && ! grep "$(printf "\033")" ../out $DASHBOARD
'

test_expect_success 'a page that a person wrote is not replaced' '
	echo "My notes" >$DASHBOARD &&
	test_expect_code 1 git agentera roadmap --write &&
	same "$(cat $DASHBOARD)" "My notes" && rm $DASHBOARD
'

test_expect_success 'a roadmap that is not UTF-8 is named, and the others are shown' '
	printf "## Phase 1\n- [ ] caf\351\n" >agents/roadmaps/latin.md &&
	test_expect_code 1 git agentera roadmap >../out 2>../err &&
	grep "latin.md:2:10: .*UTF-8" ../err && grep "Ship it" ../out &&
	test_expect_code 1 git agentera roadmap --write && ! test -e $DASHBOARD &&
	rm -r agents
'

test_expect_success 'open blockers are listed by class and owner, and never run' '
	write $MAP "## Phase 1" "- [ ] go <!-- blocked-by: host -->" "## Blockers" &&
	{
		blocker cache open "Class: 0 — harmless" "Owner: agent" "Run: touch ran" &&
		blocker old "RESOLVED in May <!-- by mail -->" &&
		blocker legal "resolvedish" "Owner: counsel" &&
		blocker host open "Question: Which host," "Side note: not part of it" |
			sed "s/Question.*/&\n  and who pays?/" &&
		echo "\`\`\`" && blocker example open && echo "\`\`\`" &&
		echo "## Notes" && blocker outside open && echo "> Blocked until the audit ends"
	} >>$MAP &&
	same "$(query "[.blockers[] | \"\(.class) \(.owner) \(.id)\"] | join(\", \")" blockers)" \
		"\"3 user host, 3 user legacy, 3 counsel legal, 0 agent cache\"" &&
	same "$(query .blockers[0].question blockers)" "\"Which host, and who pays?\"" &&
	same "$(query ".roadmaps[0] | [.open_blockers, (.waiting_on_user | length)]")" "[4,2]" &&
	git agentera roadmap blockers >../out &&
	grep "^Class 0 .*owner agent" ../out && grep "Run: touch ran" ../out &&
	! test -e ran
'

test_expect_success 'status shows the progress, and what waits on the user' '
	git agentera status >../out &&
	grep "0/1" ../out && grep "Which host" ../out
'

test_expect_success 'a blocker in any fence is an example, unless the fence never closes' '
	write $MAP "## Phase 1" "- [ ] go" "## Blockers" &&
	{
		echo "~~~" && blocker tildes open && echo "~~~" &&
		echo "~~~~" && echo "~~~" && blocker nested open && echo "~~~~" &&
		blocker real open && echo "~~~" && blocker unclosed open
	} >>$MAP &&
	same "$(query "[.blockers[].id]" blockers)" "[\"real\",\"unclosed\"]"
'

test_expect_success 'check lints the blockers' '
	git agentera check >../out 2>&1 && ! grep blocker- ../out &&
	write $MAP "## Phase 1" "- [ ] a <!-- blocked-by: ghost --> \`<!-- blocked-by: example -->\`" \
		"- [ ] b <!-- blocked-by: gone -->" "## Blockers" "### stray" &&
	{
		blocker gone resolved "Class: 9" &&
		blocker b1 open | grep -v "Owner\|Recommendation" &&
		blocker odd open "Class: soon" && blocker odd open "Class: 1"
	} >>$MAP &&
	test_expect_code 1 git agentera check >../out 2>&1 &&
	same "$(sed -n "s/^.*\.md:.*: \([a-z]*\): .*\[blocker-\(.*\)\]$/\1 \2/p" ../out | sort | xargs)" \
		"error class error field error run error unknown warning decidable warning heading warning repeated warning resolved"
'

test_expect_success 'the hook blocks only the faults that a commit brings in' '
	save && echo "- [ ] c" >>$MAP && git commit -q -a -m "old faults" &&
	edit $MAP "s/blocker: b1/blocker: b2/" &&
	test_must_fail git commit -a -m "a new one" 2>../err &&
	grep "blocker .b2. lacks the field Owner" ../err
'

test_expect_success 'scan sorts the open steps, and says what accepting would allow' '
	write $MAP --- execution: "  mode: autonomous" --- "## Phase 1" \
		"- [x] git commit what is done?" "- [ ] Tidy up." "      commit: chore: tidy" \
		"- [ ] Push, and open a PR" "- [ ] Write the review" "      skill" \
		"- [ ] Decide whether to keep it" "- [ ] Match \`a?\` at /find?q=1 while pushing on" \
		"" "Is this prose a step?" &&
	same "$(query "[.commit_steps, .delivery_steps, .artifact_steps, .open_questions] | map(map(.line))" scan $MAP)" \
		"[[7],[9],[10],[12]]" &&
	git -C agents agentera roadmap scan roadmaps/ship.md >../out &&
	grep "^Mode: autonomous" ../out && grep "create the branch feat/ship" ../out
'

test_expect_success 'without a need or a mode there is nothing to grant' '
	edit $MAP "/commit/d; /Push/d; /skill/d" &&
	same "$(query "[.contract, .grants]" scan $MAP)" "[true,[]]" &&
	edit $MAP "s/autonomous/reckless/" &&
	test_expect_code 1 git agentera roadmap scan $MAP 2>../err && grep reckless ../err &&
	edit $MAP 1,4d && echo "- [ ] push" >>$MAP &&
	same "$(query "[.mode, .contract, .grants]" scan $MAP)" "[\"interactive\",false,[]]" &&
	test_expect_code 1 git agentera roadmap scan missing.md &&
	test_expect_code 1 git agentera roadmap scan TODO.md
'

test_done
