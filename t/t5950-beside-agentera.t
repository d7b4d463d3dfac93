#!/bin/sh
test_description='what we write has the forms that agentera accepts'
. "$(dirname "$0")/test-lib.sh"

entity_project () {
	fresh_repo && mkdir .agentera && echo "mode: entities" >.agentera/state-mode.yaml &&
	git agentera init >/dev/null && save
}

ENTITIES=.agentera/entities

# archived NUMBER [STATE]: an item of a decision archive.
archived () {
	printf "%s\n" "- summary: 'Decision $1 (2026-05-04): Adopt old$1'" "  number: $1" \
		${2:+"  satisfaction: {state: $2}"}
}

# decisions_over STATE NUMBER...: 10 full decisions from 61, above such an archive.
decisions_over () {
	state=$1 && shift && fresh_repo && mkdir .agentera && {
		echo decisions: &&
		for n in $(seq 61 70); do decision "$n" "topic$n"; done &&
		echo archive: &&
		for n; do archived "$n" "$state"; done
	} >$DECISIONS && save
}

# decide TOPIC: adds a decision, and prints its number or id.
decide () {
	git agentera add decision --question "Which $1?" --context Two --chosen "$1" --reasoning Small \
		--confidence firm | sed -n "s/^Added Decision \([a-z0-9]*\).*/\1/p"
}

archive_numbers () {
	sed -n "s/^ *number: //p" $DECISIONS | xargs
}

# each FORMAT NUMBER...: a line for each.
each () {
	format=$1 && shift && for n; do echo "$format" | sed "s/@/$n/g"; done
}

count () {
	find "$ENTITIES/$1" -type f | count_lines
}

test_expect_success 'a new archive of decisions ascends' '
	project 10 && decide a && save && decide b && save && decide c &&
	same "$(archive_numbers)" "1 2 3"
'

test_expect_success 'one that descends is sorted by the next write, by compact and by repair' '
	decisions_over "" 60 59 58 && decide a &&
	same "$(archive_numbers)" "58 59 60 61" &&
	git checkout . && git agentera compact && same "$(archive_numbers)" "58 59 60" &&
	git checkout . && git agentera repair && same "$(archive_numbers)" "58 59 60"
'

test_expect_success 'lines that must stay count among the 40' '
	decisions_over "" $(seq 21 60) && echo "- A note with no number" >>$DECISIONS && save &&
	git agentera compact &&
	same "$(archive_numbers)" "$(seq 22 60 | xargs)" && grep "A note" $DECISIONS
'

test_expect_success 'the hook passes a first compaction in which an old decision stays' '
	project 6 && git config agentera.decisions.full 1 && git config agentera.decisions.archived 2 &&
	edit $DECISIONS "s/confidence:.*/&\n  satisfaction: {state: user_confirmed_satisfied}/" &&
	edit $DECISIONS "1,/user_confirmed_satisfied/s/user_confirmed_satisfied/open/" && save &&
	git agentera compact decisions && same "$(archive_numbers)" "1 5" &&
	git -c agentera.rule.field-missing=off commit -a -m compact
'

test_expect_success 'where a log uses satisfaction, a decision without one stays' '
	decisions_over "" $(seq 20 59) && archived 60 user_confirmed_satisfied >>$DECISIONS && save &&
	git agentera compact &&
	same "$(archive_numbers)" "$(seq 20 59 | xargs)"
'

test_expect_success '40 resolved items of one line stay' '
	project && each "- [x] Mended part @" $(seq 45 -1 1) >>TODO.md && save &&
	git agentera compact todo &&
	same "$(grep -c Mended TODO.md)" 40 && grep "part 45" TODO.md
'

test_expect_success 'repair quotes the values of a closed objective' '
	project && git agentera new objective size && file=.agentera/optimera/size/objective.yaml &&
	edit $file "s/^  status: open/&\n  final_value: 1.50/" && git agentera repair &&
	grep "final_value: .1.50.$" $file
'

test_expect_success 'entities have times in exact forms' '
	entity_project && git agentera add audit --trajectory stable --grade tests=B &&
	file=$(echo $ENTITIES/health/*/*) && grep "appended_at: .*:..\....Z" $file &&
	edit $file "s/\(:..\....\)Z/\1456Z/" && git agentera add audit --trajectory up --grade tests=A &&
	grep "appended_at: .*:..\....Z" $file &&
	git agentera add cycle --type docs --what W --intent I --verified "N/A: docs-only" --timestamp 2026-05-04T09:30:15 &&
	grep "timestamp: .\?2026-05-04 09:30.\?$" $ENTITIES/progress/*/*
'

test_expect_success 'the decisions of one day keep their order, which their ids give' '
	entity_project && ids=$(for topic in a b c d e f; do decide $topic; done | xargs) &&
	same "$(each @ $ids | sort -r | xargs)" "$ids" &&
	same "$(git agentera log decisions --json | jq -r "[.. | .choice? // empty] | add")" fedcba
'

test_expect_success 'the tasks of a plan keep their order' '
	entity_project &&
	echo "{what: W, why: Y, tasks: [{name: a}, {name: b}, {name: c}]}" | git agentera plan new -F - T &&
	for name in d e f; do git agentera plan add $name || return 1; done &&
	same "$(git agentera plan show --json | jq -r "[.tasks[].name] | add")" abcdef
'

test_expect_success 'a complete plan has no task left, also after a merge' '
	entity_project && git agentera plan new T --what W --why Y && git agentera plan add a && save &&
	test_expect_code 1 git agentera set plan status=complete 2>../err && grep task-state ../err &&
	git branch side && git agentera plan start && git agentera plan done && save &&
	git switch side && git agentera plan add b && save &&
	test_must_fail git merge main 2>../err && grep task-state ../err &&
	test_expect_code 1 git agentera check >../out && grep task-state ../out &&
	git agentera set plan status=open && git commit -a --no-edit && git agentera check
'

test_expect_success 'nothing is written while the marker of the layout cannot be read' '
	entity_project && rm .agentera/state-mode.yaml && ln -s "$HOME/marker" .agentera/state-mode.yaml &&
	echo "mode: entities" >"$HOME/marker" &&
	! git agentera add audit --trajectory stable --grade tests=B && test ! -e .agentera/health.yaml
'

test_expect_success 'set writes one revision, and never the base' '
	entity_project && id=$(decide tabs) && save &&
	git agentera set $id choice=spaces reasoning=Wider &&
	git diff --exit-code && same $(count decisions/decision_revision) 1 &&
	git agentera show $id | grep "choice *spaces" &&
	git agentera prime | grep "$id.*spaces" &&
	git agentera set $id choice=tabs reasoning=Small && git agentera set $id choice=both &&
	git agentera show $id | grep "choice *both" && same "$(git agentera check)" "" &&
	test_expect_code 1 git agentera set $id confidence=sure &&
	test_expect_code 1 git agentera set $id date=2020-01-01
'

test_expect_success 'a link is set by a revision of the reasoning, and outlasts the next' '
	entity_project && old=$(decide tabs) && new=$(decide spaces) && save &&
	git agentera set $new supersedes=$old && git diff --exit-code && save &&
	same "$(sed -n "/changes:/,\$p" $ENTITIES/decisions/decision_revision/* | xargs)" \
		"changes: reasoning: |- Small supersedes: Decision $old" &&
	git agentera set $new reasoning=Wider && save &&
	git agentera show $old | grep -i "superseded by Decision $new" &&
	same "$(git agentera show --json $new | jq -r ".entry | .reasoning, .supersedes" | xargs)" \
		"Wider Decision $old" &&
	git agentera set $new --unset supersedes && git agentera show $old >../out &&
	! grep -i superseded ../out && same "$(git agentera check)" ""
'

test_expect_success 'an audit that was archived before the entities is read' '
	entity_project && mkdir -p $ENTITIES/health/health_summary &&
	echo "{id: bbbbbbbbbb, artifact: health, record: {summary: \"Audit 1 (2026-05-04): calm\"}}" \
		>$ENTITIES/health/health_summary/bbbbbbbbbb.yaml &&
	git agentera log audits --all | grep calm && same "$(git agentera check)" ""
'

test_expect_success 'a revision is found by the digest of sorted JSON' '
	entity_project && id=$(decide "é") && mkdir $ENTITIES/decisions/decision_revision &&
	json="{\"alternatives\":[{\"name\":\"é\",\"status\":\"chosen\"}],\"choice\":\"é\",\"confidence\":\"firm\",\"context\":\"Two\",\"date\":\"$(date +%F)\",\"question\":\"Which é?\",\"reasoning\":\"Small\"}" &&
	sum=$(printf %s "$json" | shasum -a 256 | cut -c 1-64) && file=$ENTITIES/decisions/decision_revision/bbbbbbbbbb.yaml &&
	echo "{id: bbbbbbbbbb, record: {decision: $id, base_sha256: $sum, changes: {alternatives.chosen: Renamed, alternatives.rejected: [Other]}}}" >$file &&
	git agentera show $id >out && grep Renamed out && grep Other out &&
	edit $file "s/$sum/0$sum/" && test_expect_code 1 git agentera check >out && grep entity-rival out
'

test_expect_success 'two branches make one revision and one satisfaction' '
	entity_project && id=$(decide tabs) && save && git branch side &&
	git agentera set $id choice=spaces satisfaction=open && save && git switch side &&
	git agentera set $id reasoning=Wider satisfaction=open && save && git merge main &&
	git agentera show $id >../out && grep "choice *spaces" ../out && grep Wider ../out &&
	folder=$ENTITIES/decisions/decision_satisfaction && same $(count decisions/decision_satisfaction) 1 &&
	sed "s/^id: .*/id: cccccccccc/" $folder/* >../copy && cp ../copy $folder/cccccccccc.yaml &&
	test_expect_code 1 git agentera check >out && grep "2 satisfactions" out
'

test_expect_success 'resolved rows keep their text, go last, and are dropped from the top' '
	entity_project && git agentera todo add Hinge && git agentera todo add Latch &&
	git agentera todo resolve Hinge && git agentera todo resolve Latch &&
	same "$(sed -n "/✓ Resolved/,\$s/^- .x. .id:[a-z]*. //p" TODO.md | xargs)" "Hinge Latch" &&
	grep "operation: resolve" $ENTITIES/todo/*/* &&
	each "- [x] [id:aaaaaaaaaa] Part @" $(seq 39) >>TODO.md && save && git agentera compact &&
	! grep Hinge TODO.md && grep "Part 39" TODO.md
'

test_expect_success 'repair respells rows that were struck out' '
	entity_project && printf "## Resolved\n\n- [x] ~~[id:aaaaaaaaaa] Hinge~~ · done\n" >TODO.md &&
	git agentera repair &&
	same "$(xargs <TODO.md)" "## ✓ Resolved - [x] [id:aaaaaaaaaa] Hinge · done"
'

# resolve_on_top TEXT STRIKE: resolves a row as in a flat TODO.md.
resolve_on_top () {
	id=$(git agentera todo add --json "$1" | jq -r .id) &&
	edit $ENTITIES/todo/todo_item/"$id".yaml "s/status: open/status: resolved/" &&
	awk -v id="$id" -v row="- [x] $2[id:$id] $1$2 · by hand" \
		'!index($0, id); /Resolved/ { getline; print; print row }' TODO.md >../moved &&
	cp ../moved TODO.md
}

resolved_rows () {
	sed -n "s/^- .x. .id:[a-z]*. //p" TODO.md | xargs
}

test_expect_success 'rows that were resolved on top go last, oldest first, and only once' '
	entity_project && git agentera todo add Hinge && git agentera todo add Door &&
	git agentera todo resolve Hinge && resolve_on_top Latch "~~" && resolve_on_top Bolt && save &&
	git agentera repair && same "$(resolved_rows)" "Hinge Latch · by hand Bolt · by hand" &&
	same "$(cat $ENTITIES/todo/*/* | grep -c "description: Bolt · by hand$")" 2 &&
	git checkout . && git agentera todo resolve Door && save &&
	same "$(resolved_rows)" "Hinge Latch · by hand Bolt · by hand Door" &&
	git agentera repair && is_clean
'

test_expect_success 'compact keeps a row that was resolved on top' '
	entity_project && git agentera todo add Hinge && git agentera todo resolve Hinge &&
	each "- [x] [id:aaaaaaaaaa] Part @" $(seq 39) >>TODO.md && resolve_on_top Bolt && save &&
	git agentera compact && grep Bolt TODO.md && ! grep Hinge TODO.md
'

test_expect_success 'a row keeps its severity under a subheading, and a placeholder is no item' '
	entity_project &&
	printf "%s\n" "## ⇶ Critical" "- [chore] No open critical items." "### Annoying parts" "- [ ] [id:aaaaaaaaaa] A" "## Later" "- [ ] [id:bbbbbbbbbb] B" >TODO.md &&
	git agentera status --json | grep "\"critical\":2,"
'

test_expect_success 'status counts a backlog of faults, and names the new one' '
	project 5 && edit $DECISIONS s/provisional/sure/ && save &&
	git agentera status >../out && grep "5 older faults" ../out && ! grep sure ../out &&
	edit $PROGRESS "1,/chore/s/chore/odd/" &&
	git agentera status >../out && grep odd ../out && grep "5 older faults" ../out
'

test_expect_success 'a learning that is deprecated or has expired is not consulted' '
	project && mkdir -p .hatch3r/learnings && file=.hatch3r/learnings/2026-05-04-tabs.md &&
	printf "%s\n" --- "id: 2026-05-04-tabs" "topic: tabs" "applies-to: main.c" "confidence: high" "created: 2026-05-04" "expires: 2999-01-01" --- "Indent with tabs." >$file &&
	git agentera learn consult main.c | grep Indent &&
	edit $file s/2999/2001/ && ! git agentera learn consult main.c | grep Indent &&
	edit $file "s/^expires.*/deprecated: true/" && ! git agentera learn consult main.c | grep Indent
'

test_expect_success 'a recap is a summary' '
	printf "## Iteration Summary\n\n**PARTIAL** — Half is built.\nfiles 1\n" >recap &&
	test_expect_code 1 git agentera report summary recap &&
	echo "Not done: the rest" >>recap && git agentera report summary --json recap | grep "\"recap\"" &&
	test_expect_code 1 git agentera report summary --nine recap
'

test_expect_success 'evidence reads a type that is one file' '
	project && mkdir -p agents/memory &&
	echo "entries: [{id: parser, status: active, body: Ours}]" >agents/memory/ownership.yml &&
	git agentera evidence list --json | grep agents/memory/ownership.yml
'

test_expect_success 'the dashboard of another tool stays' '
	project && mkdir -p agents/roadmaps && printf "# A\n\n## Phase 1\n\n- [ ] Step\n" >agents/roadmaps/a.md &&
	printf "# Progress\n\n> Auto-generated by a script.\n" >agents/roadmaps-progress.md && save &&
	test_expect_code 1 git agentera roadmap --write && is_clean
'

test_expect_success 'a profile is found by the newer variable, and gives its own decay' '
	mkdir -p me &&
	printf "%s\n" "<!-- Decay parameters: stable λ=0.0, durable λ=0.5 -->" "## Code" "### Tabs" "conf:90 | perm:stable | confirmed:2001-01-01" >me/PROFILE.md &&
	AGENTERA_PROFILE_DIR=me git agentera profile --json | grep "\"effective\":90"
'

# For a longer run: AGENTERA_STEPS=200, with AGENTERA_UPSTREAM; see writers.py.
for layout in migrated entities; do
	test_expect_success "random writing leaves sound files: $layout" "
		fresh_repo && python3 \"\$AGENTERA_SOURCE/t/writers.py\" 1 ${AGENTERA_STEPS:-23} $layout
	"
done

test_done
