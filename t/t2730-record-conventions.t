#!/bin/sh
test_description='records in the conventions of other projects'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# write PATH TEXT: the text is in printf's notation.
write () {
	mkdir -p "$(dirname "$1")" && printf %b "$2" >"$1"
}

# only_record PATH TEXT
only_record () {
	fresh_repo && write "$@" && git agentera init && save
}

# holds PATH TEXT
holds () {
	printf %b "$2" >../expect && test_cmp ../expect "$1"
}

# newest KIND: its status and title.
newest () {
	git agentera log "$1" --json | jq -r '.entries[0].entry | .status + "|" + .title'
}

# renumbers_to ENDING BEFORE AFTER: the text of record 3, and what it is as record 4.
renumbers_to () {
	only_record "adr/0003-cache.$1" "$2" && git agentera renumber "adr/0003-cache.$1" &&
	holds "adr/0004-cache.$1" "$3"
}

test_expect_success 'init finds a folder by the names of its files, if all say ADR' '
	fresh_repo && for path in docs/architecture/adr-001-cache.md design/adr002.md adr-003-top.md \
		guide/adr-001-cache.md guide/01-intro.md notes/day1.md
	do
		write $path "# Title\n" || return
	done && git agentera init &&
	same "$(git config -f .agentera/config --get-regexp "folder$" | cut -d" " -f2 | xargs)" "design docs/architecture"
'

test_expect_success 'a number in a title gives no word to cite by, and no new title' '
	only_record adr/0001-replicas.md "# Keep 3 replicas\n" &&
	same "$(git config -f .agentera/config --get-all agentera.adr.word)" ADR &&
	git agentera add adr Cache pages && holds adr/0002-cache-pages.md "# Cache pages\n"
'

test_expect_success 'a version in a title stays, though it is the number of the record' '
	text="---\ntitle: Use Python 3\n---\n# Use Python 3\n" && renumbers_to md "$text" "$text" &&
	renumbers_to md "# Decision 3\n" "# Decision 4\n" &&
	renumbers_to md "# Design note 3: Cache\n" "# Design note 4: Cache\n"
'

test_expect_success 'the number moves in a heading of reStructuredText or AsciiDoc' '
	renumbers_to rst ".. _ADR-3:\n\n3. Cache\n########\n\nWhy\n===\n" ".. _ADR-4:\n\n4. Cache\n########\n\nWhy\n===\n" &&
	renumbers_to rst "**********\n 3. Cache\n**********\n" "**********\n 4. Cache\n**********\n" &&
	renumbers_to adoc "== 3. Cache\n" "== 4. Cache\n"
'

test_expect_success 'reStructuredText is read, and added in its own form' '
	only_record adr/0001-cache.rst ".. _ADR-1:\n\n1. Cache\n########\n\nStatus\n******\n\n**Accepted** in May\n\nWhy\n***\n\nSpeed.\n" &&
	same "$(newest adr)" "Accepted|Cache" && git agentera add adr Purge pages &&
	holds adr/0002-purge-pages.rst ".. _ADR-2:\n\n2. Purge pages\n##############\n\nStatus\n******\n\nProposed\n\nWhy\n***\n" &&
	only_record adr/0001-cache.rst "=====\nCache\n=====\n\n:Status: Accepted\n" &&
	same "$(newest adr)" "Accepted|Cache" && git agentera add adr Purge pages &&
	holds adr/0002-purge-pages.rst "===========\nPurge pages\n===========\n\n:Status: Proposed\n"
'

test_expect_success 'and so is AsciiDoc' '
	for status in "== Status" "Status::"
	do
		only_record adr/0001-cache.adoc "= 1. Cache\n\n$status\n\nAccepted\n" &&
		same "$(newest adr)" "Accepted|Cache" && git agentera add adr Purge &&
		holds adr/0002-purge.adoc "= 2. Purge\n\n$status\n\nProposed\n" || return
	done
'

test_expect_success 'a padded number is no part of the title, and a year is' '
	only_record adr/0001-cache.md "# 0001 Cache\n" && same "$(newest adr)" "|Cache" &&
	only_record adr/0001-goals.md "# 2026 goals\n" && same "$(newest adr)" "|2026 goals"
'

test_expect_success 'a heading may be spaced with tabs or no-break spaces' '
	for space in "\t" "\0302\0240"; do
		for form in "#_%._Cache" "# ADR_%_-_Cache" "# ADR_%_: Cache" "  # %. Cache" "=_%._Cache"; do
			heading=$(printf "%s\n" "$form" | sed "s/_/$(printf %b "$space")/g") &&
			rest="\n\n##${space}Status\n\nAccepted\n" &&
			renumbers_to md "${heading%\%*}3${heading#*%}$rest" "${heading%\%*}4${heading#*%}$rest" &&
			same "$(newest adr)" "Accepted|Cache" || return
		done
	done
'

test_expect_success 'a folded title is read whole' '
	only_record "backlog/tasks/task-1 - Cache.md" "---\nid: TASK-1\ntitle: >-\n  Cache the\n  pages\nstatus: Done\n---\n" &&
	same "$(newest task)" "Done|Cache the pages"
'

test_expect_success 'a template is no record, and need not say how to write the number' '
	only_record adr/0001-cache.md "# ADR 001: Cache\n" &&
	write adr/0000-TEMPLATE.md "---\nnumber: null\n---\n# ADR <id>: <title>\n" &&
	same "$(git agentera log adr --json | jq ".entries | length")" 1 && git agentera add adr Purge &&
	holds adr/0002-purge.md "---\nnumber: 2\n---\n# ADR 002: Purge\n"
'

# row_follows OLD NEW: the row that add writes below one for "Use PostgreSQL for storage".
row_follows () {
	fresh_repo && mkdir adr && printf '# Use PostgreSQL for storage\n\nStatus: Accepted\n' >adr/0001-use-pg.md &&
	case $1 in "|"*) printf '| A | B |\n|---|---|\n' ;; esac >adr/index.md && echo "$1" >>adr/index.md &&
	git agentera init && git agentera add adr Cache pages && same "$(tail -n 1 adr/index.md)" "$2"
}

test_expect_success 'a new row has nothing of the record above' '
	old=0001-use-pg.md new=0002-cache-pages.md today=$(date +%F) &&
	row_follows "* [ADR-0001]($old) - Use PostgreSQL" "* [ADR-0002]($new) - Cache pages" &&
	row_follows "* [ADR-0001]($old) — The database" "* [ADR-0002]($new) — Cache pages" &&
	row_follows "- [1. Storage]($old)" "- [2. Cache pages]($new)" &&
	row_follows "- [ADR 1: Use PostgreSQL for storage]($old) - it has 3 kinds of index" "- [ADR 2: Cache pages]($new)" &&
	row_follows "- **ADR-1**: PostgreSQL 16 (accepted) [details]($old)" "- **ADR-2**: Cache pages (Proposed) [details]($new)" &&
	row_follows "- [Use PostgreSQL for storage]($old) (2026-03-01)" "- [Cache pages]($new) ($today)" &&
	row_follows "| [0001]($old) | Use PostgreSQL 16 | Al | #45 | Accepted | 2026-03-01 |" \
		"| [0002]($new) | Cache pages | | | Proposed | $today |" &&
	row_follows "| 1 | storage | [Use PostgreSQL for storage]($old) | Supersedes 7 |" "| 2 | | [Cache pages]($new) | |"
'

test_done
