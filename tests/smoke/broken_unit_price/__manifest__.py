{
    "name": "Broken unit price",
    "summary": "A user presses New and gets a ZeroDivisionError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
