<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">broken_board_template.list</field>
        <field name="model">broken_board_template.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">broken_board_template.form</field>
        <field name="model">broken_board_template.thing</field>
        <field name="arch" type="xml">
            <form>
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
        <field name="res_model">broken_board_template.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Board Template"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
    <record id="board" model="ir.actions.client">
        <field name="name">Board</field>
        <field name="tag">broken_board_template.board</field>
    </record>
    <menuitem id="menu_board" name="Board" parent="menu_root" action="board"/>
</odoo>
