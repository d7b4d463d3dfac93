#!/bin/sh
test_description='git agentera release'
. "$(dirname "$0")/test-lib.sh"

work () {
	git commit -q --allow-empty -m "$1"
}

unlisted () {
	git agentera release -n "$1" | sed -n 's/^  [0-9a-f]* //p' | paste -s -d '|' -
}

test_expect_success 'Unreleased becomes a version' '
	plain_project &&
	git agentera release v1.0.0 --date 2026-06-01 --json >../out &&
	same "$(cat ../out)" "{\"version\":\"1.0.0\",\"date\":\"2026-06-01\",\"lines\":1,\"unlisted\":[]}" &&
	printf "%s\n" "# Changelog" "" "## [Unreleased]" "" "## [1.0.0] · 2026-06-01" "" "### Added" "" \
		"- A parser" >../expected &&
	test_cmp ../expected CHANGELOG.md
'

test_expect_success 'an empty, repeated or malformed release is refused' '
	save &&
	work "fix: mend the lexer" &&
	test_expect_code 1 git agentera release 1.0.1 2>../err &&
	grep "nothing under Unreleased" ../err &&
	grep "mend the lexer" ../err &&
	test_expect_code 1 git agentera release 1.0.0 2>../err &&
	grep already ../err &&
	test_expect_code 129 git agentera release next &&
	test_expect_code 129 git agentera release 2.0 --date 2026-02-30 &&
	is_clean
'

test_expect_success 'the heading and the links follow the last version' '
	fresh_repo &&
	url=https://example.com/compare &&
	printf "%s\n" "## [Unreleased]" "- New" "" "## [1.0] - 2026-01-01" "- Old" "" \
		"[Unreleased]: $url/v1.0...HEAD" >CHANGELOG.md &&
	git agentera release 1.1 --date 2026-06-01 &&
	printf "%s\n" "## [Unreleased]" "" "## [1.1] - 2026-06-01" "- New" "" "## [1.0] - 2026-01-01" "- Old" "" \
		"[Unreleased]: $url/v1.1...HEAD" "[1.1]: $url/v1.0...v1.1" >../expected &&
	test_cmp ../expected CHANGELOG.md
'

test_expect_success 'feat and fix commits with no line are listed' '
	plain_project &&
	work "feat: before the release" &&
	git agentera release 1.0.0 &&
	save "chore: release" &&
	work "feat(io)!: forgotten" &&
	work "docs: not notable" &&
	work "fix(build): checkpoint before worktree dispatch" &&
	work "fix: close leaking sockets" &&
	work "fix: named by its id" &&
	edit CHANGELOG.md "s/.*Unreleased.*/&\n- Closed the socket that leaked ($(git rev-parse --short HEAD))/" &&
	save "feat: brings a line" &&
	same "$(unlisted 1.1.0)" "feat(io)!: forgotten" &&
	is_clean
'

test_expect_success 'a tag marks the last release' '
	git tag -a -m release v1.0.0 &&
	work "fix: after the tag" &&
	same "$(unlisted 1.1.0)" "fix: after the tag"
'

test_expect_success 'an open version with a number is retitled, in the style of the file' '
	fresh_repo &&
	printf "%s\n" "2.0.1 (Next)" "===" "* Tabs" "" "2.0.0 (2026/05/01)" "===" "* Old" >CHANGELOG.md && save &&
	git agentera release --date 2026-05-04 2.0.1 &&
	same "$(head -n 3 CHANGELOG.md | tr "\n" " ")" "2.0.1 (2026/05/04) ================== * Tabs "
'

test_expect_success 'only the newest version can be open' '
	printf "%s\n" "## 2.0 - 2026-05-01" "- Tabs" "## 1.1 [unreleased]" "- Ancient" >CHANGELOG.md &&
	test_expect_code 1 git agentera release 3.0 &&
	printf "%s\n" "## 1.0" "- Old" "## 1.1" "- Tabs" "## Unreleased" "- Undo" >CHANGELOG.md &&
	git agentera release --date 2026-05-04 1.2 &&
	same "$(tail -n 2 CHANGELOG.md | tr "\n" /)" "## 1.2 · 2026-05-04/- Undo/"
'

# released VERSION BEFORE AFTER: the two may hold escapes.
released () {
	fresh_repo && printf "%b" "$2" >CHANGELOG.md && save &&
	git agentera release "$1" --date 2026-06-01 >../out && printf "%b" "$3" | diff - CHANGELOG.md
}

test_expect_success 'a line that says Unreleased gives way to the date' '
	old="## Version 1.0\n\nReleased 2026-01-05\n\n- First\n" &&
	released 1.2 "## Version 1.1\n\nUnreleased\n\n- Tabs\n\n$old" \
		"## Version 1.2\n\nReleased 2026-06-01\n\n- Tabs\n\n$old" &&
	grep "Released 1 line" ../out && test_expect_code 1 git agentera release 1.3 &&
	released 1.1 "## Unreleased\n- Tabs\n\n$old" \
		"## Unreleased\n\n## Version 1.1\n\nReleased 2026-06-01\n\n- Tabs\n\n$old" &&
	released 1.0 "1.0\n---\n\n*Not yet released*\n\n- Tabs\n" \
		"[1.0] · 2026-06-01\n------------------\n\n- Tabs\n"
'

test_expect_success 'a name may have several words, and a version is no part of it' '
	old="= My Tool 1.0 released 2026-01-05\n\n- First\n" &&
	released 1.1 "= Next\n\n- Tabs\n\n$old" "= Next\n\n= My Tool 1.1 released 2026-06-01\n\n- Tabs\n\n$old" &&
	old="## v1.0 May 13, 2024\n\n- First\n" &&
	released 1.1 "## Next\n\n- Tabs\n\n$old" "## Next\n\n## v1.1 · 2026-06-01\n\n- Tabs\n\n$old"
'

test_expect_success 'a line that says Unreleased is nothing to release' '
	fresh_repo && printf "## 1.1\n\nUnreleased\n\n## 1.0\n\nReleased 2026-01-05\n" >CHANGELOG.md &&
	test_expect_code 1 git agentera release 1.1 2>../err && grep "nothing under" ../err
'

test_done
