<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_audit_log.list</field>
        <field name="model">odd_audit_log.thing</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0">
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_audit_log.form</field>
        <field name="model">odd_audit_log.thing</field>
        <field name="arch" type="xml">
            <form create="0" edit="0" delete="0">
                <sheet>
                    <group>
                        <field name="name"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="entry" model="odd_audit_log.thing">
        <field name="name">Installed</field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_audit_log.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Audit Log"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
