# Entries with varied words, the same for the same number and seed.

function words(count, n, salt,    text, i, state) {
	if (!vocabulary_size)
		vocabulary_size = split("cache index parser socket queue worker schema token " \
			"buffer cursor lookup report export filter ledger router driver signal " \
			"window bundle manifest archive session channel timeout retry batch " \
			"stream digest policy quota shard replica snapshot journal", vocabulary)
	state = (n * 7919 + salt * 104729 + seed * 15485863) % 2147483647 + 1
	for (i = 0; i < count; i++) {
		state = state * 16807 % 2147483647
		text = text (i ? " " : "") vocabulary[int(state / 64) % vocabulary_size + 1]
	}
	return text
}

function day(n) {
	return sprintf("%d-%02d-%02d", 2010 + int(n / 336), int(n / 28) % 12 + 1, n % 28 + 1)
}

function title(kind, n) {
	return (kind == "decisions" ? "Adopt " : "Built ") words(5, n, kind == "decisions")
}

function decision(n) {
	return "- number: " n "\n  date: '" day(n) "'\n" \
		"  question: What about " words(6, n, 2) "?\n" \
		"  context: The " words(30, n, 3) (n > 1 ? ", after Decision " n - 1 : "") ".\n" \
		"  alternatives:\n  - name: " title("decisions", n) "\n    status: chosen\n" \
		"  - name: Keep " words(3, n, 4) "\n    status: rejected\n" \
		"  choice: " title("decisions", n) "\n" \
		"  reasoning: The " words(40, n, 5) ".\n  confidence: firm\n"
}

function cycle(n) {
	return "- number: " n "\n  timestamp: " day(n) " 09:30\n  type: chore\n  phase: build\n" \
		"  what: " title("cycles", n) "\n" \
		"  discovered: The " words(20, n, 6) (n > 1 ? ", as Decision " n - 1 " says" : "") ".\n" \
		"  verified: Ran the " words(15, n, 7) " and read the output.\n" \
		"  context:\n    intent: Finish the " words(6, n, 8) "\n"
}

function archived(kind, n) {
	if (kind == "cycles")
		return "- summary: 'Cycle " n " (" day(n) "): " title(kind, n) "'\n"
	return "- summary: 'Decision " n " (" day(n) "): " title(kind, n) "'\n" \
		"  number: " n "\n  date: '" day(n) "'\n  choice: " title(kind, n) "\n" \
		"  outcome: " title(kind, n) "\n"
}

function entry(kind, n) {
	return kind == "cycles" ? cycle(n) : decision(n)
}

# The log as compaction leaves it when `last` is its newest entry.
function compacted(kind, last,    text, n, first, i) {
	first = last > 10 ? last - 9 : 1
	text = kind ":\n"
	for (i = first; i <= last; i++)
		text = text entry(kind, kind == "cycles" ? last + first - i : i)
	if (first > 1)
		text = text "archive:\n"
	for (n = first - 1; n > 0 && n >= first - 40; n--)
		text = text archived(kind, n)
	return text
}
