name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# The compiler is pinned because the recorded ARM instruction counts belong to one version.
jobs:
  checks:
    name: Every check, on x86-64 and under emulation
    runs-on: ubuntu-24.04
    # .ci/run installs Debian packages, as root.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install what .ci/run expects
        run: |
          git config --global --add safe.directory '*'
          apt-get -qq update
          apt-get -qq install -y python3-pip python3-venv
          rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: CI_MINUTES=60 .ci/run

  arm:
    name: The suite on a real AArch64 core
    runs-on: ubuntu-24.04-arm
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: cargo test --locked --workspace
      - name: Known answers in release code, on every back end
        run: cargo study --check --backend all
      - name: Speed, for the run's summary
        run: cargo study --markdown "$GITHUB_STEP_SUMMARY"
