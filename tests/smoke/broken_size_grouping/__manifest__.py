{
    "name": "Broken size grouping",
    "summary": "A user groups by Size and gets a server error.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
