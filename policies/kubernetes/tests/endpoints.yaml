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
      expect: [deprecated-api]
    - name: a loopback address
      object: endpoints
      set:
        subsets[0].addresses[0].ip: 127.0.0.1
      expect: [endpoints, deprecated-api]
    - name: an address of the other family
      set:
        endpoints[0].addresses: ["2001:db8::1"]
      expect: [endpoint-slice]
    - name: names in place of addresses
      set:
        addressType: FQDN
        endpoints[0].addresses: [db.example.com]
      expect: [fqdn-endpoints]
    - name: two zones with no name
      set:
        endpoints[0].hints.forZones: [{}, {}]
      expect: [endpoint-slice]
