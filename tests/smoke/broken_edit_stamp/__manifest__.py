{
    "name": "Broken edit stamp",
    "summary": "A user edits a saved record, saves it and gets a RecursionError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
