<?xml version="1.0" encoding="utf-8"?>
<odoo>
  <template id="sheet_frame">
    <main>
      <t t-raw="0"/> <!-- OK t_raw_call_body -->
    </main>
  </template>
  <template id="visit_sheet">
    <t t-call="field_visits.sheet_frame">
      <h2 t-field="visit.name"/>
      <address t-esc="customer.contact_address"/> <!-- OK t_esc -->
      <t t-set="comment" t-value="(visit.feedback or '').replace('\n', '&lt;br/&gt;')"/>
      <blockquote><t t-raw="comment"/></blockquote> <!-- BAD t_raw_variable -->
    </t>
  </template>
</odoo>
