# Builds and smoke-tests the app on each system. A tag such as v0.2.0 also drafts a release with the downloads.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An app runs only on systems as new as the one that built it.
        # GitHub retires macos-15-intel, its last Intel Mac, in August 2027.
        system: [ubuntu-24.04, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Without constraints.txt: some of its versions have no wheel for the older Macs.
      - run: python -m pip install --prefer-binary ".[app]"
      - run: python app/build.py
      - run: python app/smoke.py
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: dist/swodes-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: downloads
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" downloads/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
