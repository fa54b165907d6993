{
    "name": "Broken reject wizard",
    "summary": "A user presses Process, then Apply in the dialog, and gets a ValueError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
