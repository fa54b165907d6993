<odoo>
    <record id="list" model="ir.ui.view">
        <field name="name">odd_batch_commit.list</field>
        <field name="model">odd_batch_commit.thing</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
            </list>
        </field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="name">odd_batch_commit.form</field>
        <field name="model">odd_batch_commit.thing</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <group>
                        <field name="name"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="cron" model="ir.cron">
        <field name="name">odd_batch_commit: daily job</field>
        <field name="model_id" ref="model_odd_batch_commit_thing"/>
        <field name="state">code</field>
        <field name="code">model._cron_close()</field>
        <field name="interval_number">1</field>
        <field name="interval_type">days</field>
    </record>
    <record id="action" model="ir.actions.act_window">
        <field name="name">Things</field>
        <field name="res_model">odd_batch_commit.thing</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_root" name="Batch Commit"/>
    <menuitem id="menu" name="Things" parent="menu_root" action="action"/>
</odoo>
