<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_contact_phone.list</field>
        <field name="model">broken_contact_phone.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_contact_phone.form</field>
        <field name="model">broken_contact_phone.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="partner_id"/>
                        <field name="phone"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_contact_phone.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Contact Phone"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
