<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="group_clinic_staff" model="res.groups">
        <field name="name">Clinic Staff</field>
        <field name="implied_ids" eval="[(4, ref('base.group_user'))]"/>
    </record>
    <record id="group_clinic_manager" model="res.groups">
        <field name="name">Clinic Manager</field>
        <field name="implied_ids" eval="[(4, ref('group_clinic_staff'))]"/>
    </record>
    <record id="rule_patient_company" model="ir.rule">
        <field name="name">Patient: company</field>
        <field name="model_id" ref="model_clinic_patient"/>
        <field name="domain_force">[('company_id', 'in', company_ids + [False])]</field>
    </record>
    <record id="rule_appointment_company" model="ir.rule">
        <field name="name">Appointment: company</field>
        <field name="model_id" ref="model_clinic_appointment"/>
        <field name="domain_force">[('company_id', 'in', company_ids + [False])]</field>
    </record>
    <record id="rule_appointment_portal" model="ir.rule">
        <field name="name">Appointment: portal</field>
        <field name="model_id" ref="model_clinic_appointment"/>
        <field name="domain_force">[('patient_id.partner_id', '=', user.partner_id.id)]</field> <!-- OK record-rule -->
        <field name="groups" eval="[(4, ref('base.group_portal'))]"/>
    </record>
    <record id="rule_appointment_manager" model="ir.rule">
        <field name="name">Appointment: manager</field>
        <field name="model_id" ref="model_clinic_appointment"/>
        <field name="domain_force">[(1, '=', 1)]</field> <!-- OK record-rule -->
        <field name="groups" eval="[(4, ref('group_clinic_manager'))]"/>
    </record>
    <record id="rule_lab_portal" model="ir.rule">
        <field name="name">Lab result: portal</field>
        <field name="model_id" ref="model_clinic_lab_result"/>
        <field name="domain_force">[(1, '=', 1)]</field> <!-- BAD record-rule -->
        <field name="groups" eval="[Command.link(ref('base.group_portal'))]"/>
    </record>
    <record id="rule_patient_public" model="ir.rule">
        <field name="name">Patient: website</field>
        <field name="model_id" ref="model_clinic_patient"/>
        <field name="domain_force">[('id', '!=', False)]</field> <!-- BAD record-rule -->
        <field name="groups" eval="[(6, 0, [ref('base.group_public')])]"/>
    </record>
</odoo>
