<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_size_grouping.list</field>
        <field name="model">broken_size_grouping.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_size_grouping.form</field>
        <field name="model">broken_size_grouping.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="weight"/>
                        <field name="size"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="search" model="ir.ui.view">
        <field name="name">broken_size_grouping.search</field>
        <field name="model">broken_size_grouping.thing</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <group>
                    <!-- FAULT -->
                    <filter name="by_size" string="Size" context="{'group_by': 'size'}"/>
                </group>
            </search>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_size_grouping.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Size Grouping"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
