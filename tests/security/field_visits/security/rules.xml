<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
  <record model="ir.rule" id="visit_company_rule">
    <field name="name">Visits of my companies</field>
    <field name="model_id" ref="field_visits.model_fv_visit"/>
    <field name="domain_force">
      ['|', ('company_id', '=', False), ('company_id', 'in', company_ids)]
    </field>
  </record>
  <record model="ir.rule" id="team_company_rule">
    <field name="name">Teams of my companies</field>
    <field name="model_id" search="[('model', '=', 'fv.team')]" model="ir.model"/>
    <field name="domain_force">[('company_id', 'parent_of', company_ids)]</field>
  </record>
  <record model="ir.rule" id="visit_customer_rule">
    <field name="name">Customers see their visits</field>
    <field name="model_id" ref="field_visits.model_fv_visit"/>
    <field name="domain_force">[('partner_id', 'child_of', user.commercial_partner_id.id)]</field> <!-- OK rule_portal_own -->
    <field name="groups" eval="[Command.link(ref('base.group_portal'))]"/>
  </record>
  <record model="ir.rule" id="expense_technician_rule">
    <field name="name">Technicians see their expenses</field>
    <field name="model_id" ref="field_visits.model_fv_expense"/>
    <field name="domain_force">[('visit_id.technician_id', '=', user.id)]</field>
    <field name="groups" eval="[Command.link(ref('base.group_user'))]"/>
  </record>
  <record model="ir.rule" id="expense_visitor_rule">
    <field name="name">Expenses on shared sheets</field>
    <field name="model_id" ref="field_visits.model_fv_expense"/>
    <field name="domain_force">[]</field> <!-- BAD rule_public_empty_domain -->
    <field name="groups" eval="[Command.set([ref('base.group_public')])]"/>
  </record>
</odoo>
