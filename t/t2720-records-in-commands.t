#!/bin/sh
test_description='records in checkpoint, worktree, add, show and check'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

ADR=docs/adr

# record NUMBER SLUG
record () {
	mkdir -p $ADR && printf '# %s. About %s\n\nWe need %s.\nAnd %s soon.\nAll of %s.\n' "$1" "$2" "$2" "$2" "$2" \
		>"$ADR/000$1-$2.md" && echo "- [$1. $2](000$1-$2.md)" >>$ADR/README.md
}

adr_project () {
	fresh_repo && record 1 one && save && git agentera init >../told && save
}

recorded () {
	git agentera show --json "$1" | jq -r .recorded.commit
}

test_expect_success 'a checkpoint takes new records and their index, and nothing else in the folder' '
	adr_project && record 2 two && echo private | tee $ADR/notes.md $ADR/0002-two.md.orig >$ADR/0003-plan.txt &&
	git agentera checkpoint && same "$(git show --format= --name-only | xargs)" "$ADR/0002-two.md $ADR/README.md"
'

test_expect_success 'a new worktree starts with them' '
	adr_project && record 2 two && git agentera worktree add ../agent && test -f ../agent/$ADR/0002-two.md && is_clean
'

test_expect_success 'a checkpoint gives a new record whose number is taken another' '
	adr_project && record 1 also && git agentera checkpoint && is_clean &&
	same "$(git show --format= --name-only | xargs)" "$ADR/0002-also.md $ADR/README.md" &&
	grep -Fx -- "- [2. also](0002-also.md)" $ADR/README.md
'

test_expect_success 'show names the commit that recorded one, through a new number and a new title' '
	adr_project && on topic "record 2 theirs" && record 2 ours && save && ours=$(git rev-parse HEAD) &&
	git merge topic && git mv $ADR/0002-ours.md $ADR/0002-retitled.md && save && record 4 one &&
	same "$(recorded ADR-2) $(recorded ADR-3) $(recorded ADR-4)" "$ours $(git rev-parse topic) null" &&
	save && same "$(recorded ADR-1) $(recorded ADR-4)" "$(git rev-list --max-parents=0 @) $(git rev-parse @)" &&
	git agentera show ADR-3 >../out &&
	grep -x "recorded in commit $(git log -1 --abbrev=7 --format="%h of %as by %an <%ae>" topic)" ../out
'

test_expect_success 'a number that stood twice in a folder that is declared later is only a warning' '
	adr_project && mkdir rfcs && echo "# 1. A" | tee rfcs/0001-a.md >rfcs/0001-b.md && save &&
	git config -f .agentera/config agentera.rfc.folder rfcs && save &&
	git agentera check >../out 2>&1 && grep "it is old" ../out
'

test_expect_success 'grep reads what a record says, and not where it is kept' '
	adr_project && git agentera grep one | grep ADR-1 && test_expect_code 1 git agentera grep docs/
'

test_expect_success 'an index with a control character in it takes a new row' '
	adr_project && printf "\001\n" >>$ADR/README.md && git agentera add adr Two &&
	same "$(grep -c "^- " $ADR/README.md)" 2
'

test_expect_success 'a record in UTF-16 is named, and not moved without its heading' '
	adr_project && printf "# 2. Wide\n" | iconv -f UTF-8 -t UTF-16 >$ADR/0002-wide.md &&
	test_must_fail git agentera renumber ADR-2 5 2>../err && grep "0002-wide.md.*UTF-16" ../err &&
	test_must_fail git agentera show ADR-2 2>../err && grep UTF-16 ../err && test -f $ADR/0002-wide.md
'

test_expect_success 'settings that git cannot read do not pass for no records' '
	adr_project && on topic "echo Theirs >$ADR/0002-theirs.md" && record 2 ours && save && cp .agentera/config ../config &&
	iconv -f UTF-8 -t UTF-16 ../config >.agentera/config &&
	test_must_fail git agentera check 2>../err && grep "bad config" ../err &&
	tr "\n" "\r" <../config >.agentera/config &&
	test_must_fail git agentera check 2>../err && grep "CR alone" ../err &&
	sed "s|docs/adr|docs\\\\adr|" ../config >.agentera/config &&
	test_must_fail git agentera check 2>../err && grep "bad config" ../err &&
	git merge topic 2>../err && grep "bad config" ../err
'

test_expect_success 'a folder may be written from the top or with backslashes, and a word with its dash' '
	adr_project && record 2 two && echo ADR-0002 >notes && save &&
	git config -f .agentera/config agentera.adr.folder "/docs\\adr" &&
	git config -f .agentera/config agentera.adr.word ADR- &&
	git agentera renumber --force ADR-2 5 && same "$(cat notes)" ADR-0005
'

test_expect_success 'grep, log --all and why find a record that was removed' '
	fresh_repo && mkdir -p docs/adr/notes && echo "# 1. Okapi" >docs/adr/0001-okapi.md &&
	echo "# 2. Zebra" >docs/adr/0002-zebra.md && echo Okapi >docs/adr/notes/0007-draft.md &&
	echo "/* ADR-1 */" >main.c && save && git agentera init && save &&
	git rm -q docs/adr/0001-okapi.md docs/adr/notes/0007-draft.md && save &&
	for command in "grep okapi" "log adr --all" "why main.c"; do
		git agentera $command >../out && same "$(grep -ci okapi ../out)" 1 &&
		grep "ADR-1 .*(dropped) Okapi" ../out || return
	done &&
	git agentera log adr >../out && ! grep Okapi ../out
'

test_done
