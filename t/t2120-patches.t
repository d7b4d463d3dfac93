#!/bin/sh
test_description='mentions in patches whose commits this clone lacks'
. "$(dirname "$0")/test-lib.sh"

# patches [COMMAND]: a stranger makes three commits, the last with that. We take their first number.
patches () {
	project 3 && git clone -q . ../stranger && (
		cd ../stranger &&
		add_decision first && add_decision second && add_cycle theirs "Built Decision 4." && save &&
		echo "/* Decision 4, after Decision 3: é */" >cache.c && save &&
		eval "$1" && echo "/* See Decision 5 */" >>cache.c && save &&
		git format-patch --stdout HEAD~3 >../series && git diff HEAD~3 >../diff
	) &&
	add_decision ours && add_cycle ours "Weighed Decision 4." && echo "/* Decision 4 */" >>main.c && save
}

repaired () {
	test_expect_code 1 git agentera check >../out && grep "cache.c:1.*mention-stale" ../out &&
	git agentera repair &&
	same "$(xargs <cache.c)" "/* Decision 5, after Decision 3: é */ /* See Decision 6 */" &&
	grep "Built Decision 5" $PROGRESS && grep "Weighed Decision 4" $PROGRESS && grep "Decision 4" main.c &&
	git commit -q -a -m repaired && git agentera check
}

test_expect_success 'after git am, a push is refused, and repair moves them' '
	patches && git init -q --bare ../origin && git remote add origin ../origin && git push -q origin main &&
	git am --3way ../series 2>../err && grep "repair. moves the mentions" ../err &&
	test_must_fail git push origin main 2>../err && grep mention-stale ../err &&
	repaired && git push origin main
'

test_expect_success 'other commits may come first' '
	patches && git am --3way ../series && echo more >>main.c && git commit -q -a -m more && repaired
'

test_expect_success 'a later patch that repeats a number is repaired on the way' '
	patches "add_decision third && echo Decision 6 >notes.txt" &&
	test_must_fail git am --3way ../series 2>../err && grep number-repeated ../err &&
	git agentera repair && git add -u && git am --continue && git agentera check &&
	same "$(xargs <cache.c)" "/* Decision 5, after Decision 3: é */ /* See Decision 6 */" &&
	same "$(cat notes.txt)" "Decision 7"
'

test_expect_success 'after git apply, the commit is refused' '
	patches && git apply --3way ../diff && test_must_fail git commit -m applied && repaired
'

test_expect_success 'a series that is aborted leaves nothing to repair' '
	patches && echo other >cache.c && save && test_must_fail git am --3way ../series &&
	git am --abort && git agentera check && git agentera repair && is_clean
'

test_expect_success 'a patch from the standard input cannot be read again, and that is said' '
	patches && git apply --3way <../diff 2>../err && grep "cannot rebuild the patch" ../err
'

test_done
