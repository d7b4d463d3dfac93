# Copy this to .github/workflows/agentera.yml, and set the repository variable
# GIT_AGENTERA_URL to the address from which git-agentera can be cloned.
name: agentera

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Install git-agentera
        env:
          GIT_AGENTERA_URL: ${{ vars.GIT_AGENTERA_URL }}
        run: |
          sudo apt-get update
          sudo apt-get install -y autoconf automake pkg-config libglib2.0-dev libyaml-dev \
            libcjson-dev libpcre2-dev libcmark-dev libgit2-dev libsqlite3-dev
          git clone --depth 1 "${GIT_AGENTERA_URL:?set this variable}" "$RUNNER_TEMP/git-agentera"
          cd "$RUNNER_TEMP/git-agentera"
          autoreconf -i
          ./configure
          make -j"$(nproc)"
          sudo make install-exec

      # For a pull request, HEAD is the merge that the button would make.
      - name: Check the new commits
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
          TRUNK: ${{ github.event.repository.default_branch }}
        run: |
          # A new branch has no base, and a forced push may have left it behind.
          git cat-file -e "$BASE^{commit}" 2>/dev/null || BASE=origin/$TRUNK
          git -c agentera.trunk="$TRUNK" agentera check --format=github "$BASE..HEAD"
