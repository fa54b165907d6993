{
    "name": "Broken contacts button",
    "summary": "A user presses Contacts and the client refuses the action's view type.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
