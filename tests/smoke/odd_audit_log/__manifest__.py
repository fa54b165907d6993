{
    "name": "Odd audit log",
    "summary": "Nobody may create or edit a record by hand: the views say create=0 and the rights are read-only.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
