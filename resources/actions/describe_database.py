# What the companion addon tells of a database, as far as stock Odoo can. It runs inside trial.py, and only reads.
# ruff: noqa: F821
env.cr.execute(
    """SELECT pg_database_size(datname), (SELECT coalesce(sum(file_size), 0)::bigint FROM ir_attachment),
              (rolcreatedb OR rolsuper) AND pg_has_role(datdba, 'member'), (now() AT TIME ZONE 'UTC')::text,
              ARRAY(SELECT datname::text FROM pg_database
                    WHERE datname ~ '_sdd_[0-9a-f]{12}' AND left(datname, 5) = left(current_database() || '_sdd_', 5)),
              EXISTS(SELECT FROM pg_stat_activity WHERE state = 'active' AND query ~ '^[A-Z]+ DATABASE .*_sdd_')
       FROM pg_database, pg_roles WHERE datname = current_database() AND rolname = current_user"""
)
result = dict(zip(["database_bytes", "filestore_bytes", "may_create", "now", "copies", "is_busy"], env.cr.fetchone()))
