"""A child process of Odoo in which nothing lasts. Smoke runs in it, and so do the pages that the browser opens.

- `isolation` keeps all that happens in one transaction, which is never committed.
- `service` answers the messages that the server passes on, and `stage` gives its parts their cursors.
- `web` answers the browser, and `users` makes the people as whom things are tried.
- `trials` saves records, presses buttons, and runs reports and scheduled actions. `samples` makes the records for it,
  `arch` reads the views, and `outcome` decides what an exception means.
"""
