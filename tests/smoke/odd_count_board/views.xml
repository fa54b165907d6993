<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_count_board.list</field>
        <field name="model">odd_count_board.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_count_board.form</field>
        <field name="model">odd_count_board.thing</field>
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
        <field name="res_model">odd_count_board.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Count Board"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
    <record id="board" model="ir.actions.client">
        <field name="name">Board</field>
        <field name="tag">odd_count_board.board</field>
    </record>
    <menuitem id="menu_board" name="Board" parent="menu_root" action="board"/>
</odoo>
