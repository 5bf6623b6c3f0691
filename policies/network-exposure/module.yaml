apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: network-exposure, version: 1.0.0 }
spec:
  description: Nothing is reachable from outside by accident.
  params:
    serviceTypes:
      description: The types that a Service may have.
      type: array
      items: { type: string, enum: [ClusterIP, NodePort, LoadBalancer, ExternalName] }
      default: [ClusterIP, LoadBalancer, ExternalName]
    externalIPs:
      { description: The externalIPs that a Service may claim., type: array, items: { type: string }, default: [] }
    domains:
      description: The domains that an Ingress may serve, with their subdomains. With none, any is allowed.
      type: array
      items: { type: string }
      default: []
    privatePorts:
      description: Ports that must not be on a node or a load balancer.
      type: array
      items: { type: integer }
      default: [22, 2375, 2379, 3306, 3389, 5432, 6379, 9200, 11211, 27017]
  facts:
    ingresses: { kind: networking.k8s.io/Ingress, includeRequest: true }
  rules:
    - name: service-type
      reason: A NodePort opens a port on every node, and a LoadBalancer often gets a public address.
      each: ServiceSpec
      require: self.type in params.serviceTypes
      at: type
      message: A Service cannot be of type ${self.type}.
      fix: Use ${params.serviceTypes.join(' or ')}.

    - name: external-ips
      reason: A Service that claims an address gets the cluster's traffic to it, whoever owns the address.
      each: ServiceSpec.externalIPs[]
      require: self in params.externalIPs
      message: The Service claims ${self}.
      fix: Use a LoadBalancer or an Ingress.

    - name: private-port
      reason: Scanners find an open database or shell within minutes.
      each: ServiceSpec.ports[].port
      when: enclosing.ServiceSpec.type in ['NodePort', 'LoadBalancer'] && !has(enclosing.ServiceSpec.loadBalancerSourceRanges)
      require: "!(self in params.privatePorts)"
      message: Port ${self} is open outside the cluster.
      fix: Use a ClusterIP Service, or set loadBalancerSourceRanges.

    - name: local-external-name
      reason: An ingress controller that follows the name exposes its own admin port, or the node's metadata.
      each: ServiceSpec.externalName
      require: "!self.matches('^(localhost|metadata[.]google[.]internal|(127|169[.]254)[.][0-9.]+)[.]?$')"
      message: The Service points at ${self}.
      fix: Name a host outside the node.

    - name: ingress-tls
      reason: Without TLS, passwords and cookies cross the internet in the clear.
      action: warn
      each: IngressSpec.rules[].host
      variables:
        wildcard: "'*' + self.substring(self.contains('.') ? self.indexOf('.') : 0)"
      require: enclosing.IngressSpec.?tls.orValue([]).exists(tls, !has(tls.hosts) || self in tls.hosts || variables.wildcard in tls.hosts)
      message: ${self} is served without TLS.
      fix: Add the host to tls.

    - name: ingress-catch-all
      reason: A rule with no host, or a wildcard, takes traffic that was meant for others.
      each: IngressSpec.rules[]
      require: has(self.host) && !self.host.startsWith('*')
      at: host
      message: The rule does not name one host.
      fix: Give it a host.

    - name: ingress-domain
      reason: The cluster should only answer for names that are yours.
      each: IngressSpec.rules[].host
      when: params.domains.size() > 0
      require: params.domains.exists(domain, ('.' + self).endsWith('.' + domain))
      message: ${self} is not in an allowed domain.
      fix: Use a name under ${params.domains.join(' or ')}.

    - name: ingress-host-owner
      reason: An Ingress in another namespace can take over the paths of a host.
      each: IngressSpec.rules[].host
      variables:
        others: >-
          facts.ingresses.where('spec.rules[].host', self)
            .filter(other, other.metadata.namespace != object.metadata.namespace)
      require: variables.others.size() == 0
      message: ${self} is already served from the namespace ${variables.others[0].metadata.namespace}.
      fix: Keep the Ingresses of one host in one namespace.

    - name: ingress-snippet
      reason: A snippet is raw configuration, and can read every Secret that the ingress controller can.
      each: networking.k8s.io/Ingress.metadata.annotations[]
      require: "!key.matches('^nginx[.](ingress[.]kubernetes[.]io|org)/.*snippets?$')"
      message: ${key} injects configuration into the ingress controller.
      fix: Use the controller's own annotations.

    - name: open-network-policy
      reason: One rule that allows everything undoes every other policy for the same Pods.
      action: warn
      each: NetworkPolicyIngressRule
      require: >-
        has(self.ports) || has(self.from) && !self.from.exists(peer, peer.?ipBlock.cidr.orValue('').endsWith('/0'))
      message: The rule lets in any source on any port.
      fix: Name the sources or the ports.
