# For a tag such as v0.1.0, drafts a release with a binary for each platform and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The older Linux, so that its binaries start on newer ones too.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, file: driftpress }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, file: driftpress }
          - { runner: macos-15, target: aarch64-apple-darwin, file: driftpress }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, file: driftpress }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, file: driftpress.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      FILE: ${{ matrix.file }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable build --release --locked --target "$TARGET"
      - run: bash .github/release.sh pack "$GITHUB_REF_NAME" "$TARGET" "target/$TARGET/release/$FILE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: bash .github/release.sh checksums
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
