#!/usr/bin/env bash
# Scores the built service against answers recorded from a real API server. The suites hold other projects'
# manifests, so they are kept beside the repository and not in it.
set -euo pipefail
cd "$(dirname "$0")/.."

score="${KUBEVERDICT_SCORE:-../shared/tools/score}"
if [[ ! -x $score ]]; then
  echo "There is no scoring tool at $score. Set KUBEVERDICT_SCORE to its path." >&2
  exit 2
fi

exec 3< <(exec env -u KUBEVERDICT_ADMIN_TOKEN -u KUBEVERDICT_PUBLIC -u KUBEVERDICT_POLICY node dist/cli.js serve --port 0)
server=$!
trap 'kill "$server"' EXIT
read -r -t 30 greeting <&3
"$score" "${greeting##* }" "$@" --show 10
