name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # The expected compiler errors are those of this version.
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
        env:
          RUSTUP_TOOLCHAIN: "1.95"

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      # Some tests run cargo offline.
      - run: cargo fetch --locked
      - run: cargo test --locked --workspace --no-fail-fast
      - run: cargo build --locked --package defence --features window

  miri:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install nightly --profile minimal --component miri,rust-src
      # Without rayon, whose deques Stacked Borrows rejects.
      - run: cargo +nightly miri test --locked -p ecs-runtime --no-default-features --test soundness
      # The loops of a release build.
      - run: cargo +nightly miri test --locked -p ecs-runtime --no-default-features --test soundness
        env:
          CARGO_PROFILE_TEST_DEBUG_ASSERTIONS: "false"
      # With threads, for data races. The pool's threads outlive a test.
      - run: cargo +nightly miri test --locked -p ecs-runtime --test soundness
        env:
          MIRIFLAGS: -Zmiri-tree-borrows -Zmiri-permissive-provenance -Zmiri-ignore-leaks
      # Saving and loading, in memory.
      - run: "cargo +nightly miri test --locked -p ecs-runtime --no-default-features --features history --test soundness saves::"
