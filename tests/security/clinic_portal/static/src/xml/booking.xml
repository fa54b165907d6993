<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="clinic_portal.VisitCard">
        <div class="card"><t t-out="title"/><t t-out="subtitle"/></div>
    </t>
</templates>
