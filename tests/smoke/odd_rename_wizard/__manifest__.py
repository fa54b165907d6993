{
    "name": "Odd rename wizard",
    "summary": "The wizard works only from a record, because it needs active_id.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
