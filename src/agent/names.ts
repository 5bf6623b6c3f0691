/** Of the Deployment, the Service, the ServiceAccount and the webhook configuration, and of the usual namespace. */
export const NAME = "kubeverdict";
export const LABELS = { "app.kubernetes.io/name": NAME } as const;

export const SECRETS = { tls: `${NAME}-tls`, token: `${NAME}-token` } as const;

export const CONFIG_MAPS = {
  policy: `${NAME}-policy`,
  profile: `${NAME}-profile`,
  decisions: `${NAME}-decisions`,
  breakGlass: `${NAME}-break-glass`,
  canary: `${NAME}-canary`,
} as const;

/** The file that takes the place of `policy.yaml` when that is too large. */
export const PACKED_POLICY = "policy.yaml.gz";

/** Of the Pod template. It names the certificate that the Pods were started with. */
export const CERTIFICATE_ANNOTATION = "kubeverdict/certificate";

export const WEBHOOK_PATH: string = `/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/${NAME}`;
