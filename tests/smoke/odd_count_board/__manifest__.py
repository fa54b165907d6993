{
    "name": "Odd count board",
    "summary": "A working client action loads its number by RPC.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "assets": {"web.assets_backend": ["odd_count_board/static/src/*"]},
}
