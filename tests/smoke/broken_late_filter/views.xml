<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_late_filter.list</field>
        <field name="model">broken_late_filter.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_late_filter.form</field>
        <field name="model">broken_late_filter.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="deadline"/>
                        <field name="late"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="search" model="ir.ui.view">
        <field name="name">broken_late_filter.search</field>
        <field name="model">broken_late_filter.thing</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <filter name="late" string="Late" domain="[('late', '=', True)]"/>
            </search>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_late_filter.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Late Filter"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
