{
    "name": "Broken late filter",
    "summary": "A user picks the Late filter and gets a server error.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
