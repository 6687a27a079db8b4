# Copy this to .github/workflows/. In place of ./, write the repository of cowork-host and a commit of it, as in
# OWNER/cowork-host@COMMIT, so that a pull request cannot change the gate.
name: Agent review
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: ./
        with:
          version: 0.2.0
          fail-on: risk
