import type { Repository } from "../repository.ts";
import type { Rendering, Unbuilt } from "../unit.ts";
import type { Workshop } from "../workshop.ts";
import type { Cluster, Member, Reference } from "./cluster.ts";

/** Where a deployer is at work. */
export interface Site extends Workshop {
  readonly repository: Repository;
  /** The one that holds the deployer. */
  readonly cluster: Cluster;
  /** The deployers and sources of a kind as the repository's files have them, wherever they go. */
  written(kind: string): readonly Member[];
}

/** A kind whose objects deploy further objects. */
export interface Deployer {
  readonly kind: string;
  /** One that nothing deploys makes an environment. */
  readonly starts?: boolean;
  /** Charts wait for all the rest, because they ask which CRDs the cluster has. */
  installsChart?(member: Member): boolean;
  /** The objects that it reads or waits for, which another deployer may still bring. */
  needs?(member: Member): Reference[];
  /** The paths that it names in its source. */
  paths?(member: Member): string[];
  /** Names the cluster that it deploys to, if that is not its own. */
  destination?(member: Member): string | undefined;
  render(member: Member, site: Site): Promise<Rendering & { readonly root?: string | undefined }>;
  /** What shows only when all is rendered. `applied` is what the member gave. */
  review?(member: Member, applied: Rendering, site: Site): Unbuilt[];
}
