{
    "name": "Broken sheet values",
    "summary": "A user prints the sheet and gets a QWeb error about a missing value.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
