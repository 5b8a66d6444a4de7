# pip compiles these through pyproject.toml, with the versions in Cargo.lock. `language: rust` ignores that file.
- id: driftpress
  name: Check the project's figures
  description: Fails if a figure in a report, essay or page disagrees with the evidence, or is unchecked.
  entry: driftpress check --quiet
  language: python
  pass_filenames: false
  # A deleted receipt is a change too, and matches no file pattern.
  always_run: true

- id: driftpress-files
  name: Check figures in other files
  description: Checks the staged files that `files` selects, such as a README.
  entry: driftpress check --quiet
  language: python
  files: ^README\.md$
  require_serial: true
