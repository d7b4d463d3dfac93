#!/bin/sh
test_description='the merge of YAML, member by member'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

VISION=.agentera/vision.yaml
PLAN=.agentera/plan.yaml

# yaml PATH OUTCOME TITLE, with the texts on stdin.
yaml () {
	cat >"$HOME/texts"
	test_expect_success "$3" "$2 $1 <\"\$HOME/texts\""
}

yaml $VISION merges_to 'comments and values merge apart' <<'EOF'
# About it
a: 1
b: 2
----
# About it
a: 1  # ours
# On b
b: 2
----
# About it, anew
a: 3
b: 4
----
# About it, anew
a: 3  # ours
# On b
b: 4
EOF

yaml $VISION merges_to 'a removal from a list holds, and a flow list stays one' <<'EOF'
list: [a, b, c]
----
list: [a, c, ours]
----
list:
  - a
  - b
  - theirs
----
list: [a, ours, theirs]
EOF

yaml $VISION conflicts_to 'an edit to a list item conflicts with another, and with its removal' <<'EOF'
list:
- under 5 s
- kept
- old
----
list:
- under 1 s
- kept
----
list:
- under 9 s
- kept
- older
----
list:
<<<<<<< ours
- under 1 s
=======
- under 9 s
>>>>>>> theirs
- kept
<<<<<<< ours
=======
- older
>>>>>>> theirs
EOF

yaml $VISION merges_to 'text merges by lines' <<'EOF'
text: |
  one
  two
  three
----
text: |
  ONE
  two
  three
----
text: "one\ntwo\nTHREE\n"
----
text: |
  ONE
  two
  THREE
EOF

yaml $VISION conflicts_to 'a conflict on the first key keeps the dash in both choices' <<'EOF'
list:
- text: old
  name: x
----
list:
- text: ours
  name: x
----
list:
- text: theirs
  name: x
----
list:
<<<<<<< ours
- text: ours
=======
- text: theirs
>>>>>>> theirs
  name: x
EOF

yaml $VISION merges_to 'an alias outlives its anchor, and anchors stay apart' <<'EOF'
a: &one {k: 1}
z: 0
----
z: 0
b: &two [ours]
c: *two
----
a: &one {k: 1}
z: 0
d: *one
e: &two [theirs]
f: *two
----
z: 0
b: &two [ours]
c: *two
d: {k: 1}
e: &two-2 [theirs]
f: *two-2
EOF

yaml $PROGRESS merges_to 'a comment that heads the list stays there, once' <<'EOF'
cycles:
  # newest first
  - {number: 1, what: base}
----
cycles:
  # newest first
  - {number: 2, what: ours}
  - {number: 1, what: base}
----
cycles:
  # newest first
  - {number: "2", what: theirs}
  - {number: 1, what: base}
----
cycles:
  # newest first
  - {number: "3", what: theirs}
  - {number: 2, what: ours}
  - {number: 1, what: base}
EOF

yaml $DECISIONS merges_to 'mentions move in every spelling, and only those of the moved side' <<'EOF'
decisions:
- {number: 1, choice: a, context: awaits Decision 2}
----
decisions:
- {number: 1, choice: a, context: awaits Decision 2}
- {number: 2, choice: b, context: D2}
----
decisions:
- {number: 1, choice: a, context: awaits Decision 2}
- {number: 2, choice: c}
- number: 3
  choice: "D2/D3, Decisions 1-3, D2–D3, decision\
    \ 2\nDecision 02; not #D2, D2x, src/D2.c, PIN_D2, 0A-D2-FF, decision 2,000, Decision 2.5 or Cycle 2"
----
decisions:
- {number: 1, choice: a, context: awaits Decision 2}
- {number: 2, choice: b, context: D2}
- {number: 3, choice: c}
- number: 4
  choice: "D3/D4, Decisions 1 and 3-4, D3–D4, decision\
    \ 3\nDecision 03; not #D2, D2x, src/D2.c, PIN_D2, 0A-D2-FF, decision 2,000, Decision 2.5 or Cycle 2"
EOF

test_expect_success 'two different choices are a conflict' '
	fresh_repo && for side in base:chosen,rejected,rejected ours:rejected,chosen,rejected theirs:rejected,rejected,chosen; do
		echo "${side#*:}" | tr , "\n" |
		awk "BEGIN { print \"decisions:\n- number: 1\n  alternatives:\" } { print \"  - name: n\" NR \"\n    status: \" \$0 }" \
			>"${side%:*}" || return 1
	done && test_expect_code 1 drive $DECISIONS
'

yaml $PLAN merges_to 'tasks move with their dependencies' <<'EOF'
tasks:
- {number: 1, name: read}
----
tasks:
- {number: 1, name: read}
- {number: 2, name: ours, depends_on: ['1']}
----
tasks:
- {number: 1, name: read}
- {number: 2, name: write}
- {number: 3, name: test Task 2, depends_on: ['1', '2']}
----
tasks:
- {number: 1, name: read}
- {number: 2, name: ours, depends_on: ['1']}
- {number: 3, name: write}
- {number: 4, name: test Task 3, depends_on: ['1', '3']}
EOF

test_expect_success 'an edit to a plan that was replaced is a conflict' '
	fresh_repo && printf "header: {title: %s}\ntasks:\n- {number: 1, name: %s, status: %s}\n" old a pending >base &&
	sed s/pending/complete/ base >theirs && sed "s/old/new/; s/name: a/name: b/" base >ours &&
	test_expect_code 1 drive $PLAN
'

test_expect_success 'so it is if the new plan has the same day and tasks, but another aim' '
	fresh_repo && printf "header: {title: old}\nwhat: old\nwhy: old\ntasks:\n- {number: 1, name: a, status: pending}\n" >base &&
	sed s/pending/complete/ base >theirs && sed s/old/new/ base >ours && test_expect_code 1 drive $PLAN &&
	sed /title/s/old/new/ base >ours && drive $PLAN
'

yaml $PLAN merges_to 'a new task reopens the plan that the other side has finished' <<'EOF'
header: {status: active}
tasks:
- {number: 1, name: Design, status: pending}
----
header: {status: complete}
tasks:
- {number: 1, name: Design, status: complete}
----
header: {status: active}
tasks:
- {number: 1, name: Design, status: pending}
- {number: 2, name: Build, status: pending}
----
header: {status: active}
tasks:
- {number: 1, name: Design, status: complete}
- {number: 2, name: Build, status: pending}
EOF

yaml $PLAN merges_to 'like tasks are two if each follows a task of its own side' <<'EOF'
tasks:
- {number: 1, name: Design}
----
tasks:
- {number: 1, name: Design}
- {number: 2, name: Export}
- {number: 3, name: Test, depends_on: [2]}
- {number: 4, name: Ship, depends_on: [3]}
----
tasks:
- {number: 1, name: Design}
- {number: 2, name: Import}
- {number: 3, name: Test, depends_on: [2]}
- {number: 4, name: Ship, depends_on: [3]}
----
tasks:
- {number: 1, name: Design}
- {number: 2, name: Export}
- {number: 3, name: Test, depends_on: [2]}
- {number: 4, name: Ship, depends_on: [3]}
- {number: 5, name: Import}
- {number: 6, name: Test, depends_on: [5]}
- {number: 7, name: Ship, depends_on: [6]}
EOF

test_expect_success 'line ends and a BOM are ours, whatever theirs are' '
	fresh_repo && printf "a: 1\n" >base && printf "\357\273\277a: 1\r\nb: é\r\n" >ours &&
	printf "a: 1\nc: 3\n" >theirs && drive $VISION &&
	printf "\357\273\277a: 1\r\nb: é\r\nc: 3\r\n" | cmp - ours
'

test_expect_success 'lines that merge cleanly into a repeated number are a conflict' '
	fresh_repo && { echo "broken: a: b" && echo cycles: && cycle 1 base; } >base &&
	{ cat base && cycle 2 ours; } >ours && { sed 2q base && cycle 2 theirs && sed 1,2d base; } >theirs &&
	test_expect_code 1 drive $PROGRESS
'

test_expect_success 'words in the place of a number are an edit, which a removal does not beat' '
	fresh_repo && printf "decisions:\n- {number: 1, choice: a}\n" | tee base >ours &&
	cp base theirs && echo "- {number: 2, choice: b}" >>base &&
	echo "- {number: 2 or so, choice: b}" >>theirs &&
	test_expect_code 1 drive $DECISIONS && grep "2 or so" ours
'

test_done
