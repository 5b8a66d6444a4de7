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
    description: Whether an unchecked number is an error. Unset, the configuration decides, and by default it is.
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
  binary:
    description: A driftpress of this version to run, as a path or a command, instead of downloading or building one.

runs:
  using: composite
  steps:
    - name: Locate or download driftpress
      id: locate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/locate.sh"
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        # A composite action gets this only through `env`.
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - name: Restore driftpress from the cache
      if: steps.locate.outputs.key != ''
      uses: actions/cache/restore@v6
      with:
        key: ${{ steps.locate.outputs.key }}
        path: ${{ steps.locate.outputs.folder }}
    - name: Build driftpress, unless it was restored
      id: install
      if: steps.locate.outputs.key != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        FOLDER: ${{ steps.locate.outputs.folder }}
    # Before the checks, so that a run that finds a wrong figure still keeps its build.
    - name: Save driftpress in the cache
      if: steps.install.outputs.built == 'true'
      uses: actions/cache/save@v6
      with:
        key: ${{ steps.locate.outputs.key }}
        path: ${{ steps.locate.outputs.folder }}
    - name: Run driftpress
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        DRIFTPRESS: ${{ steps.locate.outputs.binary }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_RECEIPTS: ${{ inputs.receipts }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
