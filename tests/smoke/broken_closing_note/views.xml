<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_closing_note.list</field>
        <field name="model">broken_closing_note.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_closing_note.form</field>
        <field name="model">broken_closing_note.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="note"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_closing_note.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Closing Note"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
