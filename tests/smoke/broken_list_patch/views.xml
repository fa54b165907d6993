<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_list_patch.list</field>
        <field name="model">broken_list_patch.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_list_patch.form</field>
        <field name="model">broken_list_patch.thing</field>
        <field name="arch" type="xml">
            <form>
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
        <field name="res_model">broken_list_patch.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="List Patch"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
