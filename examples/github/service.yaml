# Judges by a cluster's own profile and facts, and sends the findings to code scanning.
name: kubeverdict
on: pull_request
permissions:
  actions: read # upload-sarif reads the workflow run, which a private repository does not show without this
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/kubeverdict@main
        id: kubeverdict
        with:
          # A fork's pull request gets no secrets, and is then judged on the runner.
          url: ${{ secrets.KUBEVERDICT_URL }}
          token: ${{ secrets.KUBEVERDICT_TOKEN }}
          cluster: production
          paths: deploy
          base: ${{ github.event.pull_request.base.sha }}
          sarif-file: kubeverdict.sarif
      - if: ${{ !cancelled() && steps.kubeverdict.outputs.sarif-file && !github.event.pull_request.head.repo.fork }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: kubeverdict.sarif
