# Who has changed how many records since a time. It runs inside trial.py, and only reads.
# ruff: noqa: F821
env.cr.execute(
    """SELECT relname, model FROM ir_model JOIN pg_class ON pg_class.oid = to_regclass(replace(model, '.', '_'))
       JOIN pg_attribute ON attrelid = pg_class.oid AND attname = 'write_uid'
       WHERE relkind = 'r' AND NOT transient AND model !~ '^(bus\\.|res\\.device|res\\.users\\.log|mail\\.presence)'
       AND (model !~ '^ir\\.' OR model = 'ir.attachment')"""
)
result = []
for table, name in env.cr.fetchall():
    # Odoo's own user loads modules, and the bundles of assets are attachments of no record.
    query = """SELECT author.login, count(*) FROM "%s" AS changed
               JOIN res_users AS author ON author.id = changed.write_uid
               WHERE changed.write_date > %%s AND author.id <> 1 %s GROUP BY 1"""
    only_files = "AND changed.url IS NULL" if name == "ir.attachment" else ""
    env.cr.execute(query % (table, only_files), [given])
    for login, records in env.cr.fetchall():
        result.append({"login": login, "model": name, "records": records})
