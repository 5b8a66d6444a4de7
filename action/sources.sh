#!/usr/bin/env bash
# Prints a hash of all that the binary is built from, in the current folder.
# A workflow's hashFiles() sees only the workspace, so not these.
set -euo pipefail

sources=(Cargo.lock Cargo.toml build.rs driftpress.toml receipts reports src templates)
list_sources() { find "${sources[@]}" -type f -print0 | LC_ALL=C sort -z; }

# Git is the one hashing tool that every runner has.
{ list_sources && list_sources | xargs -0 git hash-object --no-filters; } | git hash-object --stdin
