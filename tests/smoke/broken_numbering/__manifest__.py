{
    "name": "Broken numbering",
    "summary": "A user saves a new record and gets an AttributeError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
