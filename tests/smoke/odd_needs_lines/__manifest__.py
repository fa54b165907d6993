{
    "name": "Odd needs lines",
    "summary": "Confirm refuses on purpose a record that has no line.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
