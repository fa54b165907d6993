name: Release

# A tag publishes. A run by hand does everything else.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # It also packs the tarball from which the main package is made.
  ci:
    uses: ./.github/workflows/ci.yml

  # Each addon is built and tried on its own kind of machine, so the C code needs no cross compiler.
  addon:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, os: ubuntu-24.04, library: libodoo_sdd.so }
          - { platform: linux-x64-musl, os: ubuntu-24.04, library: libodoo_sdd.so }
          - { platform: linux-arm64-gnu, os: ubuntu-24.04-arm, library: libodoo_sdd.so }
          - { platform: linux-arm64-musl, os: ubuntu-24.04-arm, library: libodoo_sdd.so }
          - { platform: darwin-x64, os: macos-15-intel, library: libodoo_sdd.dylib }
          - { platform: darwin-arm64, os: macos-15, library: libodoo_sdd.dylib }
          # With the C runtime inside, it needs no Visual C++ redistributable.
          - { platform: win32-x64-msvc, os: windows-2025, library: odoo_sdd.dll, rustflags: -C target-feature=+crt-static }
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      BUILD: cargo build --locked --release --features node
      ADDON: odoo_sdd.${{ matrix.platform }}.node
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable

      - name: Build
        if: runner.os != 'Linux'
        run: $BUILD
        env:
          RUSTFLAGS: ${{ matrix.rustflags }}
      - name: Build against glibc 2.28, the oldest that Node 22 runs on
        if: endsWith(matrix.platform, '-gnu')
        run: |
          docker run --rm -v "$PWD:/plugin" -w /plugin -v "$(rustc --print sysroot):/rust:ro" almalinux:8 \
            sh -c "dnf install -y gcc && PATH=/rust/bin:\$PATH $BUILD"
      - name: Build against musl, which must be linked dynamically in a shared library
        if: endsWith(matrix.platform, '-musl')
        run: |
          docker run --rm -v "$PWD:/plugin" -w /plugin -e RUSTFLAGS='-C target-feature=-crt-static' rust:1-alpine \
            sh -c "apk add musl-dev && $BUILD"
      - run: cp target/release/${{ matrix.library }} "$ADDON"

      - name: Try it
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: node .github/smoke.mjs "$ADDON"
      - name: Try it on Alpine
        if: endsWith(matrix.platform, '-musl')
        run: docker run --rm -v "$PWD:/plugin" -w /plugin node:22-alpine node .github/smoke.mjs "$ADDON"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.ADDON }}
          if-no-files-found: error

  publish:
    needs: [ci, addon]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      id-token: write # for provenance
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          path: built
          merge-multiple: true
      - run: node scripts/prebuilds.mjs built/dsh-odoo-sdd-rs-*.tgz built release

      - name: Publish the platforms, then the package that needs them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version=$(jq -r .version release/main/package.json)
          flags=(--access public --tag "$([[ $version == *-* ]] && echo next || echo latest)")
          if [[ $GITHUB_EVENT_NAME != push ]]; then
            flags+=(--dry-run)
          elif [[ $GITHUB_REF_NAME == "v$version" ]]; then
            flags+=(--provenance)
            registry=$(npm config get registry)
            echo "${registry#https:}:_authToken=\${NPM_TOKEN}" >> ~/.npmrc
          else
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json has $version."
            exit 1
          fi

          for folder in ./release/platforms/* ./release/main; do
            package=$(jq -r .name "$folder/package.json")@$version
            # So that a run that stopped half way can be run again.
            if [[ $(npm view "$package" version 2>/dev/null) == "$version" ]]; then
              echo "$package is published already"
            else
              npm publish "$folder" "${flags[@]}"
            fi
          done
