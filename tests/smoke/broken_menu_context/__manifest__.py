{
    "name": "Broken menu context",
    "summary": "A user opens the menu and the client cannot evaluate the action's context.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
