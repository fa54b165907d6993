{
    "name": "Broken score widget",
    "summary": "A user opens the form and the score widget crashes.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "assets": {"web.assets_backend": ["broken_score_widget/static/src/*"]},
}
