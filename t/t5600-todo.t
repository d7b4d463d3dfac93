#!/bin/sh
test_description='git agentera todo'
. "$(dirname "$0")/test-lib.sh"

# holds LINE...: TODO.md is just these lines.
holds () {
	printf '%s\n' "$@" >../expected && test_cmp ../expected TODO.md
}

test_expect_success 'items make the file and their sections, in order' '
	fresh_repo &&
	git agentera todo add -s annoying A typo &&
	git agentera todo add -s Critical -t fix "Crash
## Resolved" --json | grep "\"number\":2,\"id\":\"ISS-2\",\"severity\":\"critical\"" &&
	holds "# TODO" "" "## ⇶ Critical" "" "- [ ] ISS-2: [fix] Crash ## Resolved" "" \
		"## ⇢ Annoying" "" "- [ ] ISS-1: A typo"
'

test_expect_success 'a file keeps its bullets, spacing, line ends and lack of numbers' '
	fresh_repo &&
	printf "%s\r\n" "# critical" "_None._" "# normal" "* [ ] One" "" "* [ ] Two" >TODO.md &&
	git agentera todo add Three &&
	git agentera todo add -s critical Zero &&
	printf "%s\r\n" "# critical" "* [ ] Zero" "" "# normal" "* [ ] One" "" "* [ ] Two" "" \
		"* [ ] Three" >../expected &&
	test_cmp ../expected TODO.md
'

test_expect_success 'resolve strikes an item out, on top of Resolved; move reopens it' '
	plain_project &&
	git agentera todo resolve 1 -m "by a rewrite" &&
	git agentera todo resolve "THE SOCKET" -c HEAD &&
	same "$(tail -n 2 TODO.md)" "- [x] ~~ISS-2: [fix] Close the socket~~ · resolved in $(git rev-parse --short=7 HEAD)
- [x] ~~ISS-1: [feat] Read the manifest~~ · resolved $(date +%F): by a rewrite" &&
	git agentera todo move ISS-2 critical &&
	same "$(sed -n 5p TODO.md)" "- [ ] ISS-2: [fix] Close the socket" &&
	git agentera todo add Third | grep ISS-3
'

test_expect_success 'an item moves with all that is nested in it' '
	fresh_repo &&
	printf "%s\n" "## Normal" "- [ ] One" "  wrapped" "  - detail" "- [ ] Two" "" "## Resolved" >TODO.md &&
	git agentera todo resolve One &&
	holds "## Normal" "- [ ] Two" "" "## Resolved" "- [x] ~~One" "  wrapped~~ · resolved $(date +%F)" "  - detail"
'

test_expect_success 'resolving compacts the Resolved section' '
	plain_project &&
	{ echo && seq -f "- [x] Done %g" 50; } >>TODO.md &&
	save &&
	git agentera todo resolve 1 &&
	same "$(grep -c "^- .x" TODO.md) $(tail -n 1 TODO.md)" "40 - [x] Done 39" &&
	! grep "~~" TODO.md
'

test_expect_success 'what names no item, or several, is refused' '
	plain_project &&
	test_expect_code 1 git agentera todo resolve the 2>../err &&
	grep "hint: line .*socket" ../err &&
	test_expect_code 1 git agentera todo resolve 9 &&
	test_expect_code 1 git agentera todo resolve "" &&
	test_expect_code 1 git agentera todo resolve 1 -c nowhere &&
	test_expect_code 1 git agentera todo move 1 normal &&
	test_expect_code 1 git agentera todo add " " &&
	test_expect_code 129 git agentera todo add -s urgent x &&
	test_expect_code 129 git agentera todo add -t bug x &&
	is_clean
'

test_expect_success 'list gives the open items, the gravest first' '
	plain_project &&
	git agentera todo add -s degraded Slow &&
	git agentera todo resolve 1 &&
	same "$(git agentera todo list | paste -s -d "|" -)" \
		"⇉ Degraded|  ISS-3: Slow|→ Normal|  ISS-2: [fix] Close the socket" &&
	git agentera todo list resolved --json | grep "^{\"items\":\[{\"number\":1,[^{]*}\]}\$"
'

test_expect_success 'among entities, each item has a file that follows it' '
	fresh_repo &&
	mkdir .agentera &&
	echo "mode: entities" >.agentera/state-mode.yaml &&
	git agentera todo add Slow &&
	id=$(sed -n "s/.*\[id:\(.*\)\] Slow/\1/p" TODO.md) &&
	git agentera todo move "$id" critical &&
	git agentera todo resolve "$id" &&
	same "$(grep -c "severity: critical\|status: resolved" ".agentera/entities/todo/todo_item/$id.yaml")" 4
'

test_expect_success 'a section that says "None yet" has no item, and no fault' '
	fresh_repo && printf "%s\n" "# TODO" "" "## Critical" "" "- None yet" >TODO.md &&
	same "$(git agentera todo list --json)" "{\"items\":[]}" &&
	same "$(git agentera check)" ""
'

test_expect_success 'a file of plain bullets keeps its style, and all that is done' '
	fresh_repo &&
	printf "%s\n" "## Soon" "* Tabs" "" "## Done" >TODO.md && seq -f "* Chore %g" 60 >>TODO.md && save &&
	git agentera todo add Undo && git agentera todo resolve tabs &&
	same "$(head -n 5 TODO.md | sed "s/ · .*//" | tr "\n" /)" "## Soon/* Undo//## Done/* Tabs/" &&
	same "$(grep -c Chore TODO.md)" 60 &&
	git agentera todo move tabs normal && git agentera todo add -s critical Crash &&
	same "$(git agentera todo list | grep "^ " | tr -d "\n")" "  Crash  Undo  Tabs" &&
	grep -x "\* Tabs" TODO.md
'

test_expect_success 'a bare list gets a section for what is done' '
	fresh_repo && echo "- Tabs" >TODO.md &&
	git agentera todo add Undo && git agentera todo resolve tabs && git agentera todo resolve undo &&
	same "$(sed "s/ · .*//" TODO.md | grep . | tr "\n" /)" "## Done/- Undo/- Tabs/"
'

test_expect_success 'the number of an item that the trunk has lost stays unused' '
	plain_project &&
	edit TODO.md /ISS-2/d && save &&
	git agentera todo add "Mend the pump" 2>../err && test_must_be_empty ../err &&
	grep "ISS-3: Mend the pump" TODO.md
'

test_expect_success 'an item that is refused for a token is kept nowhere' '
	project && test_expect_code 1 git agentera todo add "Rotate $(token)" && ! grep -r "$(token)" .
'

test_expect_success 'an item with millions of spaces in it is read' '
	fresh_repo && perl -e "print qq(- [ ] ISS-1:), q( ) x 12_000_000, qq(Tabs\n)" >TODO.md &&
	git agentera todo list >../out && grep "ISS-1: Tabs$" ../out
'

test_done
