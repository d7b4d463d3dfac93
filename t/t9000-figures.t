#!/bin/sh
test_description='the scripts behind the figures pass a right result, and fail a wrong one'
. "$(dirname "$0")/test-lib.sh"

export AGENTERA_BUILD PYTHONDONTWRITEBYTECODE=1
python3 -c 'import yaml' 2>/dev/null && test_set_prereq PYYAML

# measure STATUS SCRIPT [OPTION...]: runs it on this repository, into ../out.
measure () {
	status=$1 script=$2 && shift 2 &&
	test_expect_code "$status" python3 "$AGENTERA_SOURCE/t/perf/$script.py" . "$@" >../out
}

totals () {
	same "$(tail -n 1 ../out)" "$1"
}

test_expect_success PYYAML 'logs' '
	plain_project 2 && add_decision three && echo "See Decisions 1-3." >notes && save &&
	add_decision four && save &&
	measure 0 merge-logs && totals "2 merges, 2 clean, 0 in conflict, 0 wrong" &&
	measure 1 merge-logs --baseline union && grep "Decision 3" ../out
'

test_expect_success PYYAML 'a mention that stays behind is wrong' '
	fresh_repo && echo "* -agentera-mentions" >.gitattributes && mkdir .agentera &&
	{ echo decisions: && decision 1 one; } >$DECISIONS && save &&
	add_decision two && echo "See Decision 2." >notes && save && add_decision three && save &&
	measure 1 merge-logs && grep "notes: does not follow" ../out
'

test_expect_success 'the timing of commands covers each job' '
	plain_project && echo "See Decision 1." >README.md && save && measure 0 time-commands --runs 1 &&
	same "$(grep -c -E "^(status|prime|show|log|grep|why|commit of|merge) .*[0-9]\$" ../out)" 10
'

test_expect_success 'a changelog' '
	fresh_repo && printf "## Unreleased\n\n- One\n- Two\n" >CHANGELOG.md && save &&
	git checkout -b topic && echo "- Late" >>CHANGELOG.md && save &&
	git checkout main && edit CHANGELOG.md "s/Unreleased/1.0.0 - 2026-05-04/" && save &&
	git merge topic &&
	measure 0 merge-markdown && totals "1 merges, 1 clean, 0 in conflict, 0 wrong" &&
	measure 1 merge-markdown --baseline git && grep "put into 1.0.0: - Late" ../out
'

test_expect_success 'a changelog of another name' '
	fresh_repo && printf "## Unreleased\n\n- One\n" >NEWS.md && save &&
	git checkout -b topic && echo "- Two" >>NEWS.md && save &&
	git checkout main && echo "- Three" >>NEWS.md && save &&
	test_must_fail git merge topic && save &&
	measure 0 merge-markdown --file NEWS.md && totals "1 merges, 1 clean, 0 in conflict, 0 wrong"
'

test_expect_success 'records; a name in a path is listed, and not moved' '
	fresh_repo && mkdir -p docs/adr && echo "# 1. Cache" >docs/adr/0001-cache.md &&
	printf "See ADR-1.\nIt ran in /tmp/try-adr-1/home.\n" >notes && save &&
	git mv docs/adr/0001-cache.md docs/adr/0002-cache.md &&
	edit docs/adr/0002-cache.md s/1/2/ && edit notes s/1/2/ && save &&
	measure 0 renumber-records &&
	totals "1 commits, 1 records, 0 refused, 2 moved, 1 listed, 0 missed, 0 extra, 0 wrong" &&
	measure 1 renumber-records --baseline git && grep "3 missed" ../out
'

test_done
