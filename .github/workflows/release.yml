# Builds the wheels, tests each on its own system, and attaches them to a tag's release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: grep -F "\"${GITHUB_REF_NAME#v}\"" src/extension/sphinx_anchorwatch/version.py
      - uses: mamba-org/setup-micromamba@v2
      - name: Build the wheels
        run: |
          sudo apt-get update
          sudo apt-get install -y autoconf automake pkg-config dpkg-dev mandoc
          python3 src/packaging/wheels.py dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
          if-no-files-found: error

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
    steps:
      - name: Keep the tests' files as they are
        run: git config --global core.autocrlf false && git config --global core.symlinks true
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: wheels
          path: dist
      - name: Install nginx for the TLS tests
        if: runner.os != 'Windows'
        run: |
          if [ "$RUNNER_OS" = macOS ]; then
            brew install nginx openssl
            echo "$(brew --prefix openssl)/bin" >>"$GITHUB_PATH"
          else
            sudo apt-get update && sudo apt-get install -y nginx-light libidn2-0
          fi
      - name: Install this system's wheel
        run: |
          python -m pip install pytest pytest-xdist sphinx myst-parser html5lib pyyaml
          python -m pip install --no-index --find-links dist anchorwatch
      - name: Run the tests
        working-directory: tests
        run: |
          BUILD_DIR=$(python -c 'from anchorwatch.__main__ import find_program; print(find_program().parent)')
          export BUILD_DIR
          python -m pytest -c pytest.ini -p posix_marks -nauto --dist=loadgroup \
            --ignore=test_units.py . install/check_installed.py
      - name: Pick the wheel for the action
        id: wheel
        run: |
          python -m pip download --no-index --find-links dist --dest own anchorwatch
          echo "path=$(echo own/*.whl)" >>"$GITHUB_OUTPUT"
          mkdir site && echo '<a id="a" href="#a">a</a>' >site/index.html
      - uses: ./src/action
        with:
          wheel: ${{ steps.wheel.outputs.path }}
          dir: site
          arguments: --offline

  release:
    needs: test
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: wheels
          path: dist
      - name: Attach the wheels
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/*.whl --clobber
