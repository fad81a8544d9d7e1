name: encfuzz
description: >-
  Lists what a change to LLVM, Capstone or another decoder does to every instruction, and fails on a
  new fault. The job needs `container: debian:12`.

inputs:
  base:
    description: The build from before the change, as an oracle, such as capstone:base/build
    required: true
  new:
    description: The build from after the change, such as capstone:head/build
    required: true
  build:
    description: Bash commands that make both builds. They run once clang-22, CMake and Ninja are installed.
    required: false
  targets:
    description: The targets, with spaces between them. By default, all.
    required: false
  options:
    description: Options for both `diff` and `check`, with spaces between them and no quotes
    required: false
  artifact:
    description: The name of the artifact with the reports, which must be unique in a workflow
    required: false
    default: encfuzz

# In a container, only $GITHUB_ACTION_PATH is right; github.action_path is the host's.
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" prepare'
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/install"'
    - id: cache
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" key'
    - id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.key }}
    - if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" build'
    # Now, since a job that fails would save nothing at its end.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" gate'
      env:
        GATE_BASE: ${{ inputs.base }}
        GATE_NEW: ${{ inputs.new }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_TARGETS: ${{ inputs.targets }}
        GATE_OPTIONS: ${{ inputs.options }}
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: encfuzz-out
        if-no-files-found: ignore
