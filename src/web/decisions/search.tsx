import type { JSX, TargetedSubmitEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { go, linkWith, type Query } from "../address.ts";

/** By the parameter of the log's route. */
const FIELDS = { workload: "Name", namespace: "Namespace", kind: "Kind", user: "User", rule: "Rule or module" };

const fieldsBy = (read: (name: string) => string): Query =>
  Object.fromEntries(Object.keys(FIELDS).map((name) => [name, read(name).trim()]));

export const searchIn = (query: Query): Query => fieldsBy((name) => query[name] ?? "");

export function Search({ search, rules }: { search: Query; rules: readonly string[] }): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  // The fields keep what is being typed, until the address has another search.
  useLayoutEffect(() => form.current?.reset(), [JSON.stringify(search)]);
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    go(linkWith(fieldsBy((name) => String(typed.get(name)))));
  };
  return (
    <form ref={form} class="search" aria-label="Search" onSubmit={submit}>
      {Object.entries(FIELDS).map(([name, label]) => (
        <label key={name} class="field wide">
          <span>{label}</span>
          <input
            name={name}
            defaultValue={search[name]}
            list={name === "rule" ? "rule-names" : undefined}
            autocapitalize="off"
            spellcheck={false}
          />
        </label>
      ))}
      <datalist id="rule-names">
        {rules.map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      <div class="row">
        <button type="submit" class="primary">
          Search
        </button>
        {Object.values(search).some(Boolean) && <a href={linkWith(searchIn({}))}>Clear</a>}
      </div>
    </form>
  );
}
