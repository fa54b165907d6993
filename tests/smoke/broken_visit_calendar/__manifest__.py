{
    "name": "Broken visit calendar",
    "summary": "A user opens the Planning menu and gets an error, as no calendar view can be made.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
