#!/bin/sh
test_description='uncommitted mentions, when HEAD goes to a commit with other numbers'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

# Topic has Decision 4. The branch "ahead" is topic after a merge that has made it 5.
behind () {
	project && echo old | tee a.c b.c >/dev/null && save && part_ways &&
	git switch -q -c ahead topic && git merge -q main && git switch -q topic
}

cite () {
	for file; do echo "/* Decision 4 */" >>"$file"; done
}

test_expect_success 'a fast-forward moves them, staged or not, and lists the untracked' '
	behind && cite a.c b.c new.c loose.c && git add b.c new.c && git merge ahead 2>../err &&
	same "$(git status --porcelain | xargs)" "M a.c M b.c A new.c ?? loose.c" &&
	same "$(cat a.c b.c new.c loose.c | tr -cd 0-9)" 5554 && git diff --quiet b.c new.c &&
	same "$(sed -n "/^warning/,\$p" ../err | sed 1d)" "loose.c:1: Decision 4 → 5"
'

test_expect_success 'and in a record, whose ignored attachments follow' '
	fresh_repo && mkdir -p docs/adr && echo "# 1. One" >docs/adr/0001-one.md && echo "*.tmp" >.gitignore &&
	save && git agentera init && save &&
	on topic "mkdir docs/adr/0002-theirs && echo \"# 2. Theirs\" >docs/adr/0002-theirs/README.md" &&
	echo "# 2. Ours" >docs/adr/0002-ours.md && save && git switch -q -c ahead topic && git merge -q main &&
	git switch -q topic && echo notes >docs/adr/0002-theirs/notes.tmp && echo "See ADR-2." >>docs/adr/0001-one.md &&
	git merge ahead && grep "See ADR-3" docs/adr/0001-one.md && test -f docs/adr/0003-theirs/notes.tmp
'

test_expect_success 'they stay when it moves nothing' '
	behind && cite a.c && git switch -q main && git switch -q -c slow HEAD^ &&
	git merge main 2>../err && test_must_be_empty ../err && grep "Decision 4" a.c
'

refused_until_repaired () {
	test_must_fail git commit -am more 2>../err && grep mention-stale ../err &&
	git agentera repair && git commit -am more && grep "Decision 5" a.c
}

for way in "merge ahead" "rebase ahead"; do
	test_expect_success "a stash and an autostash are caught after git $way" '
		behind && cite a.c && git stash -q && git $way && git stash pop && refused_until_repaired &&
		behind && cite a.c && git $way --autostash && refused_until_repaired
	'
done

squashed_elsewhere () {
	behind && git switch -q -c landed main && git merge -q --squash topic && git commit -qm squashed &&
	git switch -q topic
}

test_expect_success 'a stash is caught on the trunk that has squashed its branch' '
	squashed_elsewhere && cite a.c && git stash -q && git switch -q main && git merge landed &&
	git stash pop && refused_until_repaired &&
	squashed_elsewhere && cite a.c && git stash -q && git switch -q landed 2>../err && grep "your stash" ../err &&
	git switch -q main && git switch -q landed 2>../err && test_must_be_empty ../err &&
	git stash pop && refused_until_repaired
'

test_expect_success 'a stash that goes back to its own branch is right as it is' '
	squashed_elsewhere && cite a.c && git stash -q && git switch -q landed && git switch -q topic &&
	git stash pop && git commit -am more && git agentera check && grep "Decision 4" a.c
'

test_expect_success 'a switch lists the lines that it takes along' '
	squashed_elsewhere && cite a.c b.c && git add b.c && git switch -q landed 2>../err &&
	same "$(sed 1d ../err | xargs)" "a.c:2: Decision 4 → 5 b.c:2: Decision 4 → 5" &&
	same "$(cat a.c b.c | tr -cd 0-9)" 44
'

test_done
