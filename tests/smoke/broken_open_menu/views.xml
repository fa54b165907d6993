<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_open_menu.list</field>
        <field name="model">broken_open_menu.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_open_menu.form</field>
        <field name="model">broken_open_menu.thing</field>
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
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_open_menu.thing</field>
        <field name="view_mode">list,form</field>
        <!-- FAULT -->
        <field name="domain">[('status', '!=', 'done')]</field>
    </record>
    <menuitem id="menu_root" name="Open Menu"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
