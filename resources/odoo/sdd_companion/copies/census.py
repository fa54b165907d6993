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
    WHERE store AND related IS NULL AND (field.model !~ '^(ir|bus)\\.' OR field.model = 'ir.filters')
      AND field.name NOT IN ('create_uid', 'create_date', 'write_uid', 'write_date')"""
SEQUENCES = """
    SELECT coalesce(code, name) || ' (' || id || ')',
           CASE WHEN implementation = 'standard' THEN coalesce(last_value + 1, 1) ELSE number_next END
    FROM ir_sequence LEFT JOIN pg_sequences ON sequencename = 'ir_sequence_' || to_char(id, 'FM999999000')"""
NUMBERS = ("integer", "double precision", "numeric")


def _holds_value(cursor: Any, column: str, column_type: str, choices: list[str]) -> str:
    if choices and column_type != "jsonb":
        return cursor.mogrify(f"{column}::text = ANY(%s)", [choices]).decode()
    if column_type in NUMBERS:
        return f"{column} <> 0"
    return column if column_type == "boolean" else f"{column}::text NOT IN ('', '{{}}', '<p><br></p>')"


def _as_text(column: str, column_type: str) -> str:
    """The same for a value in each type that can hold it."""
    if column_type in NUMBERS:
        return f"{column}::float8::text"
    if column_type == "date":
        return f"{column}::timestamp::text"
    if column_type == "jsonb":
        english = f"{column} ->> 'en_US'"
        return f"CASE WHEN {column} = jsonb_build_object('en_US', {english}) THEN {english} ELSE {column}::text END"
    return f"{column}::text"


def take(cursor: Any) -> dict[str, dict]:
    """By model, field or sequence. The checksum is the same for the same values on the same records."""
    census = {}

    def note(name: str, kind: str, model: str, count: int, checksum: int) -> None:
        if count:
            census[name] = {"kind": kind, "model": model, "count": count, "checksum": checksum}

    cursor.execute(FIELDS)
    columns = defaultdict(list)
    for model, name, kind, link_table, column_type, choices in cursor.fetchall():
        column = quote_ident(name, cursor)
        if name == "id":
            columns[model].append((model, "model", "count(*), 0"))
        elif column_type:
            held = _holds_value(cursor, column, column_type, choices if kind == "selection" else [])
            checksum = f"sum(hashtext(id || ' ' || {_as_text(column, column_type)})) FILTER (WHERE {held})"
            columns[model].append((f"{model}.{name}", kind, f"count(*) FILTER (WHERE {held}), {checksum}"))
        elif kind == "binary":
            files = "FROM ir_attachment WHERE res_model = %s AND res_field = %s"
            cursor.execute(f"SELECT count(*), coalesce(sum(hashtext(res_id || checksum)), 0) {files}", [model, name])
            note(f"{model}.{name}", kind, model, *cursor.fetchone())
        elif kind == "many2many" and _exists(cursor, link_table):
            cursor.execute(f"SELECT count(*), sum(hashtext(link::text)) FROM {quote_ident(link_table, cursor)} AS link")
            note(f"{model}.{name}", kind, model, *cursor.fetchone())
    for model, of_model in columns.items():
        table = quote_ident(model.replace(".", "_"), cursor)
        cursor.execute(f"SELECT {', '.join(numbers for _, _, numbers in of_model)} FROM {table}")
        row = cursor.fetchone()
        for (name, kind, _), count, checksum in zip(of_model, row[::2], row[1::2]):
            note(name, kind, model, count, checksum)
    cursor.execute(SEQUENCES)
    for name, number in cursor.fetchall():
        note(name, "sequence", "ir.sequence", number, 0)
    return census


def _exists(cursor: Any, table: str | None) -> bool:
    cursor.execute("SELECT 1 FROM pg_class WHERE relname = %s AND relkind = 'r'", [table])
    return bool(cursor.fetchone())
