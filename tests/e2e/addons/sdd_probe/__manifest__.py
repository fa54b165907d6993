{
    "name": "Every kind of field, for the undo tests",
    "license": "Other OSI approved licence",
    "author": "dsh-odoo-sdd-rs",
    "depends": ["base"],
    "data": ["ir.model.access.csv"],
}
