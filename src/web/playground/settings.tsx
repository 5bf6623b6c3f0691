import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Verdict } from "../../engine/verdict.ts";
import { Session, useService } from "../api.ts";
import type { Catalog } from "../catalog.ts";
import { Select } from "../parts.tsx";
import type { Cluster, Revision } from "../records.ts";
import { Failure } from "../states.tsx";
import type { Editing } from "./draft.ts";

interface SettingsProps extends Pick<Editing, "draft" | "change"> {
  readonly catalog: Catalog;
  /** The latest one, which says what the profile uses. */
  readonly verdict: Verdict | undefined;
}

function Judge({
  draft,
  change,
  clusters = [],
  profiles = [],
}: Pick<Editing, "draft" | "change"> & { clusters?: readonly Cluster[]; profiles?: readonly Revision[] }): JSX.Element {
  const value = draft.cluster ? `Cluster ${draft.cluster}` : draft.profile && `Profile ${draft.profile}`;
  const options = [...clusters.map(({ name }) => `Cluster ${name}`), ...profiles.map(({ name }) => `Profile ${name}`)];
  const choose = (next: string): void => {
    const [kind, name = ""] = next.split(" ");
    change({
      cluster: kind === "Cluster" ? name : "",
      profile: kind === "Profile" ? name : "",
      kubernetes: "",
      modules: null,
    });
  };
  return <Select label="Judge by" value={value} options={[["", "Default profile"], ...options]} onChange={choose} />;
}

function StoredJudge(editing: Pick<Editing, "draft" | "change">): JSX.Element {
  const clusters = useService<{ clusters: Cluster[] }>("v1/clusters");
  const profiles = useService<{ profiles: Revision[] }>("v1/profiles");
  const error = clusters.error ?? profiles.error;
  return (
    <>
      <Judge {...editing} {...clusters.value} {...profiles.value} />
      {error && <span class="quiet">The profiles and clusters did not load.</span>}
    </>
  );
}

/** Modules are only added to the profile's, so that nothing by which the service would deny is dropped. */
function ModulePicker({ draft, change, catalog, verdict }: SettingsProps): JSX.Element {
  const added = draft.modules?.split(",").map((use) => use.replace(/^\+/, "")) ?? [];
  // The verdict still lists a module that was just taken away, until the next one is there.
  const [toggled, setToggled] = useState<{ name: string; verdict: Verdict | undefined }>();
  const toggle = (name: string): void => {
    setToggled({ name, verdict });
    const names = added.includes(name) ? added.filter((other) => other !== name) : [...added, name];
    change({ modules: names.map((each) => `+${each}`).join() || null });
  };
  const offered = new Map(
    catalog.modules.filter(({ rules }) => rules.length > 0).map((each) => [each.name, each.description]),
  );
  const isUsed = (name: string): boolean => verdict?.modules.some((each) => each.name === name) ?? false;
  return (
    <details class="modules">
      <summary>Modules{added.length > 0 ? `: the profile's, and ${added.join(", ")}` : ": the profile's"}</summary>
      {catalog.builtIn.error && <Failure error={catalog.builtIn.error} />}
      <div>
        {[...new Set([...offered.keys(), ...added])].map((name) => {
          const isFixed =
            isUsed(name) && !added.includes(name) && !(toggled?.name === name && toggled.verdict === verdict);
          return (
            <label key={name} title={offered.get(name)}>
              <input
                type="checkbox"
                checked={isFixed || added.includes(name)}
                aria-disabled={isFixed}
                onClick={(event) => (isFixed ? event.preventDefault() : toggle(name))}
              />{" "}
              {name}
            </label>
          );
        })}
      </div>
      <p class="quiet">To leave one out, add a Profile as your own policy.</p>
    </details>
  );
}

export function Settings(props: SettingsProps): JSX.Element {
  const { draft, change, catalog } = props;
  const { token } = useContext(Session);
  const releases = catalog.builtIn.value?.releases ?? [];
  return (
    <>
      <div class="row filters">
        {token ? (
          <StoredJudge draft={draft} change={change} />
        ) : (
          (draft.cluster || draft.profile) && <Judge draft={draft} change={change} />
        )}
        <Select
          label="Kubernetes"
          value={draft.kubernetes}
          options={[["", draft.cluster ? "The cluster's" : "The profile's"], ...releases]}
          onChange={(kubernetes) => change({ kubernetes })}
        />
      </div>
      <ModulePicker {...props} />
    </>
  );
}
