name: git agentera
description: Builds git-agentera, or takes it from the cache, and puts it and agentera-job on PATH

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        sum=$(find src githooks gitdrivers configure.ac Makefile.am /etc/os-release ! -type d -print0 |
          sort -z | xargs -0 cat | sha256sum)
        echo "sum=${sum%% *}" >>"$GITHUB_OUTPUT"

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/agentera
        key: agentera-${{ runner.arch }}-${{ steps.source.outputs.sum }}

    - shell: bash
      run: |
        "$GITHUB_ACTION_PATH/../quickstart" program "$RUNNER_TEMP/agentera"
        cp "$GITHUB_ACTION_PATH/job" "$RUNNER_TEMP/agentera/agentera-job"
        echo "$RUNNER_TEMP/agentera" >>"$GITHUB_PATH"
        echo AGENTERA_FORMAT=github >>"$GITHUB_ENV"
