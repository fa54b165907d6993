from odoo import fields, models


class Thing(models.Model):
    _name = "odd_wizard_sheet.thing"
    _description = "Thing"

    name = fields.Char(required=True)


class Wizard(models.TransientModel):
    _name = "odd_wizard_sheet.wizard"
    _description = "Wizard"

    title = fields.Char(required=True, default="Summary")

    def action_apply(self):
        data = {"heading": self.title, "ids": self.env.context.get("active_ids", [])}
        return self.env.ref("odd_wizard_sheet.report").sudo().report_action(None, data=data, config=False)


class Sheet(models.AbstractModel):
    _name = "report.odd_wizard_sheet.sheet"
    _description = "Sheet"

    def _get_report_values(self, docids, data=None):
        return {"docs": self.env["odd_wizard_sheet.thing"].browse(data["ids"]), "heading": data["heading"]}
