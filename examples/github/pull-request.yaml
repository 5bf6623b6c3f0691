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
      - uses: your-org/kubeverdict@main
        with:
          kubernetes: "1.34"
          base: ${{ github.event.pull_request.base.sha }}
