{
    "name": "Broken owner rule",
    "summary": "A plain employee saves a new record and is refused by the record rule.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
