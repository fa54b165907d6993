{
    "name": "fr_js_import",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["web"],
    "data": [],
    "assets": {"web.assets_backend": ["fr_js_import/static/src/**/*"]},
}
