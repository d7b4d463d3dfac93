#!/bin/sh
test_description='git agentera agent install and uninstall'
. "$(dirname "$0")/test-lib.sh"

ALL="claude codex cursor copilot opencode"
SETTINGS=.claude/settings.json

test_expect_success 'each runtime gets its hooks, in its own shape' '
	plain_project 1 && mkdir sub &&
	git -C sub agentera agent install $ALL 2>../err &&
	grep "^hint: .*/hooks" ../err &&
	shape="[.version, (.hooks | keys_unsorted | join(\" \")), (.hooks[][0].matcher // empty)] | .[:3]" &&
	jq -c "$shape" $SETTINGS .codex/hooks.json .cursor/hooks.json .github/hooks/*.json >../actual &&
	cat >../expected <<-\EOF &&
	[null,"SessionStart PreToolUse PostToolUse Stop SubagentStart","Write|Edit|MultiEdit"]
	[null,"SessionStart PreToolUse PostToolUse Stop SubagentStart","apply_patch"]
	[1,"sessionStart preToolUse postToolUse stop","Write"]
	[1,"sessionStart preToolUse postToolUse agentStop subagentStart","create|edit|str_replace|str_replace_editor|apply_patch"]
	EOF
	test_cmp ../expected ../actual &&
	test_cmp "$AGENTERA_SOURCE/src/features/agent/opencode-plugin.js" .opencode/plugins/git-agentera.js &&
	same "$(grep -c "^## Project memory" AGENTS.md)" 1
'

test_expect_success 'the installed commands run, and object to nothing without the program' '
	claude=$(jq -r ".hooks.PreToolUse[0].hooks[0].command" $SETTINGS) &&
	copilot=$(jq -r ".hooks.preToolUse[0].bash" .github/hooks/git-agentera.json) &&
	cursor=$(jq -r ".hooks.preToolUse[0].command" .cursor/hooks.json) &&
	jq -n "{tool_input: {file_path: \"$DECISIONS\", content: \"[\"}}" >../payload &&
	for command in "$claude" "$copilot" "$cursor"; do
		sh -c "$command" <../payload | grep "\"deny\"" || return
	done &&
	same "$(PATH=/nowhere /bin/sh -c "$copilot" <../payload; echo $?)" 0 &&
	same "$(PATH=/nowhere /bin/sh -c "$cursor" <../payload)" "{\"permission\":\"allow\"}"
'

test_expect_success 'a second install changes nothing' '
	same "$(git agentera agent install $ALL)" "Already installed"
'

test_expect_success 'the section stays until the last runtime goes, and then no trace does' '
	git agentera agent uninstall claude codex cursor copilot &&
	test -f AGENTS.md &&
	git agentera agent uninstall opencode &&
	rmdir sub && same "$(git clean -ndx)" "" &&
	same "$(git agentera agent uninstall claude)" "Nothing was installed"
'

test_expect_success 'what the user has keeps its bytes, there and back' '
	mkdir .claude &&
	cat >../settings <<-\EOF &&
	{
	    "permissions": { "allow": ["Bash(make:*)", "caf\u00e9 \/"] },
	    "big": 12345678901234567890,
	    "hooks": {
	        "PreToolUse": [
	            {"matcher": "Bash", "hooks": [{"type": "command", "command": "guard"}]}
	        ],
	        "Notification": []
	    }
	}
	EOF
	{ printf "\357\273\277" && sed "s/$/\r/" ../settings; } >$SETTINGS &&
	printf "# Rules\r\n\r\nBe kind." >CLAUDE.md && ln -s CLAUDE.md AGENTS.md && save &&
	git agentera agent install claude &&
	grep "^    \"big\": 12345678901234567890," $SETTINGS &&
	grep "^        \"Stop\": \[.$" $SETTINGS &&
	same "$(jq -c "[.hooks.PreToolUse[].matcher]" $SETTINGS)" "[\"Bash\",\"Write|Edit|MultiEdit\",\"Agent|Task|EnterWorktree\"]" &&
	test -L AGENTS.md && grep "^## Project memory.$" CLAUDE.md &&
	git agentera agent uninstall claude &&
	git diff --exit-code
'

test_expect_success 'older hooks and an older section are replaced where they stand' '
	plain_project 1 && mkdir .claude &&
	jq -n "{hooks: {SessionEnd: [{hooks: [{command: \"git agentera agent hook claude stop\"},
		{command: \"git agentera agent hook claude stop && notify\"}]}]}}" >$SETTINGS &&
	printf "%s\n" Above "" "<!-- git-agentera:begin -->" Older "<!-- git-agentera:end -->" "" Below >AGENTS.md &&
	git agentera agent install claude &&
	same "$(jq -r ".hooks.SessionEnd[].hooks[].command" $SETTINGS)" "git agentera agent hook claude stop && notify" &&
	! grep Older AGENTS.md &&
	same "$(sed -n "1p;\$p" AGENTS.md | paste -s -d " " -)" "Above Below"
'

# diagnosed PATTERN: doctor says that, and its cure works.
diagnosed () {
	! git agentera doctor >../out 2>&1 && grep "$1" ../out && grep "agent install claude" ../out &&
	git agentera agent install claude && git agentera doctor
}

test_expect_success 'doctor knows hooks that are stale or partly installed' '
	project 1 && git agentera agent install claude && save && git agentera doctor &&
	edit $SETTINGS "s/Write|Edit|MultiEdit/Write/" && diagnosed "hooks .* out of date" &&
	git show HEAD:$SETTINGS | jq "del(.hooks.Stop)" >$SETTINGS && diagnosed "partly installed" &&
	rm AGENTS.md && diagnosed "AGENTS.md is missing" &&
	echo , >>$SETTINGS && ! git agentera doctor >../out 2>&1 && grep "not valid JSON" ../out
'

test_expect_success 'settings that we cannot add to stop the whole install' '
	plain_project 1 && mkdir -p .claude .opencode/plugins &&
	for text in "{ // note" "[]" "{\"hooks\": []}" "{\"hooks\": {\"Stop\": 1}}"; do
		echo "$text" >$SETTINGS && save &&
		test_expect_code 1 git agentera agent install codex claude 2>../err &&
		grep "^error: $SETTINGS" ../err && is_clean || return
	done &&
	echo "// mine" >.opencode/plugins/git-agentera.js && save &&
	test_expect_code 1 git agentera agent install opencode &&
	git agentera agent uninstall opencode && is_clean &&
	test_expect_code 129 git agentera agent install vim
'

test_expect_success 'a link out of the work tree is not followed' '
	mkdir ../elsewhere && ln -s ../elsewhere .cursor &&
	test_expect_code 1 git agentera agent install cursor &&
	rmdir ../elsewhere
'

test_expect_success 'each runtime gets the skill, which goes with the last one that reads it' '
	plain_project 1 && skill=skills/git-agentera/SKILL.md &&
	git agentera agent install claude codex copilot &&
	test_cmp .claude/$skill .agents/$skill && grep "^name: git-agentera$" .agents/$skill &&
	sed -n "/git-agentera:begin/,\$p" .agents/$skill | test_cmp AGENTS.md - &&
	git agentera agent uninstall claude codex && test -f .agents/$skill && ! test -e .claude &&
	echo mine >.agents/$skill && git agentera agent uninstall copilot && grep mine .agents/$skill
'

test_expect_success 'CLAUDE.md gets the section too, unless it imports AGENTS.md' '
	project 1 && git agentera agent install claude && ! test -e CLAUDE.md &&
	echo "Be brief." >CLAUDE.md && diagnosed "CLAUDE.md is missing" &&
	grep "^## Project memory" CLAUDE.md &&
	echo @AGENTS.md >>CLAUDE.md && git agentera agent install claude &&
	! grep "Project memory" CLAUDE.md && git agentera doctor
'

test_expect_success 'Claude Code branches from HEAD, unless the user has chosen' '
	same "$(jq -r .worktree.baseRef $SETTINGS)" head &&
	for base in fresh head; do
		echo "{\"worktree\": {\"baseRef\": \"$base\"}}" >$SETTINGS &&
		git agentera agent install claude && git agentera agent uninstall claude &&
		same "$(jq -r .worktree.baseRef $SETTINGS)" $base || return
	done
'

test_expect_success 'doctor knows hooks that Codex has not been told to trust' '
	project 1 && git agentera agent install codex &&
	export CODEX_HOME="$PWD/../codex" && git agentera doctor && mkdir ../codex &&
	for hook in session_start:0 pre_tool_use:0 post_tool_use:0 stop:0 subagent_start:0 post_tool_use:1; do
		test_expect_code 1 git agentera doctor >../out && grep "not been told to trust" ../out &&
		echo "[hooks.state.\"$(pwd -P)/.codex/hooks.json:$hook:0\"]" >>../codex/config.toml || return
	done &&
	git agentera doctor
'

test_expect_success 'Claude Code gets personal hooks, which answer only a session in a subfolder' '
	plain_project 1 && git agentera agent install claude && test ! -e .claude/settings.local.json &&
	mkdir sub && git agentera init && git agentera agent install claude && save &&
	test -z "$(git ls-files .claude/settings.local.json)" &&
	same "$(jq -c keys .claude/settings.local.json)" "[\"hooks\"]" &&
	start=$(jq -r ".hooks.SessionStart[0].hooks[0].command" .claude/settings.local.json) &&
	echo {} | CLAUDE_PROJECT_DIR=$PWD/sub sh -c "$start" | grep "status briefing" &&
	same "$(echo {} | CLAUDE_PROJECT_DIR=$PWD sh -c "$start")" ""
'

test_expect_success 'doctor misses them in a new clone, if the user has Claude Code' '
	git clone -q . ../clone && cd ../clone && git agentera init &&
	export CLAUDE_CONFIG_DIR="$PWD/../claude" && git agentera doctor &&
	mkdir ../claude && diagnosed "started in a subfolder"
'

test_expect_success 'the folder of Claude Code may be a link within the work tree' '
	project 1 && mkdir shared && ln -s shared .claude && git agentera agent install claude &&
	test -f shared/settings.json && test ! -e shared/settings.local.json
'

test_done
