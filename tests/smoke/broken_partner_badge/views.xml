<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_partner_badge.list</field>
        <field name="model">broken_partner_badge.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_partner_badge.form</field>
        <field name="model">broken_partner_badge.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="partner_id"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="partner_form" model="ir.ui.view">
        <field name="name">broken_partner_badge.partner_form</field>
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <field name="website" position="after">
                <field name="badge_count"/>
            </field>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_partner_badge.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Partner Badge" groups="base.group_system"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
