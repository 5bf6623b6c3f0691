# Save as .pre-commit-config.yaml. It runs the kubeverdict on your PATH.
repos:
  - repo: local
    hooks:
      - id: kubeverdict
        name: kubeverdict
        language: system
        entry: kubeverdict check .
        types_or: [yaml, json]
        # A patch or a base means nothing alone, so the whole folder is judged.
        pass_filenames: false
