#!/bin/sh
test_description='the CI jobs of contrib'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

if command -v actionlint >/dev/null || test -n "$AGENTERA_ALL_TOOLS"; then
	test_set_prereq ACTIONLINT
fi

# job REVISION ARGUMENT...: as a runner would, in a new clone, as nobody.
job () {
	rm -rf ../runner && git clone -q ../hub ../runner && git -C ../runner checkout -q --detach "$1" && shift &&
	(cd ../runner && GIT_CONFIG_GLOBAL=/dev/null "$AGENTERA_SOURCE/contrib/ci/job" "$@")
}

test_expect_success 'a request fails until it is caught up; the conflict of another fails nothing' '
	project && on other "echo a >main.c" && part_ways && echo b >main.c && save && git clone -q --bare . ../hub &&
	test_expect_code 1 job origin/topic check-request main >../out && grep number-taken ../out &&
	printf "%s\n" other topic | job main catch-up main >../out && grep "other: conflict main.c" ../out &&
	job origin/topic check-request main && job main catch-up main </dev/null &&
	echo gone | test_expect_code 1 job main catch-up main
'

test_expect_success 'a sound trunk passes, and is offered nothing' '
	job main check-push main 0000000 && job main offer main && test -z "$(git -C ../hub branch --list "agentera/*")"
'

test_expect_success 'a fault is found after a plain, a first and a forced push' '
	decision 4 twin >>$DECISIONS && save && git push -q --no-verify ../hub main &&
	for before in $(git rev-parse main^ topic) 0000000000000000000000000000000000000000 ""; do
		test_expect_code 1 job main check-push main "$before" >../out && grep number-repeated ../out || return
	done
'

test_expect_success 'its repair is offered on a branch that passes' '
	job main offer main && same "$(git -C ../hub rev-parse main agentera/repair^ | uniq)" "$(git rev-parse main)" &&
	job origin/agentera/repair check-request main && job origin/agentera/repair check-push main
'

test_expect_success ACTIONLINT 'the workflow passes actionlint, with the action in its place' '
	fresh_repo && mkdir -p .github/workflows && cp -R "$AGENTERA_SOURCE/contrib/ci" ci &&
	actionlint ci/github-actions.yml &&
	sed "s|OWNER/.*@COMMIT|./ci|" ci/github-actions.yml >.github/workflows/agentera.yml && actionlint
'

test_done
