<odoo>
    <record id="group_user" model="res.groups">
        <field name="name">broken_line_access / user</field>
        <field name="implied_ids" eval="[(4, ref('base.group_user'))]"/>
        <field name="user_ids" eval="[(4, ref('base.user_admin'))]"/>
    </record>
    <record id="group_manager" model="res.groups">
        <field name="name">broken_line_access / manager</field>
        <field name="implied_ids" eval="[(4, ref('base.group_user'))]"/>
        <field name="user_ids" eval="[(4, ref('base.user_admin'))]"/>
    </record>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_line_access.list</field>
        <field name="model">broken_line_access.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_line_access.form</field>
        <field name="model">broken_line_access.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="line_ids">
                            <list editable="bottom">
                                <field name="name"/>
                                <field name="amount"/>
                            </list>
                        </field>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_line_access.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Line Access" groups="group_user"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
