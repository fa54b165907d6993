from odoo import fields, models


class Thing(models.Model):
    _name = "odd_sql_summary.thing"
    _description = "Thing"
    _auto = False

    name = fields.Char(required=True)
    total = fields.Integer(readonly=True)

    def init(self):
        self.env.cr.execute(
            "CREATE OR REPLACE VIEW odd_sql_summary_thing AS "
            "SELECT min(id) AS id, left(code, 1)::varchar AS name, count(*) AS total "
            "FROM res_country GROUP BY left(code, 1)"
        )
