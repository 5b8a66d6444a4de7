# Checks the figures in every pull request. Copy it to .github/workflows/.
name: Figures

on:
  pull_request:
  # A binary that was compiled and cached on the default branch serves every pull request.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The summary needs the records at the pull request's base.
          fetch-depth: 0
      - uses: OWNER/driftpress@main
        with:
          files: README.md
