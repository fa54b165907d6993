{
    "name": "fr_js_template",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["web"],
    "data": [],
    "assets": {"web.assets_backend": ["fr_js_template/static/src/tray.js"]},
}
