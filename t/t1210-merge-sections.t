#!/bin/sh
test_description='the merge of Markdown sections, and of the versions of a changelog'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

markdown CHANGELOG.md merges_to 'a version under a new parent takes the edits to it' <<'EOF'
## 3.0.2
- Quote paths
## 3.0.1
- Flush logs
----
# 3.1.0
- Themes
## 3.0.2
- Quote paths
## 3.0.1
- Flush logs
----
## 3.0.2
- Quote paths
- Forgotten
## 3.0.1 [YANKED]
- Flush logs
----
# 3.1.0
- Themes
## 3.0.2
- Quote paths
- Forgotten
## 3.0.1 [YANKED]
- Flush logs
EOF

markdown TODO.md merges_to 'an item follows its section to a new title and place' <<'EOF'
## May
- Tabs
## Later
- Sync
----
## June
- Print
## Later
- Sync
## May (over)
- Tabs
----
## May
- Tabs
- Undo
## Later
- Sync
----
## June
- Print
## Later
- Sync
## May (over)
- Tabs
- Undo
EOF

markdown TODO.md merges_to 'an item stays in its section when that is split' <<'EOF'
## Work
- Tabs
- Undo
- Sync
----
## Work
- Tabs
## Later
- Undo
- Sync
----
## Work
- Tabs
- Undo
- Sync
- Print
----
## Work
- Tabs
- Print
## Later
- Undo
- Sync
EOF

markdown TODO.md conflicts_to 'a heading that has gone is not the one in its place, and does not just come back' <<'EOF'
## May
- Tabs
----
## June
- Print
----
## May
- Tabs
- Undo
----
<<<<<<< ours
=======
## May
>>>>>>> theirs
- Undo

## June
- Print
EOF

markdown TODO.md merges_to 'a new title takes in a new section' <<'EOF'
## Now
- Tabs
----
# Tasks
## Now
- Tabs
----
## Now
- Tabs
## Later
- Sync
----
# Tasks
## Now
- Tabs
## Later
- Sync
EOF

markdown TODO.md conflicts_to 'a result that fails the check is a conflict round the changes' <<'EOF'
Intro
## A
- a
## B
- b
- c
## Z
----
Intro
## A
- a
# B
- b
- c
## Z
----
Intro
## A
- a
## B
- b
- c
## New
## Z
----
Intro
## A
- a
<<<<<<< ours
# B
- b
- c
=======
## B
- b
- c
## New
>>>>>>> theirs
## Z
EOF

markdown CHANGELOG.md merges_to 'the open version may be given another number' <<'EOF'
## 4.0.1 (Next)
- Tabs
----
## 4.1.0 (Next)
- Tabs
----
## 4.0.1 (Next)
- Tabs
- Undo
----
## 4.1.0 (Next)
- Tabs
- Undo
EOF

markdown CHANGELOG.md merges_to 'a release that leaves no open version gets one, and not an ancient one' <<'EOF'
## v3.1 (work in progress)
- Tabs

## v1.1 [unreleased]
- Ancient
----
## v3.1 (2026-05-04)
- Tabs

## v1.1 [unreleased]
- Ancient
----
## v3.1 (work in progress)
- Tabs
- Undo

## v1.1 [unreleased]
- Ancient
----
## Unreleased
- Undo

## v3.1 (2026-05-04)
- Tabs

## v1.1 [unreleased]
- Ancient
EOF

markdown CHANGELOG.md merges_to 'a late line takes its label along' <<'EOF'
## Unreleased

Bug fixes:

- Tabs
----
## Unreleased

## 1.0.0

Bug fixes:

- Tabs
----
## Unreleased

Bug fixes:

- Tabs
- Undo
----
## Unreleased

Bug fixes:

- Undo

## 1.0.0

Bug fixes:

- Tabs
EOF

markdown CHANGELOG.md merges_to 'an underlined version is one even right below an item' <<'EOF'
HEAD
=====
- Tabs

1.0
=====
- Old
----
HEAD
=====

1.1
=====
- Tabs

1.0
=====
- Old
----
HEAD
=====
- Tabs
- Undo
1.0
=====
- Old
----
HEAD
=====
- Undo

1.1
=====
- Tabs

1.0
=====
- Old
EOF

markdown CHANGELOG.md merges_to 'a release stands above its candidates, and new versions interleave' <<'EOF'
## 1.0.0
----
## 2.0.0-rc.2
## 1.0.1
## 1.0.0
----
## 2.0.0
## 2.0.0-rc.1
## 1.0.0
----
## 2.0.0
## 2.0.0-rc.2
## 2.0.0-rc.1
## 1.0.1
## 1.0.0
EOF

markdown CHANGELOG.md conflicts_to 'two releases that took one number do not mix' <<'EOF'
## 1.0 - 2026-05-01
----
## 1.1 - 2026-05-04
- Tabs
## 1.0 - 2026-05-01
----
## 1.1 - 2026-05-04
- Undo
## 1.0 - 2026-05-01
----
## 1.1 - 2026-05-04
<<<<<<< ours
- Tabs
=======
- Undo
>>>>>>> theirs
## 1.0 - 2026-05-01
EOF

markdown CHANGELOG.md merges_to 'a line that a release happens to hold stays, unless it has the same ticket' <<'EOF'
## Unreleased
## 1.0
----
## Unreleased
- Update the dependencies
- Tabs (#7)
## 1.0
----
## Unreleased
## 1.1
- Update the dependencies
- Tabs (#7)
## 1.0
----
## Unreleased
- Update the dependencies

## 1.1
- Update the dependencies
- Tabs (#7)
## 1.0
EOF

markdown CHANGELOG.md merges_to 'a long line that was picked for a release goes there, unless it recurs' <<'EOF'
## Unreleased

## 1.0

- Update the list of root certificates
----
## Unreleased

- Fix a crash on an empty path
- Update the list of root certificates

## 1.0

- Update the list of root certificates
----
## Unreleased

## 1.0.1

- Fix a crash on an empty path
- Update the list of root certificates

## 1.0

- Update the list of root certificates
----
## Unreleased

- Update the list of root certificates

## 1.0.1

- Fix a crash on an empty path
- Update the list of root certificates

## 1.0

- Update the list of root certificates
EOF

markdown CHANGELOG.md conflicts_to 'the lines of two open versions with two numbers do not mix' <<'EOF'
## 1.0
----
## 1.1 (unreleased)
- Tabs
## 1.0
----
## 1.0.1 (unreleased)
- Undo
## 1.0
----
<<<<<<< ours
## 1.1 (unreleased)
- Tabs
=======
## 1.0.1 (unreleased)
- Undo
>>>>>>> theirs
## 1.0
EOF

# late_line_goes_to OPEN RELEASED PREVIOUS: the three headings, in printf's notation.
late_line_goes_to () {
	printf "# Changes\n\n%b\n\n- Tabs\n\n%b\n\n- Old\n" "$1" "$3" >base &&
	printf "# Changes\n\n%b\n\n- Tabs\n- Late\n\n%b\n\n- Old\n" "$1" "$3" >theirs &&
	printf "# Changes\n\n%b\n\n- Tabs\n\n%b\n\n- Old\n" "$2" "$3" >ours &&
	drive CHANGELOG.md && same "$(grep -e Late -e Tabs ours | tr -d "\n")" "- Late- Tabs"
}

test_expect_success 'a line that one side removed does not come back as the tail of an item' '
	fresh_repo && printf "## Unreleased\n\nNothing yet.\n\n## 1.0\n\n- Old\n" >base &&
	printf "## Unreleased\n\n### Added\n\n- Tabs\n\n## 1.0\n\n- Old\n" >ours &&
	printf "## Unreleased\n\n- Sockets\nNothing yet.\n\n## 1.0\n\n- Old\n" >theirs &&
	test_expect_code 1 drive CHANGELOG.md && grep Tabs ours && grep Sockets ours
'

test_expect_success 'an item that both sides filed under one number stays one if a side resolved it' '
	fresh_repo && printf "## Normal\n\n- [ ] Other\n\n## Resolved\n\n- [x] Old\n" >base &&
	awk "1; /Other/ { print \"- [ ] ISS-1: Close the socket\" }" base >ours &&
	awk "1; /Old/ { print \"- [x] ISS-1: Close the socket\" }" base >theirs &&
	test_expect_code 1 drive TODO.md && ! grep ISS-2 ours
'

test_expect_success 'the open version is known in many forms' '
	fresh_repo &&
	late_line_goes_to "## next version" "## 2.0" "## 1.0" &&
	late_line_goes_to "## Noch offen" "## 2.0" "## 1.0" &&
	late_line_goes_to "## [main](https://example.com/a...b)" "## 2.0" "## 1.0" &&
	late_line_goes_to "# pkg (development version)" "# pkg 2.0" "# pkg 1.0" &&
	late_line_goes_to "## My Tool 2.0 (pending)" "## My Tool 2.0" "## My Tool 1.0" &&
	late_line_goes_to "## vNext" "## v2" "## v1" &&
	late_line_goes_to "## 2.0-SNAPSHOT" "## 2.0" "## 1.0" &&
	late_line_goes_to "## 2.0" "## 2.0 (4 May 2026)" "## 1.0 (May 1, 2026)" &&
	late_line_goes_to "2.0 / ???\n===" "2.0 / 2026-05-04\n===" "1.0 / 2026-05-01\n===" &&
	late_line_goes_to "## Version 2.0\n\nUnreleased" "## Version 2.0\n\nReleased 2026-05-04" "## Version 1.0"
'

test_done
