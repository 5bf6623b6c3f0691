/** The service accounts of kube-controller-manager's controllers, in kube-system. */
const ACCOUNTS = [
  ..."bootstrap-signer cloud-provider token-cleaner generic-garbage-collector pod-garbage-collector".split(" "),
  ..."horizontal-pod-autoscaler persistent-volume-binder podcertificaterequestcleaner".split(" "),
  ..."root-ca-cert-publisher kube-apiserver-serving-clustertrustbundle-publisher".split(" "),
  "legacy-service-account-token-cleaner",
  ...`attachdetach certificate clusterrole-aggregation cronjob daemon-set deployment device-taint-eviction disruption
    endpoint endpointslice endpointslicemirroring ephemeral-volume expand job namespace node pv-protection
    pvc-protection replicaset replication resource-claim resourcequota route selinux-warning service service-account
    service-cidrs statefulset storage-version-migrator ttl ttl-after-finished validatingadmissionpolicy-status
    volumeattributesclass-protection`
    .split(/\s+/)
    .map((name) => `${name}-controller`),
];

export const usernameOf = (account: string): string => `system:serviceaccount:kube-system:${account}`;

/** The users as which Kubernetes itself writes. The API server restores the default roles when it starts. */
export const BUILT_IN_CONTROLLERS: ReadonlySet<string> = new Set([
  "system:apiserver",
  "system:kube-controller-manager",
  ...ACCOUNTS.map(usernameOf),
]);
