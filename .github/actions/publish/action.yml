name: Publish
description: Shows the run in encfuzz-out/NAME on the job's page and in code scanning, and keeps it.
inputs:
  name:
    description: The run's folder in encfuzz-out
    required: true
  category:
    description: An upload closes the alerts of its category that it lacks. By default, the name.
    required: false
runs:
  using: composite
  steps:
    - shell: bash
      run: cat "encfuzz-out/$NAME/summary.md" >>"$GITHUB_STEP_SUMMARY"
      env:
        NAME: ${{ inputs.name }}
    # With the pages, the saved inputs and junit.xml.
    - uses: actions/upload-artifact@v7
      if: always()
      with:
        name: report-${{ inputs.name }}
        path: encfuzz-out/${{ inputs.name }}
    # A fork's pull request, or a repository without code scanning, may not upload.
    - uses: github/codeql-action/upload-sarif@v4
      continue-on-error: true
      with:
        sarif_file: encfuzz-out/${{ inputs.name }}/github.sarif.json
        category: encfuzz-${{ inputs.category || inputs.name }}
