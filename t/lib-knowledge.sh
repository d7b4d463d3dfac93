# shellcheck shell=sh disable=SC2034
# Sourced by the tests of learnings and evidence.

LEARNINGS=.hatch3r/learnings
INDEX=$LEARNINGS/INDEX.md
INTAKE=agents/memory/intake
LESSONS=agents/memory/curated/lessons
CONVENTIONS=agents/memory/curated/conventions
STANDARDS=agents/settings/contexts
TODAY=$(date +%F)
# Put together here, so that no file holds anything shaped like a credential.
TOKEN=ghp_$(printf 'Q7r2%.0s' 1 2 3 4 5 6 7 8 9)

# learning ID TOPIC APPLIES-TO CONFIDENCE [BODY]: as hatch3r writes one.
learning () {
	body=$(printf '%s\nWhy: it failed once.' "${5:-Rule of $1.}") &&
	mkdir -p $LEARNINGS &&
	cat >"$LEARNINGS/$1.md" <<EOF
---
id: $1
topic: $2
applies-to: "$3"
confidence: $4
created: $(echo "$1" | cut -c 1-10)
integrity: sha256:$(printf %s "$body" | shasum -a 256 | cut -d ' ' -f 1)
---

$body
EOF
}

# consulted ARGUMENTS: "ID:CONFIDENCE" of each learning that is returned, on one line.
consulted () {
	git agentera learn consult --json "$@" | tr '{' '\n' |
	sed -n 's/^"id":"\([^"]*\)".*,"confidence":"\([a-z]*\)".*/\1:\2/p' | paste -s -d ' ' -
}

# submit ARGUMENTS: prints the id of the pending item.
submit () {
	git agentera evidence submit --json "$@" | sed -n 's/^{"id":"\([^"]*\)".*/\1/p' | grep .
}

# lesson SUBJECT: submits and promotes one.
lesson () {
	id=$(submit --class C --subject "$1" --symptom "The $1 test hung" --hypothesis "A lock is held") &&
	git agentera evidence promote --yes "$id" >/dev/null
}

# state NAME: of a card.
state () {
	git agentera evidence list --json | tr '{' '\n' |
	sed -n "s/^\"id\":\"$1\".*\"state\":\"\([a-z-]*\)\".*/\1/p"
}
