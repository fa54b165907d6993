import logging
import socket

from odoo import fields, models

_logger = logging.getLogger(__name__)


class Thing(models.Model):
    _name = "odd_remote_sync.thing"
    _description = "Thing"

    name = fields.Char(required=True)

    def _cron_sync(self):
        try:
            with socket.create_connection(("127.0.0.1", 9), timeout=2) as link:
                link.sendall(str(self.search_count([])).encode())
        except OSError as error:
            _logger.warning("The other system is down, will try again: %s", error)
