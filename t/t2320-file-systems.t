#!/bin/sh
test_description='as on macOS: a work tree behind a link, and names in another case or composition'
. "$(dirname "$0")/test-lib.sh"

: >Probe && test -f probe && test_set_prereq IGNORES_CASE
test "$(uname)" = Darwin && test_set_prereq COMPOSES
strace -o /dev/null true 2>/dev/null && test_set_prereq STRACE

test_expect_success 'an absolute path may reach the work tree through a link' '
	project && echo "/* Decision 2 */" >main.c && save && ln -s project ../link && cd ../link &&
	git agentera why "$PWD/main.c" | grep "Decision 2" &&
	decision 3 twin >>$DECISIONS &&
	test_expect_code 1 git agentera check -- "$PWD/$DECISIONS" >../out && grep number-repeated ../out &&
	test_expect_code 1 git agentera why "$PWD/../out" 2>../err && grep "outside the work tree" ../err
'

test_expect_success 'figures are kept out of a work tree that a link leads to' '
	test_expect_code 1 git agentera corpus startup --output-dir "$PWD/figures" 2>../err &&
	grep "could be committed" ../err
'

test_expect_success 'Changelog.md and todo.md are not taken for artifacts' '
	plain_project && git mv CHANGELOG.md Changelog.md && git mv TODO.md todo.md && save &&
	git agentera diff >../out && ! grep -i "changelog\.md" ../out && ! grep -i "todo\.md" ../out &&
	git agentera todo list >../out && ! grep ISS-1 ../out
'

test_expect_success 'where git matches their attributes in any case, they merge as it would' '
	git agentera init >/dev/null && save && git config core.ignoreCase true &&
	git switch -q -c topic && echo "- A printer" >>Changelog.md && save &&
	git switch -q main && edit Changelog.md "s/^# Changelog/# Changes/" && save &&
	git merge -q topic && grep "^# Changes" Changelog.md && grep printer Changelog.md
'

test_expect_success IGNORES_CASE 'they are not overwritten' '
	test_expect_code 1 git agentera todo add Rest 2>../err && grep "would overwrite .todo\.md" ../err &&
	is_clean
'

test_expect_success IGNORES_CASE 'a tracked file is itself in any case' '
	plain_project && mv TODO.md aside && mv aside todo.md && is_clean &&
	git agentera todo add Rest && git agentera checkpoint &&
	git grep -q ISS-1 HEAD -- TODO.md && git grep -q Rest HEAD -- TODO.md && is_clean
'

# A second name in capitals makes any file system look as if it ignored case.
test_expect_success STRACE 'a folder is listed once for the names of all its files' '
	project && mkdir lib &&
	for name in a b c d; do
		echo "/* Decision 3 */" >lib/$name.c && touch "lib/$(echo $name.c | tr a-z A-Z)" || return
	done &&
	save && ASAN_OPTIONS=detect_leaks=0 strace -o ../trace git-agentera renumber --force D3 &&
	grep "Decision 4" lib/d.c && same "$(grep -c "/lib\", .*O_DIRECTORY" ../trace)" 1
'

test_expect_success COMPOSES 'a record is one file, however its accents are stored' '
	fresh_repo && mkdir -p docs/adr &&
	printf "# 1. Caf\303\251\n\n## Status\n\nAccepted\n" >"$(printf "docs/adr/0001-cafe\314\201.md")" &&
	save && git agentera init && save && git agentera check &&
	git agentera diff >../out && ! grep docs/adr ../out
'

test_done
