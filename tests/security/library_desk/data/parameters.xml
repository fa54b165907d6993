<?xml version="1.0" encoding="UTF-8" ?>
<odoo noupdate="1">
    <record id="param_sms_secret" model="ir.config_parameter">
        <field name="key">library_desk.sms_secret</field>
        <field name="value">madeup93f0b7d15ac2e846sms</field> <!-- BAD secret_xml -->
    </record>

    <record id="param_token_days" model="ir.config_parameter">
        <field name="key">library_desk.token_lifetime_days</field>
        <field name="value">30</field> <!-- OK secret_xml_setting -->
    </record>
</odoo>
