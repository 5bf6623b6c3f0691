# Save as .github/workflows/kubeverdict.yaml. This needs no service and no secret.
name: kubeverdict
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ~/.cache/kubeverdict
          key: kubeverdict-fetched-${{ github.sha }}
          restore-keys: kubeverdict-fetched-
      - uses: your-org/kubeverdict@main
        with:
          fetch: true
          kubernetes: "1.34"
          base: ${{ github.event.pull_request.base.sha }}
