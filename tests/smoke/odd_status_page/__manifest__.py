{
    "name": "Odd status page",
    "summary": "A button opens a URL in a new tab, and another shows a red notification on purpose.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
