<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_setting_read.list</field>
        <field name="model">broken_setting_read.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_setting_read.form</field>
        <field name="model">broken_setting_read.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_apply_rate" type="object" string="Apply Rate"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="rate"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_setting_read.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Setting Read"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
