from odoo import api, exceptions, fields, models
from odoo.tools.translate import html_translate


class Tag(models.Model):
    _name = "probe.tag"
    _description = "Tag"

    code = fields.Char(required=True)
    name = fields.Char(translate=True)
    active = fields.Boolean(default=True)


class Item(models.Model):
    _name = "probe.item"
    _description = "Item"

    code = fields.Char(required=True)
    name = fields.Char(translate=True)
    page = fields.Html(translate=html_translate)
    remark = fields.Text()
    amount = fields.Float()
    size = fields.Integer()
    doubled = fields.Integer(compute="_compute_doubled", store=True)
    state = fields.Selection([("draft", "Draft"), ("sent", "Quotation Sent"), ("locked", "Locked")], default="draft")
    day = fields.Date()
    moment = fields.Datetime()
    active = fields.Boolean(default=True)
    account = fields.Char(company_dependent=True)
    scan = fields.Binary(attachment=True)
    blob = fields.Binary(attachment=False)
    api_token = fields.Char()
    parent_id = fields.Many2one("probe.item", ondelete="set null")
    tag_ids = fields.Many2many("probe.tag")
    line_ids = fields.One2many("probe.line", "item_id")
    note_ids = fields.One2many("probe.note", "item_id")

    @api.depends("size")
    def _compute_doubled(self):
        for item in self:
            item.doubled = 2 * item.size

    def unlink(self):
        if "locked" in self.mapped("state"):
            raise exceptions.UserError("A locked item cannot be deleted.")
        return super().unlink()

    def action_send(self):
        self.state = "sent"

    def action_commit(self):
        self.state = "sent"
        self.env.cr.commit()

    def grow(self, step, times=1):
        self.size += step * times
        return self.size

    @api.model
    def describe(self, word):
        return {"word": word, "records": len(self)}

    def count_self(self):
        return len(self)


class Line(models.Model):
    _name = "probe.line"
    _description = "Line"

    code = fields.Char(required=True)
    size = fields.Integer()
    active = fields.Boolean(default=True)
    item_id = fields.Many2one("probe.item", required=True, ondelete="cascade")
    tag_id = fields.Many2one("probe.tag", ondelete="set null")


class Note(models.Model):
    _name = "probe.note"
    _description = "Note"

    code = fields.Char(required=True)
    item_id = fields.Many2one("probe.item", ondelete="set null")
