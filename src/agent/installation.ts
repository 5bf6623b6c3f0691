import { hasChain } from "../engine/chain/needs.ts";
import { type FactNeed, factNeeds } from "../engine/fact-needs.ts";
import { namesEvents, type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import { authRequestCondition } from "../kubernetes/auth-requests.ts";
import { SCHEMAS } from "../kubernetes/built-in-types.ts";
import type { Catalog } from "../kubernetes/kinds.ts";
import { digestOf } from "../policy/digest.ts";
import { IMPORTERS, isKubernetes } from "../policy/importers/table.ts";
import type { Selection } from "../policy/selection.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { CANARY_LABEL, canaryClientConfig } from "./canary.ts";
import type { Certificate } from "./certificate.ts";
import { gatheredFor } from "./gatherer.ts";
import { CERTIFICATE_ANNOTATION, CONFIG_MAPS, LABELS, NAME, SECRETS } from "./names.ts";
import { webhookName } from "./webhook-configuration.ts";

const RBAC = "rbac.authorization.k8s.io";
const FOLDER = "/etc/kubeverdict";
/** The first release that has match conditions on by default. */
const MATCH_CONDITIONS = 28;
export const MEMORY = { request: "192Mi", limit: "512Mi" } as const;

export interface Installation {
  readonly selection: Selection;
  /** Gives the plurals of custom kinds. */
  readonly catalog: Catalog;
  /** What the policies that the cluster holds read, beyond what the profile does. */
  readonly readByPolicies: readonly FactNeed[];
  readonly namespace: string;
  readonly image: string;
  readonly replicas: number;
  /** Both the request and the limit, in place of the usual ones. */
  readonly memory?: string | undefined;
  readonly tls: Certificate;
  /** Certificates that Pods may still serve, and that the API server must so go on trusting. */
  readonly alsoTrusted: readonly string[];
  readonly failsClosed: boolean;
  readonly judgesLocally: boolean;
  readonly isOpenShift: boolean;
  /** In place of the agent's Service, for an agent that runs outside the cluster. */
  readonly webhookUrl?: string | undefined;
  readonly policies:
    | { readonly url: string; readonly cluster: string; readonly token: string }
    /** The fields of a ConfigMap that holds them. */
    | { readonly files: JsonObject };
}

const base64 = (text: string): string => Buffer.from(text).toString("base64");

function object(
  apiVersion: string,
  kind: string,
  name: string,
  namespace: string | undefined,
  rest: object,
): JsonObject {
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }), labels: LABELS }, ...rest };
}

function grant(
  name: string,
  where: string | undefined,
  rules: readonly object[],
  { namespace }: Installation,
): JsonObject[] {
  const kind = where ? "Role" : "ClusterRole";
  const binding = {
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: [{ kind: "ServiceAccount", name: NAME, namespace }],
  };
  return [
    object(`${RBAC}/v1`, kind, name, where, { rules }),
    object(`${RBAC}/v1`, `${kind}Binding`, name, where, binding),
  ];
}

/** The ConfigMaps that the agent writes to. */
const stateOf = (policies: Installation["policies"]): string[] =>
  "url" in policies ? [CONFIG_MAPS.profile, CONFIG_MAPS.decisions, CONFIG_MAPS.canary] : [CONFIG_MAPS.canary];

const onConfigMaps = (verbs: readonly string[], resourceNames: readonly string[]): object => ({
  apiGroups: [""],
  resources: ["configmaps"],
  resourceNames,
  verbs,
});

/** A policy engine may come later, and each of Gatekeeper's templates brings a kind. */
function policyEngineRules(catalog: Catalog): object[] {
  const resourcesIn = new Map<string, string[]>();
  for (const { group, kind } of IMPORTERS.filter((importer) => !isKubernetes(importer)))
    getOrCreate(resourcesIn, group, () => []).push(kind ? catalog.find({ group, version: "", kind }).resource : "*");
  return Array.from(resourcesIn, ([group, resources]) => ({ apiGroups: [group], resources, verbs: ["list", "watch"] }));
}

function access(installation: Installation): JsonObject[] {
  const { selection, catalog, namespace, isOpenShift, policies } = installation;
  const rulesIn = new Map<string, object[]>();
  const gathered = gatheredFor(selection, "url" in policies);
  if (hasChain(gathered)) rulesIn.set("", policyEngineRules(catalog));
  for (const need of [...factNeeds(gathered), ...installation.readByPolicies]) {
    // A Role cannot be made in a namespace that does not exist.
    if (need.namespace.startsWith("openshift-") && !isOpenShift) continue;
    const [group = "", kind = ""] = need.kind.replace(/^core\//, "/").split("/");
    const version = Object.keys(SCHEMAS.kinds)
      .find((id) => id.startsWith(`${group || "core"}/`) && id.endsWith(`/${kind}`))
      ?.split("/")[1];
    const { resource } = catalog.find({ group, version: version ?? "v1", kind });
    getOrCreate(rulesIn, need.namespace, () => []).push({
      apiGroups: [group],
      resources: [resource],
      verbs: ["list", "watch"],
    });
  }
  const ownWebhook = {
    apiGroups: ["admissionregistration.k8s.io"],
    resources: ["validatingwebhookconfigurations"],
    resourceNames: [NAME],
    verbs: ["get"],
  };
  const ownState = [onConfigMaps(["get", "patch"], stateOf(policies)), onConfigMaps(["get"], [CONFIG_MAPS.breakGlass])];
  const onCall = [
    onConfigMaps(["get", "patch"], [CONFIG_MAPS.breakGlass, CONFIG_MAPS.canary]),
    { apiGroups: ["apps"], resources: ["deployments"], resourceNames: [NAME], verbs: ["get"] },
    { apiGroups: [""], resources: ["pods"], verbs: ["list"] },
    { apiGroups: [""], resources: ["pods/log"], verbs: ["get"] },
  ];
  return [
    object("v1", "ServiceAccount", NAME, namespace, {}),
    ...[...rulesIn].flatMap(([where, rules]) => grant(`${NAME}-facts`, where || undefined, rules, installation)),
    ...grant(`${NAME}-webhook`, undefined, [ownWebhook], installation),
    // Earlier installations have this name, and `kubectl apply` would leave theirs behind.
    ...grant(CONFIG_MAPS.profile, namespace, ownState, installation),
    object(`${RBAC}/v1`, "Role", `${NAME}-on-call`, namespace, { rules: onCall }),
  ];
}

function settings({ namespace, tls, policies }: Installation): JsonObject[] {
  const data = { "tls.crt": base64(tls.certificate), "tls.key": base64(tls.key) };
  return [
    object("v1", "Secret", SECRETS.tls, namespace, { type: "kubernetes.io/tls", data }),
    "url" in policies
      ? object("v1", "Secret", SECRETS.token, namespace, { data: { token: base64(policies.token) } })
      : object("v1", "ConfigMap", CONFIG_MAPS.policy, namespace, policies.files),
    // With no data here, applying these again leaves what they hold.
    ...[...stateOf(policies), CONFIG_MAPS.breakGlass].map((name) => object("v1", "ConfigMap", name, namespace, {})),
  ];
}

function podSpec({ image, memory, policies, judgesLocally, isOpenShift }: Installation): object {
  const [source, flags] =
    "url" in policies
      ? [
          { name: "token", secret: { secretName: SECRETS.token } },
          [`--server=${policies.url}`, `--cluster=${policies.cluster}`, `--token-file=${FOLDER}/token/token`],
        ]
      : [{ name: "policy", configMap: { name: CONFIG_MAPS.policy } }, [`--policy=${FOLDER}/policy`]];
  const volumes = [{ name: "tls", secret: { secretName: SECRETS.tls } }, source];
  const container = {
    name: "agent",
    image,
    args: [
      "agent",
      ...flags,
      ...(judgesLocally ? ["--local"] : []),
      `--tls-cert=${FOLDER}/tls/tls.crt`,
      `--tls-key=${FOLDER}/tls/tls.key`,
      "--host=all",
      "--drain-seconds=5",
    ],
    ports: [
      { name: "webhook", containerPort: 8443 },
      { name: "status", containerPort: 8080 },
    ],
    readinessProbe: { httpGet: { path: "/readyz", port: "status" }, periodSeconds: 3 },
    livenessProbe: { httpGet: { path: "/healthz", port: "status" }, timeoutSeconds: 5 },
    resources: {
      requests: { cpu: "100m", memory: memory ?? MEMORY.request },
      limits: { memory: memory ?? MEMORY.limit },
    },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
    volumeMounts: volumes.map(({ name }) => ({ name, mountPath: `${FOLDER}/${name}`, readOnly: true })),
  };
  return {
    serviceAccountName: NAME,
    // OpenShift chooses the user itself.
    securityContext: {
      runAsNonRoot: true,
      ...(!isOpenShift && { runAsUser: 65532 }),
      seccompProfile: { type: "RuntimeDefault" },
    },
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: "kubernetes.io/hostname",
        whenUnsatisfiable: "ScheduleAnyway",
        labelSelector: { matchLabels: LABELS },
      },
    ],
    containers: [container],
    volumes,
  };
}

function workload(installation: Installation): JsonObject[] {
  const { namespace, selection, tls, replicas } = installation;
  const selector = { matchLabels: LABELS };
  // A new certificate starts new Pods, which is quicker than waiting for the kubelet to update the mount.
  const metadata = { labels: LABELS, annotations: { [CERTIFICATE_ANNOTATION]: digestOf(tls.certificate) } };
  const budget = {
    maxUnavailable: 1,
    selector,
    ...(selection.release >= 27 && { unhealthyPodEvictionPolicy: "AlwaysAllow" }),
  };
  const ports = [
    { name: "webhook", port: 443, targetPort: "webhook" },
    { name: "status", port: 8080, targetPort: "status" },
  ];
  return [
    object("apps/v1", "Deployment", NAME, namespace, {
      spec: { replicas, selector, template: { metadata, spec: podSpec(installation) } },
    }),
    object("policy/v1", "PodDisruptionBudget", NAME, namespace, { spec: budget }),
    object("v1", "Service", NAME, namespace, { spec: { selector: LABELS, ports } }),
  ];
}

function webhook(
  { selection, namespace, tls, alsoTrusted, failsClosed, webhookUrl }: Installation,
  rules: readonly RequestRule[],
): JsonObject {
  const leftOut = {
    key: "kubernetes.io/metadata.name",
    operator: "NotIn",
    values: ["kube-system", "kube-node-lease", namespace],
  };
  const notEvents = {
    name: "not-events",
    expression: "!(request.resource.group in ['', 'events.k8s.io'] && request.resource.resource == 'events')",
  };
  const hasWildcard = rules.some(({ resources }) => resources.some((resource) => resource.startsWith("*")));
  const matchConditions = [
    { name: "not-openshift", expression: "!(has(request.namespace) && request.namespace.startsWith('openshift-'))" },
    {
      name: "not-leases",
      expression: "!(request.resource.group == 'coordination.k8s.io' && request.resource.resource == 'leases')",
    },
    { name: "not-authentication", expression: `!(${authRequestCondition()})` },
    ...(hasWildcard && !rules.some(namesEvents) ? [notEvents] : []),
  ];
  const address: JsonObject = webhookUrl ? { url: webhookUrl } : { service: { name: NAME, namespace, path: "/admit" } };
  const clientConfig: JsonObject = { ...address, caBundle: base64([tls.certificate, ...alsoTrusted].join("\n")) };
  const common = { sideEffects: "None", timeoutSeconds: 5, admissionReviewVersions: ["v1"] };
  const hook = {
    name: webhookName(namespace),
    clientConfig,
    rules,
    namespaceSelector: { matchExpressions: [leftOut] },
    ...(selection.release >= MATCH_CONDITIONS && { matchConditions }),
    failurePolicy: failsClosed ? "Fail" : "Ignore",
    ...common,
  };
  const canary = {
    name: `canary.${hook.name}`,
    clientConfig: canaryClientConfig(clientConfig),
    rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["configmaps"] }],
    namespaceSelector: { matchLabels: { [leftOut.key]: namespace } },
    objectSelector: { matchLabels: { [CANARY_LABEL]: "true" } },
    failurePolicy: "Fail",
    ...common,
  };
  return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", NAME, undefined, {
    webhooks: [hook, canary],
  });
}

/** Everything that runs the agent, in the order in which it is applied. */
export function installationObjects(installation: Installation): JsonObject[] {
  const { namespace, selection, catalog } = installation;
  const labels = { ...LABELS, "pod-security.kubernetes.io/enforce": "restricted" };
  const agents = [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } },
    ...access(installation),
    ...settings(installation),
    ...workload(installation),
  ];
  const configuration = webhook(installation, requestNeeds(selection, catalog));
  // A new certificate must be trusted before a Pod serves it. A first webhook must not stand in the way of the rest.
  return installation.alsoTrusted.length > 0 ? [configuration, ...agents] : [...agents, configuration];
}
