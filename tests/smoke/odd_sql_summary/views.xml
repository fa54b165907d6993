<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_sql_summary.list</field>
        <field name="model">odd_sql_summary.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_sql_summary.form</field>
        <field name="model">odd_sql_summary.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="total"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="graph" model="ir.ui.view">
        <field name="name">odd_sql_summary.graph</field>
        <field name="model">odd_sql_summary.thing</field>
        <field name="arch" type="xml">
            <graph>
                <field name="name"/>
                <field name="total" type="measure"/>
            </graph>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_sql_summary.thing</field>
        <field name="view_mode">list,form,graph</field>
    </record>
    <menuitem id="menu_root" name="Sql Summary"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
