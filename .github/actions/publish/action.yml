name: Publish
description: Shows the run in encfuzz-out/NAME on the job's page and in code scanning, and keeps it.
inputs:
  name:
    description: The run's folder in encfuzz-out
    required: true
runs:
  using: composite
  steps:
    - shell: bash
      run: cat "encfuzz-out/$NAME/summary.md" >>"$GITHUB_STEP_SUMMARY"
      env:
        NAME: ${{ inputs.name }}
    # With the pages, the saved inputs and junit.xml.
    - uses: actions/upload-artifact@v4
      if: always()
      with:
        name: report-${{ inputs.name }}
        path: encfuzz-out/${{ inputs.name }}
    # A fork's pull request, or a repository without code scanning, may not upload.
    - uses: github/codeql-action/upload-sarif@v3
      continue-on-error: true
      with:
        sarif_file: encfuzz-out/${{ inputs.name }}/report.sarif
        category: encfuzz-${{ inputs.name }}
