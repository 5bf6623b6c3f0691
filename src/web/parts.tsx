import type { ComponentChildren, JSX } from "preact";
import { Refusal } from "./api.ts";

export function Badge({ action }: { action: string }): JSX.Element {
  return <span class={`badge ${action}`}>{action}</span>;
}

export function Failure({ error }: { error: Error | undefined }): JSX.Element | null {
  if (!error) return null;
  const needsToken = error instanceof Refusal && (error.status === 401 || error.status === 403);
  return (
    <p class="failure" role="alert">
      {error.message} {needsToken && "Enter a token at the top of the page."}
    </p>
  );
}

interface SelectProps {
  readonly label: string;
  readonly value: string;
  readonly options: readonly (string | readonly [value: string, text: string])[];
  onChange(value: string): void;
}

export function Select({ label, value, options, onChange }: SelectProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options
          .map((option) => (typeof option === "string" ? [option, option] : option))
          .map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
      </select>
    </label>
  );
}

/** A table that scrolls by itself on a narrow screen. */
export function Table({
  label,
  head,
  children,
}: {
  label: string;
  head: readonly string[];
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section class="scroll" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((text) => (
              <th key={text}>{text}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}

export const RuleLink = ({ id }: { id: string }): JSX.Element => (
  <a class="rule" href={`#rules/${id}`}>
    {id}
  </a>
);

export const formatTime = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

interface PagingProps {
  readonly cursor: string | undefined;
  readonly next: string | null | undefined;
  onChange(cursor: string | undefined): void;
}

export function Paging({ cursor, next, onChange }: PagingProps): JSX.Element {
  return (
    <div class="row">
      {cursor && (
        <button type="button" onClick={() => onChange(undefined)}>
          Newest
        </button>
      )}
      {next && (
        <button type="button" onClick={() => onChange(next)}>
          Older
        </button>
      )}
    </div>
  );
}
