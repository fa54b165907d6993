{
    "name": "Broken closing note",
    "summary": "A user opens a draft and gets an error that a compute method assigned no value.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
