import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Example } from "../engine/testing/examples.ts";
import type { Reference, RuleEntry } from "../engine/testing/reference.ts";
import { count } from "../primitives/wording.ts";
import { Badge } from "./parts.tsx";

function ExampleBlock({
  label,
  example,
  message,
}: {
  label: string;
  example: Example | undefined;
  message?: string;
}): JSX.Element | null {
  if (!example) return null;
  const lines = [...example.lines, ...(message ? [`# ${message}`] : [])];
  return (
    <>
      <p>
        <b>{label}:</b> {example.name} ({example.kind})
      </p>
      {lines.length > 0 && <pre>{lines.join("\n")}</pre>}
    </>
  );
}

function Rule({ rule, isOpen }: { rule: RuleEntry; isOpen: boolean }): JSX.Element {
  return (
    <details class="card" open={isOpen}>
      <summary>
        <span class="rule">{rule.id}</span> {rule.action && <Badge action={rule.action} />}
        <span class="reason">{rule.reason}</span>
      </summary>
      <p>
        <b>Fix:</b> {rule.fix}
      </p>
      {rule.targets && (
        <p class="place">
          {rule.targets.join(", ")} {rule.kubernetes && `on Kubernetes ${rule.kubernetes}`}
        </p>
      )}
      <ExampleBlock label="Fails" example={rule.failing} message={rule.failing?.message} />
      <ExampleBlock label="Passes" example={rule.passing} />
    </details>
  );
}

export function Rules({ reference, wanted }: { reference: Reference; wanted: string }): JSX.Element {
  const [search, setSearch] = useState(wanted);
  useEffect(() => setSearch(wanted), [wanted]);
  const words = search.toLowerCase().split(/\s+/);
  const isFound = ({ id, reason, fix, targets = [] }: RuleEntry): boolean =>
    words.every((word) => [id, reason, fix, ...targets].join(" ").toLowerCase().includes(word));
  const modules = reference.modules
    .map((module) => ({ ...module, rules: module.rules.filter(isFound) }))
    .filter(({ rules }) => rules.length > 0);
  const total = modules.reduce((sum, { rules }) => sum + rules.length, 0);
  return (
    <div class="narrow">
      <label class="field wide">
        Search the rules
        <input
          type="search"
          value={search}
          placeholder="probe, selector, runnable/…"
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
      </label>
      <p class="quiet" role="status">
        {total > 0 ? count(total, "rule") : "No built-in rule matches."}
      </p>
      {modules.map(({ name, isDefault, description, params, rules }) => (
        <section key={name}>
          <h2>
            {name} <span class="badge">{isDefault ? "default" : "opt-in"}</span>
          </h2>
          <p>{description}</p>
          {params.map((param) => (
            <p key={param.name} class="quiet">
              <code>{param.name}</code> {param.description} Default: <code>{JSON.stringify(param.default)}</code>
            </p>
          ))}
          {rules.map((rule) => (
            <Rule key={rule.id} rule={rule} isOpen={total === 1 || rule.id === search} />
          ))}
        </section>
      ))}
    </div>
  );
}
