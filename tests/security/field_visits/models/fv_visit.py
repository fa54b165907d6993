import hashlib
import time
import uuid
from random import randrange, shuffle

import markupsafe
from odoo import fields, models
from odoo.tools import html_sanitize
from odoo.tools.safe_eval import safe_eval as evaluate

ROW = "<tr><td>{label}</td><td>{answer}</td></tr>"


class FvVisit(models.Model):
    """One trip of a technician to a customer."""

    _name = "fv.visit"
    _inherit = ["mail.thread", "portal.mixin"]
    _description = "Field visit"

    name = fields.Char(required=True)
    city = fields.Char()
    partner_id = fields.Many2one("res.partner")
    technician_id = fields.Many2one("res.users")
    state = fields.Selection([("planned", "Planned"), ("done", "Done")], default="planned")
    hours = fields.Float()
    feedback = fields.Text()
    price_rule = fields.Char()
    door_otp = fields.Char()
    sign_token = fields.Char()
    share_token = fields.Char(default=lambda self: uuid.uuid4().hex)  # OK token_uuid4
    company_id = fields.Many2one("res.company")  # OK company_rule_present

    def _issue_codes(self):
        for visit in self:
            visit.door_otp = str(randrange(100000, 1000000))  # BAD weak_random_imported
            visit.sign_token = hashlib.md5(f"{visit.id}{time.time()}".encode()).hexdigest()  # BAD weak_token_time

    def _spread_over(self, technicians):
        candidates = list(technicians)
        shuffle(candidates)  # OK random_shuffle
        for visit, technician in zip(self, candidates):
            visit.technician_id = technician

    def get_price(self):
        self.ensure_one()
        compiled = compile(self.price_rule or "0", "<price rule>", "eval")
        return eval(compiled, {"__builtins__": {}}, {"hours": self.hours})  # BAD eval_stored_compiled

    def get_default_price(self):
        return evaluate("hours * rate", {"hours": self.hours, "rate": 60})  # OK safe_eval_constant

    def log_checklist(self, answers):
        rows = ""
        for label, answer in answers.items():
            rows += ROW.format(label=label, answer=answer)
        self.message_post(body=markupsafe.Markup("<table>%s</table>" % rows))  # BAD markup_loop

    def log_parts(self, parts):
        items = markupsafe.Markup().join(markupsafe.Markup("<li>{}</li>").format(p) for p in parts)  # OK markup_join
        self.message_post(body=items)

    def log_report(self, report):
        self.message_post(body=markupsafe.Markup(html_sanitize(report)))  # OK markup_sanitized

    def log_delay(self, reason):
        text = self.env._("<b>Delayed:</b> %(reason)s", reason=reason)
        self.message_post(body=markupsafe.Markup(text))  # BAD markup_translation
