- id: kubeverdict
  name: kubeverdict
  description: Judge Kubernetes manifests as the cluster would.
  language: node
  entry: kubeverdict check
  args: [.]
  types_or: [yaml, json]
  # A patch or a base means nothing alone, so the whole folder is judged.
  pass_filenames: false
