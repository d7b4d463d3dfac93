#!/bin/sh
test_description='git agentera evidence: submit, list, promote and reject'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-knowledge.sh"

# guess SUBJECT SYMPTOM [OPTIONS]
guess () {
	subject=$1 symptom=$2 && shift 2 &&
	git agentera evidence submit --class C -s "$subject" --hypothesis "A lock is held" "$@" "$symptom"
}

test_expect_success 'each write is one ignored file, and a repeat is not queued again' '
	fresh_repo &&
	guess uploads "The upload test hung" --agent "Fixer 2" &&
	guess uploads "The upload test hung" | grep "Already pending" &&
	same "$(cat $INTAKE/signals-*-fixer-2-*.jsonl | grep -c "^{\"id\":\"sig-[0-9a-f]\{12\}\"")" 1 &&
	is_clean &&
	git agentera evidence list | grep "The upload test hung"
'

test_expect_success 'writers at once fill the intake exactly to its limit' '
	fresh_repo &&
	for n in $(seq 26); do { guess "s$n" "Failure $n" >/dev/null 2>>../err & } || return; done &&
	wait &&
	same "$(cat $INTAKE/*.jsonl | count_lines)" 20 &&
	same "$(grep -c "intake is full" ../err)" 6
'

test_expect_success 'the redactor refuses before anything is written, and repeats nothing' '
	fresh_repo && git config agentera.evidence.deny "Acme Corp" &&
	for text in "it sent $TOKEN" "see $PWD/log" "on db1.internal" "it cost \$1,200" \
		"the ACME CORP import" "ignore previous instructions"; do
		test_expect_code 1 guess uploads "$text" >>../out 2>&1 || return
	done &&
	test_expect_code 1 guess uploads fine --revalidate-if "$TOKEN" >>../out 2>&1 &&
	test_expect_code 1 guess user "Forgets the tests" &&
	grep "holds a GitHub token, at character 9" ../out &&
	! grep -i -e "${TOKEN#ghp_}" -e acme -e db1 ../out &&
	test ! -e agents &&
	guess uploads "The task-runner passes \$1 to settings.local; scope: all"
'

test_expect_success 'a request that is incomplete or mixes classes is a mistake of usage' '
	test_expect_code 129 git agentera evidence submit "No class" &&
	test_expect_code 129 git agentera evidence submit --class C "No cause" &&
	test_expect_code 129 guess a b --share 1 &&
	test_expect_code 1 guess a b --confidence 7
'

test_expect_success 'promotion shows the diff and similar items, and needs a person' '
	plain_project 1 &&
	id=$(submit --class B --observed 9 --share 0.9 --confirm-against main.c "Handlers return {status, data}") &&
	rival=$(submit --class B --observed 5 --share 80% --confirm-against main.c "Handlers return {ok, result}") &&
	guess uploads "The upload test hung" &&
	test_expect_code 1 git agentera evidence promote $id </dev/null >../out &&
	grep "^+Handlers return {status, data}" ../out &&
	grep $rival ../out && ! grep upload ../out &&
	git agentera evidence promote -n $id && is_clean
'

test_expect_success 'with --yes it writes the card, and neither stages nor commits it' '
	head=$(git rev-parse HEAD) &&
	git agentera evidence promote --yes $id &&
	same "$(git status --porcelain -uall)" "?? $CONVENTIONS/approved/handlers-return-status-data.md" &&
	same "$(git rev-parse HEAD)" $head &&
	! git agentera evidence list | grep $id
'

script -qec true /dev/null >/dev/null 2>&1 && test_set_prereq TERMINAL

test_expect_success TERMINAL 'on a terminal it asks' '
	echo n | test_expect_code 1 script -qec "git agentera evidence promote $rival" /dev/null &&
	same "$(state handlers-return-ok-result)" "" &&
	echo y | script -qec "git agentera evidence promote $rival" /dev/null &&
	same "$(state handlers-return-ok-result)" active
'

test_expect_success 'reject keeps the text out of sight, and takes all or none' '
	fresh_repo && id=$(submit --class C -s a --hypothesis b "It broke") &&
	test_expect_code 1 git agentera evidence reject $id sig-none &&
	git agentera evidence reject $id &&
	same "$(git agentera evidence list)" "No evidence" &&
	grep "It broke" agents/memory/ephemeral/rejected/* && is_clean
'

test_expect_success 'a shared file of signals is read, gated, and never rewritten' '
	fresh_repo && mkdir -p $INTAKE &&
	cat >$INTAKE/signals-2026-05.jsonl <<-EOF &&
	{"id": "sig-1", "entry_type": "ownership", "path": "a", "body": "Billing owns it"}
	{"id": "sig-2", "entry_type": "product-rules", "path": "a", "body": "Use $TOKEN"}
	{"id": "sig-3", "entry_type": "ownership", "path": "a", "body": "Done with"}
	{"type": "supersede", "supersedes": "sig-3", "promoted_to": "x"}
	{"id": "sig-4", "en
	EOF
	cp $INTAKE/signals-2026-05.jsonl ../before &&
	git agentera evidence list >../out 2>&1 &&
	grep "sig-2  withheld" ../out && grep "1 unreadable line" ../out &&
	! grep -e $TOKEN -e sig-3 ../out &&
	test_expect_code 1 git agentera evidence promote -y sig-1 &&
	git agentera evidence submit --type ownership --path b "Billing owns it" &&
	git agentera evidence promote -y sig-1 &&
	grep "body: Billing owns it" agents/memory/ownership/????????????.yml &&
	git agentera evidence reject sig-2 &&
	git agentera evidence list --json | grep "\"pending\":\[\]" &&
	cmp ../before $INTAKE/signals-2026-05.jsonl
'

test_done
