# Add this to .pre-commit-config.yaml, then run `pre-commit install`.
default_install_hook_types: [pre-commit, pre-merge-commit, commit-msg, pre-push]
repos:
  - repo: local
    hooks:
      - id: agentera-pre-commit
        name: agentera
        entry: git agentera hook pre-commit
        stages: [pre-commit]
        language: system
        pass_filenames: false
        always_run: true
        verbose: true # or warnings would not be shown
      - id: agentera-pre-merge-commit
        name: agentera
        entry: git agentera hook pre-merge-commit
        stages: [pre-merge-commit]
        language: system
        pass_filenames: false
        always_run: true
      - id: agentera-commit-msg
        name: agentera
        entry: git agentera hook commit-msg
        stages: [commit-msg]
        language: system
        always_run: true
        verbose: true
      # The framework reads the hook's input itself, and passes on the first ref only.
      - id: agentera-pre-push
        name: agentera
        entry: >-
          sh -c 'echo - "${PRE_COMMIT_TO_REF:-$PRE_COMMIT_LOCAL_BRANCH}" - "${PRE_COMMIT_FROM_REF:-0}" |
          git agentera hook pre-push "$PRE_COMMIT_REMOTE_NAME"'
        stages: [pre-push]
        language: system
        pass_filenames: false
        always_run: true
