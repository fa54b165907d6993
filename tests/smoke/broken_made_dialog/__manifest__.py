{
    "name": "Broken made dialog",
    "summary": "A dialog that its button has created crashes, and so do two buttons with one message.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
