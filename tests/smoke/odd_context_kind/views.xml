<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_context_kind.list</field>
        <field name="model">odd_context_kind.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_context_kind.form</field>
        <field name="model">odd_context_kind.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="quantity"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_context_kind.thing</field>
        <field name="view_mode">list,form</field>
        <field name="context">{'default_kind': 'in'}</field>
        <field name="domain">[('kind', '=', 'in')]</field>
    </record>
    <menuitem id="menu_root" name="Context Kind"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
