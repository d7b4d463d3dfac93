#!/bin/sh
test_description='what settling leaves as git, and the user, had it'
. "$(dirname "$0")/test-lib.sh"
. "$AGENTERA_SOURCE/t/lib-merge.sh"

command -v ssh-keygen >/dev/null && test_set_prereq SSH

test_expect_success '@{1} is the state before the operation' '
	clash && before=$(git rev-parse HEAD) && git merge topic && followed &&
	same "$(git rev-parse main@{1} HEAD@{1} ORIG_HEAD | uniq)" $before &&
	git reset -q --hard $before && before=$(git rev-parse topic) && git rebase main topic && followed &&
	same "$(git rev-parse topic@{1})" $before
'

test_expect_success SSH 'the merge of a signed tag keeps that tag' '
	clash && ssh-keygen -q -t ed25519 -N "" -f ../key &&
	git -c gpg.format=ssh -c user.signingKey="$PWD/../key" tag -s -m ready ready topic &&
	git merge ready && followed && git cat-file commit HEAD | grep "^mergetag object $(git rev-parse topic)"
'

test_expect_success 'a commit that was tagged or pushed at a stop is not replaced' '
	for publish in "git tag early" "git update-ref refs/remotes/origin/early HEAD"; do
		clash && git switch -q topic &&
		GIT_SEQUENCE_EDITOR="sed -i.bak 2s/^pick/edit/" git rebase -i main && $publish &&
		early=$(git rev-parse HEAD) && git rebase --continue && followed &&
		same "$(git rev-parse HEAD^)" $early || return 1
	done
'

test_expect_success 'nothing of the user is staged or committed along' '
	clash && git merge --no-commit topic && echo "- Unstaged" >>CHANGELOG.md && git commit --no-edit &&
	same "$(git status --porcelain)" " M CHANGELOG.md" && ! git grep Unstaged HEAD &&
	same "$(tail -n 2 CHANGELOG.md | xargs)" "- Caching (Decision 5) - Unstaged"
'

test_expect_success 'behind a clean filter, a mention is listed and the file stays whole' '
	project && echo "secret.txt filter=rot" >>.gitattributes && save &&
	git config filter.rot.clean "tr a-z n-za-m" && git config filter.rot.smudge "tr a-z n-za-m" &&
	part_ways && on topic "echo \"As Decision 4 says\" >secret.txt" && git merge topic 2>../err &&
	followed && grep "^secret.txt:1:" ../err && same "$(cat secret.txt)" "As Decision 4 says"
'

test_expect_success 'a stacked branch gets no empty copies of its parent' '
	clash && git branch child topic && on child "echo child >child.c" &&
	git rebase main topic && git rebase topic child && followed &&
	same "$(git rev-list --count topic..child)" 1
'

test_expect_success 'a rebase that amends each commit, or gets one more at a stop' '
	clash && git rebase --exec "git commit -q --amend --no-edit --no-verify --signoff" main topic && followed &&
	clash && GIT_SEQUENCE_EDITOR="sed -i.bak 2s/^pick/edit/" git rebase -i main topic &&
	echo new >new.c && save && git rebase --continue && followed && same "$(git rev-list --count main..)" 4
'

test_expect_success 'the post-rewrite hook of the user hears of commits that live' '
	plain_project && printf "#!/bin/sh\ncat >>../rewritten\n" >.git/hooks/post-rewrite &&
	chmod +x .git/hooks/post-rewrite && git agentera init && save && part_ways &&
	git rebase main topic && followed &&
	same "$(cut -d" " -f2 ../rewritten | xargs)" "$(git rev-list --reverse main.. | xargs)"
'

test_done
