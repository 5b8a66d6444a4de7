#!/usr/bin/env bash
# The Action's one step. Its inputs arrive as INPUT_* variables, and are only ever arguments.
set -uo pipefail

for flag in INPUT_STRICT INPUT_BUILD; do
  case "${!flag:-false}" in
    true | false) ;;
    *)
      echo "::error title=usage::${flag#INPUT_} must be true or false"
      exit 2
      ;;
  esac
done

status=0

# Goes on after a failure, so that one run reports everything, and remembers the worst status.
run() {
  local code=0
  "${DRIFTPRESS:-driftpress}" "--root=${INPUT_ROOT:-.}" \
    ${INPUT_RECEIPTS:+"--receipts=$INPUT_RECEIPTS"} "$@" || code=$?
  status=$((code > status ? code : status))
}

check=(check --format github)
if [[ ${INPUT_STRICT:-} == true ]]; then
  check+=(--strict)
fi
run "${check[@]}"

files=()
while IFS= read -r file; do
  if [[ -n $file ]]; then
    files+=("$file")
  fi
done <<<"${INPUT_FILES:-}"
if ((${#files[@]} > 0)); then
  run "${check[@]}" -- "${files[@]}"
fi

run diff --format markdown ${INPUT_BASE:+"--base=$INPUT_BASE"} >>"${GITHUB_STEP_SUMMARY:-/dev/stdout}"

if [[ ${INPUT_BUILD:-} == true ]] && ((status == 0)); then
  run build --format github ${INPUT_OUT:+"--out=$INPUT_OUT"} \
    ${INPUT_BASE_URL:+"--base-url=$INPUT_BASE_URL"}
fi

exit "$status"
