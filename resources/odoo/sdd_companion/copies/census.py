"""How many records each model has, and how many values each stored field, as far as Odoo knows of them."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from psycopg2.extensions import quote_ident

FIELDS = """
    SELECT field.model, field.name, ttype, relation_table, atttypid::regtype::text,
           ARRAY(SELECT value FROM ir_model_fields_selection WHERE field_id = field.id)
    FROM ir_model_fields AS field
    JOIN ir_model ON ir_model.id = model_id AND NOT transient
    JOIN pg_class ON pg_class.oid = to_regclass(replace(field.model, '.', '_')) AND relkind = 'r'
    LEFT JOIN pg_attribute ON attrelid = pg_class.oid AND attname = field.name
    WHERE store AND related IS NULL AND field.model !~ '^(ir|bus)\\.'
      AND field.name NOT IN ('create_uid', 'create_date', 'write_uid', 'write_date')"""


def _holds_value(cursor: Any, column: str, column_type: str, choices: list[str]) -> str:
    if choices and column_type != "jsonb":
        return cursor.mogrify(f"{column}::text = ANY(%s)", [choices]).decode()
    if column_type in ("integer", "double precision", "numeric"):
        return f"{column} <> 0"
    return column if column_type == "boolean" else f"{column}::text NOT IN ('', '{{}}', '<p><br></p>')"


def take(cursor: Any) -> dict[str, dict]:
    """By model or field: the count, and a sum that is the same for the same values on the same records."""
    cursor.execute(FIELDS)
    census, columns = {}, defaultdict(dict)  # type: ignore[var-annotated]
    for model, name, kind, link_table, column_type, choices in cursor.fetchall():
        column = quote_ident(name, cursor)
        if name == "id":
            columns[model][model] = "count(*), 0"
        elif column_type:
            held = _holds_value(cursor, column, column_type, choices if kind == "selection" else [])
            checksum = f"coalesce(sum(hashtext(id || ' ' || {column}::text)) FILTER (WHERE {held}), 0)"
            columns[model][f"{model}.{name}"] = f"count(*) FILTER (WHERE {held}), {checksum}"
        elif kind == "binary":
            files = "FROM ir_attachment WHERE res_model = %s AND res_field = %s"
            cursor.execute(f"SELECT count(*), coalesce(sum(hashtext(res_id || checksum)), 0) {files}", [model, name])
            census[f"{model}.{name}"] = cursor.fetchone()
        elif kind == "many2many" and _exists(cursor, link_table):
            table = quote_ident(link_table, cursor)
            cursor.execute(f"SELECT count(*), coalesce(sum(hashtext(link::text)), 0) FROM {table} AS link")
            census[f"{model}.{name}"] = cursor.fetchone()
    for model, of_model in columns.items():
        cursor.execute(f"SELECT {', '.join(of_model.values())} FROM {quote_ident(model.replace('.', '_'), cursor)}")
        numbers = cursor.fetchone()
        census.update(zip(of_model, zip(numbers[::2], numbers[1::2])))
    return {name: {"count": count, "checksum": checksum} for name, (count, checksum) in census.items() if count}


def _exists(cursor: Any, table: str | None) -> bool:
    cursor.execute("SELECT 1 FROM pg_class WHERE relname = %s AND relkind = 'r'", [table])
    return bool(cursor.fetchone())
