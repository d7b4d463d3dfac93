# Add this to lefthook.yml, then run `lefthook install`.
pre-commit:
  commands:
    agentera:
      run: git agentera hook pre-commit

pre-merge-commit:
  commands:
    agentera:
      run: git agentera hook pre-merge-commit

commit-msg:
  commands:
    agentera:
      run: git agentera hook commit-msg "{1}"

pre-push:
  commands:
    agentera:
      run: git agentera hook pre-push "{1}"
      use_stdin: true
