{
    "name": "Odd context kind",
    "summary": "A required column is not on the form and comes from the action's context, and an onchange warns.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
