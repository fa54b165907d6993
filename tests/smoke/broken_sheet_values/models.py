from odoo import fields, models


class Thing(models.Model):
    _name = "broken_sheet_values.thing"
    _description = "Thing"

    name = fields.Char(required=True)


class Sheet(models.AbstractModel):
    _name = "report.broken_sheet_values.sheet"
    _description = "Sheet"

    def _get_report_values(self, docids, data=None):
        docs = self.env["broken_sheet_values.thing"].browse(docids)
        return {"docs": docs, "total": {"count": len(docs)}}  # FAULT: the template reads totals
