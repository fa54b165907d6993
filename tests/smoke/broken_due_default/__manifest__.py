{
    "name": "Broken due default",
    "summary": "A user presses New and gets a TypeError instead of the form.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
