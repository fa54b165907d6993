<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_secret_cost.list</field>
        <field name="model">broken_secret_cost.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_secret_cost.form</field>
        <field name="model">broken_secret_cost.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_set_price" type="object" string="Set Price"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="cost"/>
                        <field name="price"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_secret_cost.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Secret Cost"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
