#!/bin/sh
test_description='git agentera status: what needs attention'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-read.sh"

kinds () {
	asked '[.attention[].kind] | join(" ")' status
}

test_expect_success 'a clone without the driver, or with half of it' '
	plain_project &&
	same "$(kinds)" driver &&
	git agentera init >/dev/null && save &&
	same "$(kinds)" "" &&
	git config --unset merge.agentera.recursive &&
	same "$(kinds)" driver
'

test_expect_success 'a broken file is named, and the rest is shown' '
	project &&
	printf "%s\n" "<<<<<<< ours" "- number: 4" "=======" "- number: 5" ">>>>>>> theirs" >>$DECISIONS &&
	git agentera status >../out &&
	grep "decisions  cannot be read" ../out &&
	test "$(grep -c "$DECISIONS:" ../out)" = 1 &&
	grep "Built topic3" ../out &&
	same "$(asked "[.decisions, .next.kind]" status)" "[null,\"mend\"]" &&
	git -c agentera.rule.conflict-marker=off -c agentera.rule.syntax=off agentera status >../out &&
	grep "$DECISIONS:" ../out &&
	git checkout -q .
'

test_expect_success 'so is a folder in the place of a file, or a mapping that leads outside' '
	mkdir .agentera/docs.yaml .agentera/plan.yaml &&
	git agentera status >../out &&
	grep "docs.yaml" ../out && grep "plan.yaml" ../out && grep "Built topic3" ../out &&
	rmdir .agentera/docs.yaml .agentera/plan.yaml &&
	echo "mapping: [{artifact: TODO.md, path: ../TODO.md}]" >.agentera/docs.yaml &&
	git agentera status >../out &&
	test "$(grep -c "⇶\|⇉" ../out)" = 1 && grep "Built topic3" ../out &&
	rm .agentera/docs.yaml
'

test_expect_success 'and so are broken settings' '
	echo "<<<<<<< ours" >.agentera/config &&
	git agentera status >../out &&
	grep "⇶ .*agentera/config" ../out && grep "Built topic3" ../out &&
	rm .agentera/config
'

test_expect_success 'a finding is shown with its place' '
	edit $DECISIONS "s/provisional/sure/" &&
	git agentera status >../out &&
	grep "$DECISIONS:13: " ../out &&
	grep "and 2 more: git agentera check" ../out &&
	git checkout -q .
'

test_expect_success 'uncommitted artifacts: changed, staged, new and deleted, but not source' '
	add_decision more && git add $DECISIONS &&
	write_plan pending && rm CHANGELOG.md && echo more >>main.c &&
	same "$(asked ".uncommitted | sort | join(\" \")" status)" \
		"$DECISIONS .agentera/plan.yaml CHANGELOG.md" &&
	git reset -q --hard
'

test_expect_success 'what git ignores or converts is not uncommitted' '
	echo plan.yaml >.git/info/exclude &&
	git config core.autocrlf true && rm TODO.md && git checkout -q TODO.md &&
	grep "$(printf "\r")" TODO.md &&
	same "$(asked .uncommitted status)" "[]"
'

test_expect_success 'three partial verifications in a row' '
	project &&
	edit $PROGRESS "1,20s/verified: .*/verified: \"partial (budget hit): ran half of the suite\"/" &&
	save && same "$(kinds)" "" &&
	edit $PROGRESS "s/verified: Ran.*/verified: \"partial (budget hit): ran half of the suite\"/" &&
	save && same "$(kinds)" partial
'

dated_project () {
	fresh_repo &&
	add_decision old && echo "# TODO" >TODO.md && echo "# Changelog" >CHANGELOG.md &&
	save_on 2026-04-01 && save_on 2026-04-02 &&
	echo "- [ ] New" >>TODO.md && save_on 2026-05-02 &&
	add_cycle work && save_on 2026-05-04 && save_on 2026-05-05 && save_on 2026-05-06
}

test_expect_success 'with no plan, what is older than the last cycle may be stale' '
	dated_project &&
	same "$(asked ".stale | join(\" \")" status)" "$DECISIONS TODO.md CHANGELOG.md" &&
	echo "- A line" >>CHANGELOG.md &&
	same "$(asked ".stale | join(\" \")" status)" "$DECISIONS TODO.md"
'

test_expect_success 'after a plan, what its cycles should have updated is stale' '
	dated_project &&
	write_plan pending && same "$(asked .stale status)" "[]" &&
	write_plan complete && same "$(asked .stale status)" "[\"CHANGELOG.md\"]" &&
	git agentera status | grep "stale, untouched by the plan: CHANGELOG.md"
'

test_expect_success 'numbers that will move on the next pull are those that do' '
	project && git clone -q . ../clone &&
	add_decision published && save &&
	cd ../clone && git agentera init >/dev/null &&
	add_decision mine && add_decision also && add_cycle mine && save &&
	same "$(asked .moves status)" "[]" &&
	git fetch -q &&
	git agentera status | grep "next pull from origin/main: Decision 4 → 5, Decision 5 → 6$" &&
	git pull -q 2>../err && grep "Decision 4 → 5" ../err &&
	same "$(asked .moves status)" "[]"
'

test_expect_success 'a roadmap has a bar, and says what waits on the user' '
	project && mkdir -p agents/roadmaps &&
	printf "%s\n" "# Road to one" "## Phase 1: Start" "- [x] a" "- [~] b" >agents/roadmaps/one.md &&
	save &&
	git agentera status | grep "roadmap    ██████████ 1/1 · Road to one" &&
	same "$(kinds)" roadmap
'

test_expect_success 'a learning that awaits review' '
	project && mkdir -p .hatch3r/learnings &&
	printf "%s\n" --- "id: one" "needs_review: it misled twice" --- Text >.hatch3r/learnings/one.md &&
	git agentera status | grep "1 learning awaits review"
'

test_expect_success 'a stale profile' '
	project && mkdir ../me &&
	echo "<!-- Generated: 2020-01-01 -->" >../me/PROFILE.md &&
	same "$(PROFILERA_PROFILE_DIR=../me && export PROFILERA_PROFILE_DIR && kinds)" profile
'

test_expect_success 'it starts two processes, and neither reads the index nor walks history' '
	GIT_TRACE=$HOME/trace git agentera status >/dev/null &&
	same "$(sed -n "s/.*built-in: git \([^ ]*\).*/\1/p" "$HOME/trace" | grep -vx version | sort | xargs)" "cat-file config"
'

test_expect_success 'a stale mention, until it is repaired' '
	stale_merge &&
	git agentera status >../out &&
	grep "theirs.c:1: .Decision 4. was written of what is now Decision 5" ../out &&
	grep "git agentera repair" ../out &&
	same "$(asked "[.stale_mentions[] | .path, .line, .rule]" status)" "[\"theirs.c\",1,\"mention-stale\"]" &&
	same "$(kinds)" mentions &&
	same "$(git -c agentera.rule.mention-stale=off agentera status --json | jq -c .stale_mentions)" "[]" &&
	git agentera repair && same "$(asked .stale_mentions status)" "[]" &&
	save && same "$(kinds)" ""
'

test_done
