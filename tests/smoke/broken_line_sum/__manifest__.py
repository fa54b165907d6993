{
    "name": "Broken line sum",
    "summary": "A user opens a record with two lines and gets an Expected singleton error.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
