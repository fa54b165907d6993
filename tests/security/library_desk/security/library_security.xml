<?xml version="1.0" encoding="UTF-8" ?>
<odoo>
    <record id="group_librarian" model="res.groups">
        <field name="name">Librarian</field>
    </record>

    <record id="rule_book_company" model="ir.rule">
        <field name="name">Books: multi-company</field>
        <field name="model_id" ref="model_library_book" />
        <field name="domain_force">[('company_id', 'in', company_ids + [False])]</field>
    </record>

    <record id="rule_book_portal" model="ir.rule">
        <field name="name">Books: portal</field>
        <field name="model_id" ref="model_library_book" />
        <field name="groups" eval="[(4, ref('base.group_portal'))]" />
        <field name="domain_force">[('published', '=', True)]</field> <!-- OK rule_portal_scoped -->
    </record>

    <record id="rule_loan_portal" model="ir.rule">
        <field name="name">Loans: portal</field>
        <field name="model_id" ref="model_library_loan" />
        <field name="groups" eval="[(4, ref('base.group_portal'))]" />
        <field name="domain_force">[(1, '=', 1)]</field> <!-- BAD rule_portal_open -->
    </record>

    <record id="rule_loan_librarian" model="ir.rule">
        <field name="name">Loans: librarians</field>
        <field name="model_id" ref="model_library_loan" />
        <field name="groups" eval="[(4, ref('group_librarian'))]" />
        <field name="domain_force">[(1, '=', 1)]</field> <!-- OK rule_manager_open -->
    </record>
</odoo>
