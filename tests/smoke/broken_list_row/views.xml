<odoo>
    <record id="list" model="ir.ui.view">
        <field name="model">broken_list_row.thing</field>
        <field name="arch" type="xml">
            <list editable="bottom"><field name="name"/><field name="code"/></list>
        </field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Thing</field>
        <field name="res_model">broken_list_row.thing</field>
        <field name="view_mode">list</field>
    </record>
    <menuitem id="menu_action" name="Things" action="action"/>
</odoo>
