<odoo>
    <record id="form" model="ir.ui.view">
        <field name="model">lending.loan</field>
        <field name="arch" type="xml">
            <form>
                <button name="action_charge" type="object" string="Charge"/>
                <button name="action_charge_as_system" type="object" string="Charge"/>
                <button name="action_for_managers" type="object" string="Cost" groups="base.group_system"/>
                <field name="line_ids"/>
                <field name="fee_ids"/> <!-- !shown-without-rights -->
                <group groups="base.group_system"><field name="fee_ids"/></group>
            </form>
        </field>
    </record>
    <record id="kanban" model="ir.ui.view">
        <field name="model">lending.loan</field>
        <field name="arch" type="xml">
            <kanban>
                <field name="days"/>
                <templates>
                    <t t-name="card">
                        <b t-if="record.days.raw_value">Out</b>
                        <b t-if="record.is_late.raw_value">Late</b> <!-- !card-field -->
                        <img t-att-src="kanban_image('lending.loan', 'cover', 1)" alt=""/> <!-- !view-client -->
                    </t>
                </templates>
            </kanban>
        </field>
    </record>
    <record id="search" model="ir.ui.view">
        <field name="model">lending.loan</field>
        <field name="arch" type="xml">
            <search>
                <filter name="by_days" string="Days" context="{'group_by': 'days'}"/>
                <filter name="by_total" string="Total" context="{'group_by': 'total'}"/> <!-- !not-stored -->
            </search>
        </field>
    </record>
    <record id="loans" model="ir.actions.act_window">
        <field name="name">Loans</field>
        <field name="res_model">lending.loan</field>
        <field name="view_mode">kanban,calendar,form</field> <!-- !menu-action -->
        <field name="domain">[('partner_id', '=', active_id)]</field> <!-- !menu-action -->
        <field name="context">{'group_by': ['due:month', 'shelf']}</field> <!-- !unknown-field -->
    </record>
    <record id="fees" model="ir.actions.act_window">
        <field name="name">Fees</field>
        <field name="res_model">lending.fee</field>
    </record>
    <menuitem id="menu_loans" action="loans"/>
    <menuitem id="menu_fees" action="fees" groups="base.group_partner_manager"/> <!-- !shown-without-rights -->
    <menuitem id="menu_all_fees" action="fees" groups="base.group_system"/>
</odoo>
