<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_owner_rule.list</field>
        <field name="model">broken_owner_rule.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_owner_rule.form</field>
        <field name="model">broken_owner_rule.thing</field>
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
        <field name="name">broken_owner_rule: own records</field>
        <field name="model_id" ref="model_broken_owner_rule_thing"/>
        <field name="groups" eval="[(4, ref('base.group_user'))]"/>
        <field name="domain_force">[('user_id', '=', user.id)]</field>
    </record>
    <record id="rule_all" model="ir.rule">
        <field name="name">broken_owner_rule: all records</field>
        <field name="model_id" ref="model_broken_owner_rule_thing"/>
        <field name="groups" eval="[(4, ref('base.group_system'))]"/>
        <field name="domain_force">[(1, '=', 1)]</field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_owner_rule.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Owner Rule"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
