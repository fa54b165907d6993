<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_priority_card.list</field>
        <field name="model">broken_priority_card.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_priority_card.form</field>
        <field name="model">broken_priority_card.thing</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="name"/>
                        <field name="urgent"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="kanban" model="ir.ui.view">
        <field name="name">broken_priority_card.kanban</field>
        <field name="model">broken_priority_card.thing</field>
        <field name="arch" type="xml">
            <kanban>
                <templates>
                    <t t-name="card">
                        <field name="name"/>
                        <!-- FAULT -->
                        <span t-if="record.urgent.raw_value" class="text-danger">Urgent</span>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">broken_priority_card.thing</field>
        <field name="view_mode">list,kanban,form</field>
    </record>
    <menuitem id="menu_root" name="Priority Card"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
