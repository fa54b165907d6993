<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_remote_sync.list</field>
        <field name="model">odd_remote_sync.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_remote_sync.form</field>
        <field name="model">odd_remote_sync.thing</field>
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
    <record id="cron" model="ir.cron">
        <field name="name">odd_remote_sync: daily job</field>
        <field name="model_id" ref="model_odd_remote_sync_thing"/>
        <field name="state">code</field>
        <field name="code">model._cron_sync()</field>
        <field name="interval_number">1</field>
        <field name="interval_type">days</field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_remote_sync.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Remote Sync"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
