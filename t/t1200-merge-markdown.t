#!/bin/sh
test_description='the merge of TODO.md and CHANGELOG.md, item by item'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

markdown TODO.md merges_to 'ids move with their mentions, and prose stays' <<'EOF'
Some words.

## Normal
- [ ] ISS-1: First
----
Some words.

## Normal
- [ ] ISS-1: First
- [ ] ISS-2: Ours
----
Other words.

## Normal
- [ ] ISS-1: First
- [ ] ISS-2: Theirs,
      in two lines
- [ ] After ISS-2
----
Other words.

## Normal
- [ ] ISS-1: First
- [ ] ISS-2: Ours
- [ ] ISS-3: Theirs,
      in two lines
- [ ] After ISS-3
EOF

markdown TODO.md merges_to 'resolved on one side, reworded on the other; and resolved on both' <<'EOF'
## Normal

- [ ] [fix] Close the socket
- [ ] [feat] Read the manifest

## Resolved
----
## Normal

## Resolved

- [x] ~~[fix] Close the socket~~ · in abc
- [x] ~~[feat] Read the manifest~~ · in abc
----
## Normal

- [ ] [fix] Close the listening socket

## Resolved

- [X] ~~[feat] Read the manifest~~ · in def
----
## Normal

## Resolved

- [x] ~~[fix] Close the listening socket~~ · in abc
- [x] ~~[feat] Read the manifest~~ · in abc · in def
EOF

markdown TODO.md conflicts_to 'an item that is moved two ways is a conflict in both places' <<'EOF'
## Critical
## Normal
- [ ] Torn
## Annoying
----
## Critical
- [ ] Torn
## Normal
## Annoying
----
## Critical
## Normal
## Annoying
- [ ] Torn
----
## Critical
<<<<<<< ours
- [ ] Torn
=======
>>>>>>> theirs
## Normal
## Annoying
<<<<<<< ours
=======
- [ ] Torn
>>>>>>> theirs
EOF

markdown TODO.md merges_to 'nested items merge, and a fence holds none' <<'EOF'
- [ ] Parent
  - [ ] one
  - [ ] two

```
- [ ] ISS-1: sample
```
----
- [ ] Parent
  - [x] one
  - [ ] two
- [ ] ISS-1: Ours

```
- [ ] ISS-1: sample
```
----
- [ ] Parent
  - [ ] one
  - [x] two
  - [ ] three

```
- [ ] ISS-1: sample
```
----
- [ ] Parent
  - [x] one
  - [x] two
  - [ ] three
- [ ] ISS-1: Ours

```
- [ ] ISS-1: sample
```
EOF

markdown CHANGELOG.md merges_to 'a line added during a release stays unreleased' <<'EOF'
## [Unreleased]

### Added

- Old

[Unreleased]: https://example.com/v1...HEAD
----
## [Unreleased]

## [2.0.0] - 2026-05-04

### Added

- Old

[Unreleased]: https://example.com/v2...HEAD
[2.0.0]: https://example.com/v1...v2
----
## [Unreleased]

### Added

- Old
- New

### Fixed

- A [bug]

[Unreleased]: https://example.com/v1...HEAD
[bug]: https://example.com/7
----
## [Unreleased]

### Added

- New

### Fixed

- A [bug]

## [2.0.0] - 2026-05-04

### Added

- Old

[Unreleased]: https://example.com/v2...HEAD
[2.0.0]: https://example.com/v1...v2
[bug]: https://example.com/7
EOF

# ticked_against BEFORE AFTER: our edit of an item, against their tick.
ticked_against () {
	printf '## Now\n\n- %s\n----\n' "[ ] $1" "[ ] $2" "[x] $1" >"$HOME/texts" &&
	texts <"$HOME/texts" && drive TODO.md
}

test_expect_success 'a tick stays with a corrected item, and not with one that may be another' '
	(ticked_against "Test the pasrer" "Test the parser" && grep -Fx -e "- [x] Test the parser" ours) &&
	(ticked_against "Test the parser" "Test the parser well" && grep -F "[x] Test the parser well" ours) &&
	! ticked_against "Add tests for the parser" "Add tests for the exporter" && grep "^<<<<<<<" ours
'

# released_against LINES: our version of an unreleased line, against their release of it.
released_against () {
	printf '## %s\n\n%b\n----\n' Unreleased "- Bump zlib to 1.3.0" Unreleased "$1" \
		"1.0.0 - 2026-05-04" "- Bump zlib to 1.3.0" >"$HOME/texts" &&
	texts <"$HOME/texts" && drive CHANGELOG.md
}

test_expect_success 'a rewording follows its line into a release, and news does not' '
	(released_against "- Update zlib to 1.3.0 (#12)" && grep -A2 "^## 1.0.0" ours | grep Update) &&
	for news in "- Bump zlib to 1.3.1" "- Bump zlib to 1.3.0\n\n  And use it." "- Bump zlib to 1.3.0\n  - And use it"; do
		(! released_against "$news" && grep "^<<<<<<<" ours) || return 1
	done
'

test_expect_success 'nor does a new row of a table, or a line after another kind of bullet' '
	for old in "| PR | What |\n|---|---|\n| 1 | Old |" "• Old"; do
		printf "## %s\n\n%b\n----\n" Unreleased "$old" Unreleased "$old\n| 2 | New |" \
			"1.0.0 - 2026-05-04" "$old" >"$HOME/texts" &&
		(texts <"$HOME/texts" && test_expect_code 1 drive CHANGELOG.md && grep "^<<<<<<<" ours) || return 1
	done
'

markdown CHANGELOG.md merges_to 'Unreleased comes back if their release took the heading' <<'EOF'
# Changelog

## Unreleased
### Fixed
- Old
----
# Changelog

## Unreleased
### Fixed
- Old
- New
----
# Changelog

## 1.1.0
### Fixed
- Old
----
# Changelog

## Unreleased
### Fixed
- New

## 1.1.0
### Fixed
- Old
EOF

markdown TODO.md conflicts_to 'removal against a move, and two corrections of one number' <<'EOF'
## Critical
## Normal
- [ ] Torn
- [ ] Carry out Decision 1
----
## Critical
## Normal
- [ ] Carry out Decision 2
----
## Critical
- [ ] Torn
## Normal
- [ ] Carry out Decision 3
----
## Critical
<<<<<<< ours
=======
- [ ] Torn
>>>>>>> theirs
## Normal
<<<<<<< ours
- [ ] Carry out Decision 2
=======
- [ ] Carry out Decision 3
>>>>>>> theirs
EOF

markdown CHANGELOG.md merges_to 'two releases stand newest first' <<'EOF'
## 1.9.0
- Old
----
## 1.9.1
- Patch

## 1.9.0
- Old
----
## 1.10.0
- Feature

## 1.9.0
- Old
----
## 1.10.0
- Feature

## 1.9.1
- Patch

## 1.9.0
- Old
EOF

markdown TODO.md merges_to 'sub-items that are indented with a tab' <<'EOF'
- [ ] Export
	- [ ] Columns
----
- [ ] Export
	- [ ] Columns
	- [ ] Quoting
----
- [ ] Export
	- [ ] Columns
	- [ ] Headers
		- [ ] In bold
----
- [ ] Export
	- [ ] Columns
	- [ ] Quoting
	- [ ] Headers
		- [ ] In bold
EOF

test_expect_success 'an item that one side empties into a sub-item, and the other extends' '
	fresh_repo && printf -- "- [x] two\n" >base &&
	printf -- "-\n  - two\n" >ours && printf -- "- [x] two\nmore\n" >theirs &&
	test_expect_code 1 drive TODO.md && grep -x "  - two" ours && grep -x more ours
'

markdown TODO.md conflicts_to 'two rewritings of an item conflict, and so does one with its removal' <<'EOF'
- a
- Wait a minute
- b
- Use tabs
- c
----
- a
- Time out sooner
- b
- c
----
- a
- Never give up
- b
- Indent by four
- c
----
- a
<<<<<<< ours
- Time out sooner
=======
- Never give up
>>>>>>> theirs
- b
<<<<<<< ours
=======
- Indent by four
>>>>>>> theirs
- c
EOF

markdown TODO.md conflicts_to 'an edit to a moved item conflicts with its removal, though lines merge' <<'EOF'
- a
- b
- c
- Close the idle socket
----
- Close the idle socket soon
- a
- b
- c
----
- a
- b
- c
----
<<<<<<< ours
- Close the idle socket soon
=======
>>>>>>> theirs
- a
- b
- c
EOF

markdown CHANGELOG.md conflicts_to 'an item and its corrected copy conflict, but two from one template do not' <<'EOF'
## Unreleased
- a
- b
----
## Unreleased
- Clients now recieve each event once
- a
- b
- Add a lexer for Ada files
----
## Unreleased
- a
- Clients now receive each event once
- b
- Add a lexer for Lua files
----
## Unreleased
<<<<<<< ours
- Clients now recieve each event once
=======
- Clients now receive each event once
>>>>>>> theirs
- a
- b
- Add a lexer for Ada files
- Add a lexer for Lua files
EOF

markdown TODO.md conflicts_to 'an item does not inherit the tick of the one whose place it took' <<'EOF'
- [ ] Tabs
----
- [ ] Print
----
- [x] Tabs
----
<<<<<<< ours
- [ ] Print
=======
- [x] Tabs
>>>>>>> theirs
EOF

markdown TODO.md merges_to 'a chore that is filed again is a new item' <<'EOF'
- [ ] ISS-1: Rotate the keys
- [ ] ISS-2: Tabs
----
- [ ] ISS-2: Tabs
----
- [ ] ISS-2: Tabs
- [ ] ISS-3: Rotate the keys
----
- [ ] ISS-2: Tabs
- [ ] ISS-3: Rotate the keys
EOF

markdown TODO.md merges_to 'words that both sides appended stand once in a closed item' <<'EOF'
- [ ] Tabs
----
- [ ] Tabs @ann
----
- [x] Tabs @ann done:May
----
- [x] Tabs @ann done:May
EOF

markdown TODO.md merges_to 'a sound merge by lines is the result, blank lines and all' <<'EOF'
- a
- b
- c

- d
----
- a
- b

- d
----

- a
- b
- c

- d


- e
----

- a
- b

- d


- e
EOF

test_done
