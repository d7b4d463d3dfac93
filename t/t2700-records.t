#!/bin/sh
test_description='folders of numbered files: ADRs and tasks'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

ADR=docs/adr

# record NUMBER SLUG: as adr-tools writes it, with a row in the index.
record () {
	name=$(printf %04d "$1")-$2.md && mkdir -p $ADR &&
	printf '# %s. About %s\n\nDate: 2026-03-01\n\n## Status\n\nAccepted\n\n## Context\n\nWe need %s.\nAnd %s soon.\n' \
		"$1" "$2" "$2" "$2" >"$ADR/$name" &&
	{ test -f $ADR/README.md || printf '| ADR | Title | Status |\n|---|---|---|\n' >$ADR/README.md; } &&
	printf '| [%04d](%s) | About %s | Accepted |\n' "$1" "$name" "$2" >>$ADR/README.md
}

adr_project () {
	fresh_repo && record 1 one && record 2 two && record 3 three && echo source >main.c && save &&
	git agentera init >../told && save
}

# Main and topic each add ADR 4. Topic cites its own in a later commit.
adr_clash () {
	adr_project && part_records
}

part_records () {
	on topic "record 4 theirs" && on topic "echo '/* ADR-0004 */' >theirs.c" &&
	record 4 ours && echo '/* ADR-0004 */' >ours.c && save
}

names () {
	(cd $ADR && echo 0*) | sed 's/\.md//g; s/0001-one 0002-two 0003-three *//'
}

rows () {
	sed -n 's/^| \[\([0-9]*\)\](\1-\([a-z]*\).md).*/\1-\2/p' $ADR/README.md | sed 1,3d | xargs
}

moved () {
	is_clean && same "$(names)" "0004-ours 0005-theirs" && same "$(rows)" "$(names)" &&
	same "$(head -n 1 $ADR/0005-theirs.md)" "# 5. About theirs" &&
	same "$(cat ours.c theirs.c | xargs)" "/* ADR-0004 */ /* ADR-0005 */" && git agentera check && git fsck
}

test_expect_success 'init finds the folders that hold records, and no others' '
	fresh_repo && mkdir -p doc/why .decisions backlog/tasks db/migrations tests/fixtures/adr docs/guide &&
	echo doc/why >.adr-dir && echo "# 1. A" | tee doc/why/0001-a.md .decisions/ADR-001-a.md tests/fixtures/adr/0001-a.md \
		"backlog/tasks/task-1 - A.md" "backlog/tasks/task-1.1 - B.md" db/migrations/0001_a.md docs/guide/01-a.md &&
	git agentera init >../out && same "$(grep -c "^Found records" ../out)" 3 &&
	same "$(git config -f .agentera/config --get-regexp "folder$" | cut -d" " -f2 | xargs)" \
		"doc/why .decisions backlog/tasks backlog/completed backlog/archive/tasks" &&
	git config -f .agentera/config --remove-section agentera.task && cp .agentera/config ../expect &&
	git agentera init && test_cmp ../expect .agentera/config
'

test_expect_success 'a merge, a squash and a range of picks settle a clash' '
	adr_clash && start=$(git rev-parse HEAD) && git merge topic && moved &&
	git reset -q --hard $start && git merge --squash topic && git commit -m squashed && moved &&
	git reset -q --hard $start && git cherry-pick ..topic && moved
'

test_expect_success 'when our record moves, what they wrote of theirs raises no doubt' '
	adr_clash && git switch -q topic && git merge main 2>../err && moved &&
	grep "^theirs.c:1: ADR-4 → ADR-5" ../err && ! grep -e warning -e "^ours.c" ../err
'

test_expect_success 'in a rebase, each commit has the new numbers, and later records follow' '
	adr_clash && on topic "record 5 later && echo \"Amends [4. Theirs](0004-theirs.md), ADR 4.\" >>$ADR/0005-later.md" &&
	on topic "echo More. >>$ADR/0004-theirs.md" && git rebase main topic && is_clean &&
	same "$(names)" "0004-ours 0005-theirs 0006-later" && same "$(rows)" "$(names)" &&
	grep -F "Amends [5. Theirs](0005-theirs.md), ADR 5." $ADR/0006-later.md && grep More $ADR/0005-theirs.md &&
	same "$(git log --format= --name-only main.. -- $ADR | sort -u | xargs -n 1 basename | xargs)" \
		"0005-theirs.md 0006-later.md README.md"
'

test_expect_success 'in a pull the published record stays, and the index is put in order' '
	adr_project && git clone -q . ../clone && record 4 first && record 5 second && save && cd ../clone &&
	git agentera init && record 4 mine && save && echo "Unsaved." >>$ADR/0004-mine.md && git pull &&
	same "$(names)" "0004-first 0005-second 0006-mine" && same "$(rows)" "$(names)" &&
	same "$(git status --porcelain)" " M $ADR/0006-mine.md" && grep Unsaved $ADR/0006-mine.md
'

test_expect_success 'a mention that is typed while the two still clash is listed, and left' '
	adr_clash && git merge --no-commit topic && echo "ADR 4" >typed && git add typed &&
	git commit -m merged 2>../err && moved && same "$(sed "1,/history cannot tell/d" ../err | grep :1:)" "typed:1: ADR-4 → ADR-5" &&
	same "$(cat typed)" "ADR 4"
'

test_expect_success 'every spelling moves, and other numbers stay' '
	cat >"$HOME/written" <<-\EOF &&
		ADR-000@, adr @, ADR #@, ADRs 2 and @, ADR 0002/000@, [000@](docs/adr/000@-theirs.md)
		/* as in ADR
		 * 000@, and in docs/adr/000@ */
		https://example.com/blob/main/docs/adr/000@-theirs.md
		Port 4, v0.4, #4, ADR-0040, 0004_add_column.sql, db/0004-other.md, ADR 3
	EOF
	adr_clash && on topic "tr @ 4 <\"\$HOME/written\" >notes" && git merge topic && moved &&
	tr @ 5 <"$HOME/written" >../expect && test_cmp ../expect notes
'

test_expect_success 'a task of Backlog.md, with its front matter and an encoded link' '
	task () { mkdir -p "backlog/$1" && printf -- "---\nid: TASK-$2\ntitle: $3\nstatus: To Do\n---\n" >"backlog/$1/task-$2 - $3.md"; } &&
	fresh_repo && task tasks 1 First && save && git agentera init && save &&
	on topic "task tasks 2 Theirs && echo \"[task-2](backlog/tasks/task-2%20-%20Theirs.md)\" >notes.md" &&
	task completed 2 Ours && save && git merge topic && is_clean &&
	grep -x "id: TASK-3" "backlog/tasks/task-3 - Theirs.md" && grep -Fx "[task-3](backlog/tasks/task-3%20-%20Theirs.md)" notes.md &&
	git agentera add task "Fix: the \"cache\"" && git agentera log task --json >../out &&
	same "$(jq -r ".entries[0].entry | .path, .status" ../out | xargs)" "backlog/tasks/task-4 - fix-the-cache.md To Do"
'

test_expect_success 'a record that one side renumbered and the other edited stays one' '
	adr_clash && git merge topic && on topic "echo Edited. >>$ADR/0004-theirs.md" && git merge topic && moved &&
	grep Edited $ADR/0005-theirs.md
'

test_expect_success 'and so it does after a squash, which leaves git no common version' '
	adr_clash && git merge --squash topic && save && on topic "echo Edited. >>$ADR/0004-theirs.md" &&
	{ git merge topic || { git checkout --ours theirs.c && git commit -am merged; }; } && moved &&
	grep Edited $ADR/0005-theirs.md
'

# namesake NUMBER SUBJECT: a record called "cache", most of whose lines any other has too.
namesake () {
	record "$1" cache && echo "Cache the $2." >>"$ADR/000$1-cache.md"
}

for way in merge rebase; do
	test_expect_success "a $way keeps two records that share only their slug, and both rows" '
		adr_project && on topic "namesake 4 sessions && echo ADR-4 >notes" && record 4 ours && namesake 5 pages &&
		save && git switch -q topic && git $way main 2>../err && grep "5-cache.md. and .*6-cache.md" ../err &&
		same "$(names)" "0004-ours 0005-cache 0006-cache" && same "$(rows)" "$(names)" &&
		grep pages $ADR/0005-cache.md && grep sessions $ADR/0006-cache.md && grep ADR-6 notes &&
		git branch -f main && on main "record 7 later" && record 7 last && save && git $way main &&
		same "$(rows)" "0004-ours 0005-cache 0006-cache 0007-later 0008-last"
	'

	test_expect_success "a $way after a squash joins the copy, from the version that was squashed" '
		adr_project && on topic "record 4 theirs" && on topic "edit $ADR/0004-theirs.md s/soon/now/" &&
		record 4 ours && save && git merge --squash topic && save &&
		edit $ADR/0005-theirs.md s/Accepted/Rejected/ && save &&
		on topic "edit $ADR/0004-theirs.md s/03-01/04-01/" && git switch -q topic && git $way main 2>../err &&
		! grep warning ../err && same "$(names)" "0004-ours 0005-theirs" && same "$(rows)" "$(names)" &&
		same "$(grep -c "now\|Rejected\|04-01" $ADR/0005-theirs.md)" 3
	'
done

test_expect_success 'an edit that was made in the squash is not undone by the copy' '
	adr_project && on topic "record 4 theirs" && record 4 ours && save && git merge --squash topic &&
	edit $ADR/0005-theirs.md s/Accepted/Rejected/ && save && git merge topic 2>../err &&
	grep Rejected $ADR/0005-theirs.md && grep "join them by hand" ../err && same "$(rows)" "$(names)"
'

test_expect_success 'an uncommitted line of a record moves with it' '
	adr_project && on theirs "record 4 theirs" && record 4 ours && save && git config agentera.trunk theirs &&
	echo "Follow up ADR-4." >>$ADR/0004-ours.md && git merge theirs &&
	same "$(git diff | grep "^+[^+]")" "+Follow up ADR-5."
'

test_expect_success 'of several folders, a mention means the nearest, and is listed if none is' '
	test_when_finished ADR=docs/adr &&
	fresh_repo && for ADR in a/adr b/adr; do record 1 "${ADR%/*}" || return; done && save && git agentera init && save &&
	on topic "record 2 theirs && echo ADR-0002 | tee a/notes b/notes >notes" && record 2 ours && save &&
	git merge topic 2>../err && same "$(cat a/notes b/notes notes | xargs)" "ADR-0002 ADR-0003 ADR-0002" &&
	grep -A1 "may mention" ../err | grep "^notes:1:"
'

test_expect_success 'git am refuses a patch that takes a number twice' '
	adr_project && on topic "echo \"# 4. Theirs\" >$ADR/0004-theirs.md" && git format-patch -1 --stdout topic >../patch &&
	record 4 ours && save && test_must_fail git am ../patch 2>../err && grep number-repeated ../err &&
	git agentera repair && git add -A && git am --continue && same "$(names)" "0004-ours 0005-theirs"
'

test_expect_success 'a file with a BOM, CRLF and its number in its title, and an index without links' '
	text () { printf "\357\273\277---\r\nid: $1\r\ntitle: \"ADR-$1: $2\"\r\n---\r\n# ADR-$1: $2\r\n"; } &&
	madr () { text "$@" >".decisions/ADR-$1-$2.md" && printf -- "- ADR-$1: $2\r\n" >>.decisions/index.md; } &&
	fresh_repo && mkdir .decisions && madr 009 first && save && git agentera init && save &&
	on topic "madr 010 theirs" && madr 010 ours && save && git merge topic &&
	text 011 theirs >../expect && test_cmp ../expect .decisions/ADR-011-theirs.md &&
	git agentera add adr next && same "$(tr -d "\r" <.decisions/index.md | tail -n 2 | xargs)" "- ADR-011: theirs - ADR-012: next"
'

test_expect_success 'two edits of one row conflict, and a row that one side removed goes' '
	adr_project && on topic "edit $ADR/README.md /one/d && edit $ADR/README.md /two/s/Accepted/Rejected/" &&
	edit $ADR/README.md /two/s/Accepted/Superseded/ && save && test_expect_code 1 git merge topic &&
	! grep one $ADR/README.md && same "$(sed -n "/^<<<</,/^>>>>/p" $ADR/README.md | grep -c "^|")" 2
'

test_expect_success 'init passes over what is only named after the records of another folder' '
	fresh_repo && record 1 one && record 2 two && record 3 three && mkdir -p demos/adr-0003-run notes lib/docs &&
	echo "# A" | tee demos/adr-0003-run/README.md notes/adr-003-figures.md lib/docs/adr-001-own.md &&
	git agentera init >/dev/null &&
	same "$(git config -f .agentera/config --get-regexp "folder$" | cut -d" " -f2 | xargs)" "docs/adr lib/docs"
'

test_expect_success 'old duplicates are carried, and block nothing' '
	fresh_repo && record 1 one && record 2 two && record 3 three && record 3 twin && save && git agentera init && save &&
	on topic "record 4 theirs" && record 4 ours && git add -A && git commit -m ours && git merge topic &&
	same "$(names)" "0003-twin 0004-ours 0005-theirs" && git agentera check >../out && grep "warning.*number-repeated" ../out
'

# The trunk has ADR 4 twice, as after two requests on a forge, and our branch has a third.
third_of_three () {
	adr_project && on third "record 4 third && echo ADR-0004 >third.c" && part_records &&
	unhooked merge topic && git remote add origin ../nowhere
}

for way in merge rebase
do
	test_expect_success "a $way does not take a number from two that have been published with it" '
		third_of_three && git update-ref refs/remotes/origin/main main && git switch -q third &&
		git $way origin/main && same "$(names)" "0004-ours 0004-theirs 0005-third" &&
		same "$(cat ours.c theirs.c third.c | tr -cd 4-9)" 445 &&
		git agentera repair && same "$(names)" "0004-ours 0005-third 0006-theirs" &&
		same "$(cat ours.c theirs.c third.c | tr -cd 4-9)" 465
	'
done

test_expect_success 'where both lose it to a published one, their mentions are not taken for one' '
	third_of_three && git update-ref refs/remotes/origin/main third && git merge origin/main &&
	same "$(names)" "0004-third 0005-ours 0006-theirs" && test_expect_code 1 git agentera check &&
	git agentera repair && same "$(cat ours.c theirs.c third.c | tr -cd 4-9)" 564
'

test_expect_success 'a number that is taken twice is refused in a commit, and in a push' '
	adr_project && git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q &&
	record 3 again && git add -A && test_must_fail git commit -m again 2>../err &&
	grep "^$ADR/0003-again.md.*number-repeated" ../err && save && test_must_fail git push origin main &&
	git agentera repair && save && same "$(names)" 0004-again && git push origin main
'

test_expect_success 'a new link to a record that is not there draws a warning' '
	adr_project && echo "[a]($ADR/0002-two.md) [b]($ADR/0009-nine.md)" >notes.md && git add -A &&
	git commit -m linked 2>../err && same "$(grep -c "\[reference\]" ../err)" 1 && grep 0009-nine ../err &&
	echo more >>notes.md && git commit -am more 2>../err && test_must_be_empty ../err
'

test_expect_success 'check finds a clash that a forge has merged, and repair mends it' '
	adr_clash && git clone -q . ../forge && cd ../forge && echo "README.md merge=union" >.git/info/attributes &&
	git merge --squash origin/topic && save && git agentera init &&
	test_expect_code 1 git agentera check HEAD^..HEAD && test_expect_code 1 git agentera check &&
	git agentera repair && git add -A && git commit -m mended && moved
'

test_expect_success 'a record that is renamed by hand leaves stale mentions' '
	adr_project && echo "ADR-0003" >notes && save && git mv $ADR/0003-three.md $ADR/0004-three.md &&
	test_must_fail git commit -m moved 2>../err && grep "^notes:1:.*mention-stale" ../err &&
	git agentera repair && same "$(cat notes)" ADR-0004
'

test_expect_success 'renumber moves one record with its mentions, but not a line that is older' '
	adr_project && echo "Some other ADR 4" >older && save && record 4 four && echo "ADR 4" >newer && save &&
	git agentera renumber --dry-run $ADR/0004-four.md 9 >../out && is_clean && grep "^+ADR 9" ../out &&
	(cd docs && git agentera renumber adr/0004-four.md 9 2>../../err) && same "$(names) $(rows)" "0009-four 0009-four" &&
	same "$(cat older newer | xargs)" "Some other ADR 4 ADR 9" && grep "^older:1:" ../err &&
	test_expect_code 1 git agentera renumber ADR-9 2 2>../err && grep "is taken" ../err
'

test_expect_success 'of two with one number, a mention goes with the one that its commit had' '
	adr_clash && git clone -q . ../forge && cd ../forge && echo "README.md merge=union" >.git/info/attributes &&
	git merge origin/topic && git agentera init && test_expect_code 1 git agentera renumber ADR-4 &&
	git agentera renumber $ADR/0004-theirs.md && save && moved
'

test_expect_success 'renumber takes an entry of a log, and a published one only by force' '
	project && echo "/* Decision 2 */" >>main.c && save && git clone -q . ../clone && cd ../clone &&
	test_expect_code 1 git agentera renumber D2 2>../err && grep published ../err && is_clean &&
	git agentera renumber --force D2 && same "$(numbers $DECISIONS)" "1 3 4" && grep "Decision 4" main.c
'

test_expect_success 'add takes a number that no branch or worktree has, and the shape of the newest' '
	adr_project && on topic "record 4 theirs" && git worktree add -q ../side && (cd ../side && record 5 unsaved) &&
	git agentera add adr --json "Use 3 | 4 [caches]" >../out && same "$(jq .number ../out)" 6 &&
	printf "# 6. Use 3 | 4 [caches]\n\nDate: %s\n\n## Status\n\nProposed\n\n## Context\n" "$(date +%F)" >../expect &&
	test_cmp ../expect "$(jq -r .path ../out)" &&
	same "$(tail -n 1 $ADR/README.md)" "| [0006](0006-use-3-4-caches.md) | Use 3 \\| 4 \\[caches\\] | Proposed |"
'

test_expect_success 'add fills in a template, and gives no number of a removed record' '
	adr_project && git rm -q $ADR/0003-three.md &&
	printf -- "---\nstatus: \"{proposed}\"\ndate: {YYYY-MM-DD}\n---\n# ADR-NNNN: {title}\n\n## Why\n\n{Say why.}\n" >$ADR/adr-template.md &&
	save && git agentera add adr Cache pages &&
	printf -- "---\nstatus: Proposed\ndate: \047%s\047\n---\n# ADR-0004: Cache pages\n\n## Why\n\n{Say why.}\n" "$(date +%F)" >../expect &&
	test_cmp ../expect $ADR/0004-cache-pages.md && git agentera show ADR-3 | grep "We need three"
'

test_expect_success 'show, log, diff, status and prime know records and their status' '
	adr_project && echo "/* ADR-0002 */" >>main.c && save && edit $ADR/0003-three.md s/Accepted/Superseded/ &&
	git agentera show --json ADR-2 >../out &&
	same "$(jq -r ".title, .status, .mentions[].path" ../out | xargs)" "About two Accepted $ADR/README.md main.c" &&
	git agentera log adr | head -n 1 | grep "ADR-3.*(superseded) About three" &&
	git agentera diff --json >../out && grep "\"Superseded\"" ../out &&
	git agentera status | grep "3 records.*ADR-3.*Superseded" && git agentera prime | grep -F "ADR-3 (Superseded): About three"
'

test_expect_success 'grep and why find records, and say which has superseded one' '
	adr_project && record 4 four && echo int >four.c && save && echo "/* ADR-0002 */" >>main.c &&
	edit $ADR/0002-two.md "s/^Accepted/Superseded by [4. Four](0004-four.md)/" && save &&
	git agentera grep "need two" >../out && same "$(count_lines <../out)" 1 && grep "ADR-2.*superseded by ADR-4" ../out &&
	git agentera why main.c | head -n 1 | grep "ADR-2.*superseded by ADR-4" && git agentera why four.c | grep ADR-4
'

test_expect_success 'a request is told what will move, and is caught up' '
	adr_clash && git agentera diff main...topic | grep "Will move in a merge: ADR-4 → ADR-5" &&
	git agentera check main..topic | grep "^$ADR/0004-theirs.md.*number-taken" &&
	git agentera catch-up topic && git merge --ff-only topic && moved
'

test_expect_success 'in a sparse checkout that leaves the folder out' '
	adr_clash && git sparse-checkout set elsewhere && git merge topic && is_clean && ! test -e $ADR/0005-theirs.md &&
	git sparse-checkout disable && moved
'

test_expect_success 'add says how to start a folder where there is none' '
	fresh_repo && test_expect_code 1 git agentera add adr Cache pages 2>../err &&
	grep "^hint: .*docs/adr/0001-use-adrs.md" ../err &&
	mkdir -p $ADR && echo "# 1. Use ADRs" >$ADR/0001-use-adrs.md && save && git agentera init &&
	git agentera add adr Cache pages && test -f $ADR/0002-cache-pages.md
'

test_expect_success 'a later pick gives up a withdrawn number too' '
	adr_project && on topic "record 4 first" && on topic "record 5 second" &&
	for n in 4 5; do record $n withdrawn && save && git revert --no-edit HEAD || return; done &&
	git rebase main topic && same "$(names)" "0006-first 0007-second" && same "$(rows)" "$(names)"
'

test_expect_success 'so does the local trunk in a merge' '
	adr_project && git branch early && record 4 withdrawn && save && git revert --no-edit HEAD &&
	git remote add origin ../nowhere && git update-ref refs/remotes/origin/main main && git reset -q --hard early &&
	record 4 mine && save && git merge origin/main && same "$(names)" 0005-mine
'

test_expect_success 'so do two picks of the local trunk that share one' '
	adr_project && git branch early && record 4 withdrawn && save && git revert --no-edit HEAD &&
	git remote add origin ../nowhere && git update-ref refs/remotes/origin/main main && git reset -q --hard early &&
	for name in first second; do record 4 $name && git add -A && unhooked commit -qm $name || return; done &&
	git rebase origin/main && same "$(names)" "0005-first 0006-second" && same "$(rows)" "$(names)"
'

test_expect_success 'a record that a later commit retitles or moves is numbered once' '
	for new in 0004-better.md accepted/0004-theirs.md; do
		adr_clash && on topic "record 5 later && echo \"Before ADR-0005.\" >>$ADR/0004-theirs.md" &&
		on topic "mkdir -p $ADR/accepted && git mv $ADR/0004-theirs.md $ADR/$new" &&
		on topic "echo \"/* ADR-0004 */\" >last.c" && git rebase main topic 2>../err && is_clean &&
		now=$ADR/$(echo $new | sed s/4/5/) && same "$(sed -n "1p;\$p" $now | xargs)" "# 5. About theirs Before ADR-0006." &&
		test -f $ADR/0006-later.md && same "$(cat theirs.c last.c | xargs)" "/* ADR-0005 */ /* ADR-0005 */" &&
		same "$(grep -c "ADR-4 → ADR-[^5]" ../err)" 0 && git agentera check || return 1
	done
'

test_expect_success 'commit -a takes the records that repair and renumber have renamed' '
	adr_clash && unhooked merge topic && git agentera repair && same "$(git diff --cached --name-status | cut -f1)" R100 &&
	git stash && is_clean && git stash pop &&
	git commit -am repaired && moved &&
	mkdir $ADR/0005-theirs && echo plan >$ADR/0005-theirs/plan.txt && save && echo mine >$ADR/0005-theirs/loose.txt &&
	git agentera renumber --force ADR-5 7 && git agentera renumber --force ADR-7 8 && git commit -am again &&
	same "$(git status --porcelain)" "?? $ADR/0008-theirs/loose.txt" && git cat-file -e HEAD:$ADR/0008-theirs.md
'

test_expect_success 'repair and renumber list the mentions of untracked files' '
	adr_project && record 3 twin && echo ADR-3 | tee new.c >>$ADR/0003-twin.md && git agentera repair >../out 2>&1 &&
	same "$(sed "1,/^warning/d" ../out)" "new.c:1: ADR-3 → ADR-4" && same "$(cat new.c)" ADR-3 &&
	echo ADR-4 >new.c && git agentera renumber ADR-4 7 >../out 2>&1 && grep -x "new.c:1: ADR-4 → ADR-7" ../out
'

# Two merges of main into topic: one has made its record 5, the other 6.
numbered_apart () {
	adr_clash && git switch -q "$(test "$later" = ours && echo main || echo topic)" &&
	GIT_COMMITTER_DATE=$(days_ago -1)T12:00 git commit --allow-empty -m later &&
	git branch early topic && git switch -q early && git merge main && echo More. >>$ADR/0005-theirs.md &&
	save && git switch -q main && record 5 later && save && git switch -q topic && git merge main &&
	git switch -q early && test_expect_code 1 git merge topic
}

for later in ours theirs; do
	test_expect_success "resolve joins a record that two merges have numbered apart, if the later base is $later" '
		numbered_apart && git agentera resolve && same "$(git ls-files -u | cut -f2 | uniq)" theirs.c &&
		git checkout --ours theirs.c && git commit -a --no-edit && is_clean &&
		same "$(names)" "0004-ours 0005-later 0006-theirs" && same "$(rows)" "$(names)" &&
		same "$(sed -n "1p;\$p" $ADR/0006-theirs.md | xargs)" "# 6. About theirs More." &&
		grep ADR-0006 theirs.c && git agentera check
	'
done

for way in "early topic" "topic early"; do
	test_expect_success "resolve joins a record that one side has renumbered and the other retitled: $way" '
		adr_clash && git branch early topic && git switch -q topic && git merge main && git switch -q early &&
		git mv $ADR/0004-theirs.md $ADR/0004-better.md && edit $ADR/README.md s/4-theirs/4-better/ && save &&
		git switch -q ${way% *} && test_expect_code 1 git merge ${way#* } && git agentera resolve &&
		git commit --no-edit && is_clean && same "$(names)" "0004-ours 0005-better" && same "$(rows)" "$(names)" &&
		grep "^# 5" $ADR/0005-better.md && grep ADR-0005 theirs.c && git agentera check
	'
done

test_expect_success 'resolve names two records at one path, and a rename by hand parts them' '
	adr_project && on topic "namesake 4 sessions && echo ADR-4 >notes" && namesake 4 pages && save &&
	test_expect_code 1 git merge topic && test_expect_code 1 git agentera resolve 2>../err && grep 0004-cache.md ../err &&
	git show topic:$ADR/0004-cache.md | sed 1s/4/5/ >$ADR/0005-cache.md && git checkout --ours $ADR/0004-cache.md &&
	git add -A && git commit --no-edit && grep ADR-5 notes
'

test_expect_success 'a conflict marker in a record is refused, unless it is old' '
	adr_project && printf "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n" >>$ADR/0002-two.md &&
	test_must_fail git commit -am marked 2>../err && grep "0002-two.md:13.*conflict-marker" ../err &&
	save && echo More. >>$ADR/0002-two.md && git commit -am more
'

test_expect_success 'a mention after an escaped line break moves, and the label of a foreign record is listed' '
	adr_clash && cat >../notes <<-\EOF &&
	"first\nADR-4 says so"
	[ADR-4](https://example.com/other/docs/0004-queues.md)
	[ADR-4](https://example.com/ours/docs/adr/0004-theirs.md)
	EOF
	on topic "cp ../notes notes.txt" && git merge topic 2>../err &&
	same "$(tr -cd "45\n" <notes.txt | xargs)" "5 44 55" && sed -n "/^warning/,\$p" ../err | grep "^notes.txt:2:"
'

test_expect_success 'a value in a record is listed, and so is a mention in a folder that is not declared' '
	adr_clash && cat >../notes <<-\EOF &&
	Set umask 0004, or
	run `tar --strip 0004`.
	This amends 0004, or `0004`.
	EOF
	on topic "cp ../notes $ADR/0005-modes.md && mkdir -p api/adr && echo Amends ADR-4. >api/adr/0005-api.md" &&
	git merge topic 2>../err && same "$(tr -cd "45\n" <$ADR/0006-modes.md | xargs)" "4 4 55" &&
	same "$(cat api/adr/0005-api.md)" "Amends ADR-4." &&
	same "$(sed -n "/^warning/,\$s/: .*//p" ../err | sed 1d | sort | xargs)" \
		"api/adr/0005-api.md:1 $ADR/0006-modes.md:1 $ADR/0006-modes.md:2"
'

move_folder () {
	git mv $ADR docs/decisions && git config -f .agentera/config agentera.adr.folder docs/decisions
}

test_expect_success 'mentions follow when a side has moved the folder of records' '
	for mover in main topic; do for how in "merge main" "rebase main"; do
		adr_project && git rm -q $ADR/README.md && echo README.md >.gitignore && save && part_records &&
		on topic "record 5 later && echo \"Amends ADR-0004.\" >>$ADR/0005-later.md" &&
		git switch -q $mover && move_folder && save && git switch -q topic &&
		git -c merge.directoryRenames=true $how && is_clean &&
		same "$(cat ours.c theirs.c | xargs)" "/* ADR-0004 */ /* ADR-0005 */" &&
		grep "Amends ADR-0005" docs/decisions/0006-later.md && git agentera check || return 1
	done; done
'

test_done
