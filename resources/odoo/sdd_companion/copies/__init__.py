"""Copies of the database with their filestore.

`service` is what the server does. It starts `worker` as a process of its own, since no connection to a database may
stay open while PostgreSQL copies or renames it. `worker`, `filestore` and `census` import nothing of Odoo.
"""
