{
    "name": "Odd remote sync",
    "summary": "The cron calls another system, and logs a warning when that is down.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
