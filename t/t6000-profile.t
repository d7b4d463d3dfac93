#!/bin/sh
test_description='git agentera profile'
. "$(dirname "$0")/test-lib.sh"

unset PROFILERA_PROFILE_DIR
PROFILE=$HOME/$USER_DATA/PROFILE.md

# habit TITLE CONFIDENCE PERMANENCE DAYS
habit () {
	cat <<EOF

### $1
\`━ conf:$2 | perm:$3 | first:2020-01-01 | confirmed:$(days_ago "$4") | challenged:—\`

- ▸ **Rule**: Prefer $1,
  as a rule
- ▸ **Why**: It worked
EOF
}

# listed KEY: the title and effective confidence of each habit under KEY.
listed () {
	git agentera profile --json | jq -r "[.$1[] | \"\(.title)=\(.effective)\"] | join(\" \")"
}

test_expect_success 'having no profile is no error, but a missing file is' '
	git agentera profile >out &&
	grep "No profile at $PROFILE" out &&
	same "$(git agentera profile --json | jq -c "[.found, .constraints]")" "[false,[]]" &&
	test_expect_code 1 git agentera profile missing.md
'

test_expect_success 'confidence decays by permanence, down to a floor' '
	mkdir -p "${PROFILE%/*}" &&
	{
		echo "# Decision Profile: Test" &&
		echo "<!-- Generated: $(days_ago 30) | Validated: $(days_ago 6) -->" &&
		printf "\n## How to read it\n\n\`conf:75 | perm:durable\`\n\n## Tooling\n" &&
		habit brief 90 situational 100 && habit durable 90 durable 100 &&
		habit stable 90 stable 100 && habit ancient 90 situational 3000 &&
		habit faint 10 stable 5 && habit fraction 0.70 stable 0 &&
		habit c65 65 stable 0 && habit c64 64 stable 0 &&
		habit c45 45 stable 0 && habit c44 44 stable 0 &&
		printf "\n## Tensions\n\n### 2026-01-01: Tabs\n**Status**: unresolved\n" &&
		printf "\n### 2026-01-02: Spaces\n**Status**: resolved\n"
	} >"$PROFILE" &&
	same "$(listed constraints)" "stable=81 fraction=70 c65=65" &&
	same "$(listed leanings)" "c64=64 durable=55 c45=45" &&
	same "$(listed suggestions)" "c44=44 brief=20 ancient=20 faint=10"
'

test_expect_success 'rules, age and open tensions are shown' '
	git agentera profile >out 2>err &&
	test_must_be_empty err &&
	grep "^Decision profile of Test · 6 days old$" out &&
	grep "81 stable (was 90)" out &&
	grep "Prefer stable, as a rule$" out &&
	grep Tabs out && ! grep Spaces out
'

test_expect_success 'CRLF, a BOM and other bullets read alike' '
	{ printf "\357\273\277" && sed "s/^- ▸/*/; s/\*\*:/:**/; s/$/\r/" "$PROFILE"; } >saved.md &&
	git agentera profile saved.md >actual &&
	test_cmp out actual
'

test_expect_success 'a week makes it stale' '
	edit "$PROFILE" "s/$(days_ago 6) -->/$(days_ago 7) -->/" &&
	same "$(git agentera profile --json | jq .stale)" true
'

test_expect_success 'PROFILERA_PROFILE_DIR comes first, and faults are named' '
	mkdir elsewhere &&
	{ habit wild 250 stable 0 && habit odd 80 eternal 0; } >elsewhere/PROFILE.md &&
	PROFILERA_PROFILE_DIR=elsewhere git agentera profile >out 2>err &&
	grep "PROFILE.md:2: .wild. has no confidence" err &&
	grep "odd. has no known permanence" err &&
	grep "80 odd" out && ! grep wild out
'

test_done
