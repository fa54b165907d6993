<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_own_notes.list</field>
        <field name="model">odd_own_notes.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_own_notes.form</field>
        <field name="model">odd_own_notes.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="user_id"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="rule" model="ir.rule">
        <field name="name">odd_own_notes: own records</field>
        <field name="model_id" ref="model_odd_own_notes_thing"/>
        <field name="groups" eval="[(4, ref('base.group_user'))]"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_own_notes.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Own Notes"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
