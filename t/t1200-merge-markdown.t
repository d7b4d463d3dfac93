#!/bin/sh
test_description='the merge of TODO.md and CHANGELOG.md, item by item'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# markdown PATH OUTCOME TITLE, with the texts on stdin.
markdown () {
	cat >"$HOME/texts"
	test_expect_success "$3" "$2 $1 <\"\$HOME/texts\""
}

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
	drive TODO.md && grep -x "  - two" ours && grep -x more ours
'

test_done
