{
    "name": "Odd shout widget",
    "summary": "A working custom field widget shows the code in capitals.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "assets": {"web.assets_backend": ["odd_shout_widget/static/src/*"]},
}
