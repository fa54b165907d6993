{
    "name": "Broken secret cost",
    "summary": "A plain employee presses Set Price and gets an access error on the cost field.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
