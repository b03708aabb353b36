name: anchorwatch
description: Checks the links and anchors of built Sphinx documentation.

inputs:
  dir:
    description: The built HTML. By default docs/_build/html or the like.
    default: ""
  source-dir:
    description: The Sphinx sources, so that annotations stand on their lines.
    default: ""
  build:
    description: >-
      With true, the job's Python builds and checks source-dir, as "make anchorwatch" does, so the
      settings in conf.py apply. Pages that an earlier step built are not built again.
    default: "false"
  arguments:
    description: Further options. Quotes group words as in a shell, and nothing is expanded.
    default: ""
  wheel:
    description: >-
      A wheel for the runner's system, by path or URL.
      Without one, the program is compiled, which needs an Ubuntu runner.
    default: ""
  cache:
    description: Whether good external links are remembered between runs, true or false.
    default: "true"
  gate:
    description: >-
      With true, a push to the default branch keeps a snapshot in the Actions cache, and a pull
      request fails only for what it broke since its base's. It needs no permission.
    default: "false"
  issue:
    description: >-
      A title. A run on the default branch, such as a scheduled one, keeps one issue of that title
      up to date with the report, and closes it when all is well. It touches no issue that it did
      not open. It needs the runner's gh and the permission "issues: write".
    default: ""

# An input reaches a script only as a variable, and is never written into its text.
runs:
  using: composite
  steps:
    - name: Install anchorwatch
      id: install
      shell: bash
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_SOURCE_DIR: ${{ inputs.source-dir }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_BUILD: ${{ inputs.build }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        QUEUE_BRANCH: ${{ github.event.merge_group.base_ref }}
      run: '"$GITHUB_ACTION_PATH/install.sh"'

    - name: Restore the snapshot
      if: steps.install.outputs.gate != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.snapshot }}
        key: ${{ steps.install.outputs.snapshot-key }}
        restore-keys: ${{ steps.install.outputs.snapshot-key-prefix }}

    # Before the external links, so that a pull request need not wait for those.
    - name: Write the snapshot
      id: snapshot
      if: steps.install.outputs.gate == 'keep'
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        PACKAGES: ${{ steps.install.outputs.packages }}
        SNAPSHOT: ${{ steps.install.outputs.snapshot }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_SOURCE_DIR: ${{ inputs.source-dir }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/check.sh" snapshot'

    - name: Keep the snapshot
      if: steps.snapshot.outputs.is-new == 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.snapshot }}
        key: ${{ steps.install.outputs.snapshot-key }}

    - name: Restore the cache
      if: inputs.cache == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.cache-folder }}
        key: ${{ steps.install.outputs.cache-key }}
        restore-keys: ${{ steps.install.outputs.cache-key-prefix }}

    - name: Check the links
      id: check
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        PACKAGES: ${{ steps.install.outputs.packages }}
        GITHUB_TOKEN: ${{ github.token }}
        CACHE_FOLDER: ${{ steps.install.outputs.cache-folder }}
        GATE: ${{ steps.install.outputs.gate }}
        SNAPSHOT: ${{ steps.install.outputs.snapshot }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_SOURCE_DIR: ${{ inputs.source-dir }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_CACHE: ${{ inputs.cache }}
      run: '"$GITHUB_ACTION_PATH/check.sh" links'

    # actions/cache itself saves only when the job succeeds.
    - name: Save the cache
      if: always() && inputs.cache == 'true' && steps.install.outcome == 'success'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.cache-folder }}
        key: ${{ steps.install.outputs.cache-key }}

    - name: Keep the issue up to date
      if: >-
        always() && inputs.issue != '' && steps.install.outputs.run == 'default-branch' &&
        steps.check.outputs.status != ''
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        TITLE: ${{ inputs.issue }}
        STATUS: ${{ steps.check.outputs.status }}
        REPORT: ${{ steps.check.outputs.report }}
      run: '"$GITHUB_ACTION_PATH/issue.sh"'
