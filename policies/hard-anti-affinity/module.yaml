apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: hard-anti-affinity, version: 1.0.0 }
spec:
  description: What the LimitPodHardAntiAffinityTopology admission plugin asks, of pod templates too.
  rules:
    - name: topology-key
      reason: One Pod with required anti-affinity over a zone keeps all the Pods that it selects out of that zone.
      each: PodAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[]
      require: self.topologyKey == 'kubernetes.io/hostname'
      at: topologyKey
      message: Required anti-affinity can only use kubernetes.io/hostname, not ${quote(self.topologyKey)}.
      fix: Make the term preferred, or spread the Pods with topologySpreadConstraints.
