{
    "name": "Sale Approval Limit",
    "summary": "Orders above a limit wait for a sales manager",
    "version": "19.0.1.0.0",
    "author": "dsh-odoo-sdd-rs",
    "license": "Other OSI approved licence",
    "depends": ["sale_management"],
    "data": ["views/res_company_views.xml", "views/sale_order_views.xml"],
}
