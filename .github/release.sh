#!/usr/bin/env bash
# The steps of the release workflow, which write to dist/ in the current folder.
#
#   release.sh pack TAG TARGET BINARY   tries a binary, and packs it as driftpress-TARGET.tar.gz
#   release.sh checksums                lists the archives' and wheels' hashes in SHA256SUMS, and in
#                                       SOURCES what they were built from, for the Action
set -euo pipefail

repository=$(dirname "$0")/..

pack() {
  local tag=$1 target=$2 binary=$3 version
  version=$("$binary" --version)
  if [[ $version != "driftpress ${tag#v}" ]]; then
    echo "error: the tag is $tag, but the binary is $version" >&2
    exit 1
  fi

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  "$binary" init "$scratch/project"
  "$binary" build --root "$scratch/project"

  local name=driftpress-$target
  mkdir -p dist "$scratch/$name"
  cp "$binary" "$repository/README.md" "$scratch/$name"
  echo "driftpress is under Apache-2.0: https://www.apache.org/licenses/LICENSE-2.0" >"$scratch/$name/LICENSE"
  tar -czf "dist/$name.tar.gz" -C "$scratch" "$name"
}

checksums() {
  (cd "$repository" && bash action/sources.sh) >dist/SOURCES
  cd dist
  sha256sum -- driftpress-* >SHA256SUMS
}

case "${1:-} $#" in
  "pack 4") pack "$2" "$3" "$4" ;;
  "checksums 1") checksums ;;
  *)
    echo "usage: release.sh pack TAG TARGET BINARY | release.sh checksums" >&2
    exit 2
    ;;
esac
