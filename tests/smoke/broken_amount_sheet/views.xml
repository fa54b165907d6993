<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_amount_sheet.list</field>
        <field name="model">broken_amount_sheet.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_amount_sheet.form</field>
        <field name="model">broken_amount_sheet.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="amount"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="report" model="ir.actions.report">
        <field name="name">Sheet</field>
        <field name="model">broken_amount_sheet.thing</field>
        <field name="report_type">qweb-html</field>
        <field name="report_name">broken_amount_sheet.sheet</field>
        <field name="binding_model_id" ref="model_broken_amount_sheet_thing"/>
    </record>
    <template id="sheet">
        <t t-call="web.html_container">
            <t t-foreach="docs" t-as="o">
                <div class="article">
                    <div class="page">
                        <h2 t-field="o.name"/>
                        <!-- FAULT -->
                        <span t-field="o.amount" t-options="{'widget': 'monetary', 'display_currency': o.currency_id}"/>
                    </div>
                </div>
            </t>
        </t>
    </template>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_amount_sheet.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Amount Sheet"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
