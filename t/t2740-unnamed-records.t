#!/bin/sh
test_description='records that are named by their number alone'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

ADR=docs/adr
NAME='ADR-%03d.md'

file_of () {
	# shellcheck disable=SC2059
	printf "$NAME" "$1"
}

# record NUMBER TOPIC: with a row in the index.
record () {
	mkdir -p $ADR &&
	printf '# ADR-%03d: About %s\n\n## Status\n\nProposed\n\n## Context\n\nWe need %s, and soon.\n' \
		"$1" "$2" "$2" >"$ADR/$(file_of "$1")" &&
	{ test -f $ADR/README.md || printf '| ADR | Title |\n|---|---|\n' >$ADR/README.md; } &&
	printf '| [ADR-%03d](%s) | About %s |\n' "$1" "$(file_of "$1")" "$2" >>$ADR/README.md
}

# change NUMBER SCRIPT
change () {
	sed "$2" "$ADR/$(file_of "$1")" >../changed && cp ../changed "$ADR/$(file_of "$1")"
}

cite () {
	printf 'ADR-%03d, see %s\n' "$1" "$ADR/$(file_of "$1")"
}

adr_project () {
	fresh_repo && record 1 one && cite 1 >main.c && save && git agentera init >../told && save
}

adr_clash () {
	adr_project && on topic "record 2 theirs && cite 2 >theirs.c" &&
	record 2 ours && cite 2 >ours.c && save
}

# stand TOPIC...: the records from 2 on, in their files and in the index.
stand () {
	number=1 &&
	for topic
	do
		number=$((number + 1)) &&
		same "$(head -n 1 "$ADR/$(file_of $number)")" "# ADR-00$number: About $topic" &&
		same "$(sed -n $((number + 2))p $ADR/README.md)" \
			"| [ADR-00$number]($(file_of $number)) | About $topic |" || return 1
	done &&
	test ! -e "$ADR/$(file_of $((number + 1)))" && same "$(grep -c About $ADR/README.md)" $number
}

moved () {
	is_clean && stand ours theirs "$@" && same "$(cat ours.c)" "$(cite 2)" &&
	same "$(cat theirs.c)" "$(cite 3)" && git agentera check
}

# by_hand OURS THEIRS: keeps one side's file, and gives the other's the next name.
by_hand () {
	git show ":$2:$ADR/ADR-002.md" >$ADR/ADR-003.md && git show ":$1:$ADR/ADR-002.md" >$ADR/ADR-002.md &&
	git add -A
}

go_on () {
	GIT_EDITOR=true git "$1" --continue
}

test_expect_success 'after a renaming by hand, concluding a merge or a pick moves the mentions' '
	adr_clash && start=$(git rev-parse HEAD) &&
	test_must_fail git merge topic && by_hand 2 3 && go_on merge && moved &&
	git reset -q --hard $start && test_must_fail git cherry-pick topic && by_hand 2 3 &&
	go_on cherry-pick && moved
'

test_expect_success 'so does a rebase, in its later commits too' '
	adr_clash && on topic "cite 2 >later.c" && test_must_fail git rebase main topic &&
	by_hand 2 3 && go_on rebase && moved && same "$(cat later.c)" "$(cite 3)"
'

test_expect_success 'ours may be the one that is renamed, and retitled as well' '
	adr_clash && git switch -q topic && test_must_fail git merge main && by_hand 3 2 &&
	change 3 "1s/.*/# ADR-003: Something else/" && git add -A && go_on merge &&
	same "$(cat ours.c theirs.c)" "$(cite 2 && cite 3)"
'

test_expect_success 'where no hook ran, check reports the mentions and repair moves them' '
	adr_clash && test_must_fail git merge topic && by_hand 2 3 &&
	unhooked commit -m merged &&
	test_expect_code 1 git agentera check >../out 2>&1 && grep "theirs.c:1.*mention-stale" ../out &&
	! grep ours.c ../out && git agentera repair && save && moved
'

test_expect_success 'a record that is retitled, rewritten or superseded by a namesake has not moved' '
	adr_project && record 2 two && cite 2 >two.c && save &&
	change 1 "s/one/another thing/" && save &&
	change 2 "1s/$/ (superseded)/" && record 3 two && change 3 "s/We need/Now we want/" && save &&
	git agentera check >../out 2>&1 && ! grep -e ADR -e warning ../out &&
	git agentera repair && is_clean &&
	git agentera diff HEAD~2 >../out && ! grep -i removed ../out
'

test_expect_success 'a retitling on one side merges with an edit on the other' '
	adr_project && on topic "change 1 s/Proposed/Accepted/" && change 1 "s/one/another thing/" && save &&
	git merge topic && grep Accepted $ADR/ADR-001.md && grep "About another" $ADR/ADR-001.md
'

for NAME in adr%03d.md %04d.md ADR-%03d.md
do
	test_expect_success "resolve finishes a merge of two $(file_of 2)" '
		adr_clash && test_must_fail git merge topic && git agentera resolve 2>../err &&
		grep "ADR-2.*3" ../err && go_on merge && moved
	'
done

test_expect_success 'show tells the two apart' '
	git agentera show --json ADR-3 >../out && grep "$(git rev-parse topic)" ../out && grep theirs.c ../out &&
	git agentera show --json ADR-2 >../out && grep "$(git rev-parse HEAD^)" ../out && ! grep theirs.c ../out
'

test_expect_success 'a later edit under the old name reaches the record that it was made in' '
	on topic "change 2 s/Proposed/Accepted/" && test_must_fail git merge topic &&
	git agentera resolve && go_on merge && moved &&
	same "$(git grep -l Accepted)" $ADR/ADR-003.md
'

test_expect_success 'the trunk keeps the number, and later records follow' '
	adr_clash && git switch -q topic && record 3 later && cite 3 >later.c && save &&
	test_must_fail git merge main && git agentera resolve && go_on merge && moved later &&
	same "$(cat later.c)" "$(cite 4)"
'

test_expect_success 'resolve finishes each stop of a rebase' '
	adr_clash && on topic "change 2 s/Proposed/Accepted/" && on topic "record 3 later" &&
	on topic "cite 2 >a.c && cite 3 >b.c" && test_must_fail git rebase main topic &&
	git agentera resolve && test_must_fail env GIT_EDITOR=true git rebase --continue &&
	git agentera resolve && test_must_fail env GIT_EDITOR=true git rebase --continue &&
	git agentera resolve && go_on rebase && moved later &&
	same "$(git grep -l Accepted)" $ADR/ADR-003.md && same "$(cat a.c b.c)" "$(cite 3 && cite 4)"
'

test_expect_success 'two copies of one record stay one' '
	adr_clash && test_must_fail git merge --squash topic && git agentera resolve &&
	git commit -m squashed && moved && test_must_fail git merge topic &&
	git checkout HEAD theirs.c && git agentera resolve && go_on merge && moved
'

test_expect_success 'copies that differ are a true conflict' '
	adr_project && on topic "record 2 same && change 2 s/Proposed/Accepted/" && record 2 same && save &&
	test_must_fail git merge topic && test_expect_code 1 git agentera resolve &&
	test ! -e $ADR/ADR-003.md && grep Accepted $ADR/ADR-002.md && grep Proposed $ADR/ADR-002.md &&
	test -n "$(git ls-files -u)"
'

test_expect_success 'the merge, status and the commit hook point to resolve' '
	adr_clash && test_must_fail git merge topic 2>../err && grep "git agentera resolve" ../err &&
	git agentera status >../out && grep "agentera resolve" ../out &&
	git add -A && test_must_fail git commit -m merged 2>../err && grep "git agentera resolve" ../err &&
	git agentera resolve && go_on merge && moved
'

test_expect_success 'resolve overwrites neither an edit nor an untracked file' '
	adr_clash && test_must_fail git merge topic && echo mine >$ADR/ADR-003.md &&
	test_expect_code 1 git agentera resolve --force && same "$(cat $ADR/ADR-003.md)" mine &&
	rm $ADR/ADR-003.md && echo mine >>$ADR/ADR-002.md &&
	test_expect_code 1 git agentera resolve && grep mine $ADR/ADR-002.md &&
	git agentera resolve --force && go_on merge && moved
'

test_expect_success 'the number that labels a link moves with it, and a chapter stays' '
	adr_clash && on topic "echo \"[2. Theirs]($ADR/ADR-002.md), [2](guide/2.md)\" >notes.md" &&
	test_must_fail git merge topic && git agentera resolve && go_on merge &&
	same "$(cat notes.md)" "[3. Theirs]($ADR/ADR-003.md), [2](guide/2.md)"
'

test_expect_success 'catch-up does not take an edit of one record to another' '
	adr_clash && test_must_fail git merge topic && git agentera resolve && go_on merge &&
	on topic "change 2 s/Proposed/Accepted/" && before=$(git rev-parse topic) &&
	test_expect_code 1 git agentera catch-up topic >../out 2>&1 && grep ADR-002.md ../out &&
	same "$(git rev-parse topic)" $before
'

test_expect_success 'check reports such an edit before a merge without the driver, and after it' '
	adr_clash && test_must_fail git merge topic && git agentera resolve && go_on merge &&
	on topic "cite 1 >more.c" && git agentera check main..topic >../out && ! grep ADR-002.md ../out &&
	on topic "change 2 s/Proposed/Accepted/" && start=$(git rev-parse HEAD) &&
	git agentera check main..topic | grep "^$ADR/ADR-002.md.*ADR-003.md.*number-taken" &&
	git -c merge.agentera.driver="git merge-file %A %O %B" merge topic 2>../err &&
	grep "^warning.*ADR-002.md.*belongs in.*ADR-003.md" ../err &&
	test_expect_code 1 git agentera check $start.. >../out &&
	grep "^$ADR/ADR-002.md.*ADR-003.md.*edit-misplaced" ../out &&
	change 2 s/Accepted/Proposed/ && change 3 s/Proposed/Accepted/ && save && git agentera check $start.. &&
	git reset -q --hard $start && test_must_fail git merge topic && git agentera resolve && go_on merge &&
	git agentera check $start..
'

test_expect_success 'resolve parts two that a stash has brought together' '
	adr_project && record 2 theirs && cite 2 >theirs.c && git add -A && git stash &&
	record 2 ours && cite 2 >ours.c && save && test_must_fail git stash pop &&
	git agentera resolve && git commit -m popped && moved
'

test_expect_success 'each folder of a kind gets the driver, for each ending' '
	adr_project && git config -f .agentera/config --add agentera.adr.folder docs/old && mkdir docs/old &&
	echo "= Old" >docs/old/ADR-007.adoc && git agentera init &&
	same "$(git check-attr merge docs/old/ADR-001.md docs/old/ADR-007.adoc $ADR/ADR-001.md | grep -c agentera)" 3
'

test_expect_success 'status foresees the clash, and renumber avoids it' '
	adr_clash && git clone -q . ../clone && cd ../clone && git agentera init && git switch -q topic &&
	git agentera status >../out && grep "ADR-2 → 3" ../out &&
	git agentera renumber ADR-2 && save && git merge main && moved
'

test_expect_success 'the line of a template does not make a new record of one that was removed' '
	NAME=ADR-%03d.md && line="Say here what becomes easier or more difficult because of this change." &&
	adr_project && record 2 cache && echo "$line" >>$ADR/ADR-002.md && save &&
	on topic "echo ADR-2 >notes" && git rm -q $ADR/ADR-002.md && record 3 logs && echo "$line" >>$ADR/ADR-003.md &&
	save && git merge topic && same "$(cat notes)" ADR-2
'

test_done
