{
    "name": "Odd plate format",
    "summary": "A constraint rejects every name that is not a plate like AB-123-CD.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
