{
    "name": "Broken setting read",
    "summary": "A plain employee presses Apply Rate and gets an access error on system parameters.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
