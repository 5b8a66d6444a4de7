#!/usr/bin/env bash
# The Action's checks. Its inputs arrive as INPUT_* variables, and are only ever arguments.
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
    ${GITHUB_STEP_SUMMARY:+"--job-summary=$GITHUB_STEP_SUMMARY"} \
    ${INPUT_RECEIPTS:+"--receipts=$INPUT_RECEIPTS"} "$@" || code=$?
  status=$((code > status ? code : status))
}

options=(--format github)
case ${INPUT_STRICT:-} in
  true) options+=(--strict) ;;
  false) options+=(--no-strict) ;;
esac
run check "${options[@]}"

files=()
while IFS= read -r file; do
  if [[ -n $file ]]; then
    files+=("$file")
  fi
done <<<"${INPUT_FILES:-}"
if ((${#files[@]} > 0)); then
  run check "${options[@]}" -- "${files[@]}"
fi

# The diff quotes the project's text as it is, so the runner must obey no command in it.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
run diff --format markdown ${INPUT_BASE:+"--base=$INPUT_BASE"} 2>&1
echo "::$resume::"

if [[ ${INPUT_BUILD:-} == true ]] && ((status == 0)); then
  run build "${options[@]}" ${INPUT_OUT:+"--out=$INPUT_OUT"} \
    ${INPUT_BASE_URL:+"--base-url=$INPUT_BASE_URL"}
fi

exit "$status"
