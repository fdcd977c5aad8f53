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
    name: ${{ matrix.jobs }}
    strategy:
      fail-fast: false
      # The default jobs of .ci/run, with a row for those that share a build. Its job `runner` checks this list.
      matrix:
        jobs:
          - test public-answers test-avx2-vaes test-avx512-aesni test-avx512-vaes test-old-x86
          - test-aarch64 counts-aarch64 ct-aarch64 dead-stack-aarch64
          - test-armv7 counts-armv7 arm-marks ct-armv7
          - ct-valgrind ct-avx2-vaes ct-avx512-aesni ct-avx512-vaes dead-stack demo
          - test-compact-powerpc
          - test-portable
          - answers-x32
          - answers-avr
          - answers-m0-compact ct-m0-compact firmware
          - answers-m4 counts-m4
          - answers-riscv32 ct-riscv32
          - answers-wasm32
          - build-windows
          - build-uefi
          - build-softfloat
          - small-stack
          - rust-1.89
          - oldest-dependencies
          - format clippy rustdoc features
          - clippy-other-targets
          - downstream
          - cobblestone
          - licences
          - scripts layers runner
    runs-on: ubuntu-24.04
    # .ci/run installs Debian packages, as root.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install what .ci/run expects
        run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run ${{ matrix.jobs }}

  arm:
    name: The suite on a real AArch64 core
    runs-on: ubuntu-24.04-arm
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: cargo test --locked --workspace
      - name: Known answers in release code, on every back end
        run: cargo study --check --backend all
      - name: Speed, for the run's summary
        run: cargo study --markdown "$GITHUB_STEP_SUMMARY"
