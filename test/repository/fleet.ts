import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { folderWith } from "../support/cli.ts";

export const REPOSITORY_URL = "https://git.example/acme/fleet.git";

/** A git repository. A file is a text, an object, or a list of documents. */
export function fleet(files) {
  const asText = (content) =>
    [content]
      .flat()
      .map((each) => (typeof each === "string" ? each : dump(each, { lineWidth: -1, noRefs: true })))
      .join("---\n");
  const cwd = folderWith(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, asText(content)])));
  for (const line of ["init --quiet", "remote add origin git@git.example:Acme/fleet"])
    execFileSync("git", line.split(" "), { cwd });
  return cwd;
}

export const service = (port, name = "web") => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { ports: [{ port }] },
});

export const configMap = (name, data, namespace) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, ...(namespace && { namespace }) },
  data,
});

export const kustomization = (name, spec = {}) => ({
  apiVersion: "kustomize.toolkit.fluxcd.io/v1",
  kind: "Kustomization",
  metadata: { name, namespace: "flux-system" },
  spec: {
    interval: "10m",
    prune: true,
    sourceRef: { kind: "GitRepository", name: "flux-system" },
    path: `./${name}`,
    ...spec,
  },
});

export const applicationSpec = (source, destination = {}) => ({
  project: "default",
  destination: { server: "https://kubernetes.default.svc", namespace: "shop", ...destination },
  ...(Array.isArray(source) ? { sources: source } : { source: { repoURL: REPOSITORY_URL, ...source } }),
});

export const application = (name, source, destination) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "Application",
  metadata: { name, namespace: "argocd" },
  spec: applicationSpec(source, destination),
});

export const applicationSet = (generators, name, source, more = {}) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "ApplicationSet",
  metadata: { name: "fleet", namespace: "argocd" },
  spec: { generators, template: { metadata: { name }, spec: applicationSpec(source, { namespace: name }) }, ...more },
});

/** A chart whose Service takes its name from the release, and its port from the values. */
export const chart = (folder, more = {}) => ({
  [`${folder}/Chart.yaml`]: "apiVersion: v2\nname: web\nversion: 1.0.0\n",
  [`${folder}/values.yaml`]: "port: 80\n",
  [`${folder}/templates/service.yaml`]:
    "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n  ports:\n    - port: {{ .Values.port }}\n",
  ...Object.fromEntries(Object.entries(more).map(([name, content]) => [`${folder}/${name}`, content])),
});

/** Each finding with the text of its line, which says more than a number. */
export const quoted = ({ results }, cwd) =>
  results.flatMap(({ findings }) =>
    findings.map(({ action, rule, file, line }) => {
      const text = readFileSync(join(cwd, file), "utf8").split("\n")[line - 1];
      return `${action} ${rule} ${file}: ${text.trim()}`;
    }),
  );

/** The objects of a kind as `namespace/name in environment`. */
export const judged = ({ results }, wanted = "Service") =>
  results
    .filter(({ kind }) => kind === wanted)
    .map(({ namespace, name, environment }) => `${namespace}/${name}${environment ? ` in ${environment}` : ""}`)
    .sort();
