#!/bin/sh
test_description='a merge when the disk, git or the reader fails'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

REAL_GIT=$(command -v git)

# failing_git SUBCOMMAND ACTION: a folder whose git does that in place of the subcommand.
failing_git () {
	mkdir -p ../bin &&
	printf '#!/bin/sh\ncase " $* " in *" %s "*) %s ;; esac\nexec "%s" "$@"\n' "$1" "$2" "$REAL_GIT" >../bin/git &&
	chmod +x ../bin/git
}

three_versions () {
	clash 3 && git show topic~3:$DECISIONS >base && cp $DECISIONS ours && git show topic:$DECISIONS >theirs
}

# A merge that git has committed, at the moment before its post-merge hook runs.
unsettled_merge () {
	clash 3 && git -c core.hooksPath=/dev/null -c hook.agentera-post-merge.enabled=false merge topic &&
	git rev-parse topic >.git/MERGE_HEAD && git rev-parse HEAD >../unsettled
}

test_expect_success 'a driver that cannot write leaves our file whole, and no draft' '
	three_versions && (ulimit -f 1 && test_expect_code 128 drive $DECISIONS 2>/dev/null) &&
	test_cmp $DECISIONS ours && test -z "$(find . -name ".agentera-draft-*")"
'

test_expect_success 'a driver does not guess who keeps a number when git fails' '
	three_versions && failing_git for-each-ref "echo fatal: broken >&2; exit 128" &&
	test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera driver merge -- base ours theirs 7 $DECISIONS 2>../err &&
	grep broken ../err && test_cmp $DECISIONS ours
'

test_expect_success 'settling changes nothing, whichever git fails' '
	unsettled_merge &&
	for command in cat-file merge-base unpack-objects update-index update-ref; do
		failing_git $command "echo fatal: broken >&2; exit 128" &&
		test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera hook post-merge 0 2>../err &&
		grep "git agentera repair" ../err && is_clean &&
		same "$(git rev-parse HEAD)" "$(cat ../unsettled)" || return 1
	done &&
	git agentera hook post-merge 0 && rm .git/MERGE_HEAD && followed
'

test_expect_success 'after a kill at any step of settling, each file is whole and repair finishes' '
	for command in unpack-objects update-index update-ref; do
		unsettled_merge && failing_git $command "cat >/dev/null; kill -9 \$PPID; exit 1" &&
		{ PATH="$PWD/../bin:$PATH" git-agentera hook post-merge 0; test $? = 137; } &&
		rm .git/MERGE_HEAD && git fsck && git agentera check &&
		git agentera repair HEAD^1 HEAD^2 && save && followed || return 1
	done
'

test_expect_success 'a reader that has gone does not stop a merge' '
	clash && mkfifo ../pipe && { : <../pipe & } && exec 9>../pipe && wait &&
	git show topic~3:$DECISIONS >base && cp $DECISIONS ours && git show topic:$DECISIONS >theirs &&
	drive $DECISIONS 2>&9 >&9 && git agentera log decisions >&9 && exec 9>&- &&
	same "$(numbers ours)" "1 2 3 4 5"
'

test_done
