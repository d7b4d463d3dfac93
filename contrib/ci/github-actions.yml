# Copy this to .github/workflows/agentera.yml. Replace OWNER with whoever hosts git-agentera,
# COMMIT with the full id of the version to use, and main with your trunk. See agentera-forges(7).
name: agentera

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

jobs:
  check:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
      - uses: OWNER/git-agentera/contrib/ci@COMMIT
      - if: github.event_name == 'pull_request'
        run: agentera-job check-request "$GITHUB_BASE_REF"
      - if: github.event_name == 'push'
        env:
          BEFORE: ${{ github.event.before }}
        run: agentera-job check-push "$GITHUB_REF_NAME" "$BEFORE"

  catch-up:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    concurrency: agentera-${{ github.ref }}
    permissions:
      contents: write
      pull-requests: read
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          token: ${{ secrets.AGENTERA_TOKEN || github.token }}
      - uses: OWNER/git-agentera/contrib/ci@COMMIT
      - name: Catch up the open requests
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh pr list --base "$GITHUB_REF_NAME" --limit 1000 --json headRefName,isCrossRepository \
            --jq '.[] | select(.isCrossRepository | not) | .headRefName' |
            agentera-job catch-up "$GITHUB_REF_NAME"
      - name: Offer what repair would mend
        if: ${{ !cancelled() }}
        run: agentera-job offer "$GITHUB_REF_NAME"
