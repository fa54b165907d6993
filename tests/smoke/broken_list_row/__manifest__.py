{
    "name": "Broken list row",
    "summary": "A new row of its editable list cannot be saved.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
