import type { ComponentChildren, JSX } from "preact";
import { Badge } from "./parts.tsx";

interface FindingProps {
  readonly action: string;
  /** Follows the badge: the rule, and what can be done. */
  readonly children: ComponentChildren;
  readonly message: string;
  readonly place: string;
  readonly fix?: string | undefined;
  /** The exception that has set it aside. */
  readonly exception?: { readonly reason: string; readonly expires?: string | undefined } | undefined;
}

/** A finding looks the same in the playground and in the log. */
export function FindingItem({ action, children, message, place, fix, exception }: FindingProps): JSX.Element {
  return (
    <li class={exception ? "exempted" : action}>
      <div class="row">
        <Badge tone={exception ? "exempted" : action} />
        {children}
      </div>
      {message && <p>{message}</p>}
      {place && <p class="place">{place}</p>}
      {exception && (
        <p>
          <b>Exempted{exception.expires && ` until ${exception.expires}`}:</b> {exception.reason}
        </p>
      )}
      {!exception && fix && (
        <p>
          <b>Fix:</b> {fix}
        </p>
      )}
    </li>
  );
}
