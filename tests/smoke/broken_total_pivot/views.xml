<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_total_pivot.list</field>
        <field name="model">broken_total_pivot.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_total_pivot.form</field>
        <field name="model">broken_total_pivot.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="price"/>
                        <field name="total"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="pivot" model="ir.ui.view">
        <field name="name">broken_total_pivot.pivot</field>
        <field name="model">broken_total_pivot.thing</field>
        <field name="arch" type="xml">
            <pivot>
                <field name="name" type="row"/>
                <!-- FAULT -->
                <field name="total" type="measure"/>
            </pivot>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_total_pivot.thing</field>
        <field name="view_mode">list,form,pivot</field>
    </record>
    <menuitem id="menu_root" name="Total Pivot"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
