#!/bin/sh
test_description='writing when the disk, git or the reader fails, or the program is killed

Each kind of write meets each fault, at its last step; with --long-tests, at every step.'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"
. "$AGENTERA_SOURCE/t/lib-knowledge.sh"

strace -o /dev/null true 2>/dev/null && test_set_prereq STRACE
command -v flock >/dev/null && test_set_prereq FLOCK
REAL_GIT=$(command -v git)
BREAK='echo fatal: broken >&2; exit 128'

# failing_git SUBCOMMAND ACTION: a folder whose git does that in place of the subcommand,
# or with an empty one, of all.
failing_git () {
	mkdir -p ../bin &&
	printf '#!/bin/sh\ncase " $* " in *" %s"*) %s ;; esac\nexec "%s" "$@"\n' "$1" "$2" "$REAL_GIT" >../bin/git &&
	chmod +x ../bin/git
}

# Root may write anywhere, until it gives that up.
test "$(id -u)" != 0 || mortal='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'
$mortal true 2>/dev/null && test_set_prereq MORTAL

# One line for each file that a user cares about, with all its text but the time of day,
# and one for each line of the configuration.
files () {
	find . -type f -size +0 ! -name '.agentera-draft-*' \
		\( ! -path './.git/*' -o -path './.git/info/*' -o -path './.git/agentera/hooks/*' \) -exec awk '
		FNR == 1 { printf "\n%s ", FILENAME }
		{ gsub(/[0-9][0-9]:[0-9][0-9][0-9:.]*/, ""); printf "%s|", $0 }' {} + | sort &&
	sort .git/config | sed 's/^/config /'
}

# is STATE...: the files are, all together, in one of those states.
is () {
	files >../now &&
	for state; do
		cmp -s "../$state" ../now && return
	done
	diff "../$1" ../now
}

each_is_old_or_new () {
	files >../now && ! grep -v -x -F -f ../old -f ../new ../now &&
	cut -d ' ' -f 1 ../now >../names &&
	! cut -d ' ' -f 1 ../old ../new | sort | uniq -d | grep -v -x -F -f ../names
}

no_draft () {
	! find . -name .git -prune -o -name '.agentera-draft-*' -print | grep .
}

restore () {
	cd .. && rm -rf project && cp -Rp saved project && cd project || return
}

# run [WRAPPER...]: the command of this row.
run () {
	eval "\"\$@\" git-agentera $command" </dev/null
}

# A leak cannot be looked for in a process that is traced.
traced () {
	ASAN_OPTIONS=detect_leaks=0 strace -o ../trace -e 'trace=/^(rename|unlink)' "$@"
}

# The calls that put a file in place or remove one, as CALL:when=N.
steps () {
	restore && run traced >/dev/null &&
	awk -F '(' '/ = 0$/ && !/\/(unsaved|receipts|cache\/[a-z]*)"|^unlink.*-draft-/ { last = $1 ":when=" n[$1] + 1; if (all) print last }
		{ n[$1]++ } END { if (!all) print last }' all="$TEST_LONG" ../trace
}

# A failure says why, and leaves all as it was or else a job that the same command finishes.
fails_with () {
	grep "$1" ../err && no_draft && each_is_old_or_new &&
	{ test "$leaves" = part || is old; } && run && is new
}

# ended STATUS CAUSE: it has done the whole job after all, or has failed for that cause.
ended () {
	if test "$1" = 0; then is new; else same "$1" 128 && fails_with "$2"; fi
}

on_a_full_disk () {
	restore && (ulimit -f 0 && test_expect_code 128 run) 2>&1 | cat >../err &&
	fails_with '^fatal: '
}

# shellcheck disable=SC2086 # $mortal is several words
in_read_only_folders () {
	test_have_prereq MORTAL || return 0
	restore && find . -name .git -prune -o -exec chmod a-w {} + &&
	{ run $mortal 2>../err; status=$?; } && chmod -R u+w . &&
	ended $status 'Permission denied'
}

with_a_broken_git () {
	restore && failing_git '' "$BREAK" &&
	{ run env PATH="$PWD/../bin:$PATH" 2>../err; ended $? broken; }
}

with_a_closed_pipe () {
	restore && mkfifo ../pipe && { : <../pipe & } &&
	{ wait && run >&9 2>&9; } 9>../pipe && is new
}

# After a kill the next run finishes the change, and then may make its own as well; but an entry
# is added only once.
at_each_step () {
	test_have_prereq STRACE || return 0
	points=$(steps) &&
	for step in $points; do
		restore && { run traced -e "inject=$step:error=EIO" 2>../err; ended $? 'I[a-z]*/[Oo][a-z]* error'; } &&
		restore && test_expect_code 137 run traced -e "inject=$step:signal=KILL" &&
		each_is_old_or_new && { run || :; } && { is new || { test "${command%% *}" != add && is twice; }; } &&
		{ no_draft || ! git status --porcelain -uall | grep draft-; } || return
	done
}

three_versions () {
	clash 3 && git show topic~3:$DECISIONS >base && cp $DECISIONS ours && git show topic:$DECISIONS >theirs
}

own_hooks () {
	plain_project 1 && mkdir .husky && git config core.hooksPath .husky
}

unmerged () {
	plain_project && part_ways && ! git merge topic
}

twins () {
	unmerged && git show :2:$DECISIONS >$DECISIONS && decision 4 theirs >>$DECISIONS && save
}

markdown () {
	fresh_repo && mkdir .agentera && printf '## Decision 1\n\nUse C.\n' >.agentera/DECISIONS.md &&
	printf '## Cycle 1\n\nBegan.\n' >.agentera/PROGRESS.md
}

planned () {
	plain_project 1 && printf '%s\n' 'header: {level: light, created: 2026-05-04, status: active, title: Go}' \
		'what: Speed' 'why: It is slow' 'tasks: [{number: 1, name: Run, status: complete}]' >.agentera/plan.yaml
}

learnt_twice () {
	fresh_repo && learning 2026-01-01-a x src high && learning 2026-01-02-b x src low
}

submitted () {
	fresh_repo && submit --class C -s uploads --hypothesis 'A lock' 'It hung' >../id
}

objective () {
	project 1 && git agentera experiment start size --max 3 --evaluator 'echo "{\"pass\": true, \"score\": 1}"'
}

# What a failure may leave of the change | the set-up | the command
while IFS='|' read -r leaves setup command <&8; do
	test_expect_success "${command%% -*}" '
		eval "$setup" && cp -Rp . ../saved && files >../old &&
		run && files >../new && ! cmp -s ../old ../new && { run || :; } && files >../twice &&
		on_a_full_disk && in_read_only_folders && with_a_broken_git && with_a_closed_pipe &&
		at_each_step
	'
done 8<<'ROWS'
part|plain_project 1|init
part|own_hooks && git agentera init|uninstall
none|three_versions|driver merge -- base ours theirs 7 $DECISIONS
part|unmerged|resolve
none|twins|repair
none|markdown|migrate
none|plain_project 1|add cycle --type fix --what Close --intent Leaks --verified 'Ran it and counted the sockets.'
none|plain_project 1|todo resolve ISS-2
none|planned|plan archive
none|plain_project 11|compact
none|fresh_repo|agent install claude
none|learnt_twice|learn consolidate
none|submitted|evidence promote --yes $(cat ../id)
none|objective|experiment close
ROWS

test_expect_success 'a row that cannot be appended leaves the others' '
	learnt_twice && git agentera learn outcome $(yes 2026-01-01-a | head -n 12) helpful && files >../old &&
	(ulimit -f 1 && test_expect_code 128 git agentera learn outcome 2026-01-01-a helpful) 2>&1 |
	grep "^fatal: cannot append" && is old
'

# cut_short: a repair that is killed when it has written the first of its three files.
cut_short () {
	twins && test_expect_code 137 traced -e inject=/^rename:when=3:signal=KILL git-agentera repair &&
	same "$(git diff --name-only)" $DECISIONS
}

test_expect_success STRACE 'a change that was cut short overwrites no later edit' '
	cut_short && echo "- Mine" >>CHANGELOG.md && git agentera todo add Rest &&
	grep "Built Decision 5" $PROGRESS && grep Mine CHANGELOG.md
'

test_expect_success STRACE 'nor is it finished once the user has undone it' '
	cut_short && git checkout -- . && git agentera todo add Rest && same "$(git diff --name-only)" TODO.md
'

test_expect_success STRACE,FLOCK 'a draft is never staged, and goes with the next write unless it is in use' '
	project 1 && test_expect_code 137 traced -e inject=/^rename:signal=KILL git-agentera set cycle 1 next=Rest &&
	! no_draft && is_clean &&
	flock .agentera-draft-in-use git agentera todo add Rest && rm .agentera-draft-in-use && no_draft
'

test_expect_success 'a second init that fails leaves the hooks in place' '
	for setup in "plain_project 1" own_hooks; do
		$setup && git agentera init && files >../old &&
		failing_git "--type=path" "$BREAK" && { env PATH="$PWD/../bin:$PATH" git-agentera init || :; } &&
		is old && git agentera doctor || return 1
	done
'

test_expect_success 'init and uninstall do not take a failure of git for a setting that is absent' '
	own_hooks && failing_git "--get core.hooksPath" "$BREAK" &&
	test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera init && git agentera init &&
	test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera uninstall && git agentera uninstall &&
	same "$(git config core.hooksPath)" .husky
'

# A merge that git has committed, at the moment before its post-merge hook runs.
unsettled_merge () {
	clash 3 && unhooked merge topic &&
	git rev-parse topic >.git/MERGE_HEAD && git rev-parse HEAD >../unsettled
}

test_expect_success 'a driver does not guess who keeps a number when git fails' '
	three_versions && failing_git for-each-ref "$BREAK" &&
	test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera driver merge -- base ours theirs 7 $DECISIONS 2>../err &&
	grep broken ../err && test_cmp $DECISIONS ours
'

test_expect_success 'settling changes nothing, whichever git fails' '
	unsettled_merge &&
	for command in cat-file merge-base unpack-objects update-index update-ref; do
		failing_git $command "$BREAK" &&
		test_expect_code 128 env PATH="$PWD/../bin:$PATH" git-agentera hook post-merge 0 2>../err &&
		grep "git agentera repair" ../err && is_clean &&
		same "$(git rev-parse HEAD)" "$(cat ../unsettled)" || return 1
	done &&
	git agentera hook post-merge 0 && rm .git/MERGE_HEAD && followed
'

test_expect_success 'after a kill at any step of settling, each file is whole and repair finishes' '
	for command in unpack-objects update-index update-ref; do
		unsettled_merge && failing_git $command "cat >/dev/null; kill -9 \$PPID; exit 1" &&
		{ PATH="$PWD/../bin:$PATH" git-agentera hook post-merge 0; test $? = 137; } &&
		rm .git/MERGE_HEAD && git fsck && git -c agentera.rule.mention-stale=off agentera check &&
		git agentera repair && save && followed || return 1
	done
'

# is_flushed NAME ARG...: the command syncs that file, renames it into place, and syncs its folder.
is_flushed () {
	name=$1 && shift && traced -e 'trace=/^(rename|fsync)' git-agentera "$@" &&
	same "$(grep -v '^[-+]' ../trace | grep -m 1 -B 1 -A 1 "/$name\"" | cut -c 1-5 | xargs)" "fsync renam fsync"
}

test_expect_success STRACE 'a crash record reaches the disk before the step that it describes' '
	twins && is_flushed unsaved repair &&
	project 1 && add_cycle draft && is_flushed journal checkpoint
'

# unheard ARG...: the command is killed when it has written, and not yet forgotten that.
unheard () {
	test_expect_code 137 traced -P "$PWD/.git/agentera/receipts" -e inject=/^unlink:signal=KILL git-agentera "$@"
}

while IFS='|' read -r setup command <&8; do
	test_expect_success STRACE "${command%% -*} is not repeated after a kill, unless it is asked for again" '
		eval "$setup" && eval "unheard $command" >../first && files >../new &&
		run >../again 2>../err && is new && grep "done this already" ../err && test_cmp ../first ../again &&
		run && ! is new
	'
done 8<<'ROWS'
plain_project 1|add cycle --json --type fix --what Close --intent Leaks --verified 'Ran it and counted the sockets.'
plain_project 1|todo add -t fix Rest
planned && edit .agentera/plan.yaml 's/complete}/pending}, {number: 2, name: Walk, status: pending}/'|plan start
fresh_repo|learn add -t style -a src 'Keep functions short.'
fresh_repo && lesson uploads|evidence observe uploads confirmed
learnt_twice|learn outcome 2026-01-01-a helpful
plain_project 1|report bypass --command review --reason 'Ship it'
ROWS

test_expect_success STRACE 'that holds after the write of another, but not once it is undone or old' '
	plain_project 1 && unheard todo add Rest && git agentera todo add Other && git agentera todo add Rest &&
	same "$(grep -c Rest TODO.md)" 1 &&
	unheard todo add Walk && git checkout -q TODO.md && git agentera todo add Walk && grep Walk TODO.md &&
	unheard todo add Run && edit .git/agentera/receipts "s/\"time\":[0-9]*/\"time\":1/" &&
	git agentera todo add Run && same "$(grep -c Run TODO.md)" 2
'

test_done
