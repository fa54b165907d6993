{
    "name": "SDD Companion",
    "summary": "Lets an administrator's agent try modules, copy this database, and restart Odoo. Not for production.",
    "version": "1.0",
    "author": "dsh-odoo-sdd-rs",
    "license": "Other OSI approved licence",
    "category": "Hidden/Tools",
    "depends": ["base"],
}
