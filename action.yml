name: driftpress
description: Check every figure in prose against its receipts, summarise amendments, and build the site.

inputs:
  root:
    description: The folder with driftpress.toml.
    default: "."
  receipts:
    description: The receipts folder, instead of the configured one.
  files:
    description: Other Markdown, HTML or text files to check, one on each line.
  strict:
    description: Whether an unchecked number is an error, whatever the configuration says.
    default: "false"
  base:
    description: The Git revision whose published records the summary compares with.
    default: ${{ github.event.pull_request.base.sha }}
  build:
    description: Whether to build the site once every check has passed.
    default: "false"
  out:
    description: The output folder, instead of the configured one.
  base-url:
    description: The site's address, instead of the configured one.

runs:
  using: composite
  steps:
    - name: Install driftpress
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/driftpress"
    - name: Run driftpress
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        DRIFTPRESS: ${{ runner.temp }}/driftpress/bin/driftpress
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_RECEIPTS: ${{ inputs.receipts }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
