<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_menu_context.list</field>
        <field name="model">broken_menu_context.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_menu_context.form</field>
        <field name="model">broken_menu_context.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="partner_id"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_menu_context.thing</field>
        <field name="view_mode">list,form</field>
        <!-- FAULT -->
        <field name="context">{'default_partner_id': active_id}</field>
    </record>
    <menuitem id="menu_root" name="Menu Context"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
