<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="home" name="Clinic">
        <t t-call="website.layout">
            <div class="container o_clinic_booking">
                <t t-out="search_badge"/>
                <t t-out="notice_badge"/>
                <div t-raw="request.params.get('welcome')"/> <!-- BAD xss -->
                <h2 t-out="request.params.get('title')"/> <!-- OK xss -->
                <a t-att-href="request.params.get('back')">Back</a> <!-- BAD xss -->
                <div class="o_clinic_banner"/>
                <div class="o_clinic_status"/>
                <form action="/clinic/book" method="post">
                    <input type="hidden" name="csrf_token" t-att-value="request.csrf_token()"/>
                    <input name="name" t-att-value="draft.get('name')"/>
                    <textarea name="reason"/>
                    <button type="submit" class="btn btn-primary">Book</button>
                </form>
            </div>
        </t>
    </template>
    <template id="appointment" name="Appointment">
        <t t-call="portal.portal_layout">
            <h1 t-out="appointment.patient_id.name"/>
            <div t-field="appointment.reason"/>
            <div t-field="appointment.instructions"/>
            <a t-attf-href="/clinic/pay/{{ appointment.id }}">Pay</a> <!-- OK xss -->
        </t>
    </template>
</odoo>
