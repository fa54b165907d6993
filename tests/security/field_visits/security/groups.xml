<?xml version="1.0" encoding="utf-8"?>
<odoo>
  <record model="res.groups" id="group_dispatcher">
    <field name="name">Dispatcher</field>
    <field name="implied_ids" eval="[Command.link(ref('base.group_user'))]"/>
  </record>
  <record model="ir.model.access" id="access_vehicle_visitors"> <!-- BAD acl_xml_public_write -->
    <field name="name">Vehicles for visitors</field>
    <field name="model_id" ref="model_fv_vehicle"/>
    <field name="group_id" ref="base.group_public"/>
    <field name="perm_read" eval="True"/>
    <field name="perm_write" eval="True"/>
  </record>
</odoo>
