#!/usr/bin/env bash
# Usage: helm.sh CHART [FLAGS OF HELM]
set -o pipefail
helm template --kube-version 1.34.0 "$@" | kubeverdict check - --kubernetes 1.34
