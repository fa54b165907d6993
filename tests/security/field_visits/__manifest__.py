{
    "name": "Field Visits",
    "summary": "Scanner fixture with deliberate flaws, model-labelled. Parse it, never install it.",
    "version": "19.0.2.1.0",
    "license": "Other OSI approved licence",
    "depends": ["mail", "portal"],
    "data": [
        "security/groups.xml",
        "security/ir.model.access.csv",
        "security/rules.xml",
        "data/mail_server.xml",
        "report/visit_sheet.xml",
    ],
    "assets": {"web.assets_frontend": ["field_visits/static/src/tracker.js"]},
    "installable": False,
}
