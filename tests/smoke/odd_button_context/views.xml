<odoo>
    <record id="wizard_action" model="ir.actions.act_window">
        <field name="name">Wizard</field>
        <field name="res_model">odd_button_context.wizard</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
    <record id="wizard_form" model="ir.ui.view">
        <field name="model">odd_button_context.wizard</field>
        <field name="arch" type="xml">
            <form><button name="action_apply" type="object" string="Apply"/><field name="thing_id" invisible="1"/></form>
        </field>
    </record>
    <record id="upload_form" model="ir.ui.view">
        <field name="model">odd_button_context.upload</field>
        <field name="arch" type="xml">
            <form><button name="action_import" type="object" string="Import"/><field name="file"/></form>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="model">odd_button_context.thing</field>
        <field name="arch" type="xml">
            <form>
                <button name="%(wizard_action)d" type="action" string="Process" context="{'default_thing_id': id}"/>
                <button name="action_mark" type="object" string="Mark" context="{'mark': 'x', 'thing': id}"/>
                <button name="action_claim" type="object" string="Claim"/>
                <field name="name"/>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Thing</field>
        <field name="res_model">odd_button_context.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <record id="upload" model="ir.actions.act_window">
        <field name="name">Upload</field>
        <field name="res_model">odd_button_context.upload</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
    <menuitem id="menu_action" name="Things" action="action"/>
    <menuitem id="menu_upload" name="Upload" action="upload"/>
</odoo>
