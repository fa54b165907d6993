<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="param_payment_secret" model="ir.config_parameter">
        <field name="key">clinic_portal.payment_secret</field>
        <field name="value">madeup-5Fj8Qp2Wd7Ys3Ng9Rk4B</field> <!-- BAD hardcoded-secret -->
    </record>
    <record id="param_token_lifetime" model="ir.config_parameter">
        <field name="key">clinic_portal.token_lifetime</field>
        <field name="value">3600</field> <!-- OK hardcoded-secret -->
    </record>
</odoo>
