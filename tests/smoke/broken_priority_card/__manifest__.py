{
    "name": "Broken priority card",
    "summary": "A user switches to the kanban with a record in it and the card crashes.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
