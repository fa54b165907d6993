<odoo>
    <record id="group_manager" model="res.groups">
        <field name="name">odd_manager_approval / manager</field>
        <field name="implied_ids" eval="[(4, ref('base.group_user'))]"/>
        <field name="user_ids" eval="[(4, ref('base.user_admin'))]"/>
    </record>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_manager_approval.list</field>
        <field name="model">odd_manager_approval.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_manager_approval.form</field>
        <field name="model">odd_manager_approval.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_approve" type="object" string="Approve" groups="odd_manager_approval.group_manager" invisible="state != 'draft'"/>
                    <button name="action_stamp" type="object" string="Stamp" invisible="not approved_on"/>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="approved_on"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_manager_approval.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Manager Approval"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
