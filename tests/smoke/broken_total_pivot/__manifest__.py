{
    "name": "Broken total pivot",
    "summary": "A user switches to the pivot and gets an error about its measure.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
