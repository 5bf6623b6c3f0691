apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: scheduler-config }
spec:
  objects:
    configuration:
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      profiles: [{ schedulerName: batch }]
    configMap:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: scheduler }
      data:
        config.yaml: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
  cases:
    - name: a plain configuration
    - name: a configuration in a ConfigMap
      object: configMap
    - name: a fault in a ConfigMap
      object: configMap
      set:
        data["config.yaml"]: "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nparallelism: 0"
      expect: ['configuration-fields at data["config.yaml"].parallelism']
    - name: bad YAML in a ConfigMap
      object: configMap
      set:
        data["config.yaml"]: "kind: KubeSchedulerConfiguration\nprofiles: ["
      expect: ['configuration-syntax at data["config.yaml"]']
    - name: a version that was removed
      set:
        apiVersion: kubescheduler.config.k8s.io/v1beta3
      expect: [configuration-version at apiVersion]
    - name: that version in its time
      kubernetes: "1.24"
      set:
        apiVersion: kubescheduler.config.k8s.io/v1beta3
    - name: an unknown field
      set:
        healthzBindAddress: ""
      expect: [configuration-fields at healthzBindAddress]
    - name: a share above 100
      set:
        percentageOfNodesToScore: 101
      expect: [configuration-fields at percentageOfNodesToScore]
    - name: a backoff above its maximum
      set:
        podInitialBackoffSeconds: 11
      expect: [configuration-fields at podInitialBackoffSeconds]
    - name: a lease shorter than its renewal
      set:
        leaderElection.leaseDuration: 5s
      expect: [configuration-fields at leaderElection]
    - name: a short lease with no election
      set:
        leaderElection: { leaderElect: false, leaseDuration: 5s, resourceLock: endpoints }
    - name: a lock that was removed
      set:
        leaderElection.resourceLock: endpoints
      expect: [configuration-fields at leaderElection.resourceLock]
    - name: an extender with no weight
      set:
        extenders: [{ prioritizeVerb: rank }]
      expect: ["configuration-fields at extenders[0].weight"]
    - name: two extenders that bind
      set:
        extenders: [{ bindVerb: bind }, { bindVerb: bind }]
      expect: ["configuration-fields at extenders[1]"]
    - name: a negative score weight
      set:
        profiles[0].plugins.score.enabled: [{ name: ImageLocality, weight: -1 }]
      expect: ["configuration-fields at profiles[0].plugins.score.enabled[0].weight"]
    - name: a plugin in multiPoint and at a point
      set:
        profiles[0].plugins: { multiPoint: &once { enabled: [{ name: ImageLocality, weight: 0 }] }, score: *once }
    - name: a plugin twice
      set:
        profiles[0].plugins.multiPoint.enabled: [{ name: NodePorts }, { name: NodePorts }]
      expect: ["configuration-profiles at profiles[0].plugins.multiPoint.enabled[1].name"]
    - name: a name twice
      set:
        profiles[1].schedulerName: batch
      expect: ["configuration-profiles at profiles[1].schedulerName"]
    - name: a second profile with no name
      set:
        profiles[1]: {}
      expect: ["configuration-profiles at profiles[1].schedulerName"]
    - name: arguments twice
      set:
        profiles[0].pluginConfig: [{ name: NodeAffinity }, { name: NodeAffinity }]
      expect: ["configuration-profiles at profiles[0].pluginConfig[1].name"]
    - name: all plugins off
      set:
        profiles[0].plugins.multiPoint.disabled: [{ name: "*" }]
      expect: ["configuration-profiles at profiles[0].plugins"]
    - name: all plugins off but the two needed
      set:
        profiles[0].plugins.multiPoint:
          { disabled: [{ name: "*" }], enabled: [{ name: PrioritySort }, { name: DefaultBinder }] }
    - name: no binder
      set:
        profiles[0].plugins.bind.disabled: [{ name: DefaultBinder }]
      expect: ["configuration-profiles at profiles[0].plugins"]
    - name: a removed plugin
      set:
        profiles[0].plugins.score.enabled: [{ name: SelectorSpread }]
      expect: ["configuration-plugins at profiles[0].plugins.score.enabled[0].name"]
    - name: a plugin at the wrong point
      set:
        profiles[0].plugins.filter.enabled: [{ name: ImageLocality }]
      expect: ["configuration-plugins at profiles[0].plugins.filter.enabled"]
    - name: an unknown plugin that is only disabled or configured
      set:
        profiles[0].plugins.score.disabled: [{ name: Gone }]
        profiles[0].pluginConfig: [{ name: Gone, args: { a: 1 } }]
    - name: a plugin of your own
      params: { extraPlugins: [Ours] }
      set:
        profiles[0].plugins.filter.enabled: [{ name: Ours }]
    - name: a community plugin
      set:
        profiles[0].plugins.multiPoint.enabled: [{ name: Coscheduling }]
      expect: ["configuration-community-plugin at profiles[0].plugins.multiPoint.enabled[0].name"]
    - name: a scoring strategy
      set:
        profiles[0].pluginConfig: [{ name: NodeResourcesFit, args: { scoringStrategy: { type: MostAllocated } } }]
    - name: an unknown scoring strategy
      set:
        profiles[0].pluginConfig: [{ name: NodeResourcesFit, args: { scoringStrategy: { type: Best } } }]
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.scoringStrategy.type"]
    - name: a ratio with no shape
      set:
        profiles[0].pluginConfig:
          [{ name: NodeResourcesFit, args: { scoringStrategy: { type: RequestedToCapacityRatio } } }]
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.scoringStrategy.requestedToCapacityRatio"]
    - name: an unknown argument
      set:
        profiles[0].pluginConfig: [{ name: VolumeBinding, args: { timeout: 1 } }]
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.timeout"]
    - name: the arguments of another plugin
      set:
        profiles[0].pluginConfig: [{ name: InterPodAffinity, args: { kind: NodeAffinityArgs } }]
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.kind"]
    - name: an affinity weight above 100
      set:
        profiles[0].pluginConfig: [{ name: InterPodAffinity, args: { hardPodAffinityWeight: 101 } }]
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.hardPodAffinityWeight"]
    - name: constraints beside the system's
      set:
        profiles[0].pluginConfig[0].name: PodTopologySpread
        profiles[0].pluginConfig[0].args.defaultConstraints:
          [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway }]
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints"]
    - name: added affinity with a fraction
      set:
        profiles[0].pluginConfig[0].name: NodeAffinity
        profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: a, operator: Gt, values: ["1.5"] }]
      expect:
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values[0]
    - name: a plugin with no name
      set:
        profiles[0].plugins.score.enabled: [{ weight: 1 }]
      expect: ["configuration-fields at profiles[0].plugins.score.enabled[0].name"]
    - name: metadata in a ConfigMap's configuration
      object: configMap
      set:
        data["config.yaml"]: "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nmetadata: {}"
      expect: ['configuration-fields at data["config.yaml"].metadata']
    - name: an extender with a negative weight
      set:
        extenders: [{ urlPrefix: "http://localhost", prioritizeVerb: rank, weight: -1 }]
      expect: ["configuration-fields at extenders[0].weight"]
    - name: more than all nodes as candidates
      set:
        profiles[0].pluginConfig[0]: { name: DefaultPreemption, args: { minCandidateNodesPercentage: 101 } }
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.minCandidateNodesPercentage"]
    - name: an unknown argument for balancing
      set:
        profiles[0].pluginConfig[0]: { name: NodeResourcesBalancedAllocation, args: { weights: [] } }
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.weights"]
    - name: a weight for balancing
      set:
        profiles[0].pluginConfig[0]:
          name: NodeResourcesBalancedAllocation
          args: { resources: [{ name: cpu, weight: 2 }] }
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.resources[0].weight"]
    - name: an unknown defaulting type
      set:
        profiles[0].pluginConfig[0]: { name: PodTopologySpread, args: { defaultingType: Own } }
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.defaultingType"]
    - name: an empty default constraint
      set:
        profiles[0].pluginConfig[0]:
          name: PodTopologySpread
          args: { defaultingType: List, defaultConstraints: [{}] }
      expect:
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].maxSkew
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].topologyKey
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].whenUnsatisfiable
    - name: a malformed default constraint
      set:
        profiles[0].pluginConfig[0]: { name: PodTopologySpread, args: { defaultingType: List } }
        profiles[0].pluginConfig[0].args.defaultConstraints:
          - { maxSkew: -1, topologyKey: a b, whenUnsatisfiable: Wait, labelSelector: {} }
      expect:
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].labelSelector
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].maxSkew
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].topologyKey
        - configuration-arguments at profiles[0].pluginConfig[0].args.defaultConstraints[0].whenUnsatisfiable
    - name: an unknown argument for node affinity
      set:
        profiles[0].pluginConfig[0]: { name: NodeAffinity, args: { affinity: {} } }
      expect: ["configuration-arguments at profiles[0].pluginConfig[0].args.affinity"]
    - name: malformed added affinity
      set:
        profiles[0].pluginConfig[0].name: NodeAffinity
        profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          - { operator: Exists }
          - { key: a b, operator: Exists }
          - { key: a }
          - { key: a, operator: Near }
          - { key: a, operator: Gt }
          - { key: a, operator: Gt, values: ["1", "2"] }
      expect:
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[1].key
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[2].operator
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[3].operator
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[4].values
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[5].values
    - name: added affinity with a value that is no list
      set:
        profiles[0].pluginConfig[0].name: NodeAffinity
        profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          - { key: a, operator: In, values: a }
      expect:
        - configuration-arguments at profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values
