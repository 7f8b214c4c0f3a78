name: PLangRec
description: Finds files whose content does not match their extension, and untagged code blocks.
branding:
  icon: search
  color: blue

inputs:
  fail-on:
    description: What fails the job. One of never, mismatch, or any (untagged blocks too).
    default: never
  paths:
    description: Patterns as in .gitignore, one a line. Only files that match are checked.
    default: ""
  min-confidence:
    description: From 0 to 1. Overrides the repository's settings.
    default: ""
  fences:
    description: Whether to report untagged code blocks in Markdown.
    default: "true"
  comment:
    description: Whether to keep one comment on the pull request. Needs the pull-requests write permission.
    default: "false"
  sarif-file:
    description: Where to write the mismatches as SARIF.
    default: ""
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}

outputs:
  mismatches:
    description: The number of files whose content does not match their extension.
    value: ${{ steps.check.outputs.mismatches }}
  untagged-fences:
    description: The number of untagged code blocks reported.
    value: ${{ steps.check.outputs.untagged-fences }}
  files-scanned:
    description: The number of files judged by content.
    value: ${{ steps.check.outputs.files-scanned }}
  sarif-file:
    description: The SARIF file's path, if one was asked for.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
        update-environment: false

    # The working folder is the repository under test, so every Python runs isolated (-I).
    - id: install
      name: Install PLangRec
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ github.action_path }}
      run: |
        cd "$RUNNER_TEMP"
        "$PYTHON" -I -m venv --without-pip plangrec-env
        # pip leaves build files beside the source, which may lie in the workspace.
        copy=$(mktemp -d plangrec-source.XXXXXX)
        for part in pyproject.toml README.md plangrec_core action apps bots training; do
          cp -R "$SOURCE/$part" "$copy"
        done
        "$PYTHON" -I -m pip --python plangrec-env --disable-pip-version-check install \
          --quiet --constraint "$SOURCE/constraints.txt" "./${copy}[action]"
        rm -r "$copy"

    - id: check
      name: Check the files
      shell: bash
      env:
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_MIN_CONFIDENCE: ${{ inputs.min-confidence }}
        INPUT_FENCES: ${{ inputs.fences }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        scripts=bin
        if [ "$RUNNER_OS" = Windows ]; then scripts=Scripts; fi
        "$RUNNER_TEMP/plangrec-env/$scripts/python" -I -X utf8 -m plangrec_action
