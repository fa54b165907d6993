{
    "name": "Broken vendor dropdown",
    "summary": "A user opens the Vendor dropdown and gets an error about an invalid field.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
