# Add this to .gitlab-ci.yml, and set three CI/CD variables; see agentera-forges(7).
#   GIT_AGENTERA_URL     from where git-agentera can be cloned
#   GIT_AGENTERA_COMMIT  the full id of the version to use
#   AGENTERA_TOKEN       protected and masked: a token with read_api and write_repository
.agentera:
  image: debian:12
  variables:
    GIT_DEPTH: "0"
  cache:
    key: agentera-debian12-$GIT_AGENTERA_COMMIT
    paths: [.agentera-program]
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates curl jq
    - git init -q /opt/agentera
    - git -C /opt/agentera fetch -q --depth 1 "${GIT_AGENTERA_URL:?}" "${GIT_AGENTERA_COMMIT:?}"
    - git -C /opt/agentera checkout -q FETCH_HEAD
    - /opt/agentera/contrib/quickstart program "$CI_PROJECT_DIR/.agentera-program"
    - cp .agentera-program/git-agentera /usr/local/bin
    - cp /opt/agentera/contrib/ci/job /usr/local/bin/agentera-job

agentera-request:
  extends: .agentera
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - agentera-job check-request "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"

agentera-trunk:
  extends: .agentera
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - agentera-job check-push "$CI_DEFAULT_BRANCH" "$CI_COMMIT_BEFORE_SHA"

agentera-catch-up:
  extends: .agentera
  resource_group: agentera
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $AGENTERA_TOKEN
  script:
    # The token stays in the environment, since a runner may keep the clone for another job.
    - |
      export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=remote.origin.pushurl GIT_CONFIG_KEY_1=credential.helper
      export GIT_CONFIG_VALUE_0="$CI_SERVER_PROTOCOL://agentera@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git"
      export GIT_CONFIG_VALUE_1='!answer () { echo "password=$AGENTERA_TOKEN"; }; answer'
    - |
      page=1
      : >/tmp/branches
      while :; do
        curl -fsSG -o /tmp/page -H "PRIVATE-TOKEN: $AGENTERA_TOKEN" -d state=opened -d per_page=100 \
          -d "page=$page" --data-urlencode "target_branch=$CI_DEFAULT_BRANCH" \
          "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests"
        test "$(jq length /tmp/page)" -gt 0 || break
        jq -r '.[] | select(.source_project_id == .target_project_id) | .source_branch' /tmp/page >>/tmp/branches
        page=$((page + 1))
      done
    - agentera-job offer "$CI_DEFAULT_BRANCH" -o merge_request.create
    - agentera-job catch-up "$CI_DEFAULT_BRANCH" </tmp/branches
