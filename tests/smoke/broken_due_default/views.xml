<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_due_default.list</field>
        <field name="model">broken_due_default.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_due_default.form</field>
        <field name="model">broken_due_default.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="due"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_due_default.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Due Default"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
