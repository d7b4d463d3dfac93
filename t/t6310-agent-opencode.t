#!/bin/sh
test_description='the OpenCode plugin, under node'
. "$(dirname "$0")/test-lib.sh"

NODE=$(command -v node) || {
	skip_all='node is not installed'
	test_done
}

# drive SCRIPT: runs it with the plugin's `hooks`, from another folder as OpenCode may.
drive () {
	cp .opencode/plugins/git-agentera.js "$HOME/plugin.mjs" &&
	cat >"$HOME/drive.mjs" <<EOF &&
import assert from "node:assert/strict";
import fs from "node:fs";
import * as plugin from "./plugin.mjs";
const [load, ...others] = Object.values(plugin);
assert.deepEqual(others, []);
const directory = process.argv[2], sessionID = "s1", filePath = "$DECISIONS";
const hooks = await load({ directory });
const before = (tool, args) => hooks["tool.execute.before"]({ tool, sessionID }, { args });
const system = async () => {
	const output = { system: [] };
	await hooks["experimental.chat.system.transform"]({ sessionID }, output);
	return output.system.join();
};
const event = (type) => hooks.event({ event: { type, properties: { sessionID } } });
$1
EOF
	(project=$PWD && cd "$HOME" && "$NODE" drive.mjs "$project")
}

test_expect_success setup 'plain_project 2 && git agentera agent install opencode && save'

test_expect_success 'a bad write or edit throws, and a good one does not' '
	drive "
		await assert.rejects(before(\"write\", { filePath, content: \"[\" }), /syntax/);
		const edit = { filePath, oldString: \"provisional\", replaceAll: true };
		await assert.rejects(before(\"edit\", { ...edit, newString: \"sure\" }), /field-enum/);
		await before(\"edit\", { ...edit, newString: \"firm\" });
		await before(\"write\", { filePath: \"big.c\", content: \"x\".repeat(1 << 21) });
		await before(\"bash\", { command: \"true\" });
	"
'

test_expect_success 'the briefing stays the same until the session is compacted' '
	drive "
		const first = await system();
		assert.match(first, /Decision 2/);
		await event(\"session.idle\");
		assert.equal(await system(), first);
		await event(\"session.compacted\");
		assert.match(await system(), /in opencode on main/);
	"
'

test_expect_success 'findings after a write join the output of the tool' '
	edit $DECISIONS s/provisional/sure/ &&
	drive "
		const output = { output: \"Written.\" };
		await hooks[\"tool.execute.after\"]({ tool: \"edit\", sessionID, args: { filePath } }, output);
		assert.match(output.output, /^Written.\\n\\n.*field-enum/s);
	"
'

test_expect_success 'there is one system message, the shell is checked, and a subagent leaves no bookmark' '
	drive "
		const prompt = { system: [\"Be brief.\"] }, output = { output: \"\" };
		await hooks[\"experimental.chat.system.transform\"]({ sessionID }, prompt);
		assert.equal(prompt.system.length, 1);
		assert.match(prompt.system[0], /^Be brief.*briefing/s);
		await hooks[\"tool.execute.after\"]({ tool: \"bash\", sessionID, args: {} }, output);
		assert.match(output.output, /field-enum/);
		const info = { id: \"child\", parentID: sessionID };
		await hooks.event({ event: { type: \"session.created\", properties: { info } } });
		await hooks.event({ event: { type: \"session.idle\", properties: { sessionID: info.id } } });
	" &&
	! grep child .git/agentera/session.yaml
'

test_expect_success 'without the program, nothing is blocked' '
	drive "
		process.env.PATH = \"/nowhere\";
		await before(\"write\", { filePath, content: \"[\" });
		assert.equal(await system(), \"\");
	"
'

test_done
