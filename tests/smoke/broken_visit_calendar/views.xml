<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_visit_calendar.list</field>
        <field name="model">broken_visit_calendar.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_visit_calendar.form</field>
        <field name="model">broken_visit_calendar.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="day"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_visit_calendar.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Visit Calendar"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
    <record id="planning" model="ir.actions.act_window">
        <field name="name">Planning</field>
        <field name="res_model">broken_visit_calendar.thing</field>
        <!-- FAULT -->
        <field name="view_mode">calendar,list,form</field>
    </record>
    <menuitem id="menu_planning" name="Planning" parent="menu_root" action="planning"/>
</odoo>
