name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # The Odoo lab needs Debian. This image adds Python 3.9, for Odoo 14, to Debian's 3.11, for Odoo 19.
      image: python:3.9-bookworm
      # Without an init, a stopped server stays a zombie and looks alive.
      options: --init
    env:
      # The cache action and .ci/run must agree on one folder, whatever HOME is in the container.
      XDG_CACHE_HOME: /var/cache/ci
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: clippy, rustfmt
      - uses: actions/cache@v4
        with:
          path: /var/cache/ci
          key: ci-${{ hashFiles('Cargo.lock', 'tests/host/*', 'tests/lab/*', '.ci/run') }}
          restore-keys: ci-
      - run: .ci/run
