# The temporary server action of dsh-odoo-sdd-rs. It runs the calls that come in its context, in one transaction.
# It is removed when the batch ends. After a crash it holds the outcome, and odoo_functional reconcile removes it.
# ruff: noqa: F821, B904
job = env.context["sdd_job"]
# The row stays locked until the end, so whoever writes to it afterwards finds the outcome settled.
env.cr.execute("SELECT sequence FROM ir_act_server WHERE id = %s FOR UPDATE", [job["action"]])
if env.cr.fetchone()[0] != job["sequence"]:
    raise UserError("This batch was called off.")
# A broken constraint that is checked only at a commit. Until it is mended below, any commit fails and keeps nothing.
env.cr.execute("CREATE TEMP TABLE sdd_no_commit (n int UNIQUE DEFERRABLE INITIALLY DEFERRED) ON COMMIT DROP")
env.cr.execute("INSERT INTO sdd_no_commit VALUES (1), (1)")
made = []
results = []
for number, call in enumerate(job["calls"]):
    try:
        # Each slot is a place in the call that takes the id of a record made by an earlier one.
        for path, serial in call["slots"]:
            place = call
            for key in path[:-1]:
                place = place[key]
            place[path[-1]] = made[serial]
        records = env[call["model"]].with_context(call["context"]).browse(call["ids"])
        method = call["method"]
        new = []
        if "expect" in call:
            found = records.search_count(call["domain"])
            if found < call["expect"][0] or found > call["expect"][1]:
                raise UserError(call["text"] + str(found))
        elif method == "create":
            new = records.create(call["args"][0]).ids
        elif method == "write" and call["model"] == "res.config.settings":
            records.browse().create(call["args"][0]).execute()
        elif method == "write":
            records.write(call["args"][0])
        elif method == "unlink":
            records.unlink()
        else:
            business_methods[method](records)(*call["args"], **call["kwargs"])
        if job["flush_all"]:
            env.flush_all()
        else:
            records.flush()
    except Exception as error:
        raise UserError("sdd-failed " + str(number) + ": " + str(error))
    results.append(new)
    made.extend(new[: call["makes"]])
if job["rehearsal"]:
    raise UserError("sdd-rehearsed")
env.cr.execute("DELETE FROM sdd_no_commit")
# Committed with the rest, so it tells the outcome if the answer is lost.
env["ir.actions.server"].browse(job["action"]).write({"code": "# sdd-done " + str(results)})
action = {"type": "ir.actions.act_window_close", "infos": results}
