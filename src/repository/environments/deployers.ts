import { application } from "../argo/application.ts";
import { applicationSet } from "../argo/application-set.ts";
import { kustomization } from "../flux/kustomization.ts";
import { helmRelease } from "../flux/release.ts";
import type { Deployer } from "./deployer.ts";

export const DEPLOYERS: ReadonlyMap<string, Deployer> = new Map(
  [kustomization, helmRelease, application, applicationSet].map((deployer) => [deployer.kind, deployer]),
);
