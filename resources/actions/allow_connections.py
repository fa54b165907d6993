# A temporary server action of dsh-odoo-sdd-rs. It closes or opens one of the plugin's copies of this database.
# Odoo does not list a closed database, runs none of its scheduled actions, and sends none of its mail.
# ruff: noqa: F821
sdd_job = env.context["sdd_job"]
env["ir.actions.server"].browse(sdd_job["action"]).unlink()
env.cr.commit()
sdd_name = sdd_job["copy"].replace('"', '""')
env.cr.execute('ALTER DATABASE "%s" ALLOW_CONNECTIONS %s' % (sdd_name, bool(sdd_job["is_open"])))
