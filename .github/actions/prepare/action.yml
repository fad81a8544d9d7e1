name: Prepare
description: Gives a Debian container micromamba, with which ci/install gets Capstone 5.
runs:
  using: composite
  steps:
    - shell: bash
      run: apt-get update -qq && apt-get install -y -qq ca-certificates zstd
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
