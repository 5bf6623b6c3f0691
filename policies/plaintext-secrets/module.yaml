apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: plaintext-secrets, version: 1.0.0 }
spec:
  description: Credentials are kept in Secrets. No finding of this module repeats one. Comments are not searched.
  params:
    secretNames:
      description: A pattern for the names of variables, keys and flags that hold a credential.
      type: string
      default: "(?i)(password|passwd|secret|token|(api|access|private|secret)[-_.]?key)$"
  variables:
    credential: >-
      r'-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{20}|\b(AKIA|ASIA)[A-Z0-9]{16}\b|\bgh[oprsu]_[A-Za-z0-9]{36}' +
      r'|\bgithub_pat_\w{50}|\bglpat-[\w-]{20}|\bxox[abpr]-[0-9]+-[\w-]{10}|\bAIza[\w-]{35}|\b[rs]k_live_\w{20}'
    urlWithPassword: r'\w://[^/\s:@]*:[^/\s@${<%*]+@'
    # A line that starts with ;, the rest of a line after #, // or "-- ", and the blocks of C and XML.
    comment: r'(?m:^[ \t]*;.*|(^|[ \t])(#|//|-- ).*|(^|[ \t])/\*[\s*](?s:.*?)\*/|<!--(?s:.*?)-->)'
    # Read from the left, a comment swallows what it holds, and a quoted string holds no comment.
    commentOrString: variables.comment + r'''|"[^"\n]*"|'[^'\n]*'|'''
    # A switch, a path or a reference to another variable.
    harmless: r'^(|true|false|[0-9]{1,4}|/.*|.*[$][({].*|.*[{][{].*)$'
  rules:
    - name: environment-value
      reason: Anyone who can read the workload, or its history in git, can read the value.
      each: EnvVar
      when: self.name.matches(params.secretNames)
      require: self.?value.orValue('').matches(variables.harmless)
      at: name
      message: ${self.name} seems to hold a credential.
      fix: Use valueFrom.secretKeyRef.

    - name: argument
      reason: Arguments show in the list of processes, and in the workload.
      action: warn
      each: Container
      variables:
        flags: >-
          (self.?command.orValue([]) + self.?args.orValue([])).map(word, word.split('=', 2))
            .filter(parts, parts.size() == 2 && parts[0].matches('^--?[\\w.-]+$') && parts[0].matches(params.secretNames) &&
              !parts[1].matches(variables.harmless))
      require: variables.flags == []
      at: name
      message: ${variables.flags[0][0]} seems to be given a credential.
      fix: Pass it as $(NAME), from a variable that reads a Secret.

    - name: config-map-key
      reason: ConfigMaps are not encrypted at rest, and the view role can read them.
      each: ConfigMap
      variables:
        named: self.?data.orValue({}).filter(name, name.matches(params.secretNames) && !self.data[name].matches(variables.harmless))
        # A password may start with #, but hardly with "# ".
        keys: variables.named.filter(name, !self.data[name].matches(r'^(\s*(#|;|//)( .*)?(\n|$))+\s*$')).sort()
      require: variables.keys == []
      at: data
      message: The key ${variables.keys.join(' and ')} seems to hold a credential.
      fix: Move it to a Secret.

    - name: known-credential
      reason: Private keys and the tokens of large providers are known by their form, and robots search for them.
      each: &texts [ConfigMap.data, EnvVar, Object.metadata.annotations]
      variables:
        # kubectl's annotation repeats the whole object.
        texts: &values >-
          dyn(self).transformList(name, text, name != 'kubectl.kubernetes.io/last-applied-configuration' && type(text) == string, text)
        pattern: variables.credential
        suspects: variables.texts.filter(text, text.matches(variables.pattern))
        pieces: &pieces variables.suspects.map(text, text.findAll(variables.commentOrString + variables.pattern)).flatten()
      require: &isInComments variables.pieces.all(piece, piece.matches('^' + variables.comment) || !piece.matches(variables.pattern))
      message: A private key or an access token is written here.
      fix: Revoke it, and keep the new one in a Secret.

    - name: password-in-url
      reason: A URL ends up in logs and in error messages, with its password.
      each: *texts
      variables:
        texts: *values
        pattern: variables.urlWithPassword
        suspects: variables.texts.filter(text, text.contains('@') && text.matches(variables.pattern))
        pieces: *pieces
      require: *isInComments
      message: A URL with a password is written here.
      fix: Keep the URL in a Secret, or put $(PASSWORD) in it.

    - name: long-lived-token
      reason: This token never expires, so a leaked copy works until someone notices.
      action: warn
      each: Secret
      require: self.type != 'kubernetes.io/service-account-token'
      at: type
      message: The Secret holds a ServiceAccount token that never expires.
      fix: Use a projected token, or kubectl create token.
