apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: scheduler-config }
spec:
  rules:
    - name: configuration-syntax
      reason: The scheduler exits when it cannot read its configuration.
      each: ConfigMap.data[]
      # A script that writes a configuration also holds these words.
      when: >-
        self.contains('KubeSchedulerConfiguration') && key.matches('[.](ya?ml|json)$') &&
        self.matches('(?m)(^|")kind"?: *"?KubeSchedulerConfiguration')
      fields:
        .: { parses: true }

    - name: configuration-version
      reason: A scheduler reads only the versions of its own release.
      each: &configurations [kubescheduler.config.k8s.io/KubeSchedulerConfiguration, "ConfigMap.data[]"]
      parse: &parse { matching: KubeSchedulerConfiguration }
      kubernetes: ">=1.19"
      when: self.?kind.orValue('') == 'KubeSchedulerConfiguration'
      variables:
        served: >-
          {'v1beta1': [19, 22], 'v1beta2': [22, 27], 'v1beta3': [23, 28], 'v1': [25, 999]}
            .transformList(version, span, release >= span[0] && release <= span[1], 'kubescheduler.config.k8s.io/' + version)
      require: self.?apiVersion.orValue('') in variables.served
      at: apiVersion
      message: The scheduler of Kubernetes 1.${release} cannot read ${quote(self.?apiVersion.orValue(''))}.
      fix: Use ${variables.served.join(' or ')}.

    - name: configuration-fields
      reason: The scheduler reads its configuration strictly, and exits on any field that is unknown or out of range.
      each: *configurations
      parse: *parse
      when: &isCurrent self.?kind.orValue('') == 'KubeSchedulerConfiguration' && self.?apiVersion.orValue('').endsWith('/v1')
      checks:
        - fields:
            .:
              schema:
                type: object
                properties:
                  apiVersion: &text { type: string }
                  kind: *text
                  # Every manifest is given one on its way here.
                  metadata: &anything { type: object, x-kubernetes-preserve-unknown-fields: true }
                  parallelism: &positive { type: integer, minimum: 1 }
                  percentageOfNodesToScore: &percent { type: integer, minimum: 0, maximum: 100 }
                  podInitialBackoffSeconds: *positive
                  podMaxBackoffSeconds: &number { type: integer }
                  enableProfiling: &flag { type: boolean }
                  enableContentionProfiling: *flag
                  delayCacheUntilActive: *flag
                  extenders: { type: array, items: *anything }
                  leaderElection:
                    type: object
                    properties:
                      leaderElect: *flag
                      leaseDuration: &duration { type: string, format: duration }
                      renewDeadline: *duration
                      retryPeriod: *duration
                      resourceLock: *text
                      resourceName: *text
                      resourceNamespace: *text
                  clientConnection:
                    type: object
                    properties:
                      kubeconfig: *text
                      acceptContentTypes: *text
                      contentType: *text
                      qps: { type: number }
                      burst: &natural { type: integer, minimum: 0 }
                  profiles:
                    type: array
                    items:
                      type: object
                      properties:
                        schedulerName: { type: string, minLength: 1 }
                        percentageOfNodesToScore: *percent
                        pluginConfig:
                          { type: array, items: { type: object, properties: { name: *text, args: *anything } } }
                        plugins:
                          type: object
                          properties:
                            multiPoint: &point
                              type: object
                              properties:
                                enabled: &plugins
                                  type: array
                                  items: { type: object, properties: { name: *text, weight: *number } }
                                disabled: *plugins
                            preEnqueue: *point
                            queueSort: *point
                            preFilter: *point
                            filter: *point
                            postFilter: *point
                            preScore: *point
                            score: *point
                            reserve: *point
                            permit: *point
                            preBind: *point
                            bind: *point
                            postBind: *point
            profiles[].plugins.score.enabled[].weight: { min: 0 }
            profiles[].plugins[].enabled[].name: { required: true }
        - when: object.kind == 'ConfigMap'
          fields:
            metadata: { forbidden: true }
        - require: self.?podInitialBackoffSeconds.orValue(1) <= self.?podMaxBackoffSeconds.orValue(10)
          at: podInitialBackoffSeconds
          message: The initial backoff is above the maximum of ${self.?podMaxBackoffSeconds.orValue(10)} seconds.
          fix: Lower it, or raise podMaxBackoffSeconds.
        - each: leaderElection
          when: self.?leaderElect.orValue(true) == true
          require: duration(self.?leaseDuration.orValue('15s')) > duration(self.?renewDeadline.orValue('10s'))
          message: leaseDuration must be longer than renewDeadline.
          fix: Raise leaseDuration, or lower renewDeadline.
        - each: leaderElection
          kubernetes: ">=1.28"
          when: self.?leaderElect.orValue(true) == true
          fields:
            resourceLock: { enum: [leases] }
        - each: extenders[]
          when: self.?prioritizeVerb.orValue('') != ''
          fields:
            weight: { required: true, min: 1 }
        - each: extenders[]
          when: self.?bindVerb.orValue('') != ''
          uniqueBy: "0"
          message: Only one extender can bind Pods.
          fix: Remove bindVerb from the others.

    - name: configuration-profiles
      reason: A Pod chooses a profile by its name, and each profile must be able to sort and bind Pods.
      each: *configurations
      parse: *parse
      when: *isCurrent
      variables:
        isAlone: self.profiles.size() == 1
        standardPlugins: "{'queueSort': 'PrioritySort', 'bind': 'DefaultBinder'}"
      checks:
        - fields:
            profiles: { unique: schedulerName }
            profiles[].pluginConfig, profiles[].plugins[].enabled: { unique: name }
        - each: profiles[]
          require: variables.isAlone || has(self.schedulerName)
          at: schedulerName
          message: Each of several profiles needs a name.
          fix: Set schedulerName.
        - each: profiles[].plugins
          # A plugin that we do not know may serve either point.
          when: self.?multiPoint.enabled.orValue([]).all(plugin, plugin.?name.orValue('') in variables.plugins)
          require: >-
            variables.standardPlugins.all(point, standard,
              cel.bind(isOffHere, self[?point].disabled.orValue([]).exists(each, each.?name.orValue('') in ['*', standard]),
              cel.bind(isOffEverywhere, self.?multiPoint.disabled.orValue([]).exists(each, each.?name.orValue('') in ['*', standard]),
              cel.bind(isOnEverywhere, self.?multiPoint.enabled.orValue([]).exists(each, each.?name.orValue('') == standard),
                self[?point].enabled.orValue([]).size() > 0 || !isOffHere && (!isOffEverywhere || isOnEverywhere)))))
          message: The profile is left without a queueSort plugin or without a bind plugin.
          fix: Keep PrioritySort and DefaultBinder enabled.

    - name: configuration-plugins
      reason: The scheduler exits on a plugin that it does not have, or that cannot run at an extension point.
      each: *configurations
      parse: *parse
      when: *isCurrent
      variables:
        others: >-
          params.extraPlugins + variables.communityPlugins +
          variables.retiredPlugins.transformList(name, since, release < since, name)
      checks:
        # A later release may have plugins that 1.34 lacks.
        - each: profiles[].plugins[].enabled[].name
          when: release <= 34 || !(self in ['GangScheduling', 'NodeDeclaredFeatures'])
          require: self in variables.plugins || self in variables.others
          message: >-
            The scheduler of Kubernetes 1.${release} has no plugin
            ${quote(self)}.${didYouMean(self, variables.plugins.map(name, name))}
          fix: Correct the name. If your scheduler is built with it, list it in the parameter extraPlugins.
        - each: profiles[].plugins[]
          when: key != 'multiPoint'
          require: >-
            self.?enabled.orValue([]).map(plugin, plugin.?name.orValue(''))
              .filter(name, name != 'DynamicResources' || release == 34)
              .all(name, key in variables.plugins[?name].orValue([key]))
          at: enabled
          message: >-
            ${self.enabled.map(plugin, plugin.name).filter(name, !(key in variables.plugins[?name].orValue([key]))).join(', ')}
            cannot run at ${key}.
          fix: Enable it under multiPoint, which finds its extension points.

    - name: configuration-community-plugin
      reason: The standard kube-scheduler exits on these plugins.
      action: warn
      each: *configurations
      parse: *parse
      when: *isCurrent
      checks:
        - each: profiles[].plugins[].enabled[].name
          require: "!(self in variables.communityPlugins) || self in params.extraPlugins"
          message: Only a scheduler that is built with ${self} can run it.
          fix: If yours is, list it in the parameter extraPlugins.

    - name: configuration-arguments
      reason: A plugin checks its arguments when the scheduler starts.
      each: *configurations
      parse: *parse
      when: *isCurrent
      checks:
        - each: &each profiles[].pluginConfig[]
          when: self.?name.orValue('') in variables.plugins && self.?args.kind.hasValue()
          require: self.args.kind == self.name + 'Args'
          at: args.kind
          message: These are not the arguments of ${self.name}.
          fix: Remove kind.
        - each: *each
          when: self.?name.orValue('') == 'DefaultPreemption'
          fields:
            args:
              schema:
                type: object
                properties:
                  <<: &typed { apiVersion: *text, kind: *text }
                  minCandidateNodesPercentage: *percent
                  minCandidateNodesAbsolute: *natural
        - each: *each
          when: self.?name.orValue('') == 'InterPodAffinity'
          fields:
            args:
              schema:
                type: object
                properties: { <<: *typed, hardPodAffinityWeight: *percent, ignorePreferredTermsOfExistingPods: *flag }
        - each: *each
          when: self.?name.orValue('') == 'NodeResourcesFit'
          fields:
            args:
              schema:
                type: object
                properties:
                  <<: *typed
                  ignoredResources: &texts { type: array, items: *text }
                  ignoredResourceGroups: *texts
                  scoringStrategy:
                    type: object
                    required: [type]
                    properties:
                      type: { type: string, enum: [LeastAllocated, MostAllocated, RequestedToCapacityRatio] }
                      resources:
                        &weights { type: array, items: { type: object, properties: { name: *text, weight: *percent } } }
                      requestedToCapacityRatio:
                        type: object
                        properties:
                          shape: &shape
                            type: array
                            items:
                              type: object
                              properties: { utilization: *percent, score: { type: integer, minimum: 0, maximum: 10 } }
        - each: profiles[].pluginConfig[].args.scoringStrategy
          when: self.?type.orValue('') == 'RequestedToCapacityRatio'
          fields:
            requestedToCapacityRatio: { required: true }
        - each: *each
          when: self.?name.orValue('') == 'NodeResourcesBalancedAllocation'
          fields:
            args: { schema: { type: object, properties: { <<: *typed, resources: *weights } } }
            args.resources[].weight: { max: 1 }
        - each: *each
          when: self.?name.orValue('') == 'VolumeBinding'
          fields:
            args: { schema: { type: object, properties: { <<: *typed, bindTimeoutSeconds: *natural, shape: *shape } } }
        - each: *each
          when: self.?name.orValue('') == 'PodTopologySpread'
          fields:
            args:
              schema:
                type: object
                properties:
                  <<: *typed
                  defaultingType: { type: string, enum: [System, List] }
                  defaultConstraints: { type: array, items: *anything }
            args.defaultConstraints[].maxSkew: { required: true, min: 1 }
            args.defaultConstraints[].topologyKey: { required: true, format: qualified-name }
            args.defaultConstraints[].whenUnsatisfiable: { required: true, enum: [DoNotSchedule, ScheduleAnyway] }
            args.defaultConstraints[].labelSelector: { forbidden: true }
        - each: *each
          when: self.?name.orValue('') == 'PodTopologySpread' && self.?args.defaultConstraints.orValue([]) != []
          require: self.args.?defaultingType.orValue('') == 'List'
          at: args.defaultConstraints
          message: defaultConstraints clashes with the scheduler's own defaults.
          fix: "Add defaultingType: List."
        - each: *each
          when: self.?name.orValue('') == 'NodeAffinity'
          fields:
            args: { schema: { type: object, properties: { <<: *typed, addedAffinity: *anything } } }
        - each: &requirements
            - profiles[].pluginConfig[].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[]
            - profiles[].pluginConfig[].args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[]
          fields:
            key: { required: true, format: qualified-name }
            operator: { required: true, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt] }
            values: { schema: *texts }
        - each: *requirements
          when: self.?operator.orValue('') in ['Gt', 'Lt']
          fields:
            values: { required: true, maxSize: 1 }
            values[]: { format: natural-number }
