{
    "name": "Odd own notes",
    "summary": "A record is visible only to its owner, administrators included.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
