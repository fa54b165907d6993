{
    "name": "Library Desk",
    "summary": "Scanner fixture with deliberate flaws, model-labelled. Parse it, never install it.",
    "version": "19.0.1.0.0",
    "license": "Other OSI approved licence",
    "depends": ["portal", "web"],
    "data": [
        "security/library_security.xml",
        "security/ir.model.access.csv",
        "data/parameters.xml",
        "views/templates.xml",
    ],
    "assets": {"web.assets_backend": ["library_desk/static/src/js/*"]},
    "installable": False,
}
