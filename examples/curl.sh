#!/bin/sh
# Usage: KUBEVERDICT_URL=... KUBEVERDICT_TOKEN=... curl.sh FILE
exec curl --silent --show-error --fail-with-body --oauth2-bearer "$KUBEVERDICT_TOKEN" \
  --data-binary "@$1" "$KUBEVERDICT_URL/v1/evaluate?format=text&fail=deny"
