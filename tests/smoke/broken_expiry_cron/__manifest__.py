{
    "name": "Broken expiry cron",
    "summary": "The daily job fails with a TypeError as soon as there is a draft.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
