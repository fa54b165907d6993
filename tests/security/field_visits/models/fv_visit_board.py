from odoo import api, models
from odoo.exceptions import UserError
from odoo.tools import SQL
from psycopg2 import sql

from ..lib import query as q

HOURS_BY = """
    SELECT {group}, sum(hours)
      FROM fv_visit
     GROUP BY 1
"""


class FvVisit(models.Model):
    """Figures for the dispatch board."""

    _inherit = "fv.visit"

    @api.model
    def board_city(self, filters):
        return q.VisitQuery(self.env.cr).in_city(filters["city"]).rows()

    @api.model
    def board_hours(self, group):
        self._cr.execute(HOURS_BY.format(group=group))  # BAD sql_module_template
        return self._cr.fetchall()

    @api.model
    def board_hours_checked(self, group):
        if group not in ("city", "state", "technician_id"):
            raise UserError(self.env._("The board cannot group by this field."))
        self._cr.execute(HOURS_BY.format(group=group))  # OK sql_guard_clause
        return self._cr.fetchall()

    @api.model
    def board_states(self, states):
        listed = q.quoted_list(states)
        self._cr.execute(f"SELECT id FROM fv_visit WHERE state IN ({listed})")  # BAD sql_helper_result
        return self._cr.fetchall()

    @api.model
    def board_cities(self, cities):
        marks = q.placeholders(cities)
        self._cr.execute(f"SELECT id FROM fv_visit WHERE city IN ({marks})", cities)  # OK sql_placeholders
        return self._cr.fetchall()

    @api.model
    def board_recent(self, technician_id):
        period = self.env.context.get("board_period", "7 days")
        statement = "SELECT id FROM fv_visit WHERE technician_id = %s AND create_date > now() - interval '"
        self.env.cr.execute(statement + period + "'", [technician_id])  # BAD sql_context_value
        return self.env.cr.fetchall()

    @api.model
    def board_page(self, descending=False):
        direction = "DESC" if descending else "ASC"
        self.env.cr.execute("SELECT id FROM fv_visit ORDER BY hours " + direction)  # OK sql_constant_choice
        return self.env.cr.fetchall()

    def board_total(self):
        ids = ",".join(str(int(visit_id)) for visit_id in self.ids) or "0"
        self.env.cr.execute("SELECT sum(hours) FROM fv_visit WHERE id IN (" + ids + ")")  # OK sql_integer_ids
        return self.env.cr.fetchone()

    @api.model
    def board_longest(self, direction):
        order = SQL(direction)  # BAD sql_fragment_object
        return self.env.execute_query(SQL("SELECT id FROM fv_visit ORDER BY hours %s", order))

    def _distinct(self, column):
        statement = sql.SQL("SELECT DISTINCT {} FROM fv_visit").format(sql.Identifier(column))
        self.env.cr.execute(statement)  # OK sql_psycopg_identifier
        return self.env.cr.fetchall()
