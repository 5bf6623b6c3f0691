apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: scheduler-config, version: 1.0.0 }
spec:
  description: Configuration that makes kube-scheduler exit, whether a file of its own or inside a ConfigMap.
  params:
    extraPlugins:
      description: Plugins that your scheduler is built with, beyond those of Kubernetes.
      type: array
      items: { type: string }
      default: []
  variables:
    # Each with the extension points that it implements.
    plugins: >-
      {
        'DefaultBinder': ['bind'],
        'DefaultPreemption': ['preEnqueue', 'postFilter'],
        'DynamicResources': ['preEnqueue', 'preFilter', 'filter', 'postFilter', 'reserve', 'preBind'],
        'ImageLocality': ['score'],
        'InterPodAffinity': ['preFilter', 'filter', 'preScore', 'score'],
        'NodeAffinity': ['preFilter', 'filter', 'preScore', 'score'],
        'NodeName': ['filter'],
        'NodePorts': ['preFilter', 'filter'],
        'NodeResourcesBalancedAllocation': ['preScore', 'score'],
        'NodeResourcesFit': ['preFilter', 'filter', 'preScore', 'score'],
        'NodeUnschedulable': ['filter'],
        'NodeVolumeLimits': ['preFilter', 'filter'],
        'PodTopologySpread': ['preFilter', 'filter', 'preScore', 'score'],
        'PrioritySort': ['queueSort'],
        'SchedulingGates': ['preEnqueue'],
        'TaintToleration': ['filter', 'preScore', 'score'],
        'VolumeBinding': ['preFilter', 'filter', 'preScore', 'score', 'reserve', 'preBind'],
        'VolumeRestrictions': ['preFilter', 'filter'],
        'VolumeZone': ['preFilter', 'filter']
      }
    # Each with the first release that lacks it.
    retiredPlugins: >-
      {'SelectorSpread': 28, 'AzureDiskLimits': 32, 'CinderLimits': 32, 'EBSLimits': 32, 'GCEPDLimits': 32}
    # Those of the scheduler-plugins project.
    communityPlugins: >-
      ['CapacityScheduling', 'Coscheduling', 'CrossNodePreemption', 'LoadVariationRiskBalancing', 'LowRiskOverCommitment',
       'NetworkOverhead', 'NodeResourceTopologyMatch', 'NodeResourcesAllocatable', 'Peaks', 'PodState',
       'PreemptionToleration', 'QOSSort', 'SySched', 'TargetLoadPacking', 'TopologicalSort']
