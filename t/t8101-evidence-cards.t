#!/bin/sh
test_description='git agentera evidence: how standards, conventions and lessons age'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-knowledge.sh"

promoted () {
	id=$(submit "$@") && git agentera evidence promote --yes "$id" >../out
}

test_expect_success 'a standard takes its values from JSON, YAML, TOML and INI' '
	fresh_repo &&
	printf "// ours\n{\n\t\"compilerOptions\": {\n\t\t\"strict\": true, /* yes */\n\t},\n}\n" >tsconfig.json &&
	printf "tabWidth: 2\nplugins: [a, b]\n" >.prettierrc &&
	printf "[tool.ruff]\nline-length = 88 # why\nselect = [\n  \"E\",\n]\nquote = \"a#b\"\n" >p.toml &&
	printf "[*]\r\nindent_size = 4\r\n[*.md]\r\nindent_size = 2\r\n" >.editorconfig &&
	promoted --class A Style --source tsconfig.json:compilerOptions.strict \
		--source indent=.prettierrc:tabWidth --source "indent=.editorconfig:*.indent_size" \
		--source .prettierrc:plugins --source p.toml:tool.ruff.line-length \
		--source p.toml:select --source p.toml:quote --source p.toml &&
	same "$(sed -n "s/^| [^|]* | \([^|]*\) |.*/\1/p" $STANDARDS/style.md | paste -s -d ";" -)" \
		"Value;true;2;4;[a, b];88;[ \"E\", ];a#b;see the file" &&
	grep "^Conflicts: .prettierrc:tabWidth and .editorconfig:.* disagree" $STANDARDS/style.md &&
	test_expect_code 1 git agentera evidence submit --class A x --source .editorconfig:indent_size &&
	test_expect_code 1 git agentera evidence submit --class A x --source ../outside
'

test_expect_success 'it is stale by content, not by time or line ends, and refresh mends it' '
	touch -t 202001010000 .prettierrc && edit .editorconfig "s/\r//" &&
	same "$(state style)" active &&
	edit .prettierrc s/2/4/ &&
	same "$(state style)" stale &&
	git agentera evidence refresh -n && same "$(state style)" stale &&
	git agentera evidence refresh | grep "refreshed style" &&
	grep -F "| indent | 4 | .prettierrc:tabWidth |" $STANDARDS/style.md &&
	grep -x "Conflicts: none." $STANDARDS/style.md &&
	same "$(git agentera evidence refresh)" "Nothing to change"
'

test_expect_success 'a value that is gone or secret leaves it stale, until a person vouches' '
	edit .prettierrc "s/4/$TOKEN/" &&
	test_expect_code 1 git agentera evidence refresh >../out &&
	! grep -r $TOKEN ../out agents &&
	edit .prettierrc /tabWidth/d &&
	test_expect_code 1 git agentera evidence refresh &&
	edit $STANDARDS/style.md "/^|.*tabWidth/d" &&
	git agentera evidence promote --yes style &&
	same "$(state style)" active
'

test_expect_success 'a source that cannot be read is not said to be gone' '
	mv .prettierrc ../outside && ln -s ../outside .prettierrc &&
	git agentera evidence list >../out &&
	grep "stale .*prettierrc. cannot be read" ../out &&
	rm .prettierrc &&
	git agentera evidence list >../out &&
	grep "stale .*prettierrc. is gone" ../out
'

test_expect_success 'a card stamped with a time gains a hash, and other contexts are left alone' '
	fresh_repo && mkdir -p $STANDARDS && echo "{\"preset\": \"psr12\"}" >pint.json &&
	echo "# Notes" >$STANDARDS/notes.md &&
	cat >$STANDARDS/php.md <<-\EOF &&
	---
	class: A
	sources:
	  - path: pint.json # the linter
	    config_mtime: 2026-01-01
	---
	| Standard | Value | Source (file:key) | Scope |
	|---|---|---|---|
	| `style` | laravel | `pint.json:preset` | `*.php` |
	EOF
	same "$(state php)$(state notes)" stale &&
	git agentera evidence refresh &&
	grep -F "| \`style\` | psr12 | \`pint.json:preset\` | \`*.php\` |" $STANDARDS/php.md &&
	grep "# the linter" $STANDARDS/php.md &&
	same "$(state php)" active
'

test_expect_success 'a convention is measured, and promoted only with a consensus' '
	fresh_repo && mkdir t && touch t/a.test.ts t/b.test.ts t/c.spec.ts && git add t &&
	id=$(submit --class B -s tests --files "t/*" --named "*.test.ts" "Tests end in .test.ts") &&
	test_expect_code 1 git agentera evidence promote --yes $id 2>../err &&
	grep "66.6% of the code follows it, and a convention needs 70%" ../err &&
	touch t/d.test.ts && git add t &&
	git agentera evidence promote --yes $id &&
	grep -x "dominant_share: 0.75" $CONVENTIONS/approved/tests.md &&
	grep -x "confirm_against: t/a.test.ts" $CONVENTIONS/approved/tests.md &&
	test_expect_code 1 promoted --class B --subjective --observed 9 --share 1 --confirm-against t Terse &&
	promoted --class B --observed 10 --share 70% --confirm-against t "Just enough"
'

test_expect_success 'refresh flags one that the code has left, and clears it again' '
	touch t/e.spec.ts && git add t &&
	git agentera evidence refresh | grep "flagged *tests: 60%" &&
	same "$(state tests)" deviating &&
	git rm -qf t/e.spec.ts &&
	git agentera evidence refresh | grep "cleared *tests" &&
	! grep needs_review $CONVENTIONS/approved/tests.md
'

test_expect_success 'a convention can be measured by what the files hold' '
	printf "x\r\nuse strict\r\n" | tee t/a.test.ts t/b.test.ts >t/c.spec.ts &&
	promoted --class B -s strict --files t --matching "^use strict\$" "Tests are strict" &&
	grep -x "dominant_share: 0.75" $CONVENTIONS/approved/strict.md &&
	test_expect_code 1 git agentera evidence submit --class B --files t --matching "(" x
'

test_expect_success 'over the budget of a domain, the weakest goes to quarantine' '
	fresh_repo && git config agentera.evidence.conventions 2 &&
	promoted --class B --observed 9 --share .9 --confirm-against . strong &&
	promoted --class B --observed 9 --share .8 --confirm-against . weak &&
	promoted --class B --observed 9 --share .7 --confirm-against . --domain docs apart &&
	promoted --class B --observed 9 --share .75 --confirm-against . new &&
	same "$(state strong) $(state weak) $(state apart) $(state new)" "active quarantined active active" &&
	git agentera evidence promote --yes weak &&
	same "$(state weak) $(state new)" "active quarantined"
'

test_expect_success 'a lesson is demoted by counter-evidence, and only a person restores it' '
	fresh_repo && lesson uploads &&
	git agentera evidence observe uploads confirmed -m "a | b" &&
	grep -F "| $TODAY | confirmed | a \\| b |" $LESSONS/uploads.md &&
	test_expect_code 1 git agentera evidence observe uploads confirmed -m $TOKEN &&
	git agentera evidence observe uploads counter-evidence | grep "1 of 2" &&
	git agentera evidence decay | grep "demoted *uploads" &&
	same "$(git agentera evidence decay)" "Nothing to change" &&
	test_expect_code 1 git agentera evidence promote --yes uploads &&
	git agentera evidence observe uploads confirmed &&
	git agentera evidence observe uploads not_applicable &&
	same "$(state uploads)" hypothesis &&
	git agentera evidence promote --yes uploads &&
	same "$(state uploads)" active
'

test_expect_success 'silence demotes a lesson after its days; other events are no confirmation' '
	fresh_repo && mkdir -p $LESSONS &&
	for days in 90 91; do
		cat >$LESSONS/l$days.yml <<-EOF || return
		lesson:
		  symptom: It hung # in CI
		  hypothesis: A lock
		  confidence: 0.5
		  history:
		    - { date: $(days_ago $days), event: confirmed, context: first }
		EOF
	done &&
	git agentera evidence observe l91 not_applicable &&
	git agentera evidence decay | grep "l91: not confirmed for 91 days" &&
	same "$(state l90) $(state l91)" "active hypothesis" &&
	grep "# in CI" $LESSONS/l91.yml && grep "event: not_applicable" $LESSONS/l91.yml
'

test_expect_success 'a sixth lesson displaces the least confirmed' '
	fresh_repo &&
	for name in a b c d e; do lesson $name || return; done &&
	for name in a b d e; do git agentera evidence observe $name confirmed || return; done &&
	lesson f &&
	same "$(grep -l "^status: hypothesis" $LESSONS/*)" $LESSONS/c.md
'

test_expect_success 'decay keeps the cards within their size' '
	git config agentera.evidence.kilobytes 1 &&
	git agentera evidence decay | grep "f: over the budget of 1 KiB" &&
	test "$(grep -l "^status: active" $LESSONS/* | xargs cat | wc -c)" -le 1024 &&
	grep -q "^status: active" $LESSONS/* &&
	same "$(git agentera evidence decay)" "Nothing to change"
'

test_done
