# For a tag such as v0.1.0, drafts a release with an archive and a wheel for each platform, and their checksums.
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
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, file: bin/driftpress }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, file: bin/driftpress }
          - { runner: macos-26, target: aarch64-apple-darwin, file: bin/driftpress }
          - { runner: macos-26-intel, target: x86_64-apple-darwin, file: bin/driftpress }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, file: Scripts/driftpress.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      FILE: ${{ matrix.file }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: python -m pip install --constraint .ci/constraints.txt maturin
      # Zig links against glibc 2.17, whatever the runner has, and maturin checks that it did.
      - if: runner.os == 'Linux'
        run: |
          python -m pip install --constraint .ci/constraints.txt ziglang
          maturin build --release --target "$TARGET" --out dist --zig --compatibility manylinux2014
      - if: runner.os != 'Linux'
        run: maturin build --release --target "$TARGET" --out dist
      - name: Install the wheel, try its binary, and pack that as the archive
        run: |
          python -m venv installed
          python -m pip --python installed install --no-index dist/*.whl
          bash .github/release.sh pack "$GITHUB_REF_NAME" "$TARGET" "installed/$FILE"
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: bash .github/release.sh checksums
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
