{
    "name": "Broken partner badge",
    "summary": "A plain employee opens any contact and gets an access error.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
    "category": "Global",
}
