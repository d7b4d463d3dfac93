#!/bin/sh
test_description='what counts as a mention, and where it moves'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# brings FILE: topic, whose Decision 4 becomes 5, writes stdin there; @ stands for a 4 that must
# move. What the merge says is left in ../err.
brings () {
	cat >"$HOME/written" && clash 3 &&
	on topic "mkdir -p $(dirname "$1") && tr @ 4 <\"\$HOME/written\" >>$1" &&
	git merge topic 2>../err && followed &&
	tr @ 5 <"$HOME/written" >../expect && tail -n "$(count_lines <../expect)" "$1" >../actual &&
	test_cmp ../expect ../actual
}

test_expect_success 'source follows, and each edited line is listed' '
	brings src/cache.c <<-\EOF &&
		/* Decision @ asks for it; decision @, that is, and DECISION @. */
		int size;
		// Unlike Decision 3. See Decisions 2, 3 and @.
	EOF
	same "$(sed -n "s,^src/cache.c:\([0-9]*\): Decision 4 → 5\$,\1,p" ../err | uniq | xargs)" "1 3"
'

test_expect_success 'the side that keeps its number keeps its mentions, in one file too' '
	project && seq 9 >main.c && save && part_ways && on topic "echo \"theirs: Decision 4\" >>main.c" &&
	edit main.c "1s/.*/ours: Decision 4/" && save && git merge topic &&
	same "$(grep Decision main.c | xargs)" "ours: Decision 4 theirs: Decision 5"
'

test_expect_success 'names, URLs, formulas and code stay' '
	brings CHANGELOG.md <<-\EOF &&
		- Sheet at https://example.com/?cell=D4
		- Renamed `D4-storage.md`, and the total is `=SUM(D4:D9)`
		- Wire the lamp to pin D4
		- An index (see D@), as Decision @ says

		```js
		const label = "Decision 4";
		```
	EOF
	! grep warning ../err
'

test_expect_success 'outside artifacts, what may be a name is listed and left' '
	brings src/board.c <<-\EOF &&
		/* see D4 */
	EOF
	grep -A1 "may mention" ../err | grep "src/board.c:1:" && git agentera check
'

test_expect_success 'in prose, "D4" moves if the project cites other entries so' '
	brings CHANGELOG.md <<-\EOF &&
		- Charts are drawn with D4
	EOF
	grep -A1 "may mention" ../err | grep CHANGELOG.md &&
	brings CHANGELOG.md <<-\EOF
		- Dropped what D2 had asked for, since D@ is simpler
	EOF
'

test_expect_success 'an attribute takes paths out' '
	project && echo "vendor/** -agentera-mentions" >>.gitattributes && save && part_ways &&
	on topic "mkdir vendor && echo \"Decision 4\" | tee vendor/notes >notes" && git merge topic &&
	same "$(cat vendor/notes notes | xargs)" "Decision 4 Decision 5" && git agentera check
'

test_expect_success 'a binary file stays, and a script keeps its mode and its line ends' '
	clash && on topic "printf \"\\0Decision 4\" >blob && printf \"# Decision 4\\r\\n\" >run && chmod +x run" &&
	git merge topic && followed && git diff --quiet topic HEAD -- blob && test -x run &&
	printf "# Decision 5\r\n" >../expect && test_cmp ../expect run
'

test_expect_success 'a file that the other side has renamed' '
	project && seq 20 >old.c && save && part_ways && on topic "echo \"// Decision 4\" >>old.c" &&
	git mv old.c new.c && save && git merge topic && followed && grep "Decision 5" new.c
'

test_expect_success 'a cycle follows the task that it cites' '
	project && plan=.agentera/plan.yaml &&
	printf "header: {title: P}\ntasks:\n- {number: 1, name: Dig}\n" >$plan && save &&
	on topic "echo \"- {number: 2, name: Roof}\" >>$plan && add_cycle roof \"Task 2 is done.\"" &&
	echo "- {number: 2, name: Walls}" >>$plan && add_cycle walls "Task 2 is begun." && save &&
	git merge --no-verify topic && grep "Task 3 is done" $PROGRESS && grep "Task 2 is begun" $PROGRESS
'

test_expect_success 'the messages of rebased, picked and squashed commits follow' '
	clash && git switch -q topic && git commit -q --amend --no-verify -m "Do Decision 4, after Decision 3" &&
	git switch -q -c picked main && git cherry-pick ..topic &&
	same "$(git log -1 --format=%s)" "Do Decision 5, after Decision 3" &&
	git switch -q -c squashed main && git merge --squash topic && git commit --no-edit &&
	git log -1 | grep "Do Decision 5, after Decision 3" &&
	git rebase main topic && same "$(git log -1 --format=%s)" "Do Decision 5, after Decision 3"
'

test_done
