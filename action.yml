name: kubeverdict
description: Judge Kubernetes manifests as the cluster would, and annotate the lines at fault.
branding: { icon: check-circle, color: blue }
inputs:
  paths:
    description: Files, folders or globs, one to a line.
    default: .
  url:
    description: A kubeverdict service. Without one, the action judges on the runner.
  token:
    description: A token of the scope evaluate.
  profile:
    description: A profile of the service, or the path of one.
  cluster:
    description: Takes the profile, release and facts of a registered cluster.
  modules:
    description: Comma-separated modules, in place of the profile's.
  policy:
    description: Files or folders with your own modules, one to a line.
  kubernetes:
    description: The target release, such as "1.33".
  base:
    description: A git ref with the earlier versions, for immutable fields. Old violations then only warn.
  fetch:
    description: Whether to download the charts, bases and schemas that the repository needs, and render charts.
    default: "false"
  allow-hosts:
    description: With fetch, the only hosts to download from, one to a line.
  fail-on:
    description: Comma-separated deny, warn and skipped, or never.
    default: deny
  sarif-file:
    description: Where to write a SARIF report.
outputs:
  verdict:
    description: allow, warn or deny.
  objects:
    description: How many objects were judged.
  denied:
    description: How many of them were denied.
  warned:
    description: How many have warnings.
  skipped:
    description: How many were not fully checked.
  sarif-file:
    description: The SARIF report, if one was written.
runs:
  using: node24
  main: src/action/main.ts
