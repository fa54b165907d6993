{
    "name": "Odd strict ranges",
    "summary": "SQL constraints accept only a year from 1990 to 1999 and shares that add up to 100.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
