{
    "name": "Odd manager approval",
    "summary": "Buttons show by state and group, and each would fail where it is hidden.",
    "version": "19.0.1.0.0",
    "author": "Example",
    "license": "LGPL-3",
    "depends": ["base", "web"],
    "data": ["views.xml", "ir.model.access.csv"],
}
