<odoo>
    <record id="wizard_form" model="ir.ui.view">
        <field name="model">broken_made_dialog.wizard</field>
        <field name="arch" type="xml">
            <form><button name="action_apply" type="object" string="Apply"/></form>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="model">broken_made_dialog.thing</field>
        <field name="arch" type="xml">
            <form>
                <button name="action_share" type="object" string="Share"/>
                <button name="action_split" type="object" string="Split"/>
                <button name="action_review" type="object" string="Review"/>
                <field name="name"/>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Thing</field>
        <field name="res_model">broken_made_dialog.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_action" name="Things" action="action"/>
</odoo>
