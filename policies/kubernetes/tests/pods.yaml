apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
    template:
      apiVersion: v1
      kind: PodTemplate
      metadata: { name: web }
      template:
        spec:
          containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: names and DNS settings
      set:
        spec.hostname: web
        spec.dnsPolicy: None
        spec.dnsConfig:
          { nameservers: [10.0.0.10], searches: [_tcp.example.com.], options: [{ name: ndots, value: "2" }] }
        spec.hostAliases: [{ ip: 10.0.0.1, hostnames: [db] }]
        spec.imagePullSecrets: [{ name: registry }]
        spec.readinessGates: [{ conditionType: example.com/ready }]
        metadata.annotations: { controller.kubernetes.io/pod-deletion-cost: "-5" }
    - name: an unknown restart policy
      set:
        spec.restartPolicy: Sometimes
      expect: [pod at spec.restartPolicy]
    - name: another host name
      kubernetes: "1.35"
      set:
        spec.hostnameOverride: web.example.com
    - name: another host name on the node's network
      kubernetes: "1.35"
      set:
        spec.hostnameOverride: web
        spec.hostNetwork: true
      expect: [hostname-override at spec.hostnameOverride]
    - name: no name server
      set:
        spec.dnsPolicy: None
      expect: [dns at spec.dnsConfig]
    - name: an underscore in a search domain on 1.32
      kubernetes: "1.32"
      set:
        spec.dnsConfig.searches: [_tcp.example.com]
      expect: ["dns at spec.dnsConfig.searches[0]"]
    - name: one pull secret twice
      set:
        spec.imagePullSecrets: [{ name: a }, { name: a }]
      expect: ["repeated-pod-entry at spec.imagePullSecrets[1].name"]
    - name: a pull secret with no name
      set:
        spec.imagePullSecrets: [{ name: "" }]
      expect: ["unnamed-pull-secret at spec.imagePullSecrets[0]"]
    - name: a negative grace period
      object: template
      set:
        template.spec.terminationGracePeriodSeconds: -1
      expect: [negative-grace-period at template.spec.terminationGracePeriodSeconds]
    - name: a priority of its own
      set:
        spec.priority: 100
      expect: [pod-priority at spec.priority]
    - name: an overhead of its own
      set:
        spec.overhead.cpu: 100m
      expect: [pod-overhead at spec.overhead]
    - name: an overhead that its RuntimeClass may have
      set:
        spec.overhead.cpu: 100m
        spec.runtimeClassName: sandbox
    - name: a deletion cost with a plus
      set:
        metadata.annotations: { controller.kubernetes.io/pod-deletion-cost: "+5" }
      expect: ['pod-annotations at metadata.annotations["controller.kubernetes.io/pod-deletion-cost"]']
    - name: the critical-pod annotation
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/critical-pod: "" }
      expect: ['retired-pod-annotation at metadata.annotations["scheduler.alpha.kubernetes.io/critical-pod"]']
    - name: an empty overhead
      set: { spec.overhead: {} }
      expect: [pod-overhead at spec.overhead]
    - name: malformed names in a template
      object: template
      set:
        template.spec.serviceAccountName: a b
        template.spec.nodeName: a b
        template.spec.priorityClassName: a b
        template.spec.runtimeClassName: a b
        template.spec.hostname: a.b
        template.spec.subdomain: a.b
        template.spec.preemptionPolicy: Always
      expect:
        - pod at template.spec.hostname
        - pod at template.spec.nodeName
        - pod at template.spec.preemptionPolicy
        - pod at template.spec.priorityClassName
        - pod at template.spec.runtimeClassName
        - pod at template.spec.serviceAccountName
        - pod at template.spec.subdomain
    - name: no deadline, system or condition
      set:
        spec.activeDeadlineSeconds: 0
        spec.os: {}
        spec.readinessGates: [{}, { conditionType: a b }]
      expect:
        - pod at spec.activeDeadlineSeconds
        - pod at spec.os.name
        - pod at spec.readinessGates[0].conditionType
        - pod at spec.readinessGates[1].conditionType
    - name: a deadline past 31 bits, and an unknown system
      set:
        spec.activeDeadlineSeconds: 2147483648
        spec.os.name: darwin
      expect: [pod at spec.activeDeadlineSeconds, pod at spec.os.name]
    - name: a long host name with capitals
      kubernetes: "1.35"
      set:
        spec.hostnameOverride: A
      repeat:
        spec.hostnameOverride: 65
      expect: [hostname-override at spec.hostnameOverride, hostname-override at spec.hostnameOverride]
    - name: malformed DNS settings
      set:
        spec.dnsPolicy: Cluster
        spec.dnsConfig: { nameservers: ["", dns, 10.0.0.1, 10.0.0.2], searches: [a b], options: [{}] }
        spec.hostAliases: [{ hostnames: [a] }, { ip: db, hostnames: [a b] }]
      expect:
        - dns at spec.dnsConfig.nameservers
        - dns at spec.dnsConfig.nameservers[0]
        - dns at spec.dnsConfig.nameservers[1]
        - dns at spec.dnsConfig.options[0].name
        - dns at spec.dnsConfig.searches[0]
        - dns at spec.dnsPolicy
        - dns at spec.hostAliases[0].ip
        - dns at spec.hostAliases[1].hostnames[0]
        - dns at spec.hostAliases[1].ip
    - name: a search domain with an underscore on 1.31
      kubernetes: "1.31"
      set:
        spec.dnsConfig.searches: [a_b.example.com]
      expect: ["dns at spec.dnsConfig.searches[0]"]
    - name: 33 long search domains
      set:
        spec.dnsConfig.searches: [d$i.a-rather-long-name-of-a-team.in-a-rather-large-company.example.com]
      repeat:
        spec.dnsConfig.searches: 33
      expect: [dns at spec.dnsConfig.searches, dns at spec.dnsConfig.searches]
    - name: two aliases for one address
      set:
        spec.hostAliases: [{ ip: 10.0.0.1, hostnames: [a] }, { ip: 10.0.0.1, hostnames: [b] }]
      expect: ["repeated-pod-entry at spec.hostAliases[1].ip"]
    - name: a preemption policy of the Pod's own
      set:
        spec.preemptionPolicy: Never
      expect: [pod-priority at spec.preemptionPolicy]
    - name: a mirror Pod on no node
      set:
        metadata.annotations: { kubernetes.io/config.mirror: a }
      expect: ['pod-annotations at metadata.annotations["kubernetes.io/config.mirror"]']
    - name: sysctls in an annotation
      set:
        metadata.annotations: { security.alpha.kubernetes.io/sysctls: a=1 }
      expect: ['retired-pod-annotation at metadata.annotations["security.alpha.kubernetes.io/sysctls"]']
