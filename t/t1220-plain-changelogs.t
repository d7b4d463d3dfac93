#!/bin/sh
test_description='changelogs whose versions are not Markdown headings'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

markdown CHANGELOG.md merges_to 'a late line and its label stay out of a release that opens with =' <<'EOF'
= Tool 2.x.x branch released xxxx-xx-xx

API Changes
   * Quote paths

= Tool 2.0.0 branch released 2026-01-05
----
= Tool 2.1.0 branch released 2026-03-01

API Changes
   * Quote paths

= Tool 2.0.0 branch released 2026-01-05
----
= Tool 2.x.x branch released xxxx-xx-xx

API Changes
   * Quote paths
   * Flush logs

= Tool 2.0.0 branch released 2026-01-05
----
= Tool 2.x.x branch released xxxx-xx-xx

API Changes
   * Flush logs

= Tool 2.1.0 branch released 2026-03-01

API Changes
   * Quote paths

= Tool 2.0.0 branch released 2026-01-05
EOF

markdown CHANGELOG.md merges_to 'a row of tildes underlines a title, and opens no code' <<'EOF'
~~~~~~~~~~
1.1 (next)
~~~~~~~~~~

Fixes
^^^^^

- Quote paths
----
~~~~~~~~~~~~~~~~
1.1 (2026-03-01)
~~~~~~~~~~~~~~~~

Fixes
^^^^^

- Quote paths
----
~~~~~~~~~~
1.1 (next)
~~~~~~~~~~

Fixes
^^^^^

- Quote paths
- Flush logs
----
~~~~~~~~~~
Unreleased
~~~~~~~~~~

Fixes
^^^^^

- Flush logs

~~~~~~~~~~~~~~~~
1.1 (2026-03-01)
~~~~~~~~~~~~~~~~

Fixes
^^^^^

- Quote paths
EOF

# late OPEN RELEASE: we make the one heading into the other, and they add a line.
late () {
	printf '%b\n\n- Quote paths\n%b----\n' "$1" "" "$2" "" "$1" "- Flush logs\n" >"$HOME/texts" &&
	texts <"$HOME/texts" &&
	printf '%b\n\n- Flush logs\n\n%b\n\n- Quote paths\n' "$1" "$2" >expect &&
	drive CHANGELOG.md && test_cmp expect ours
}

test_expect_success 'a version may be bold, bare or underlined' '
	late "**Unreleased**" "**1.1.0 - 2026-03-01**" &&
	late "**Unreleased**" "**v1.1.0** (March 1st, 2026)" &&
	late "Unreleased" "Version 1.1.0 (1 Mar 2026)" &&
	late "Unreleased:" "1.1.0:" &&
	late "Unreleased" "tool 1.1.0 (2026-03-01)" &&
	late "== Unreleased" "== 1.1.0 / 2026-03-01" &&
	late "Unreleased\n~~~~~~~~~~" "1.1.0\n~~~~~" &&
	late "Unreleased\n==========" "1.1.0\n====="
'

markdown CHANGELOG.md merges_to 'a sentence, a date and a line of code are no versions' <<'EOF'
## Unreleased

Version 2.0 drops the old flags.

2026.03.01

~~~
make

1.2.0
~~~

- Quote paths
----
## 1.1.0 - 2026-03-01

Version 2.0 drops the old flags.

2026.03.01

~~~
make

1.2.0
~~~

- Quote paths
----
## Unreleased

Version 2.0 drops the old flags.

2026.03.01

~~~
make

1.2.0
~~~

- Quote paths
- Flush logs
----
## Unreleased

- Flush logs

## 1.1.0 - 2026-03-01

Version 2.0 drops the old flags.

2026.03.01

~~~
make

1.2.0
~~~

- Quote paths
EOF

test_expect_success 'release writes its heading as the file does' '
	fresh_repo && printf "**Unreleased**\n\n- Tabs\n\n**1.0.0 - 2026-01-05**\n\n- First\n" >CHANGELOG.md && save &&
	git agentera release 1.1.0 && grep -x "\*\*1.1.0 - 2...-..-..\*\*" CHANGELOG.md
'

test_expect_success 'a line that opens with a lone CR is no part of the heading above it' '
	fresh_repo && printf "Unreleased\n\r\302\267\n\n- Tabs\n" >CHANGELOG.md && save &&
	git agentera release 1.1.0 && grep -x "\[1.1.0\] .* 2...-..-.." CHANGELOG.md &&
	same "$(grep -c . CHANGELOG.md)" 4
'

markdown CHANGELOG.md merges_to 'both give the open version one title, with different underlines' <<'EOF'
Unreleased
----------

- Tabs
----
1.1 (unreleased)
----------

- Tabs
- Ours
----
1.1 (unreleased)
----------------

- Tabs
- Theirs
----
1.1 (unreleased)
----------

- Tabs
- Ours
- Theirs
EOF

markdown CHANGELOG.md merges_to 'both add one version, and one underline is too short' <<'EOF'
1.0 (2026-01-05)
~~~~~~~~~~~~~~~~

- First
----
1.1 (unreleased)
~~~~~~~~~~~~~~~~

- Ours

1.0 (2026-01-05)
~~~~~~~~~~~~~~~~

- First
----
1.1 (unreleased)
~~~~~~

- Theirs

1.0 (2026-01-05)
~~~~~~~~~~~~~~~~

- First
----
1.1 (unreleased)
~~~~~~~~~~~~~~~~

- Ours
- Theirs

1.0 (2026-01-05)
~~~~~~~~~~~~~~~~

- First
EOF

# fixed BEFORE AFTER: a changelog before and after a cycle that fixes something.
fixed () {
	fresh_repo && printf "%b" "$1" >CHANGELOG.md &&
	git agentera add cycle --type fix --what Sockets --intent Less --verified "Ran it and saw one socket." &&
	printf "%b" "$2" | diff - CHANGELOG.md
}

test_expect_success 'a new line goes under the name and the form that the file has for its group' '
	fixed "## Unreleased\n\n### Bug Fixes\n\n- Tabs\n" "## Unreleased\n\n### Bug Fixes\n\n- Tabs\n- Sockets\n" &&
	old="1.0\n---\n\nAdded\n~~~~~\n\n- First\n" &&
	fixed "Unreleased\n__________\n\n$old" "Unreleased\n__________\n\nFixed\n~~~~~\n\n- Sockets\n\n$old" &&
	old="= 1.0\n\nBug fixes:\n\n- First\n" &&
	fixed "$old" "= Unreleased\n\nBug fixes:\n\n- Sockets\n\n$old" &&
	old="1.0\n---\n\n- First\n" &&
	fixed "$old" "Unreleased\n----------\n\nFixed:\n\n- Sockets\n\n$old"
'

test_done
