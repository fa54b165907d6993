<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_strict_ranges.list</field>
        <field name="model">odd_strict_ranges.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_strict_ranges.form</field>
        <field name="model">odd_strict_ranges.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="year"/>
                        <field name="ours"/>
                        <field name="theirs"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_strict_ranges.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Strict Ranges"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
