{
    "name": "Broken legacy import",
    "summary": "A user opens the backend and is told that JavaScript modules failed to load.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "category": "Global",
    "assets": {"web.assets_backend": ["broken_legacy_import/static/src/*"]},
}
