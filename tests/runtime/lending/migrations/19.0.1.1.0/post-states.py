def migrate(env, version):  # !migration-script
    env["lending.loan"].search([])
