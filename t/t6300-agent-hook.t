#!/bin/sh
test_description='git agentera agent hook'
. "$(dirname "$0")/test-lib.sh"

OUT=$HOME/reply

# envelope RUNTIME: a jq filter that wraps $tool and $input as that runtime's documents do.
envelope () {
	case $1 in
	claude | codex) echo '{session_id: "s1", cwd: $cwd, tool_name: $tool, tool_input: $input}' ;;
	cursor) echo '{conversation_id: "s1", cursor_version: "3.0", cwd: "", workspace_roots: [$cwd],
		tool_name: $tool, tool_input: $input}' ;;
	copilot) echo '{sessionId: "s1", timestamp: 1, cwd: $cwd, toolName: $tool,
		toolArgs: ($input | tostring)}' ;;
	opencode) echo '{sessionID: "s1", cwd: $cwd, tool: $tool, args: $input}' ;;
	esac
}

# call RUNTIME EVENT [TOOL INPUT]: INPUT is jq, in which $text is stdin and $file the decisions.
call () {
	jq -Rs --arg cwd "$PWD" --arg tool "$3" --arg file "$PWD/$DECISIONS" \
		". as \$text | (${4:-null}) as \$input | $(envelope "$1")" >"$HOME/payload" &&
	(cd / && git agentera agent hook "$1" "$2" <"$HOME/payload" >"$OUT" 2>"$HOME/err") &&
	test_must_be_empty "$HOME/err"
}

write () {
	call claude pre-write Write '{file_path: $file, content: $text}'
}

# replace OLD NEW [MORE]: in the decisions, as jq strings.
replace () {
	call claude pre-write Edit "{file_path: \$file, old_string: \"$1\", new_string: \"$2\", $3}"
}

patch () {
	printf '%s\n' "*** Begin Patch" "$@" "*** End Patch" | call codex pre-write apply_patch '{command: $text}'
}

silent () {
	test_must_be_empty "$OUT"
}

denied () {
	jq -r '.hookSpecificOutput | select(.permissionDecision == "deny").permissionDecisionReason' "$OUT" |
	grep -F -- "$1"
}

advised () {
	! grep '"deny"' "$OUT" && grep -F -- "$1" "$OUT"
}

# The reply, with each long text as "...".
shape () {
	jq -c 'walk(if type == "string" and length > 30 then "..." else . end)' "$OUT"
}

test_expect_success setup 'plain_project 3'

while read -r runtime tool input denial consent; do
	test_expect_success "$runtime: $tool is checked, and answered in its dialect" '
		sed s/provisional/sure/ $DECISIONS | call $runtime pre-write $tool "$input" &&
		same "$(shape)" "$denial" && grep -F "[field-enum]" "$OUT" &&
		sed s/provisional/firm/ $DECISIONS | call $runtime pre-write $tool "$input" &&
		same "$(shape)" "$consent" && is_clean
	'
done <<\EOF
claude Write {file_path:$file,content:$text} {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"..."}}
codex apply_patch {command:("***\u0020Begin\u0020Patch\n***\u0020Add\u0020File:\u0020\($file)\n+"+($text|rtrimstr("\n")|gsub("\n";"\n+"))+"\n***\u0020End\u0020Patch")} {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"..."}}
cursor Write {file_path:$file,content:$text} {"permission":"deny","user_message":"...","agent_message":"..."} {"permission":"allow"}
copilot create {path:$file,file_text:$text} {"permissionDecision":"deny","permissionDecisionReason":"..."}
opencode write {filePath:$file,content:$text} {"decision":"deny","reason":"..."}
EOF

test_expect_success 'Cursor and Copilot are understood when they run the hooks of Claude Code' '
	echo "[" | write &&
	jq ".cursor_version = \"3.0\"" "$HOME/payload" | git agentera agent hook claude pre-write >"$OUT" &&
	same "$(jq -r .permission "$OUT")" deny &&
	{ printf "\357\273\277" && jq ".timestamp = \"now\"" "$HOME/payload"; } |
	git agentera agent hook claude pre-write >"$OUT" &&
	same "$(jq -r .permissionDecision "$OUT")" deny
'

test_expect_success 'edits are rebuilt: one, all, several in turn, and an insertion' '
	replace "- number: 3" "- number: 2" && denied "[number-repeated]" &&
	replace "topic2?" "topic two?" && silent &&
	replace provisional sure && silent &&
	replace provisional sure "replace_all: true" && denied "$DECISIONS:13:" &&
	replace "not there" "[" && silent &&
	edit="{old_string: \"number: 3\", new_string: \"number: [\"}" &&
	call claude pre-write MultiEdit "{file_path: \$file, edits: [$edit]}" && denied "[syntax]" &&
	call claude pre-write MultiEdit \
		"{file_path: \$file, edits: [$edit, {old_string: \"[\", new_string: \"3\"}]}" && silent &&
	call copilot pre-write str_replace_editor \
		"{command: \"insert\", path: \$file, insert_line: 2, new_str: \"  choice: Twice\"}" &&
	grep key-repeated "$OUT" &&
	call copilot pre-write edit "{path: \$file, old_str: \"  choice: Adopt topic1\\n\"}" &&
	grep field-missing "$OUT"
'

test_expect_success 'a patch is applied as the runtimes apply it' '
	update="*** Update File: $DECISIONS" &&
	patch "$update" "@@ - number: 2" "-  confidence: provisional" "+  confidence: sure" &&
	denied "$DECISIONS:25:" &&
	patch "$update" "@@" "-  confidence: provisional" "+  confidence: sure" "*** End of File" &&
	denied "$DECISIONS:37:" &&
	patch "$update" "-confidence: provisional  " "+  confidence: sure" "" && denied "$DECISIONS:13:" &&
	patch "$update" "@@" "-  confidence: provisional" "+  confidence: firm" \
		"@@" "-  confidence: provisional" "+  confidence: sure" && denied "$DECISIONS:25:" &&
	patch "$update" "@@ - number: 1" "$(decision 4 more | sed s/^/+/)" && silent &&
	patch "*** Add File: a.c" "+[" "$update" "@@" "$(decision 3 more | sed s/^/+/)" &&
	denied "[number-repeated]" &&
	patch "$update" "@@" "-not there" "+[" && silent &&
	patch "*** Delete File: $DECISIONS" && denied "[entry-removed]" &&
	patch "*** Update File: main.c" "*** Move to: $PROGRESS" "@@" "-source" "+[" && denied "[syntax]" &&
	printf "%s\n" "*** Begin Patch" "*** Delete File: $DECISIONS" "*** End Patch" >../patch &&
	call copilot pre-write apply_patch "\$text" <../patch && grep "\"deny\"" "$OUT" &&
	call opencode pre-write apply_patch "{patchText: \$text}" <../patch && grep "\"deny\"" "$OUT"
'

test_expect_success 'CRLF on disk changes nothing' '
	edit $DECISIONS "s/$/\r/" &&
	replace "topic3\\n  reasoning" "topic3\\n  choice" && denied "[key-repeated]" &&
	patch "*** Update File: $DECISIONS" "@@" "-- number: 3" "+- number: 2" && denied "[number-repeated]" &&
	git checkout -q .
'

test_expect_success 'what is not ours, or not understood, passes in silence and runs no git' '
	for payload in "" "{" "[]" null "{\"tool_input\": 5}" \
		"{\"tool_input\": {\"file_path\": \"main.c\", \"content\": \"[\"}}" \
		"{\"tool_input\": {\"file_path\": \"sub/$DECISIONS\", \"content\": \"[\"}}" \
		"{\"tool_input\": {\"file_path\": \"../$DECISIONS\", \"content\": \"[\"}}" \
		"{\"tool_input\": {\"file_path\": \"$DECISIONS\"}}" \
		"{\"tool_name\": \"Read\", \"tool_input\": {\"file_path\": \"$DECISIONS\", \"content\": \"[\"}}"
	do
		printf "%s" "$payload" |
		GIT_TRACE=$HOME/trace git-agentera agent hook claude pre-write >"$OUT" 2>&1 &&
		silent && ! test -e "$HOME/trace" || return
	done
'

test_expect_success 'an uncommitted entry may go, a committed one may not, and an old fault may stay' '
	add_decision draft &&
	git show HEAD:$DECISIONS | write && silent &&
	sed "/number: 2/,/confidence/d" $DECISIONS | write && denied "[entry-removed]" &&
	edit $DECISIONS s/provisional/sure/ &&
	sed 13s/sure/firm/ $DECISIONS | write && silent
'

test_expect_success 'after a write, what is on disk is checked' '
	call claude post-write Edit "{file_path: \$file}" &&
	advised "[field-enum]" && advised PostToolUse &&
	call cursor post-write Write "{file_path: \$file}" && same "$(shape)" "{\"additional_context\":\"...\"}" &&
	git checkout -q . &&
	call claude post-write Edit "{file_path: \$file}" && silent
'

test_expect_success 'the file decides the project: a linked worktree, a link, a mapped path' '
	git worktree add -q ../linked && ln -s linked ../alias &&
	call claude pre-write Write "{file_path: \"../alias/$DECISIONS\", content: \"[\"}" && denied "[syntax]" &&
	printf "%s\n" mapping: "- {artifact: PLAN.md, path: notes/plan.yaml}" >.agentera/docs.yaml &&
	call claude pre-write Write "{file_path: \"notes/plan.yaml\", content: \"[\"}" && denied "[syntax]" &&
	rm .agentera/docs.yaml
'

test_expect_success 'a rule that the project has lowered does not deny' '
	git config agentera.rule.field-enum warn &&
	sed s/provisional/sure/ $DECISIONS | write && advised "[field-enum]"
'

test_expect_success 'conflicts can be resolved one at a time, and the other side is no new fault' '
	plain_project 2 &&
	git checkout -q -b side && edit $DECISIONS "s/It came up/Theirs/; 13s/provisional/sure/" && save &&
	git checkout -q main && edit $DECISIONS "s/It came up/Ours/" && save &&
	test_must_fail git merge side &&
	sed "1,10{/^[<=>]/d; /Theirs/d;}" $DECISIONS | write && silent &&
	sed "/^[<=>]/d; /Theirs/d" $DECISIONS | write && silent
'

test_expect_success 'compaction that is due is advice' '
	plain_project 10 &&
	{ cat $DECISIONS && decision 11 more; } | write && advised "[compaction-due]"
'

while read -r runtime reply; do
	test_expect_success "$runtime is briefed at the start" '
		call $runtime start && same "$(shape)" "$reply" && grep "Decision 10" "$OUT"
	'
done <<\EOF
claude {"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"..."}}
codex {"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"..."}}
cursor {"additional_context":"..."}
copilot {"additionalContext":"..."}
opencode {"context":"..."}
EOF

test_expect_success 'stop leaves one bookmark a session, outside the work tree, for the next start' '
	add_cycle more && git status --porcelain >../before &&
	call cursor stop && silent && call cursor stop &&
	token=ghp_$(echo abcDEF123456 | sed "s/.*/&&&/") &&
	jq -n "{session_id: \"s2\", last_assistant_message: \"Halfway: the lexer.\\n$token\"}" |
	git agentera agent hook claude stop >"$OUT" && silent &&
	git status --porcelain | test_cmp ../before - &&
	same "$(grep -c "session: " .git/agentera/session.yaml)" 2 &&
	grep -F "$PROGRESS" .git/agentera/session.yaml && ! grep ghp_ .git/agentera/session.yaml &&
	call codex start && grep "in claude on main: Halfway: the lexer" "$OUT"
'

test_expect_success 'a runtime that runs two sets of our hooks is briefed once' '
	git agentera agent install cursor && call cursor start &&
	git agentera agent hook claude start <"$HOME/payload" >"$OUT" && silent
'

test_expect_success 'where there is no memory or no repository, there is nothing to say' '
	fresh_repo && call claude start && silent &&
	test_expect_code 129 git agentera agent hook claude lunch
'

test_expect_success 'a denial names its rule, and no command that would find nothing to mend' '
	plain_project 3 && replace "- number: 3" "- number: 2" &&
	denied "agentera.rule.entry-renumbered warn" && ! grep repair "$OUT"
'

test_expect_success 'a subagent is briefed, and leaves no bookmark' '
	call claude subagent-start && grep "\"SubagentStart\"" "$OUT" && advised "Decision 3" &&
	echo "{\"sessionId\": \"s2\", \"parentAgentId\": \"s1\"}" | git agentera agent hook copilot stop &&
	! test -e .git/agentera/session.yaml
'

test_expect_success 'a fault that the shell brings in is told once' '
	call claude post-shell Bash && silent &&
	edit $DECISIONS s/provisional/sure/ &&
	call claude post-shell Bash && advised "[field-enum]" &&
	call claude post-shell Bash && silent && git checkout -q .
'

test_expect_success 'the memory is committed before Claude Code makes a worktree, and only then' '
	add_cycle more && echo code >new.c && head=$(git rev-parse HEAD) &&
	call claude pre-worktree Agent "{prompt: \"Look.\"}" && silent &&
	git config agentera.agent.checkpoint false &&
	call claude pre-worktree EnterWorktree {} && silent &&
	git config --unset agentera.agent.checkpoint && same "$(git rev-parse HEAD)" $head &&
	call claude pre-worktree Agent "{isolation: \"worktree\"}" && advised "committed the memory" &&
	same "$(git status --porcelain)" "?? new.c"
'

test_expect_success 'the briefing in a worktree has what only the main one knows' '
	git worktree add -q ../side && git -C ../side agentera prime >../out && ! grep -i "main worktree" ../out &&
	git agentera todo add --type feat "Read the late file" &&
	git -C ../side agentera prime >../out && grep "behind the main" ../out &&
	grep "^- Its todo: .*Read the late file" ../out && ! grep "Its decisions" ../out &&
	git agentera prime >../out && ! grep -i "main worktree" ../out
'

test_done
