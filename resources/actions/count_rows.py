# Counts the rows that an upgrade or an uninstall would touch. It runs inside trial.py, and only reads.
# It uses SQL, because the server may have loaded new Python that no longer has these fields.
# ruff: noqa: F821
env.cr.execute("SET LOCAL transaction_read_only = on")
env.cr.execute("SET LOCAL statement_timeout = '60s'")


def rows_of(query, parameters=None):
    env.cr.execute(query, parameters, log_exceptions=False)
    return env.cr.fetchall()


def quoted(name):
    return '"%s"' % name.replace('"', '""')


def count(table, condition, parameters=None):
    """A view in SQL holds no rows of its own."""
    if not rows_of("SELECT 1 FROM pg_class WHERE oid = to_regclass(%s) AND relkind IN ('r', 'p')", [quoted(table)]):
        return 0
    return rows_of("SELECT count(*) FROM " + quoted(table) + " WHERE " + condition, parameters)[0][0]


def table_of(name):
    return env[name]._table if name in env else name.replace(".", "_")


def type_of(table, column):
    query = "SELECT atttypid::regtype::text FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s"
    found = rows_of(query, [quoted(table), column])
    return found[0][0] if found else None


def holds_value(column, column_type):
    """Odoo writes false, zero or an empty text where nothing was entered."""
    if column_type in ("integer", "double precision", "numeric"):
        return quoted(column) + " <> 0"
    return quoted(column) + "::text NOT IN ('', '{}', '<p><br></p>')" if column_type != "boolean" else quoted(column)


def count_of_field(question):
    query = "SELECT model, name, ttype, store, relation_table FROM ir_model_fields WHERE id = %s"
    owner, name, kind, is_stored, link_table = rows_of(query, [question["field"]])[0]
    table = table_of(owner)
    column_type = type_of(table, name)
    if not is_stored:
        return count("ir_property", "fields_id = %s", [question["field"]])
    if kind == "many2many":
        return count(link_table or "", "true")
    if question["count"] == "misplaced" and question["is_attachment"] and not column_type:
        return 0
    if not column_type or (question["count"] == "misplaced" and not question["is_attachment"]):
        return count("ir_attachment", "res_model = %s AND res_field = %s", [owner, name])
    holding = holds_value(name, column_type)
    if question["count"] == "among":
        return count(table, quoted(name) + "::text = ANY(%s)", [question["values"]])
    if question["count"] == "not_among":
        return count(table, holding + " AND " + quoted(name) + "::text <> ALL(%s::text[])", [question["values"]])
    if question["count"] == "altered":
        return count(table, "%s::%s::%s <> %s" % (quoted(name), question["column_type"], column_type, quoted(name)))
    if question["count"] == "translated" and column_type == "jsonb":
        other = "SELECT FROM jsonb_each(%s) WHERE value <> %s -> 'en_US'" % (quoted(name), quoted(name))
        return count(table, "EXISTS (%s)" % other)
    if question["count"] == "translated":
        return count("ir_translation", "name = %s AND lang <> 'en_US' AND value <> ''", [owner + "," + name])
    return count(table, holding)


def count_referring(table, ids, on_delete):
    """A record of a module's data does not count, since its module looks after it."""
    keys = """SELECT relname, attname FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
              JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
              WHERE confrelid = to_regclass(%s) AND confdeltype::text = ANY(%s)"""
    of_modules = """ AND id NOT IN (SELECT res_id FROM ir_model_data WHERE replace(model, '.', '_') = %s
                     AND res_id IS NOT NULL AND module IN (SELECT name FROM ir_module_module))"""
    total = 0
    for other, column in rows_of(keys, [quoted(table), on_delete]):
        if type_of(other, "id"):
            total += count(other, quoted(column) + " = ANY(%s)" + of_modules, [ids, other])
        else:
            total += count(other, quoted(column) + " = ANY(%s)", [ids])
    return total


def count_of_model(question):
    if question["count"] == "messages":
        return count("mail_message", "model = %s AND body <> ''", [question["owner"]])
    if question["count"] == "filters":
        return count("ir_filters", "action_id = ANY(%s)", [question["actions"]])
    table = table_of(question["model"])
    if question["count"] == "left_behind" and type_of(question["table"], "id"):
        return 0
    if question["count"] == "left_behind" and table == question["table"]:
        return count(question["model"].replace(".", "_"), "true")
    if question["count"] == "empty" and type_of(table, question["column"]):
        return count(table, quoted(question["column"]) + " IS NULL")
    if question["count"] == "breaking":
        return count(table, "NOT " + question["condition"])
    if question["count"] == "repeated":
        key = "(%s)" % question["columns"]
        repeated = "SELECT unnest(array_agg(id)) FROM %s WHERE %s IS NOT NULL AND (%s) GROUP BY %s HAVING count(*) > 1"
        return count(table, "id IN (%s)" % (repeated % (quoted(table), key, question["condition"], key)))
    if question["count"] == "existing":
        return count(table, "id = ANY(%s)", [question["ids"]])
    if question["count"] == "linked":
        return count_referring(table, question["ids"], ["c", "n", "d"])
    if question["count"] == "blocking":
        return count_referring(table, question["ids"], ["a", "r"])
    return count(table, "true")


result = []
for question in given:
    env.cr.execute("SAVEPOINT sdd_count")
    try:
        result.append(count_of_field(question) if "field" in question else count_of_model(question))
    except Exception as error:
        env.cr.execute("ROLLBACK TO sdd_count")
        result.append(str(error).split("\n")[0])
