<odoo>
    <record id="wizard_form" model="ir.ui.view">
        <field name="name">odd_rename_wizard.wizard_form</field>
        <field name="model">odd_rename_wizard.wizard</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="name"/>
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
        <field name="res_model">odd_rename_wizard.wizard</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_rename_wizard.list</field>
        <field name="model">odd_rename_wizard.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_rename_wizard.form</field>
        <field name="model">odd_rename_wizard.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="%(wizard_action)d" type="action" string="Process"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_rename_wizard.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Rename Wizard"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
