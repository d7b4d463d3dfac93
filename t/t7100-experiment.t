#!/bin/sh
test_description='git agentera experiment: start, try, report and close'
# shellcheck source=t/lib-experiment.sh
. "$(dirname "$0")/lib-experiment.sh"

test_expect_success 'a run needs an evaluator and a bound, and has one exit signal' '
	lab &&
	test_expect_code 129 git agentera experiment start size --evaluator ./measure.sh 2>../err &&
	grep "^error: --max is required" ../err &&
	test_expect_code 129 git agentera experiment start size --max 3 &&
	test_expect_code 129 start --max 0 &&
	test_expect_code 129 start --max 3 --target soon &&
	test_expect_code 129 start --max 3 --target -5 --max-reverts 2 &&
	test_expect_code 1 git agentera experiment try -m early 2>../err &&
	grep "no experiment has been started" ../err &&
	is_clean
'

test_expect_success 'a baseline must be committed, green, readable and short of the target' '
	echo "# note" >>double.sh &&
	test_expect_code 1 start --max 3 2>../err &&
	grep "double.sh. has uncommitted changes" ../err &&
	git checkout -q double.sh &&
	for fault in "RED:does not pass" "UNREADABLE:metric is unreadable" "EXIT:exited with 3"
	do
		program 50 "${fault%:*}" && save &&
		test_expect_code 1 start --max 3 2>../err &&
		grep "${fault#*:}" ../err || return 1
	done &&
	program 100 && save &&
	test_expect_code 1 start --max 3 --target -100 2>../err &&
	grep "already meets the target" ../err &&
	is_clean && ! test -e $REGISTER
'

test_expect_success 'start opens the objective and the register' '
	git agentera experiment start "Size!" --evaluator ./measure.sh --max 20 --timeout 1 \
		--why "It: ships" >../out &&
	grep "Protected: measure.sh" ../out &&
	same "$(jq -c "[.row, .baseline_score, .max_iterations]" $REGISTER)" "[0,-100,20]" &&
	grep "direction: lower" $OBJECTIVE &&
	same "$(statuses)" baseline &&
	git agentera check &&
	test_expect_code 1 start --max 3 2>../err &&
	grep "under way" ../err
'

test_expect_success 'a strict improvement is kept' '
	program 90 &&
	git agentera experiment try -m "drop: a comment" --json >../row &&
	same "$(jq -c "[.row, .decision, .reason, .baseline_score, .score, .metric]" ../row)" \
		"[1,\"keep\",\"strict improvement\",-100,-90,90]" &&
	same "$(tail -n 1 $REGISTER)" "$(cat ../row)" &&
	same "$(size)" 90 &&
	grep "delta_vs_baseline: -10" $EXPERIMENTS &&
	is_clean
'

while IFS=: read -r bytes fault reason
do
	test_expect_success "$bytes bytes${fault:+ and $fault}: $reason" '
		program $bytes $fault && cp double.sh ../tried &&
		git agentera experiment try -m "$bytes $fault" --json >../row </dev/null &&
		same "$(jq -r ".decision + \" \" + .reason" ../row)" "revert $reason" &&
		same "$(size)" 90 &&
		git show "$(jq -r .head ../row):double.sh" | cmp - ../tried &&
		is_clean
	'
done <<EOF
95::no strict improvement
90:SAME:no strict improvement
50:RED:test red
50:UNREADABLE:metric unreadable
50:EXIT:evaluator failed
50:CHATTER:evaluator failed
50:HANG:evaluator failed
EOF

test_expect_success 'the time limit ends what the evaluator started' '
	grep "ran past the limit of 1 s" $REGISTER &&
	is_dead "$(cat "$HOME/sleeper")"
'

test_expect_success 'a change to the evaluator, or none at all, is refused and does not count' '
	test_expect_code 1 git agentera experiment try -m nothing 2>../err &&
	grep "no change to try" ../err &&
	program 80 && echo "# mine" >>measure.sh &&
	test_expect_code 1 git agentera experiment try -m cheat 2>../err &&
	grep "measure.sh. has changed" ../err &&
	git commit -q -m cheat measure.sh &&
	test_expect_code 1 git agentera experiment try -m cheat 2>../err &&
	grep "measure.sh. has changed" ../err &&
	git revert --no-edit HEAD &&
	same "$(size) $(count_lines <$REGISTER)" "80 9"
'

test_expect_success 'the command in the tracked objective is never run' '
	edit $OBJECTIVE "s|measurement: .*|measurement: touch ../ran|" &&
	git agentera experiment try -m smaller &&
	! test -e ../ran &&
	same "$(size)" 80
'

test_expect_success 'the log is compacted, and every commit passes the rules' '
	for bytes in 79 78 77
	do
		program $bytes && git agentera experiment try -m "to $bytes" || return 1
	done &&
	same "$(numbers $EXPERIMENTS)" "3 4 5 6 7 8 9 10 11 12" &&
	grep "EXP-1: Kept" $EXPERIMENTS &&
	git agentera check base..HEAD
'

test_expect_success 'the report draws the scores and lists each revert' '
	git agentera experiment report >../out &&
	grep "12 of 20; 5 kept, 7 reverted" ../out &&
	grep "Score: *-100 → -77" ../out &&
	grep "^0 *baseline █ *-100$" ../out &&
	grep "^4 *revert *\(░\)\{24\} *-50  50 RED" ../out &&
	grep "^4 *[0-9a-f]\{12\} test red: 50 RED" ../out &&
	same "$(git agentera experiment report --json | jq -c "[.final_score, .exit, (.rows | length)]")" \
		"[-77,null,13]"
'

test_expect_success 'close records the evidence in both files' '
	git agentera experiment close --reason "Small enough" &&
	grep "status: closed" $OBJECTIVE &&
	for file in $OBJECTIVE $EXPERIMENTS
	do
		grep "final_value: .77.$" $file && grep "reason: Small enough" $file || return 1
	done &&
	git commit -q -a -m "close" &&
	git agentera experiment report | grep "closed by hand" &&
	program 70 &&
	test_expect_code 1 git agentera experiment try -m late 2>../err &&
	grep "is closed" ../err
'

test_expect_success 'the bound ends a run, and going on is a new one' '
	lab && start --max 1 &&
	program 90 && git agentera experiment try -m one | grep "bound reached" &&
	program 80 &&
	test_expect_code 1 git agentera experiment try -m two 2>../err &&
	grep "is over" ../err &&
	git checkout -q double.sh &&
	start --max 9 --max-reverts 2 &&
	test -s .git/agentera/experiments/size.1.jsonl &&
	same "$(statuses)" "baseline kept baseline"
'

test_expect_success 'only reverts in a row end a run' '
	for bytes in 95 80 85 86
	do
		program $bytes && git agentera experiment try -m "to $bytes" >../out || return 1
	done &&
	grep "consecutive_reverts >= 2" ../out &&
	grep "status: open" $OBJECTIVE
'

test_expect_success 'a clone without the register can close the objective, but not try' '
	git clone -q . ../clone && cd ../clone &&
	program 70 &&
	test_expect_code 1 git agentera experiment try -m elsewhere size &&
	git agentera experiment close size &&
	grep "final_value: .80.$" $OBJECTIVE &&
	git agentera check
'

test_expect_success 'the target closes the objective' '
	lab && start --max 9 --target -80 &&
	program 80 && git agentera experiment try -m enough | grep "target reached" &&
	grep "status: closed" $OBJECTIVE && grep "closed_at: " $OBJECTIVE &&
	grep "^closure:" $EXPERIMENTS &&
	is_clean && git agentera check
'

test_expect_success 'a revert restores the change, and touches nothing else' '
	lab && mkdir lib && echo "*.env" >.gitignore && echo old >lib/old && echo file >node && save &&
	echo secret >my.env && echo notes >notes.txt &&
	start --max 9 &&
	echo later >later.c && git add later.c && git commit -q -m later &&
	add_decision caching && echo "- [ ] [fix] Mine" >>TODO.md &&
	git diff >../memory &&
	program 110 && git mv lib/old lib/new && chmod +x main.c && : >.gitignore &&
	rm node && mkdir node && echo leaf >"node/[a] *" && git add node &&
	git agentera experiment try -m sweeping &&
	git diff | cmp - ../memory &&
	git diff --quiet HEAD~2 HEAD -- . ":!.agentera" &&
	same "$(cat my.env notes.txt later.c node lib/old | xargs)" "secret notes later file old" &&
	! test -e lib/new &&
	same "$(git log --format=%h -- my.env notes.txt)" ""
'

test_expect_success 'what the evaluator leaves behind is no part of the next try' '
	program 120 LITTER && git agentera experiment try -m litter 2>../err &&
	grep "git stash" ../err &&
	same "$(size)" 100 &&
	git show stash:double.sh | grep formatted &&
	program 90 && git agentera experiment try -m next &&
	test -f litter && same "$(git log --format=%h -- litter)" ""
'

test_expect_success 'a hook that refuses leaves the change, and the try does not count' '
	lab && start --max 9 && program 90 &&
	veto "echo not today >&2; exit 1" &&
	test_expect_code 1 vetoed agentera experiment try -m refused 2>../err &&
	grep "not today" ../err &&
	same "$(size) $(count_lines <$REGISTER)" "90 1" &&
	git agentera experiment try -m allowed | grep "^try 1/9: keep"
'

test_expect_success 'a crash during the evaluation is settled as a revert' '
	program 50 CRASH &&
	test_expect_code 137 git-agentera experiment try -m crash &&
	same "$(decisions)" "keep pending" &&
	git agentera experiment report | grep "is pending" &&
	test_expect_code 1 git agentera experiment try -m nothing 2>../err &&
	grep "Try 2 was left pending" ../err &&
	same "$(decisions) $(size)" "keep revert 90" &&
	is_clean
'

test_expect_success 'the next change survives that, and is measured against the last keep' '
	program 50 CRASH && echo half >half.c && git add half.c &&
	test_expect_code 137 git-agentera experiment try -m crash &&
	program 95 && git add double.sh && cp double.sh ../tried &&
	git agentera experiment try -m next --json >../row &&
	same "$(decisions) $(size)" "keep revert revert revert 90" &&
	git show "$(jq -r .head ../row):double.sh" | cmp - ../tried &&
	! test -e half.c && is_clean
'

for moment in pre-commit:1:105 post-commit:1:105 pre-commit:2:105 post-commit:2:105 pre-commit:2:70 post-commit:2:70
do
	test_expect_success "a crash at $moment is finished by the next command" '
		lab && start --max 9 && program ${moment##*:} &&
		crash_in ${moment%%:*} $(echo $moment | cut -d : -f 2) experiment try -m first &&
		same "$(decisions)" pending &&
		git agentera experiment close &&
		case $moment in
		pre-commit:1:*) same "$(statuses) $(size)" "baseline 105" ;;
		*:70) same "$(decisions), $(statuses) $(size)" "keep, baseline kept 70" ;;
		*) same "$(decisions), $(statuses) $(size)" "revert, baseline discarded 100" &&
		   git diff --quiet base HEAD -- double.sh ;;
		esac
	'
done

test_expect_success 'a branch that is left during the evaluation gets its outcome later' '
	lab && start --max 9 && program 90 && git agentera experiment try -m first &&
	git branch elsewhere && program 95 SWITCH &&
	test_expect_code 1 git agentera experiment try -m second 2>../err &&
	grep "left pending on the branch .main" ../err &&
	is_clean && git switch -q main &&
	git agentera experiment close --json | jq -e .closed &&
	same "$(decisions) $(size)" "keep revert 90"
'

test_expect_success 'a signal ends the evaluator, and the change is reverted' '
	lab && start --max 9 && program 50 SIGNAL &&
	test_expect_code 143 git-agentera experiment try -m stopped &&
	same "$(decisions) $(size)" "revert 100" && is_clean
'

test_expect_success 'a damaged register is named, not trusted' '
	echo "{\"row\": 7}" >>$REGISTER && program 90 &&
	test_expect_code 1 git agentera experiment try -m more 2>../err &&
	grep "row 2 of .* is damaged" ../err
'

test_expect_success 'a score does not beat itself by a last digit' '
	lab && echo 0.30000000000000004 >score && save &&
	git agentera experiment start exact --max 3 \
		--evaluator "printf \"{\\\"pass\\\": true, \\\"score\\\": %s}\" \$(cat sco*)" &&
	echo more >>main.c &&
	git agentera experiment try -m same | grep "no strict improvement"
'

test_expect_success 'of two runs one must be named' '
	start --max 3 && program 90 &&
	test_expect_code 1 git agentera experiment try -m which 2>../err &&
	grep "are under way; name one" ../err &&
	git agentera experiment try -m this size | grep keep
'

test_expect_success 'the evaluator runs where it was started, and its files are found there' '
	lab && mkdir -p bench/cases tests && echo a >"bench/two words" && echo b >bench/cases/b.ini &&
	echo c >tests/c && ln -s ../measure.sh bench/link && save &&
	(
		cd bench &&
		git agentera experiment start size --max 3 --protect ../tests --json --evaluator \
			"cat \"two words\" link; cd cases && : --config=b.ini; cd ../.. && ./mea*" >../../row
	) &&
	same "$(jq -c ".protected | sort" ../row)" \
		"[\"bench/cases/b.ini\",\"bench/link\",\"bench/two words\",\"measure.sh\",\"tests\"]" &&
	echo d >tests/d &&
	test_expect_code 1 git agentera experiment try -m easier &&
	rm tests/d && program 90 &&
	git -C tests agentera experiment try -m smaller | grep keep
'

test_expect_success 'an evaluator that is not committed is protected too' '
	lab && cp measure.sh weigh.sh &&
	git agentera experiment start size --evaluator ./weigh.sh --max 3 &&
	program 120 && edit weigh.sh "s/-\$bytes,/0,/" &&
	test_expect_code 1 git agentera experiment try -m cheat 2>../err &&
	grep "weigh.sh.* belongs to the evaluator" ../err &&
	cp measure.sh weigh.sh && git agentera experiment try -m grow &&
	same "$(decisions)" revert
'

test_expect_success 'a protected file is watched even if it is too large to read' '
	lab && dd if=/dev/null of=samples bs=1024k seek=65 && start --max 3 --protect samples &&
	program 90 && echo easier >>samples &&
	test_expect_code 1 git agentera experiment try -m cheat 2>../err &&
	grep "samples.* belongs to the evaluator" ../err
'

test_expect_success 'an untracked file is named, and neither committed nor taken away' '
	lab && start --max 9 &&
	for bytes in 110 90; do
		echo local >.env$bytes && echo new >new$bytes.c && git add new$bytes.c && program $bytes &&
		git agentera experiment try -m "to $bytes" 2>../err && grep -x "  .env$bytes" ../err || return
	done &&
	same "$(decisions) $(cat .env110 .env90 | xargs) $(echo new*)" "revert keep local local new90.c" &&
	same "$(git log --all --format=%h -- ".env*")" ""
'

test_expect_success 'what stands where a revert puts a file back goes to the stash' '
	lab && echo file >node && mkdir out && echo old >out/db && save && start --max 9 &&
	echo out/ >>.git/info/exclude && git rm -q --cached out/db && echo rows >out/db &&
	rm node && mkdir node && echo leaf >node/leaf && program 110 &&
	git agentera experiment try -m sweeping 2>../err && grep "git stash" ../err &&
	same "$(cat node out/db | xargs)" "file old" &&
	same "$(git show stash^3:node/leaf stash^3:out/db | xargs)" "leaf rows"
'

test_expect_success 'a file that is added after a crash is part of the next try' '
	lab && start --max 9 && program 50 CRASH &&
	test_expect_code 137 git-agentera experiment try -m crash &&
	program 90 && echo new >new.c && git add new.c && git agentera experiment try -m next &&
	same "$(decisions) $(git show HEAD:new.c)" "revert keep new"
'

test_expect_success 'a try commits no token, though its revert may bring an old one back' '
	lab && token 1 >old.txt && save && start --max 9 && program 110 && token 2 >>main.c &&
	test_expect_code 1 git agentera experiment try -m leak 2>../err && grep "main.c:2:.*secret" ../err &&
	git checkout -q HEAD main.c && rm old.txt && git agentera experiment try -m "without $(token 3)" &&
	same "$(decisions) $(cat old.txt)" "revert $(token 1)" &&
	! git log -p | grep -e "$(token 2)" -e "$(token 3)"
'

test_expect_success 'the gain of a commit between tries is not that of the next try' '
	lab && start --max 9 && program 80 && git commit -q -a -m "by hand" &&
	program 90 && git agentera experiment try -m worse >../out &&
	grep "revert.*-90 against -80" ../out && same "$(size)" 80 && is_clean &&
	program 70 && echo new >new.c && git add new.c && git rm -q main.c &&
	git agentera experiment try -m better >../out &&
	grep "keep.*-70 against -80" ../out && same "$(size)" 70 && is_clean &&
	test -f new.c && ! test -e main.c && same "$(git stash list)" ""
'

test_expect_success 'an edit made while the tree is measured without the try is stashed' '
	lab && start --max 9 && program 80 LITTER && git commit -q -a -m "by hand" &&
	program 70 && git agentera experiment try -m better 2>../err &&
	same "$(decisions) $(size)" "keep 70" && git diff --quiet HEAD &&
	git show stash:double.sh | grep "# formatted"
'

test_expect_success 'a kill at that moment reverts the try' '
	lab && start --max 9 && program 80 CRASH && git commit -q -a -m "by hand" &&
	program 70 && test_expect_code 137 git agentera experiment try -m better &&
	git agentera experiment close && same "$(decisions) $(size)" "revert 80" &&
	git diff --quiet HEAD -- double.sh
'

test_done
