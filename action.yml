name: cowork-host review
description: Shows what a pull request lets AI coding agents do, without running any of it.
branding:
  icon: shield
  color: blue
inputs:
  base:
    description: The commit to compare with. On pull_request with fetch-depth 2, HEAD^1 is the base branch.
    default: HEAD^1
  fail-on:
    description: Which findings fail the job. One of never, policy, risk and any.
    default: risk
  project:
    description: The folder to review.
    default: .
  sarif-file:
    description: A file to write SARIF to as well.
    default: ""
  version:
    description: A release to download, such as 0.2.0. Without one, this action builds from source, which takes minutes.
    default: ""
  program:
    description: A cowork-host that is installed already, to use instead.
    default: ""
runs:
  using: composite
  steps:
    - name: Review the change
      shell: bash
      # Inputs pass through variables, so that none can become a command.
      env:
        REVIEW_BASE: ${{ inputs.base }}
        REVIEW_FAIL_ON: ${{ inputs.fail-on }}
        REVIEW_PROJECT: ${{ inputs.project }}
        REVIEW_SARIF_FILE: ${{ inputs.sarif-file }}
        REVIEW_VERSION: ${{ inputs.version }}
        REVIEW_RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
        REVIEW_PROGRAM: ${{ inputs.program }}
      run: '"$GITHUB_ACTION_PATH/scripts/review-action"'
