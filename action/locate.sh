#!/usr/bin/env bash
# Says which driftpress the Action runs, in the output `binary`. If that is not one that it was given,
# it also gives the `folder` that holds it and the `key` that this folder is cached under.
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

# All that the binary is built from. A workflow's hashFiles() sees only the workspace, so not these.
sources=(Cargo.lock Cargo.toml build.rs driftpress.toml receipts reports src templates)
list_sources() { find "${sources[@]}" -type f -print0 | LC_ALL=C sort -z; }

# Git is the one hashing tool that every runner has.
cd "$GITHUB_ACTION_PATH"
hash=$({ list_sources && list_sources | xargs -0 git hash-object --no-filters; } | git hash-object --stdin)

# The image is part of the key, since a binary from a newer Linux may not start on an older one.
key=driftpress-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-self-hosted}-$hash
{
  echo "key=$key"
  echo "folder=$RUNNER_TEMP/$key"
  echo "binary=$RUNNER_TEMP/$key/bin/driftpress"
} >>"$GITHUB_OUTPUT"
