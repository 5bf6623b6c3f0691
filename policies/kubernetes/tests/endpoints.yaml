apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    slice:
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: { name: db }
      addressType: IPv4
      endpoints: [{ addresses: [10.0.0.1], hints: { forZones: [{ name: a }] } }]
      ports: [{ name: sql, port: 5432 }]
    endpoints:
      apiVersion: v1
      kind: Endpoints
      metadata: { name: db }
      subsets: [{ addresses: [{ ip: 10.0.0.1 }], ports: [{ port: 5432 }] }]
  cases:
    - name: a slice
    - name: Endpoints
      object: endpoints
      expect: [deprecated-api at apiVersion]
    - name: a loopback address
      object: endpoints
      set:
        subsets[0].addresses[0].ip: 127.0.0.1
      expect:
        - endpoints at subsets[0].addresses[0].ip
        - deprecated-api at apiVersion
    - name: an address of the other family
      set:
        endpoints[0].addresses: ["2001:db8::1"]
      expect: ["endpoint-slice at endpoints[0].addresses[0]"]
    - name: names in place of addresses
      set:
        addressType: FQDN
        endpoints[0].addresses: [db.example.com]
      expect: [fqdn-endpoints at addressType]
    - name: two zones with no name
      set:
        endpoints[0].hints.forZones: [{}, {}]
      expect: ["endpoint-slice at endpoints[0].hints.forZones"]
    - name: a subset with no addresses
      object: endpoints
      set:
        subsets[0].addresses: null
      expect:
        - deprecated-api at apiVersion
        - endpoints at subsets[0]
    - name: malformed addresses and ports of a subset
      object: endpoints
      set:
        subsets[0].addresses: [{ hostname: a b, nodeName: a b }]
        subsets[0].ports: [{}, { name: a b, port: -1, protocol: HTTP }, { name: b, port: 65536, appProtocol: a b }]
      expect:
        - deprecated-api at apiVersion
        - endpoints at subsets[0].addresses[0].ip
        - endpoints at subsets[0].addresses[0].hostname
        - endpoints at subsets[0].addresses[0].nodeName
        - endpoints at subsets[0].ports[0].port
        - endpoints at subsets[0].ports[0].name
        - endpoints at subsets[0].ports[1].name
        - endpoints at subsets[0].ports[1].port
        - endpoints at subsets[0].ports[1].protocol
        - endpoints at subsets[0].ports[2].appProtocol
        - endpoints at subsets[0].ports[2].port
    - name: no address type
      set:
        addressType: null
      expect: [endpoint-slice at addressType]
    - name: an unknown address type
      set:
        addressType: IP
      expect: [endpoint-slice at addressType]
    - name: another address type
      was:
        endpoints: null
      set:
        addressType: IPv6
      expect: [endpoint-slice at addressType]
    - name: malformed and repeated ports of a slice
      set:
        ports: [{ name: a b, protocol: HTTP, appProtocol: a b }, { name: a }, { name: a }]
      expect:
        - endpoint-slice at ports[0].appProtocol
        - endpoint-slice at ports[0].name
        - endpoint-slice at ports[0].protocol
        - endpoint-slice at ports[2].name
    - name: malformed endpoints
      set:
        endpoints: [{ hostname: a b, nodeName: a b }, { addresses: [127.0.0.1] }]
      expect:
        - endpoint-slice at endpoints[0].addresses
        - endpoint-slice at endpoints[0].hostname
        - endpoint-slice at endpoints[0].nodeName
        - endpoint-slice at endpoints[1].addresses[0]
    - name: a domain of one label
      set:
        addressType: FQDN
        endpoints[0].addresses: [db]
      expect:
        - fqdn-endpoints at addressType
        - endpoint-slice at endpoints[0].addresses[0]
    - name: malformed and repeated hints
      set:
        endpoints[0].hints.forZones: [{ name: a }, { name: a }, { name: a b }]
        endpoints[0].hints.forNodes: [{ name: a }, { name: a }, { name: a b }, {}]
      expect:
        - endpoint-slice at endpoints[0].hints.forNodes[1].name
        - endpoint-slice at endpoints[0].hints.forNodes[2].name
        - endpoint-slice at endpoints[0].hints.forNodes[3].name
        - endpoint-slice at endpoints[0].hints.forZones[1].name
        - endpoint-slice at endpoints[0].hints.forZones[2].name
    - name: too many addresses and zones
      set:
        endpoints[0].hints.forZones: [{ name: z$i }]
      repeat:
        endpoints[0].addresses: 101
        endpoints[0].hints.forZones: 9
      expect:
        - endpoint-slice at endpoints[0].addresses
        - endpoint-slice at endpoints[0].hints.forZones
    - name: hints for nine nodes
      set:
        endpoints[0].hints.forNodes: [{ name: n$i }]
      repeat:
        endpoints[0].hints.forNodes: 9
      expect: ["endpoint-slice at endpoints[0].hints.forNodes"]
    - name: too many endpoints and ports
      set:
        ports: [{ name: p$i }]
      repeat:
        endpoints: 1001
        ports: 20001
      expect:
        - apply-too-large at .
        - endpoint-slice at endpoints
        - endpoint-slice at ports
