# Every config key has a default; docs/config.md lists them.
- insert:
    - id: odoo-sdd
      name: dsh-odoo-sdd-rs
