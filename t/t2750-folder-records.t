#!/bin/sh
test_description='records that are folders, and the files that go with a record'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

strace -o /dev/null true 2>/dev/null && test_set_prereq STRACE

ADR=docs/adr
PAGE=/README.md
THEIRS=$ADR/0003-theirs

# page STEM: the record's own file, from the folder of records.
page () {
	echo "$1$PAGE" | sed "s/STEM/$1/"
}

# record NUMBER SLUG: with a picture, a script, a diagram that cites it, and a row in the index.
record () {
	stem=$(printf %04d "$1")${2:+-$2} && topic=${3:-$2} && mkdir -p "$ADR/$stem/tools" &&
	printf -- '---\nid: ADR-%04d\n---\n# %s. About %s\n\n## Status\n\nAccepted\n\n## Context\n\nWe need %s, and soon.\n' \
		"$1" "$1" "$topic" "$topic" >"$ADR/$(page "$stem")" &&
	printf 'PNG\0%s' "$topic" >"$ADR/$stem/plan.png" &&
	printf 'title ADR-%04d\n%s -> a\n%s -> b\n%s -> c\n' "$1" "$topic" "$topic" "$topic" >"$ADR/$stem/flow.puml" &&
	echo "echo $topic" >"$ADR/$stem/tools/run" && chmod +x "$ADR/$stem/tools/run" &&
	{ test -f $ADR/README.md || printf '| ADR | Title |\n|---|---|\n' >$ADR/README.md; } &&
	printf '| [%04d](%s) | About %s |\n' "$1" "$(page "$stem")" "$topic" >>$ADR/README.md
}

cite () {
	echo "ADR-${1%%-*}: $ADR/$(page "$1"), [it](../$ADR/$1/), ![plan]($ADR/$1/plan.png)"
}

adr_project () {
	fresh_repo && record 1 one && echo source >main.c && save && git agentera init >../told && save
}

adr_clash () {
	adr_project && on topic "record 2 theirs" && on topic "cite 0002-theirs >theirs.txt" &&
	record 2 ours && cite 0002-ours >ours.txt && save
}

# stand STEM...: these are the folders, each of them whole, and the rows of the index.
stand () {
	same "$(cd $ADR && echo 0*/ | tr -d /)" "$*" &&
	same "$(git ls-tree -d --name-only HEAD:$ADR | xargs)" "$*" &&
	same "$(sed -n 's/^| \[\([0-9]*\)\](\(\1[-a-z]*\).*/\2/p' $ADR/README.md | xargs)" "$*" &&
	for stem
	do
		number=${stem%%-*} && topic=$(sed -n 's/^# .*About //p' "$ADR/$(page "$stem")") &&
		grep -q "^id: ADR-$number" "$ADR/$(page "$stem")" &&
		grep -q "^# ${number#000}. About" "$ADR/$(page "$stem")" &&
		same "$(head -n 2 "$ADR/$stem/flow.puml" | xargs)" "title ADR-$number $topic -> a" &&
		same "$(tr -d '\0' <"$ADR/$stem/plan.png" | cut -c "1-$((3 + ${#topic}))")" "PNG$topic" &&
		test -x "$ADR/$stem/tools/run" || return 1
	done
}

moved () {
	is_clean && stand 0001-one 0002-ours 0003-theirs "$@" &&
	same "$(cat ours.txt theirs.txt)" "$(cite 0002-ours && cite 0003-theirs)" &&
	git agentera check && git fsck --strict
}

go_on () {
	GIT_EDITOR=true git "$1" --continue
}

test_expect_success 'init finds a folder of folders, and takes no chapters, years or groups for one' '
	fresh_repo && mkdir -p docs/adr/adr-001-a docs/adr/adr-002-b guide/01-start guide/09-decisions \
		old/decisions/2024 old/decisions/oauth2 &&
	for path in docs/adr/adr-001-a/adr-001-a.md docs/adr/adr-002-b/index.md guide/01-start/README.md \
		guide/09-decisions/README.md guide/09-decisions/0001-a.md old/decisions/2024/README.md \
		old/decisions/oauth2/README.md
	do
		echo "# A" >$path || return 1
	done &&
	git agentera init &&
	same "$(git config -f .agentera/config --get-regexp "folder$" | cut -d" " -f2 | xargs)" \
		"docs/adr guide/09-decisions" &&
	mkdir docs/adr/01-storage && echo "# B" | tee docs/adr/01-storage/README.md docs/adr/01-storage/0007-b.md &&
	same "$(git agentera log --json adr | grep -c "docs/adr/0")" 0 && save && git agentera check
'

for PAGE in /index.md /STEM.md .md /README.md
do
	test_expect_success "a merge, a squash, picks and a rebase rename the whole of $(page 0002-theirs)" '
		adr_clash && start=$(git rev-parse HEAD) && git merge topic && moved &&
		git reset -q --hard $start && git merge --squash topic && git commit -m squashed && moved &&
		git reset -q --hard $start && git cherry-pick ..topic && moved &&
		git reset -q --hard $start && git rebase main topic && moved
	'
done

test_expect_success 'in a rebase, each commit has the new name, and later records follow' '
	adr_clash && on topic "echo new >$ADR/0002-theirs/new.txt" && on topic "record 3 later" &&
	on topic "echo \"[It](../0002-theirs/), [it](../0002-theirs)\" >>$ADR/0003-later/README.md" &&
	git rebase main topic && moved 0004-later && test -f $THEIRS/new.txt &&
	grep -F "[It](../0003-theirs/), [it](../0003-theirs)" $ADR/0004-later/README.md &&
	same "$(git log --format= --name-only main.. -- $ADR | cut -d/ -f3 | sort -u | xargs)" \
		"0003-theirs 0004-later README.md"
'

test_expect_success 'files and folders share one sequence, and a second page is no second record' '
	adr_project && on topic "record 2 theirs && echo More. >$ADR/0002-theirs/index.md" &&
	echo "# 2. Ours" >$ADR/0002-ours.md && mkdir $ADR/0002-ours && echo Notes. >$ADR/0002-ours/README.md &&
	save && git agentera check && git merge topic && is_clean &&
	same "$(cd $ADR && echo 0*)" "0001-one 0002-ours 0002-ours.md 0003-theirs" && test -f $THEIRS/index.md
'

test_expect_success 'a picture that has the name of a record follows it, as its links do' '
	adr_project && links="![a](images/12-x.png) ![b](12-x.assets/b.png) ![c](images/12-x/c.svg) ![d](12-x-d.png)" &&
	mkdir -p $ADR/images/12-x $ADR/12-x.assets && printf "# 12. X\n\n%s\n" "$links" >$ADR/12-x.md &&
	(cd $ADR && echo a | tee images/12-x.png 12-x.assets/b.png images/12-x/c.svg 12-x-d.png) && save &&
	git agentera renumber -f $ADR/12-x.md 13 &&
	grep -F "![a](images/13-x.png) ![b](13-x.assets/b.png) ![c](images/13-x/c.svg) ![d](12-x-d.png)" $ADR/13-x.md &&
	same "$(cd $ADR && find . -name "1[23]-*" | sort | xargs)" \
		"./12-x-d.png ./13-x.assets ./13-x.md ./images/13-x ./images/13-x.png"
'

test_expect_success 'so do a path that ends in an unpadded name, and a number in a data file' '
	adr_project && mkdir $ADR/12-x && echo "# 12. X" >$ADR/12-x/README.md &&
	echo "adr-number: 12" >$ADR/12-x/meta.yaml && echo "// see $ADR/12-x" >a.c &&
	echo "// in fix/12-other, a 12-way/3-way split" >b.c && save && git agentera renumber -f ADR-12 13 &&
	same "$(cat $ADR/13-x/meta.yaml a.c)" "$(echo "adr-number: 13" && echo "// see $ADR/13-x")" &&
	git diff --exit-code b.c
'

test_expect_success 'a range that does not spell the number is found too' '
	adr_project && record 2 two && record 3 three && echo "// ADRs 1 to 3" >a.c && echo "// 0001-0003" >b.c &&
	save && git agentera renumber -f ADR-2 7 >../out 2>&1 && grep "^a.c:1" ../out && grep "^b.c:1" ../out
'

test_expect_success 'a link to a namesake outside the folder of records stays' '
	adr_project && mkdir docs/images && echo a >docs/images/0001-one.png &&
	echo "![a](../../images/0001-one.png) docs/images/0001-one.png" | tee ../expect >>$ADR/0001-one/README.md &&
	save && git agentera renumber -f ADR-1 2 && grep -F -f ../expect $ADR/0002-one/README.md
'

test_expect_success 'and is listed, if that is called an ADR' '
	adr_project && mkdir demo && echo a >demo/adr-0001-run.gif && echo "![a](demo/adr-0001-run.gif)" >notes.md &&
	save && git agentera renumber -f ADR-1 2 2>../err && grep adr-0001-run notes.md &&
	grep -A1 "were left" ../err | grep "^notes.md:1:"
'

test_expect_success 'what is uncommitted, untracked or ignored in the folder goes along, and stays so' '
	adr_clash && git switch -q topic && echo "*.env" >>.git/info/exclude && (
		cd $ADR/0002-theirs && echo draft >draft.txt && echo secret >tools/a.env && chmod 600 tools/a.env &&
		ln -s plan.png link && mkdir empty && echo "x -> y" >>flow.puml
	) &&
	git merge main && stand 0001-one 0002-ours 0003-theirs &&
	same "$(git status --porcelain --ignored | xargs)" \
		"M $THEIRS/flow.puml ?? $THEIRS/draft.txt ?? $THEIRS/link !! $THEIRS/tools/a.env" &&
	test -h $THEIRS/link && test -d $THEIRS/empty && grep "x -> y" $THEIRS/flow.puml &&
	test -n "$(find $THEIRS/tools/a.env -perm 600)"
'

test_expect_success 'a folder may move to where a namesake was, and each keeps its own' '
	adr_project && git switch -q -c topic && record 2 same first && record 3 same second &&
	echo "*.log" >$ADR/0002-same/.gitignore && save && echo first >$ADR/0002-same/a.log &&
	echo second >$ADR/0003-same/b.txt && git switch -q main && record 2 ours && git add $ADR/0002-ours &&
	git commit -m ours && git reset -q --hard && git switch -q topic && git merge main &&
	same "$(cd $ADR && grep -l first */plan.png */a.log | xargs)" "0003-same/plan.png 0003-same/a.log" &&
	same "$(cd $ADR && grep -l second */plan.png */b.txt | xargs)" "0004-same/plan.png 0004-same/b.txt" &&
	same "$(cat $ADR/*-same/flow.puml | grep title | xargs)" "title ADR-0003 title ADR-0004" &&
	git check-ignore $ADR/0003-same/a.log && test ! -e $ADR/0002-same
'

test_expect_success 'a sparse checkout, and a filter, leave the blobs as they are' '
	adr_clash && start=$(git rev-parse HEAD) && git sparse-checkout set src && git merge topic &&
	test ! -e $ADR && git sparse-checkout disable && moved && git reset -q --hard $start &&
	git config filter.turn.clean "tr a-z n-za-m" && git config filter.turn.smudge "tr a-z n-za-m" &&
	echo "**/0*-theirs/tools/run filter=turn" >>.git/info/attributes && git merge topic && moved &&
	same "$(git show HEAD:$THEIRS/tools/run)" "echo theirs" && same "$(cat $THEIRS/tools/run)" "rpub gurvef"
'

test_expect_success 'an untracked file at the new name is not overwritten' '
	adr_clash && mkdir $THEIRS && echo mine >$THEIRS/plan.png && git merge topic 2>../err &&
	grep "cannot rename.*plan.png" ../err && same "$(cat $THEIRS/plan.png)" mine &&
	test_expect_code 1 git agentera check && test_must_fail git agentera repair &&
	mv $THEIRS/plan.png .. && git agentera repair && save && moved
'

test_expect_success 'nor does the folder go through a link that has the new name' '
	adr_clash && mkdir other && ln -s ../../other $THEIRS && git merge topic 2>../err &&
	grep "cannot rename.*no folder" ../err && rmdir other && rm $THEIRS &&
	git agentera repair && save && moved
'

test_expect_success 'a tracked link goes along, be it to a file, to a folder or to nothing' '
	adr_clash && on topic "(cd $ADR/0002-theirs && ln -s flow.puml a && ln -s tools b && ln -s none c)" &&
	start=$(git rev-parse HEAD) && tip=$(git rev-parse topic) &&
	for way in "git merge topic" "unhooked merge topic && git agentera repair && save" \
		"git agentera catch-up topic && git merge --ff-only topic" "git rebase main topic"
	do
		git reset -q --hard $start && git branch -f topic $tip && eval "$way" && moved &&
		same "$(git ls-tree HEAD:$THEIRS | grep -c ^120000)" 3 && test -h $THEIRS/c || return 1
	done
'

test_expect_success 'so does a file that is too large to read' '
	adr_clash && on topic "dd if=/dev/zero of=$ADR/0002-theirs/film bs=1 count=1 seek=70000000" &&
	git merge topic && moved && test -s $THEIRS/film
'

test_expect_success 'and a submodule, which keeps its name; but not while it is checked out' '
	adr_clash && rm -rf ../lib && git clone -q . ../lib && git switch -q topic &&
	git -c protocol.file.allow=always submodule add "$PWD/../lib" $ADR/0002-theirs/lib && save &&
	test_must_fail git agentera renumber -f ADR-2 3 2>../err && grep "submodule deinit" ../err && is_clean &&
	git submodule deinit --all && git merge main && moved && git submodule update --init &&
	same "$(git config -f .gitmodules submodule.$ADR/0002-theirs/lib.path)" $THEIRS/lib &&
	test -f $THEIRS/lib/main.c && is_clean
'

test_expect_success 'a shell that is in the folder stays in it' '
	adr_clash && git switch -q topic &&
	(cd $ADR/0002-theirs/tools && git merge main && test -x run && git agentera renumber -f ADR-3 7 &&
		same "$(git rev-parse --show-prefix)" $ADR/0007-theirs/tools/)
'

test_expect_success 'an ignored file that cites the record goes along unread, and a mode stays' '
	adr_clash && git switch -q topic && echo "*.log" >>.git/info/exclude &&
	echo ADR-0002 >$ADR/0002-theirs/a.log && chmod +x $ADR/0002-theirs/README.md && save &&
	git agentera renumber -f ADR-2 3 && test ! -e $ADR/0002-theirs && test -x $THEIRS/README.md &&
	same "$(cat $THEIRS/a.log)" ADR-0002
'

test_expect_success 'repair completes a rename by hand' '
	adr_project && mkdir $ADR/images && echo a >$ADR/images/0001-one.png && cite 0001-one >a.txt && save &&
	mv $ADR/0001-one $ADR/0002-one && git agentera repair && rm $ADR/images/0002-one.png &&
	save && stand 0002-one && same "$(cat a.txt)" "$(cite 0002-one)"
'

test_expect_success 'and fetches what a stash has put back under the old name' '
	adr_clash && git switch -q topic && echo picture >$ADR/0002-theirs/new.png && git stash -u &&
	git merge main && git stash pop && git agentera repair && save && moved && test -f $THEIRS/new.png
'

test_expect_success STRACE 'and finishes a rename that was killed at any step' '
	adr_clash && git switch -q topic && echo "*.env" >>.git/info/exclude &&
	echo secret >$ADR/0002-theirs/a.env && unhooked merge main && rm -rf ../saved && cp -Rp . ../saved &&
	for step in 1 2 3 4 5
	do
		rm -rf ../run && cp -Rp ../saved ../run && (
			cd ../run && test_expect_code 137 env ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null \
				-e inject=/^rename:when=$step:signal=KILL git-agentera repair &&
			git agentera repair && save && moved && test -f $THEIRS/a.env
		) || return 1
	done
'

test_expect_success 'the heading and front matter of a namesake in number are no mentions' '
	adr_project && mkdir $ADR/12-x $ADR/12-3-x && echo "# ADR-12: X" >$ADR/12-x/README.md && save &&
	printf -- "---\nid: ADR-12-3\nafter: 12-x/README.md\n---\n# ADR-12-3: Beyond [it](../12-x/)\n" >$ADR/12-3-x/README.md &&
	echo "adr-number: 12 # see 12-x/README.md" >$ADR/12-3-x/meta.yaml && git add -A && unhooked commit -m more &&
	cat $ADR/12-3-x/* | sed s/12-x/13-x/ >../expect && git agentera renumber -f $ADR/12-x 13 &&
	cat $ADR/12-3-x/* >../actual && test_cmp ../expect ../actual && grep "ADR-13: X" $ADR/13-x/README.md
'

test_expect_success 'a file that only begins like a record keeps its name, and so do links to it' '
	adr_project && record 7 "" seven && record 8 "" eight && mkdir $ADR/img &&
	others="0012-cache-notes.txt img/0012.png 0012-report.pdf 0007/tools/0008.png" &&
	echo "# 12. Cache" >$ADR/0012-cache.md && for path in $others
	do
		echo a >$ADR/$path && echo "![a]($path)" || return 1
	done >$ADR/pictures.md && save &&
	git agentera renumber -f ADR-12 13 && git agentera renumber -f ADR-8 9 &&
	(cd $ADR && git diff --exit-code pictures.md $others) && test -f $ADR/0013-cache.md && test -d $ADR/0009
'

test_expect_success 'if the index cannot be written, the folder stays as it was' '
	adr_clash && git switch -q topic && echo draft >$ADR/0002-theirs/draft.txt &&
	unhooked merge --no-commit main && : >.git/index.lock && test_must_fail git agentera resolve &&
	rm .git/index.lock && test ! -e $THEIRS && git diff --exit-code && test -f $ADR/0002-theirs/draft.txt
'

test_expect_success 'a branch may go on under the old name' '
	adr_clash && git merge topic &&
	on topic "echo More. >>$ADR/0002-theirs/README.md && echo \"ADR 2\" >>$ADR/0002-theirs/flow.puml" &&
	git merge topic && moved && grep More $THEIRS/README.md && grep "ADR 3" $THEIRS/flow.puml &&
	on topic "echo ADR-0002 >$ADR/0002-theirs/new.txt" && start=$(git rev-parse HEAD) &&
	test_must_fail git merge topic && git agentera resolve && go_on merge && moved &&
	same "$(cat $THEIRS/new.txt)" ADR-0003 &&
	git reset -q --hard $start && git -c merge.directoryRenames=false merge topic && moved &&
	same "$(cat $THEIRS/new.txt)" ADR-0003 &&
	git reset -q --hard $start && git agentera catch-up topic && git merge --ff-only topic && moved &&
	same "$(cat $THEIRS/new.txt)" ADR-0003
'

test_expect_success 'also after a squash, which git knows nothing of' '
	adr_clash && git merge --squash topic && git commit -m squashed &&
	on topic "echo ADR-0002 >$ADR/0002-theirs/new.txt && printf 2 >>$ADR/0002-theirs/plan.png &&
		echo \"See ADR 2.\" >>$ADR/0002-theirs/README.md && git rm -q theirs.txt" &&
	git merge topic && moved && same "$(cat $THEIRS/new.txt)" ADR-0003 &&
	same "$(tr -d "\0" <$THEIRS/plan.png)" PNGtheirs2 && grep "See ADR 3" $THEIRS/README.md
'

test_expect_success 'a link that came with that squash stays a link, and a new one joins it' '
	adr_clash && on topic "ln -s plan.png $ADR/0002-theirs/a" && git merge --squash topic &&
	git commit -m squashed && on topic "ln -s tools $ADR/0002-theirs/b && git rm -q theirs.txt" &&
	git merge topic && moved && same "$(git ls-tree HEAD:$THEIRS | grep -c ^120000)" 2 &&
	test -h $THEIRS/a && test -h $THEIRS/b
'

test_expect_success 'catch-up and land settle a clash' '
	adr_clash && tip=$(git rev-parse topic) && start=$(git rev-parse HEAD) &&
	git agentera check main..topic | grep "^$ADR/0002-theirs/README.md.*number-taken" &&
	git agentera catch-up topic && git merge --ff-only topic && moved &&
	git reset -q --hard $start && git branch -f topic $tip && git worktree add -q ../topic topic &&
	git agentera worktree land ../topic && moved
'

test_expect_success 'where no hook ran, check reports the clash and repair mends it' '
	adr_clash && unhooked merge topic && test_expect_code 1 git agentera check >../out &&
	grep "^$ADR/0002-theirs/README.md.*number-repeated" ../out && git agentera repair && save && moved
'

test_expect_success 'the commands that read know it' '
	git agentera show --json ADR-3 >../out && grep "$THEIRS/README.md" ../out && grep theirs.txt ../out &&
	grep "$(git rev-parse topic^)" ../out &&
	git agentera log adr | grep "ADR-3.*About theirs" && git agentera grep "need theirs" | grep ADR-3 &&
	git agentera why theirs.txt | grep "About theirs" && git agentera status | grep "About theirs" &&
	git agentera diff topic HEAD >../out && grep "About ours" ../out && ! grep -i removed ../out
'

test_expect_success 'a commit may not repeat a number, and a link to no folder is a warning' '
	adr_project && record 1 again && git add -A && test_must_fail git commit -m again 2>../err &&
	grep "^$ADR/0001-again/README.md.*number-repeated" ../err &&
	git agentera renumber $ADR/0001-again/ && test -f $ADR/0002-again/plan.png && test ! -e $ADR/0001-again &&
	echo "[a](../0001-one/), [b](../0007-none/)" >>$ADR/0002-again/README.md && git add -A &&
	git commit -m again 2>../err && grep "0007-none.*reference" ../err && ! grep 0001-one ../err
'

for PAGE in /STEM.md /README.md
do
	test_expect_success "add takes the shape of $(page 0001-one)" '
		adr_project && git agentera add adr Cache pages &&
		grep "^# 2. Cache pages" "$ADR/$(page 0002-cache-pages)" &&
		same "$(tail -n 1 $ADR/README.md)" "| [0002]($(page 0002-cache-pages)) | Cache pages |" &&
		mkdir $ADR/NNNN-template && printf "# NNNN. Title\n\nFrom the template.\n" >$ADR/NNNN-template/README.md &&
		git agentera add adr More && grep "From the template" "$ADR/$(page 0003-more)"
	'
done

test_expect_success 'a checkpoint takes its pages and pictures, under a number of its own' '
	adr_project && record 1 again && echo secret >$ADR/0001-again/.env && git agentera checkpoint &&
	same "$(git ls-files $ADR | grep again | xargs)" \
		"$ADR/0002-again/README.md $ADR/0002-again/flow.puml $ADR/0002-again/plan.png" &&
	test -f $ADR/0002-again/.env && test -x $ADR/0002-again/tools/run && test ! -e $ADR/0001-again
'

test_expect_success 'resolve parts two folders that have no slug, and later files find theirs' '
	fresh_repo && record 1 "" one && save && git agentera init && save &&
	on topic "record 2 \"\" theirs && cite 0002 >theirs.txt && echo own >$ADR/0002/own.txt" &&
	record 2 "" ours && save &&
	test_must_fail git merge topic && git agentera resolve && go_on merge && is_clean &&
	stand 0001 0002 0003 && same "$(cat theirs.txt)" "$(cite 0003)" &&
	on topic "echo new >$ADR/0002/new.txt" && git merge topic && is_clean &&
	same "$(echo $ADR/*/*.txt)" "$ADR/0003/new.txt $ADR/0003/own.txt" &&
	on topic "edit $ADR/0002/README.md s/Accepted/Rejected/" && test_must_fail git merge topic &&
	git agentera resolve && go_on merge && stand 0001 0002 0003 &&
	same "$(git grep -l Rejected)" $ADR/0003/README.md
'

test_expect_success 'untracked files follow the folder without a slug that was checked out' '
	fresh_repo && record 1 "" one && save && git agentera init && save &&
	on topic "record 2 \"\" theirs" && record 2 "" ours && save && git switch -q topic &&
	echo "*.env" >>.git/info/exclude && tip=$(git rev-parse HEAD) &&
	for way in merge rebase
	do
		git reset -q --hard $tip && git clean -qfdx $ADR && echo a | tee $ADR/0002/draft $ADR/0002/tools/a.env &&
		test_must_fail git $way main && git agentera resolve && go_on $way && stand 0001 0002 0003 &&
		grep theirs $ADR/0003/README.md &&
		same "$(git status --porcelain --ignored | xargs)" "?? $ADR/0003/draft !! $ADR/0003/tools/a.env" || return 1
	done
'

test_done
