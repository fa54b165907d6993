# Who has changed how many records since a time. It runs inside trial.py, and only reads.
# ruff: noqa: F821
env.cr.execute(
    """SELECT relname, model FROM ir_model JOIN pg_class ON pg_class.oid = to_regclass(replace(model, '.', '_'))
       JOIN pg_attribute ON attrelid = pg_class.oid AND attname = 'write_uid'
       WHERE relkind = 'r' AND NOT transient
       AND model !~ '^(bus[.]|res[.]device|res[.]users[.]log|mail[.]presence|ir[.](model|module|logging|actions))'"""
)
result = []
for table, name in env.cr.fetchall():
    query = """SELECT author.login, count(*) FROM "%s" AS changed
               JOIN res_users AS author ON author.id = changed.write_uid
               WHERE changed.write_date > %%s %s GROUP BY 1"""
    # Odoo's own user writes the technical records of each module that it loads.
    condition = "AND author.id <> 1" if name.startswith("ir.") else ""
    if name == "ir.attachment":
        # The bundles of assets are attachments too.
        condition = "AND changed.url IS NULL"
    env.cr.execute(query % (table, condition), [given])
    for login, records in env.cr.fetchall():
        result.append({"login": login, "model": name, "records": records})
