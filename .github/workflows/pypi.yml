# Once a maintainer has published a release, uploads its wheels to PyPI.
# PyPI must first have this workflow, with the environment `pypi`, as a trusted publisher.
name: PyPI

on:
  release:
    types: [published]

permissions:
  contents: read
  id-token: write

jobs:
  upload:
    runs-on: ubuntu-latest
    environment: pypi
    steps:
      - run: gh release download "$TAG" --repo "$GITHUB_REPOSITORY" --pattern '*.whl' --dir dist
        env:
          TAG: ${{ github.event.release.tag_name }}
          GH_TOKEN: ${{ github.token }}
      - uses: pypa/gh-action-pypi-publish@release/v1
