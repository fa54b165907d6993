{
    "name": "Broken open menu",
    "summary": "A user opens the menu and gets an error about an invalid field.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
