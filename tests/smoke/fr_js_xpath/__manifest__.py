{
    "name": "fr_js_xpath",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["web"],
    "data": [],
    "assets": {"web.assets_backend": ["fr_js_xpath/static/src/**/*"]},
}
