name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # The Odoo lab needs Debian. This image adds Python 3.9, for Odoo 14, to Debian's 3.11, for Odoo 19.
      image: python:3.9-bookworm
      # Without an init, a stopped server stays a zombie and looks alive. The test of a full disk mounts a small one,
      # and DSH's sandbox makes namespaces.
      options: --init --privileged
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
          key: ci-${{ hashFiles('Cargo.lock', 'tests/host/**', 'tests/lab/*', '.ci/run') }}
          restore-keys: ci-
      - run: .ci/run

  # The end-to-end harness needs Debian, so these get the Rust tests and calls through the built addon.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # Resources are compiled in, and generated pages are compared byte for byte.
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
      - uses: Swatinem/rust-cache@v2
      - run: npm run build
      - run: node .github/smoke.mjs js/odoo_sdd.node
      - run: cargo test --locked --no-fail-fast

  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: dtolnay/rust-toolchain@stable
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: dsh-odoo-sdd-rs-*.tgz
          if-no-files-found: error

  # The versions between the lab's 14 and 19, from Odoo's official images.
  odoo:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        version: [16, 17, 18]
    runs-on: ubuntu-latest
    timeout-minutes: 75
    services:
      postgres:
        image: postgres:15
        env:
          POSTGRES_USER: odoo
          POSTGRES_PASSWORD: odoo
          POSTGRES_DB: postgres
        ports: ['127.0.0.1:5432:5432']
        options: --health-cmd "pg_isready -U odoo" --health-interval 5s --health-retries 12
    env:
      VERSION: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: tarball
      # The tests of a crash need an addon that is built for them.
      - uses: dtolnay/rust-toolchain@stable
      - uses: Swatinem/rust-cache@v2
      - name: Start Odoo
        run: |
          addons=/tmp/odoo/addons
          # Odoo may pass over an addons folder that holds no addon at start.
          mkdir -p "$addons/placeholder"
          touch "$addons/placeholder/__init__.py"
          echo "{'name': 'Placeholder', 'installable': False}" > "$addons/placeholder/__manifest__.py"
          printf '%s\n' '[options]' 'admin_passwd = only-for-tests' "addons_path = $addons" 'data_dir = /tmp/odoo/data' \
            'db_host = 127.0.0.1' 'db_user = odoo' 'db_password = odoo' 'http_interface = 127.0.0.1' \
            'max_cron_threads = 0' 'limit_time_real = 1200' > /tmp/odoo/odoo.conf

          .github/restart-odoo.sh -d sdd -i base --without-demo=all --stop-after-init
          test "$(docker wait odoo)" = 0
          docker cp --quiet odoo:/usr/lib/python3/dist-packages/odoo /tmp/odoo/source

          for setting in URL=http://127.0.0.1:8069 DB=sdd USERNAME=admin PASSWORD=admin MASTER_PASSWORD=only-for-tests \
            "ADDONS=$addons" "RESTART=$PWD/.github/restart-odoo.sh" SOURCE=/tmp/odoo/source; do
            echo "ODOO_TEST_${VERSION}_$setting"
          done >> "$GITHUB_ENV"
      - run: ODOO_SDD_TEST_TARBALL=$(echo dsh-odoo-sdd-rs-*.tgz) npm test -- --any-server
      - if: failure()
        run: docker logs odoo
