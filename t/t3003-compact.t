#!/bin/sh
test_description='git agentera compact'
. "$(dirname "$0")/test-lib.sh"

limits () {
	git config "agentera.$1.full" "$2" && git config "agentera.$1.archived" "$3"
}

archived () {
	sed -n 's/.*summary: .[A-Za-z]* \([0-9]*\) .*/\1/p' "$1" | paste -s -d ' ' -
}

test_expect_success 'within the limits nothing happens' '
	plain_project 10 && git agentera compact >../out && test_must_be_empty ../out && is_clean
'

test_expect_success '--dry-run tells, and changes nothing' '
	add_cycle eleventh && save &&
	git agentera compact --dry-run >../out && is_clean &&
	same "$(cat ../out)" "Would archive Cycle 1: Built topic1" &&
	git agentera compact -n --json >../out &&
	same "$(jq -c ".files[] | [.artifact, .archived[].number]" ../out)" "[\"progress\",1]"
'

test_expect_success 'the diff is the entry that moved, and a second run has none' '
	edit $PROGRESS "s/Built topic5/&   # keep/; 1s/^/# Ours.\n/" && save &&
	git agentera compact &&
	same "$(git diff --numstat | cut -f 1,2 | tr "\t" " ")" "2 9" &&
	grep "Cycle 1 (2026-05-04): Built topic1" $PROGRESS &&
	save && git agentera compact && is_clean
'

test_expect_success 'limits are set for each artifact, and an artifact can be named' '
	plain_project 6 && limits decisions 2 3 && limits progress 1 1 &&
	git agentera compact decisions &&
	same "$(numbers $DECISIONS) / $(archived $DECISIONS)" "5 6 / 2 3 4" &&
	git diff --quiet $PROGRESS &&
	(cd .agentera && git agentera compact progress.yaml) &&
	same "$(numbers $PROGRESS) / $(archived $PROGRESS)" "6 / 5" &&
	git agentera check
'

test_expect_success 'bad names and limits are refused' '
	test_expect_code 1 git agentera compact plan &&
	test_expect_code 1 git -c agentera.todo.full=ten agentera compact 2>../err &&
	grep "whole number" ../err
'

test_expect_success 'what awaits review, and an item with no number, is never dropped' '
	plain_project 4 && limits decisions 1 1 &&
	edit $DECISIONS "13s/\$/\n  satisfaction: {state: open}/
		25s/\$/\n  satisfaction: {state: user_confirmed_satisfied}/" &&
	printf "%s\n" "archive:" "- an old note" >>$DECISIONS && save &&
	git agentera compact &&
	same "$(archived $DECISIONS)" "1 3" && grep "an old note" $DECISIONS
'

test_expect_success 'text that the trunk does not hold stays' '
	plain_project && limits progress 1 40 &&
	edit $PROGRESS "s/Built topic1/& well/; s/Built topic2/&  # a thought/" &&
	git agentera compact >../out && grep "keeps 2 over its limits" ../out &&
	git switch -q -c side && save && git agentera compact progress && grep "a thought" $PROGRESS &&
	git switch -q main && git merge -q side && git agentera compact &&
	same "$(numbers $PROGRESS)" 3
'

test_expect_success 'so does an edit to an archive item' '
	plain_project && limits decisions 1 40 && git agentera compact && save &&
	edit $DECISIONS "s/^  number: 1$/&\n  feeds_into: a fresh note/" && limits decisions 1 0 &&
	git agentera compact && same "$(archived $DECISIONS)" 1
'

test_expect_success 'line ends, a BOM and indentation are kept' '
	plain_project && limits progress 2 40 &&
	edit $PROGRESS "2,\$s/^/  /; s/\$/\r/; 1s/^/\xef\xbb\xbf/" && save &&
	git agentera compact &&
	! grep -v "$(printf "\r")\$" $PROGRESS && grep "^  - summary" $PROGRESS &&
	same "$(head -c 3 $PROGRESS)" "$(printf "\357\273\277")"
'

test_expect_success 'a broken log does not hold up the others' '
	plain_project && limits progress 1 40 && echo "a: b: c" >>$DECISIONS &&
	test_expect_code 1 git agentera compact 2>../err &&
	grep "decisions.yaml:38" ../err && same "$(numbers $PROGRESS)" 3
'

test_expect_success 'the frozen logs of an entity project are left alone' '
	plain_project && limits progress 1 1 && echo "mode: entities" >.agentera/state-mode.yaml && save &&
	git agentera compact && is_clean && test_expect_code 1 git agentera compact progress
'

test_expect_success 'TODO.md: several Resolved sections, prose and indentation' '
	plain_project && limits todo 1 5 && cat >TODO.md <<-EOF && save &&
	## Resolved

	Newest first.

	 * [x] ~~ISS-8: Newest~~ · resolved in abc
	   Its detail stays.
	 * [X] ~~ISS-7: one two three four five six seven eight nine ten eleven twelve thirteen
	   fourteen fifteen sixteen~~ · resolved in def

	## Normal

	- [ ] ISS-1: Open
	  with detail

	## ✓ Resolved

	- [x] ISS-6: Plain
	  - a sub-item
	- [x] ISS-5:
	  On the next line
	- [x] Short
	- [x] Dropped
	  with its detail
	- [x] ISS-9: The highest number
	- [ ] Misplaced, but open

	Closing words.
	EOF
	git agentera compact && cat >../expect <<-EOF &&
	## Resolved

	Newest first.

	 * [x] ~~ISS-8: Newest~~ · resolved in abc
	   Its detail stays.
	 * [X] ~~ISS-7: one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen...~~

	## Normal

	- [ ] ISS-1: Open
	  with detail

	## ✓ Resolved

	- [x] ISS-6: Plain
	- [x] ISS-5: On the next line
	- [x] Short
	- [x] ISS-9: The highest number
	- [ ] Misplaced, but open

	Closing words.
	EOF
	test_cmp ../expect TODO.md &&
	save && git agentera compact && is_clean
'

test_expect_success 'history that git cannot read is an error, not a reason to wait' '
	plain_project 11 && mkdir ../bin && cat >../bin/git <<-EOF && chmod +x ../bin/git &&
	#!/bin/sh
	case "\$*" in *cat-file*) exit 128 ;; esac
	exec "$(command -v git)" "\$@"
	EOF
	test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera compact decisions >../out &&
	! grep "over its limits" ../out
'

test_expect_success 'an edit of nothing but a cited number stays, wherever it is' '
	for place in "s/Nothing./See Decision 2./" "s/Built topic1/See Decision 2/" \
		"s/phase: build/& # See Decision 2/"
	do
		plain_project 2 && edit $PROGRESS "$place" && save && limits progress 1 0 &&
		edit $PROGRESS "/number: 1/,\$s/Decision 2/Decision 1/" &&
		git agentera compact && grep "See Decision 1" $PROGRESS &&
		save && git agentera compact && same "$(numbers $PROGRESS)" 2 || return
	done
'

test_expect_success 'so it does in an archive item, and in a resolved item' '
	plain_project 2 && edit $PROGRESS "s/Built topic1/See Decision 2/" &&
	printf "%s\n" "- [x] Newer" "- [x] Older, by Decision 2" >>TODO.md && save &&
	limits progress 1 1 && git agentera compact && save &&
	edit $PROGRESS "s/Decision 2/Decision 1/" && edit TODO.md "s/Decision 2/Decision 1/" &&
	limits progress 1 0 && limits todo 1 0 && git agentera compact &&
	grep "See Decision 1" $PROGRESS && grep "by Decision 1" TODO.md &&
	save && git agentera compact && ! grep "Decision 1" $PROGRESS TODO.md
'

test_done
