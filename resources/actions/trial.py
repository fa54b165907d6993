# A temporary server action of dsh-odoo-sdd-rs. It runs some code, and rolls back all that the code has done.
# ruff: noqa: F821
sdd_job = env.context["sdd_job"]
# It deletes itself first, with any that an interrupted call has left, so that nothing stays however it ends.
sdd_action = env["ir.actions.server"].browse(sdd_job["action"])
sdd_long_ago = datetime.datetime.utcnow() - datetime.timedelta(minutes=1)
(sdd_action | sdd_action.search([("name", "=", sdd_action.name), ("create_date", "<", sdd_long_ago)])).unlink()
env.cr.commit()
# Code may roll back and go on. Only this one transaction can write, until Odoo lends the connection again.
env.cr._cnx.set_session(readonly=True)
env.cr.execute("SET TRANSACTION READ WRITE")
# This constraint is broken, and is checked only at a commit, which therefore fails.
env.cr.execute("CREATE TEMP TABLE sdd_no_commit (n int UNIQUE DEFERRABLE INITIALLY DEFERRED) ON COMMIT DROP")
env.cr.execute("INSERT INTO sdd_no_commit VALUES (1), (1)")


def sdd_json(value):
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, (int, float)) and value - value == 0:
        return repr(value)
    if isinstance(value, dict):
        return "{" + ",".join([sdd_json(str(key)) + ":" + sdd_json(item) for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple, set)):
        return "[" + ",".join([sdd_json(item) for item in value]) + "]"
    if not isinstance(value, str):
        try:
            return sdd_json(value.ids)
        except Exception:
            pass
    return '"' + str(value).translate({code: "\\u%04x" % code for code in [34, 92] + list(range(32))}) + '"'


env = env(user=sdd_job["user"], context=sdd_job["context"])
sdd_model = env[sdd_job["model"]]
model = sdd_model
records = model.browse(sdd_job["ids"])
given = sdd_job["given"]
result = None
# The code.
# Constraints are checked only now.
if sdd_job["flush_all"]:
    sdd_model.env.flush_all()
else:
    sdd_model.flush()
raise UserError("sdd-result " + sdd_json(result))
