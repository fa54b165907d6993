<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_bulk_close.list</field>
        <field name="model">broken_bulk_close.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_bulk_close.form</field>
        <field name="model">broken_bulk_close.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="close" model="ir.actions.server">
        <field name="name">Close</field>
        <field name="model_id" ref="model_broken_bulk_close_thing"/>
        <field name="binding_model_id" ref="model_broken_bulk_close_thing"/>
        <field name="state">code</field>
        <!-- FAULT -->
        <field name="code">records.action_done()</field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_bulk_close.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Bulk Close"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
