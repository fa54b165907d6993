{
    "name": "Broken code label",
    "summary": "A user opens or saves a record with no code and gets a TypeError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
