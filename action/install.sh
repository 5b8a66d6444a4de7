#!/usr/bin/env bash
# Builds driftpress into FOLDER, unless the cache has put one there that starts.
set -euo pipefail

if "$FOLDER/bin/driftpress" --version 2>/dev/null; then
  exit
fi
cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root "$FOLDER"
echo "built=true" >>"$GITHUB_OUTPUT"
