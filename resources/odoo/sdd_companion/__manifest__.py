{
    "name": "SDD Companion",
    "summary": "Lets an administrator's agent test and try modules, and restart this server. Not for production.",
    "version": "1.0",
    "author": "dsh-odoo-sdd-rs",
    "license": "Other OSI approved licence",
    "category": "Hidden/Tools",
    "depends": ["base"],
}
