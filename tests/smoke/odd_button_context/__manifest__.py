{
    "name": "Odd button context",
    "summary": "Its dialogs need the context of their button, or a real file.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
