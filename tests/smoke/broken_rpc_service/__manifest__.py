{
    "name": "Broken rpc service",
    "summary": "A user opens the Board menu and is told that the rpc service is not available.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "assets": {"web.assets_backend": ["broken_rpc_service/static/src/*"]},
}
