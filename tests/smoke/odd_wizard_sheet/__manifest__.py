{
    "name": "Odd wizard sheet",
    "summary": "The report renders only with the data that its wizard passes.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
