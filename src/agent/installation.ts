import { factNeeds } from "../engine/fact-needs.ts";
import { type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import { authRequestCondition } from "../kubernetes/auth-requests.ts";
import { SCHEMAS } from "../kubernetes/built-in-types.ts";
import type { Catalog } from "../kubernetes/kinds.ts";
import { digestOf } from "../policy/digest.ts";
import type { Selection } from "../policy/selection.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Certificate } from "./certificate.ts";
import { PROFILE_CONFIG_MAP } from "./profile-cache.ts";

const NAME = "kubeverdict";
const RBAC = "rbac.authorization.k8s.io";
const LABELS = { "app.kubernetes.io/name": NAME };
const FOLDER = "/etc/kubeverdict";
/** The first release that has match conditions on by default. */
const MATCH_CONDITIONS = 28;

export interface Installation {
  readonly selection: Selection;
  /** Gives the plurals of custom kinds. */
  readonly catalog: Catalog;
  readonly namespace: string;
  readonly image: string;
  readonly tls: Certificate;
  readonly failsClosed: boolean;
  readonly judgesLocally: boolean;
  readonly isOpenShift: boolean;
  /** In place of the agent's Service, for an agent that runs outside the cluster. */
  readonly webhookUrl?: string | undefined;
  readonly policies:
    | { readonly url: string; readonly cluster: string; readonly token: string }
    | { readonly text: string };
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

function access(installation: Installation): JsonObject[] {
  const { selection, catalog, namespace, isOpenShift, policies } = installation;
  const rulesIn = new Map<string, object[]>();
  for (const need of factNeeds(selection)) {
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
  const ownProfile = [
    { apiGroups: [""], resources: ["configmaps"], resourceNames: [PROFILE_CONFIG_MAP], verbs: ["get", "patch"] },
  ];
  return [
    object("v1", "ServiceAccount", NAME, namespace, {}),
    ...[...rulesIn].flatMap(([where, rules]) => grant(`${NAME}-facts`, where || undefined, rules, installation)),
    ...("url" in policies ? grant(PROFILE_CONFIG_MAP, namespace, ownProfile, installation) : []),
  ];
}

function settings({ namespace, tls, policies }: Installation): JsonObject[] {
  const data = { "tls.crt": base64(tls.certificate), "tls.key": base64(tls.key) };
  const certificate = object("v1", "Secret", `${NAME}-tls`, namespace, { type: "kubernetes.io/tls", data });
  if ("text" in policies)
    return [
      certificate,
      object("v1", "ConfigMap", `${NAME}-policy`, namespace, { data: { "policy.yaml": policies.text } }),
    ];
  const token = object("v1", "Secret", `${NAME}-token`, namespace, { data: { token: base64(policies.token) } });
  return [certificate, token, object("v1", "ConfigMap", PROFILE_CONFIG_MAP, namespace, {})];
}

function podSpec({ image, policies, judgesLocally, isOpenShift }: Installation): object {
  const [source, flags] =
    "url" in policies
      ? [
          { name: "token", secret: { secretName: `${NAME}-token` } },
          [`--server=${policies.url}`, `--cluster=${policies.cluster}`, `--token-file=${FOLDER}/token/token`],
        ]
      : [{ name: "policy", configMap: { name: `${NAME}-policy` } }, [`--policy=${FOLDER}/policy`]];
  const volumes = [{ name: "tls", secret: { secretName: `${NAME}-tls` } }, source];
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
    resources: { requests: { cpu: "100m", memory: "192Mi" }, limits: { memory: "512Mi" } },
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
  const { namespace, selection, tls } = installation;
  const selector = { matchLabels: LABELS };
  // A new certificate starts new Pods, which is quicker than waiting for the kubelet to update the mount.
  const metadata = { labels: LABELS, annotations: { "kubeverdict/certificate": digestOf(tls.certificate) } };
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
      spec: { replicas: 2, selector, template: { metadata, spec: podSpec(installation) } },
    }),
    object("policy/v1", "PodDisruptionBudget", NAME, namespace, { spec: budget }),
    object("v1", "Service", NAME, namespace, { spec: { selector: LABELS, ports } }),
  ];
}

function webhook(
  { selection, namespace, tls, failsClosed, webhookUrl }: Installation,
  rules: readonly RequestRule[],
): JsonObject {
  const leftOut = {
    key: "kubernetes.io/metadata.name",
    operator: "NotIn",
    values: ["kube-system", "kube-node-lease", namespace],
  };
  const matchConditions = [
    { name: "not-openshift", expression: "!(has(request.namespace) && request.namespace.startsWith('openshift-'))" },
    {
      name: "not-leases",
      expression: "!(request.resource.group == 'coordination.k8s.io' && request.resource.resource == 'leases')",
    },
    { name: "not-authentication", expression: `!(${authRequestCondition()})` },
  ];
  const address = webhookUrl ? { url: webhookUrl } : { service: { name: NAME, namespace, path: "/admit" } };
  const hook = {
    name: `${NAME}.${namespace}.svc`,
    clientConfig: { ...address, caBundle: base64(tls.certificate) },
    rules,
    namespaceSelector: { matchExpressions: [leftOut] },
    ...(selection.release >= MATCH_CONDITIONS && { matchConditions }),
    failurePolicy: failsClosed ? "Fail" : "Ignore",
    sideEffects: "None",
    timeoutSeconds: 5,
    admissionReviewVersions: ["v1"],
  };
  return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", NAME, undefined, {
    webhooks: [hook],
  });
}

/** Everything that runs the agent, in the order in which it is applied. */
export function installationObjects(installation: Installation): JsonObject[] {
  const { namespace, selection, catalog } = installation;
  const labels = { ...LABELS, "pod-security.kubernetes.io/enforce": "restricted" };
  return [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } },
    ...access(installation),
    ...settings(installation),
    ...workload(installation),
    webhook(installation, requestNeeds(selection, catalog)),
  ];
}
