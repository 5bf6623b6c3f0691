import { describePlace, entriesOf, fingerprinter, portableName } from "./entries.ts";
import { inertJson } from "./json.ts";
import { printable } from "./plain.ts";
import type { Reporter } from "./reporter.ts";

const SEVERITIES = { deny: "critical", warn: "minor", audit: "info" };

/** A Code Quality report. */
export const gitlab: Reporter = {
  contentType: "application/json",
  render(verdict) {
    const fingerprintOf = fingerprinter();
    return inertJson(
      entriesOf(verdict).map((entry) => {
        const { rule, action, message, fix, file = "", line = 1 } = entry.finding;
        const place = describePlace(entry);
        return {
          check_name: rule,
          description: printable([message, fix, place && `(${place})`].filter(Boolean).join(" ")),
          fingerprint: fingerprintOf(entry),
          severity: SEVERITIES[action],
          location: { path: portableName(file), lines: { begin: line } },
        };
      }),
    );
  },
};
