- id: odoo-sdd
  name: odoo-sdd check
  description: Tells whether the changed Odoo modules will install, and whether they are safe.
  language: rust
  entry: odoo-sdd check
  files: \.(py|xml|csv|js|ya?ml)$
  # One process checks each module once, and uses every core by itself.
  require_serial: true
  # Otherwise pre-commit hides the warnings of a run that passes.
  verbose: true

- id: odoo-sdd-system
  name: odoo-sdd check
  description: The same, with the odoo-sdd command that is on your PATH, so that nothing is built.
  language: system
  entry: odoo-sdd check
  files: \.(py|xml|csv|js|ya?ml)$
  require_serial: true
  verbose: true
