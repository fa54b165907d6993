{
    "name": "Broken brand style",
    "summary": "A user opens the backend and gets a style compilation error.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "category": "Global",
    "assets": {"web.assets_backend": ["broken_brand_style/static/src/*"]},
}
