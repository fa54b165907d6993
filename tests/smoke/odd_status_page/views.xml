<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_status_page.list</field>
        <field name="model">odd_status_page.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_status_page.form</field>
        <field name="model">odd_status_page.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_status" type="object" string="Status"/>
                    <button name="action_check" type="object" string="Check" confirm="Check now?"/>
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
        <field name="res_model">odd_status_page.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Status Page"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
