<?xml version="1.0" encoding="UTF-8" ?>
<odoo>
    <record id="action_loans" model="ir.actions.act_window">
        <field name="name">Loans</field>
        <field name="res_model">library.loan</field>
        <field name="context">{'default_state': 'out'}</field>
    </record>

    <template id="member_card">
        <t t-call="portal.portal_layout">
            <h1 t-raw="member.name" /> <!-- BAD t_raw -->
            <p t-out="member.email" /> <!-- OK t_out -->
            <p t-raw="request.params.get('message')" /> <!-- BAD t_raw_request -->
        </t>
    </template>
</odoo>
