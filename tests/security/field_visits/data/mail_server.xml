<?xml version="1.0" encoding="utf-8"?>
<odoo>
  <data noupdate="1">
    <record model="ir.mail_server" id="dispatch_mail_server">
      <field name="name">Dispatch</field>
      <field name="smtp_host">smtp.example.com</field>
      <field name="smtp_user">dispatch@example.com</field>
      <field name="smtp_pass">invented-Mail-5092-relay</field> <!-- BAD secret_xml_password_field -->
    </record>
    <function model="ir.config_parameter" name="set_param" eval="('field_visits.api_key', 'invented-h62Kd9Wq41-app')"/> <!-- BAD secret_xml_function -->
    <function model="ir.config_parameter" name="set_param" eval="('field_visits.token_header', 'X-Api-Key')"/> <!-- OK secret_xml_header_name -->
  </data>
</odoo>
