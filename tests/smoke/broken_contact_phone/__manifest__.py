{
    "name": "Broken contact phone",
    "summary": "A user picks a contact on the form and gets an AttributeError.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
