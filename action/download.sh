#!/usr/bin/env bash
# Puts the released driftpress in the current folder, if there is one that suits this Action.
#
#   download.sh SOURCES   where SOURCES is what sources.sh prints for the Action's own
#
# It fails only if the download is damaged. If there is none to use, it says why and leaves no binary.
set -euo pipefail

none() {
  echo "No released binary is used: $1."
  exit
}

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) none "none is made for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
[[ -n ${ACTION_REPOSITORY:-} ]] || none "the Action is a local folder"

tag=v$(awk -F '"' '/^version = / { print $2; exit }' "$GITHUB_ACTION_PATH/Cargo.toml")
release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$tag
archive=driftpress-$target.tar.gz

fetch() {
  curl --fail --silent --show-error --location --retry 2 --max-time 120 --output "$1" "$release/$1" ||
    none "$1 of release $tag cannot be fetched"
}

# A branch keeps the version of its last release, whose binary would check by older rules.
fetch SOURCES
[[ $(<SOURCES) == "$1" ]] || none "release $tag was built from other sources"

fetch SHA256SUMS
fetch "$archive"
sha256() { if type -P sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }
sum=$(sha256 <"$archive")
if ! grep -qxF "${sum:0:64}  $archive" SHA256SUMS; then
  echo "::error title=checksum::$archive does not match SHA256SUMS in release $tag"
  exit 1
fi

tar -xzf "$archive" --strip-components 1
if ! ./driftpress --version; then
  rm -f driftpress driftpress.exe
  none "that of release $tag does not start on this runner"
fi
