<odoo>
    <record id="wizard_form" model="ir.ui.view">
        <field name="name">odd_wizard_sheet.wizard_form</field>
        <field name="model">odd_wizard_sheet.wizard</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="title"/>
                </group>
                <footer>
                    <button name="action_apply" type="object" string="Apply"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>
    <record id="wizard_action" model="ir.actions.act_window">
        <field name="name">Process</field>
        <field name="res_model">odd_wizard_sheet.wizard</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_wizard_sheet.list</field>
        <field name="model">odd_wizard_sheet.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_wizard_sheet.form</field>
        <field name="model">odd_wizard_sheet.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="%(wizard_action)d" type="action" string="Process"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="report" model="ir.actions.report">
        <field name="name">Sheet</field>
        <field name="model">odd_wizard_sheet.thing</field>
        <field name="report_type">qweb-html</field>
        <field name="report_name">odd_wizard_sheet.sheet</field>
    </record>
    <template id="sheet">
        <t t-call="web.html_container">
            <t t-foreach="docs" t-as="o">
                <div class="article">
                    <div class="page">
                        <h2 t-field="o.name"/>
                        <p t-out="heading"/>
                    </div>
                </div>
            </t>
        </t>
    </template>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_wizard_sheet.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Wizard Sheet"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
