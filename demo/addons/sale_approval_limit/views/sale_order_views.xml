<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_order_form" model="ir.ui.view">
        <field name="name">sale.order.form.approval.limit</field>
        <field name="model">sale.order</field>
        <field name="inherit_id" ref="sale.view_order_form"/>
        <field name="arch" type="xml">
            <header position="inside">
                <button name="action_approve" type="object" string="Approve" class="btn-primary"
                        groups="sales_team.group_sale_manager"
                        invisible="approval_state != 'waiting' or state not in ('draft', 'sent')"/>
            </header>
            <field name="payment_term_id" position="after">
                <field name="approval_state" invisible="not approval_state"/>
                <field name="approved_by_id" invisible="not approved_by_id"/>
            </field>
        </field>
    </record>
</odoo>
