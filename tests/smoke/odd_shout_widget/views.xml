<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_shout_widget.list</field>
        <field name="model">odd_shout_widget.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_shout_widget.form</field>
        <field name="model">odd_shout_widget.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="code" widget="odd_shout_widget"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_shout_widget.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Shout Widget"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
