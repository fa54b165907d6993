{
    "name": "SDD Companion",
    "summary": "Lets an administrator's coding agent run tests and restart this server. Never for production.",
    "version": "1.0",
    "author": "dsh-odoo-sdd-rs",
    "license": "Other OSI approved licence",
    "category": "Hidden/Tools",
    "depends": ["base"],
}
