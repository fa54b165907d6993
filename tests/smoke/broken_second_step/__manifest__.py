{
    "name": "Broken second step",
    "summary": "A user confirms a record, presses Notify and gets a ValueError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web", "mail"],
    "data": ["views.xml", "ir.model.access.csv"],
}
