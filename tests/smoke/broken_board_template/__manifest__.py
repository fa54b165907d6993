{
    "name": "Broken board template",
    "summary": "A user opens the Board menu and gets an error about a missing template.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "assets": {"web.assets_backend": ["broken_board_template/static/src/*"]},
}
