#!/bin/sh
test_description='a changelog that is not called CHANGELOG.md'
. "$(dirname "$0")/test-lib.sh"

# notes PATH...
notes () {
	for path
	do
		printf '# Tool 1.0.9000\n\n* Tabs\n\n# Tool 1.0\n\n* Old\n' >"$path" || return
	done
}

declared () {
	git agentera init && same "$(git config -f .agentera/config agentera.changelog.path)" "$1"
}

test_expect_success 'init finds it, and a late line stays out of a release' '
	fresh_repo && notes NEWS.md && echo "# How it began" >HISTORY.md && declared NEWS.md && save &&
	git switch -c topic && edit NEWS.md "s/^\* Tabs/&\\
* Late/" && save &&
	git switch main && edit NEWS.md s/1.0.9000/1.1/ && save && git merge topic &&
	same "$(grep . NEWS.md | sed 4q | tr "\n" "|")" "# Unreleased|* Late|# Tool 1.1|* Tabs|"
'

test_expect_success 'a setting stays as it is' '
	fresh_repo && notes CHANGES.rst && declared CHANGES.rst &&
	git config -f .agentera/config agentera.changelog.path CHANGELOG.md && declared CHANGELOG.md &&
	! grep CHANGES.rst .gitattributes
'

test_expect_success 'none is declared beside CHANGELOG.md, of two, or below the top' '
	fresh_repo && notes CHANGELOG.md NEWS.md && declared "" &&
	fresh_repo && notes CHANGES.md NEWS.md && declared "" &&
	fresh_repo && mkdir lib && notes lib/NEWS.md && declared ""
'

test_expect_success 'a path that leads outside is ignored' '
	fresh_repo && mkdir .agentera && git config -f .agentera/config agentera.changelog.path ../NEWS.md &&
	git agentera init && grep /CHANGELOG.md .gitattributes
'

test_done
