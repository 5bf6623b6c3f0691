# Set KUBEVERDICT_URL, and KUBEVERDICT_TOKEN as a masked variable, in the project's CI/CD settings.
kubeverdict:
  image: buildpack-deps:stable-curl
  script:
    - set --
    - for file in deploy/*.yaml; do set -- "$@" --form "manifest=@\"$file\";filename=\"$file\""; done
    - >-
      curl --silent --show-error --fail-with-body --oauth2-bearer "$KUBEVERDICT_TOKEN" "$@"
      --output code-quality.json "$KUBEVERDICT_URL/v1/evaluate?format=gitlab&fail=deny"
  after_script:
    - cat code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
