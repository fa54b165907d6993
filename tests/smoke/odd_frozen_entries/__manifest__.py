{
    "name": "Odd frozen entries",
    "summary": "A saved record refuses on purpose to be edited, copied or deleted.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
