import { isDefinition } from "../../kubernetes/custom/definition.ts";
import {
  type GroupVersionKind,
  groupKindOf,
  groupVersionKind,
  nameOf,
  namespaceOf,
} from "../../kubernetes/identity.ts";
import { keepManifests } from "../../manifest/manifest.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { manifestsOf, type Rendering, type Unit, writtenIn } from "../unit.ts";
import { unknownsOf } from "../unknowns.ts";
import type { Written } from "../written.ts";

/** Names an object of a cluster. */
export interface Reference {
  /** Such as `core/ConfigMap`. */
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** An object that goes to a cluster. */
export interface Member extends Reference {
  readonly written: Written;
  readonly unit: Unit;
}

/** What one renderer sends to a cluster. */
export interface Delivery extends Rendering {
  /** The folder that it is made from. */
  readonly root?: string | undefined;
  /** The object that deploys it, and the delivery of that. */
  readonly by?: { readonly member: Member; readonly delivery: Delivery } | undefined;
}

export const keyOf = ({ kind, namespace, name }: Reference): string => `${kind} ${namespace} ${name}`;

export function membersOf(units: readonly Unit[]): Member[] {
  return units.flatMap((unit) =>
    writtenIn(unit).map((written) => {
      const { object } = written;
      return {
        kind: groupKindOf(groupVersionKind(object)),
        namespace: namespaceOf(object),
        name: nameOf(object),
        written,
        unit,
      };
    }),
  );
}

/** The fields of an object that are still to come, each with blanks between its steps. */
export function unknownPathsOf({ written, unit }: Member): string[] {
  const manifest = manifestsOf(unit).find(({ object }) => object === written.value);
  const unknowns = manifest ? unknownsOf(manifest, unit) : [];
  return unknowns.flatMap(({ path, isPartial }) => (isPartial ? [] : path.join(" ")));
}

/** All that has been found to go to one cluster. */
export class Cluster {
  deliveries: Delivery[] = [];
  readonly definitions: JsonObject[] = [];
  /** By their ids. Those that charts chose are left out, since a chart chooses by this list. */
  readonly customKinds = new Map<string, GroupVersionKind>();
  /** The ConfigMaps and Secrets that its deployers took values from. */
  readonly consulted: Set<JsonObject>;
  /** Whether some of it is not known. */
  isPartial = false;
  /** Whether that may hold further deployers, which a chart seldom does. */
  lacksDeployers = false;
  private readonly members = new Map<string, Member>();
  private readonly byKind = new Map<string, Map<string, Member>>();

  /** `home` is the cluster whose deployers send to this one. */
  constructor(home?: Cluster) {
    this.consulted = home?.consulted ?? new Set();
  }

  add(delivery: Delivery): Member[] {
    const members = membersOf(delivery.units);
    this.deliveries.push(delivery);
    this.isPartial ||= delivery.units.some(({ source }) => keepManifests(source).some((item) => "problem" in item));
    for (const member of members) {
      this.members.set(keyOf(member), member);
      getOrCreate(this.byKind, member.kind, () => new Map()).set(keyOf(member), member);
      if (isDefinition(member.written.object)) this.definitions.push(member.written.object);
    }
    return members;
  }

  /** Whoever applies an object with no namespace by hand chooses one, so it answers to any. */
  find(reference: Reference): Member | undefined {
    return this.members.get(keyOf(reference)) ?? this.members.get(keyOf({ ...reference, namespace: "" }));
  }

  all(kind: string): Member[] {
    return [...(this.byKind.get(kind)?.values() ?? [])];
  }
}
