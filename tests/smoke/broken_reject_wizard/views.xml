<odoo>
    <record id="wizard_form" model="ir.ui.view">
        <field name="name">broken_reject_wizard.wizard_form</field>
        <field name="model">broken_reject_wizard.wizard</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="reason"/>
                </group>
                <footer>
                    <button name="action_apply" type="object" string="Apply"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>
    <record id="wizard_action" model="ir.actions.act_window">
        <field name="name">Process</field>
        <field name="res_model">broken_reject_wizard.wizard</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_reject_wizard.list</field>
        <field name="model">broken_reject_wizard.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_reject_wizard.form</field>
        <field name="model">broken_reject_wizard.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="%(wizard_action)d" type="action" string="Process"/>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="reason"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_reject_wizard.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Reject Wizard"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
