apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: plaintext-secrets }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers:
          - name: web
            args: [--password=$(DB_PASSWORD)]
            env: [{ name: DB_PASSWORD, valueFrom: { secretKeyRef: { name: db, key: password } } }]
    settings:
      { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { url: "postgres://shop@db/shop" } }
    secret: { apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: example } }
  cases:
    - name: a password from a Secret
    - name: a password in a variable
      set:
        spec.containers[0].env[0]: { name: DB_PASSWORD, value: example }
      expect: ["environment-value at spec.containers[0].env[0].name"]
    - name: the path of a token
      set:
        spec.containers[0].env[0]: { name: VAULT_TOKEN, value: /run/token }
    - name: a password in a flag
      set:
        spec.containers[0].args[0]: --password=example
      expect: ["argument at spec.containers[0].name"]
    - name: plain settings
      object: settings
    - name: a password in a ConfigMap
      object: settings
      set:
        data.password: example
      expect: [config-map-key at data]
    - name: an access key
      object: settings
      set:
        data.user: AKIAEXAMPLEEXAMPLE00
      expect: [known-credential at data]
    - name: a password in a URL
      object: settings
      set:
        data.url: "postgres://shop:example@db/shop"
      expect: [password-in-url at data]
    - name: a variable in a URL
      set:
        spec.containers[0].env[1]: { name: DB, value: "postgres://shop:$(DB_PASSWORD)@db/shop" }
    - name: a plain Secret
      object: secret
    - name: a token that never expires
      object: secret
      set:
        type: kubernetes.io/service-account-token
      expect: [long-lived-token at type]
    - name: examples in comments
      object: settings
      set:
        data["app.conf"]: |
          #db=postgres://shop:example@db
            ; db = postgres://shop:example@db
          port = 80 # as in postgres://shop:example@db
          port: 80, // user AKIAEXAMPLEEXAMPLE00
          -- it's like 'postgres://shop:example@db'
          /*
           * postgres://shop:example@db
           */
          <db/><!--
            postgres://shop:example@db
          -->
    - name: a password below a comment, and before one
      object: settings
      set:
        data["app.conf"]: |
          # The shop's database
          db=postgres://shop:example@db # it's ours
      expect: [password-in-url at data]
    - name: a password after a # in a string
      object: settings
      set:
        data["app.conf"]: |
          notice "see #4, and postgres://shop:example@db"
      expect: [password-in-url at data]
    - name: a password in a flag on its own line
      object: settings
      set:
        data["app.conf"]: |
          serve \
            --db=postgres://shop:example@db
      expect: [password-in-url at data]
    - name: a password between two patterns for files
      object: settings
      set:
        data["app.conf"]: |
          logs /*.log
          db postgres://shop:example@db
          cache /tmp/*/
      expect: [password-in-url at data]
    - name: an access key after a comment has ended
      object: settings
      set:
        data["app.conf"]: |
          /* The account */ user = AKIAEXAMPLEEXAMPLE00
      expect: [known-credential at data]
    - name: a file of comments under a telling name
      object: settings
      set:
        data.token: |
          # Put the token here.
          #
    - name: a password that starts with a hash
      object: settings
      set:
        data.password: "#example"
      expect: [config-map-key at data]
