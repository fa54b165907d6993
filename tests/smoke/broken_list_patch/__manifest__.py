{
    "name": "Broken list patch",
    "summary": "A user opens any list and the client crashes.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "category": "Global",
    "assets": {"web.assets_backend": ["broken_list_patch/static/src/*"]},
}
