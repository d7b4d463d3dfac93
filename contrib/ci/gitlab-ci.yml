# Add this job to .gitlab-ci.yml, and set the CI/CD variable GIT_AGENTERA_URL
# to the address from which git-agentera can be cloned.
agentera:
  image: debian:stable
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - apt-get update
    - >-
      apt-get install -y git gcc make autoconf automake pkg-config libglib2.0-dev libyaml-dev
      libcjson-dev libpcre2-dev libcmark-dev libgit2-dev libsqlite3-dev
    - git clone --depth 1 "${GIT_AGENTERA_URL:?set this variable}" /opt/git-agentera
    - (cd /opt/git-agentera && autoreconf -i && ./configure && make -j"$(nproc)" && make install-exec)
  script:
    - git fetch origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}
    # A pipeline that no push started has no base, and a forced push may have left it behind.
    - git cat-file -e "$base^{commit}" 2>/dev/null || base=origin/$CI_DEFAULT_BRANCH
    - git -c agentera.trunk="$CI_DEFAULT_BRANCH" agentera check "$base..HEAD"
