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
      expect: [{ rule: configuration-fields, path: 'data["config.yaml"].parallelism' }]
    - name: bad YAML in a ConfigMap
      object: configMap
      set:
        data["config.yaml"]: "kind: KubeSchedulerConfiguration\nprofiles: ["
      expect: [configuration-syntax]
    - name: a version that was removed
      set:
        apiVersion: kubescheduler.config.k8s.io/v1beta3
      expect: [configuration-version]
    - name: that version in its time
      kubernetes: "1.24"
      set:
        apiVersion: kubescheduler.config.k8s.io/v1beta3
    - name: an unknown field
      set:
        healthzBindAddress: ""
      expect: [configuration-fields]
    - name: a share above 100
      set:
        percentageOfNodesToScore: 101
      expect: [configuration-fields]
    - name: a backoff above its maximum
      set:
        podInitialBackoffSeconds: 11
      expect: [configuration-fields]
    - name: a lease shorter than its renewal
      set:
        leaderElection.leaseDuration: 5s
      expect: [configuration-fields]
    - name: a short lease with no election
      set:
        leaderElection: { leaderElect: false, leaseDuration: 5s, resourceLock: endpoints }
    - name: a lock that was removed
      set:
        leaderElection.resourceLock: endpoints
      expect: [configuration-fields]
    - name: an extender with no weight
      set:
        extenders: [{ prioritizeVerb: rank }]
      expect: [configuration-fields]
    - name: two extenders that bind
      set:
        extenders: [{ bindVerb: bind }, { bindVerb: bind }]
      expect: [configuration-fields]
    - name: a negative score weight
      set:
        profiles[0].plugins.score.enabled: [{ name: ImageLocality, weight: -1 }]
      expect: [configuration-fields]
    - name: a plugin in multiPoint and at a point
      set:
        profiles[0].plugins: { multiPoint: &once { enabled: [{ name: ImageLocality, weight: 0 }] }, score: *once }
    - name: a plugin twice
      set:
        profiles[0].plugins.multiPoint.enabled: [{ name: NodePorts }, { name: NodePorts }]
      expect: [configuration-profiles]
    - name: a name twice
      set:
        profiles[1].schedulerName: batch
      expect: [configuration-profiles]
    - name: a second profile with no name
      set:
        profiles[1]: {}
      expect: [configuration-profiles]
    - name: arguments twice
      set:
        profiles[0].pluginConfig: [{ name: NodeAffinity }, { name: NodeAffinity }]
      expect: [configuration-profiles]
    - name: all plugins off
      set:
        profiles[0].plugins.multiPoint.disabled: [{ name: "*" }]
      expect: [configuration-profiles]
    - name: all plugins off but the two needed
      set:
        profiles[0].plugins.multiPoint:
          { disabled: [{ name: "*" }], enabled: [{ name: PrioritySort }, { name: DefaultBinder }] }
    - name: no binder
      set:
        profiles[0].plugins.bind.disabled: [{ name: DefaultBinder }]
      expect: [configuration-profiles]
    - name: a removed plugin
      set:
        profiles[0].plugins.score.enabled: [{ name: SelectorSpread }]
      expect: [configuration-plugins]
    - name: a plugin at the wrong point
      set:
        profiles[0].plugins.filter.enabled: [{ name: ImageLocality }]
      expect: [configuration-plugins]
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
      expect: [configuration-community-plugin]
    - name: a scoring strategy
      set:
        profiles[0].pluginConfig: [{ name: NodeResourcesFit, args: { scoringStrategy: { type: MostAllocated } } }]
    - name: an unknown scoring strategy
      set:
        profiles[0].pluginConfig: [{ name: NodeResourcesFit, args: { scoringStrategy: { type: Best } } }]
      expect: [configuration-arguments]
    - name: a ratio with no shape
      set:
        profiles[0].pluginConfig:
          [{ name: NodeResourcesFit, args: { scoringStrategy: { type: RequestedToCapacityRatio } } }]
      expect: [configuration-arguments]
    - name: an unknown argument
      set:
        profiles[0].pluginConfig: [{ name: VolumeBinding, args: { timeout: 1 } }]
      expect: [configuration-arguments]
    - name: the arguments of another plugin
      set:
        profiles[0].pluginConfig: [{ name: InterPodAffinity, args: { kind: NodeAffinityArgs } }]
      expect: [configuration-arguments]
    - name: an affinity weight above 100
      set:
        profiles[0].pluginConfig: [{ name: InterPodAffinity, args: { hardPodAffinityWeight: 101 } }]
      expect: [configuration-arguments]
    - name: constraints beside the system's
      set:
        profiles[0].pluginConfig[0].name: PodTopologySpread
        profiles[0].pluginConfig[0].args.defaultConstraints:
          [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway }]
      expect: [configuration-arguments]
    - name: added affinity with a fraction
      set:
        profiles[0].pluginConfig[0].name: NodeAffinity
        profiles[0].pluginConfig[0].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: a, operator: Gt, values: ["1.5"] }]
      expect: [configuration-arguments]
