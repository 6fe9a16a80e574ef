# Each job but the benchmarks runs one or two groups of the scripts in .ci/steps, and
# `bash .ci/run` runs all the groups on your own machine. The Linux jobs use a Debian container,
# because the scripts install Debian's packages.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    name: Lint
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare-container
      - run: bash .ci/run lint

  rust-linux:
    name: Rust tests (Linux)
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare-container
      - run: bash .ci/run rust linux

  rust:
    name: Rust tests (${{ matrix.system }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: macOS
            runner: macos-latest
          - system: Windows
            runner: windows-latest
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: rustup default 1.95
      - run: bash .ci/run rust

  python:
    name: Python and Java
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare-container
      - run: bash .ci/run python

  browser:
    name: Browser
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare-container
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: bash .ci/run browser

  packaging:
    name: Packaging and manual
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare-container
      - run: bash .ci/run packaging

  # This job only reports times, which are too noisy on a shared machine to fail a change. The guard
  # on speed is the instruction count in .ci/steps/linux/instructions.sh.
  benchmarks:
    name: Benchmarks
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is compared with its base commit.
          fetch-depth: 0
      - uses: ./.github/actions/prepare-container
      - run: bash benchmarks/speed/criterion.sh "$BASE" >> "$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - uses: actions/upload-artifact@v7
        with:
          name: criterion
          path: target/criterion
