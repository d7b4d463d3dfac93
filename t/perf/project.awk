# A project's whole history, for `git fast-import`. Needs entries.awk, and `scale`.

function put(path, text) {
	printf "M 100644 inline %s\ndata %d\n%s\n", path, length(text), text
}

function begin_commit(n, subject) {
	printf "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\n", \
		1262304000 + n * 600
	printf "data %d\n%s\n", length(subject), subject
}

function source_path(n) {
	return sprintf("src/%d/%d/file%d.c", int(n / 2500), int(n / 50) % 50, n)
}

function todo(    text, n) {
	text = "# TODO\n\n## ⇶ Critical\n\n## ⇉ Degraded\n\n## → Normal\n\n"
	for (n = 1; n <= 10 * scale; n++)
		text = text "- [ ] ISS-" n ": [feat] Add " words(6, n, 9) "\n"
	return text "\n## ⇢ Annoying\n\n## Resolved\n"
}

function changelog(    text, n) {
	text = "# Changelog\n\n## [Unreleased]\n\n### Added\n\n"
	for (n = 1; n <= 10 * scale; n++)
		text = text "- The " words(6, n, 10) "\n"
	return text
}

function plan(    text, n) {
	text = "header:\n  level: full\n  created: '2026-05-04'\n  status: active\n" \
		"  title: Speed\nwhat: Make it fast\nwhy: It is slow\ntasks:\n"
	for (n = 1; n <= 8; n++)
		text = text "- number: " n "\n  name: Tune " words(4, n, 11) "\n" \
			"  depends_on: [" (n > 1 ? n - 1 : "") "]\n" \
			"  status: " (n < 4 ? "complete" : "pending") "\n"
	return text
}

BEGIN {
	files = 1000 * scale
	begin_commit(0, "start")
	for (n = 0; n < files; n++)
		put(source_path(n), "int value" n ";\n")
	put("TODO.md", todo())
	put("CHANGELOG.md", changelog())
	put(".agentera/plan.yaml", plan())

	# Of every ten commits, one adds a decision and one a cycle.
	for (n = 1; n < 500 * scale; n++) {
		begin_commit(n, (n % 2 ? "chore" : "fix") ": change part" n " of the " words(2, n, 12))
		put(source_path(n * 7 % files), "int value = " n ";\n")
		if (n % 10 == 4)
			put(".agentera/decisions.yaml", compacted("decisions", int(n / 10) + 1))
		if (n % 10 == 9)
			put(".agentera/progress.yaml", compacted("cycles", int(n / 10) + 1))
	}
}
