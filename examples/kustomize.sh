#!/usr/bin/env bash
# Usage: kustomize.sh OVERLAY
# `kubeverdict check OVERLAY` renders it too, and then points at the lines of your own files.
set -o pipefail
kustomize build "$1" | kubeverdict check - --kubernetes 1.34
