<odoo>
    <record id="slip" model="ir.actions.report">
        <field name="name">Slip</field>
        <field name="model">lending.loan</field>
        <field name="report_name">lending.slips</field>
    </record>
    <template id="one_slip">
        <t t-set="reader" t-value="loan.partner_id"/>
        <p t-field="reader.name"/>
        <td t-field="reader.name"/> <!-- !qweb -->
        <p t-out="reader.greeting()"/> <!-- !unknown-member -->
        <p t-foreach="loan.line_ids" t-as="line" t-attf-class="is-{{ line.kind }}"/> <!-- !unknown-member -->
        <p t-if="'shelf_id' in loan"><span t-field="loan.shelf_id"/></p>
    </template>
    <template id="slips">
        <t t-foreach="docs" t-as="loan"><t t-call="lending.one_slip"/></t>
    </template>
    <template id="slip_with_fee" inherit_id="one_slip">
        <xpath expr="//p" position="after">
            <p t-out="reader.debt"/> <!-- !unknown-member -->
        </xpath>
    </template>
    <record id="summary_report" model="ir.actions.report">
        <field name="name">Summary</field>
        <field name="model">lending.loan</field>
        <field name="report_name">lending.summary</field>
    </record>
    <template id="summary">
        <p t-out="Markup.escape(count)"/>
        <p t-out="totals['days']"/> <!-- !qweb -->
        <p t-foreach="loans" t-as="loan" t-out="loan.title"/> <!-- !unknown-member -->
        <t t-foreach="loans" t-as="loan"><t t-call="lending.summary"/></t>
    </template>
    <record id="welcome" model="mail.template">
        <field name="name">Welcome</field>
        <field name="model_id" ref="model_lending_loan"/>
        <field name="body_html"><![CDATA[
            <p t-out="object.reader"/> <!-- !unknown-member -->
        ]]></field>
    </record>
    <record id="reminder" model="mail.template">
        <field name="name">Reminder</field>
        <field name="model_id" ref="model_lending_loan"/>
        <field name="subject">{{ object.partner_id.nickname or object.name }}</field> <!-- !unknown-member -->
        <field name="email_from">{{ object.name | upper }}</field> <!-- !qweb -->
        <field name="body_html" type="html">
            <p t-out="object.deadline"/> <!-- !unknown-member -->
        </field>
    </record>
    <record id="nightly" model="ir.cron">
        <field name="name">Nightly</field>
        <field name="model_id" ref="model_lending_loan"/>
        <field name="code">model.search([]).partner_id.remind()</field> <!-- !unknown-member -->
    </record>
    <record id="stamp" model="ir.actions.server">
        <field name="name">Stamp</field>
        <field name="model_id" ref="model_lending_loan"/>
        <field name="state">code</field>
        <field name="code">records.write({'due': fields.Date.today()})</field> <!-- !undefined-name -->
    </record>
</odoo>
