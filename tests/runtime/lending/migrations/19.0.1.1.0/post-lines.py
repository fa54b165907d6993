from openupgradelib import openupgrade


@openupgrade.migrate()
def migrate(env, version):
    env["lending.loan"].search([])
