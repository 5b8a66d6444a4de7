#!/usr/bin/env bash
# Says which driftpress the Action runs, in the output `binary`: the given one, or else a released one.
# If it must be compiled, this also gives the `folder` for it and the `key` that this is cached under.
set -euo pipefail

if [[ -n ${INPUT_BINARY:-} ]]; then
  binary=$(type -P -- "./$INPUT_BINARY" || type -P -- "$INPUT_BINARY" || true)
  if [[ ! -x $binary ]]; then
    echo "::error title=usage::BINARY must be an executable file, or a command on PATH. A downloaded file may need chmod +x"
    exit 2
  fi
  echo "binary=$binary" >>"$GITHUB_OUTPUT"
  exit
fi

scripts=$(cd "$(dirname "$0")" && pwd)
hash=$(cd "$GITHUB_ACTION_PATH" && bash "$scripts/sources.sh")

mkdir -p "$RUNNER_TEMP"
released=$(mktemp -d "$RUNNER_TEMP/driftpress-released.XXXXXX")
(cd "$released" && bash "$scripts/download.sh" "$hash")
if [[ -x $released/driftpress ]]; then
  echo "binary=$released/driftpress" >>"$GITHUB_OUTPUT"
  exit
fi

# The image is part of the key, since a binary from a newer Linux may not start on an older one.
key=driftpress-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-self-hosted}-$hash
{
  echo "key=$key"
  echo "folder=$RUNNER_TEMP/$key"
  echo "binary=$RUNNER_TEMP/$key/bin/driftpress"
} >>"$GITHUB_OUTPUT"
