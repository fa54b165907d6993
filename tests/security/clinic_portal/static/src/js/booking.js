import { Component, markup } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { Interaction } from "@web/public/interaction";

function fill(element, html) {
    element.insertAdjacentHTML("beforeend", html); // BAD xss
}

export class ClinicBooking extends Interaction {
    static selector = ".o_clinic_booking";

    start() {
        const params = new URLSearchParams(globalThis.location.search);
        const doctor = params.get("doctor") || "";
        const banner = this.el.querySelector(".o_clinic_banner");
        const status = this.el.querySelector(".o_clinic_status");
        banner.innerHTML = `<strong>Booking with ${doctor}</strong>`; // BAD xss
        status.textContent = doctor; // OK xss
        if (params.has("loading")) {
            status.innerHTML = '<i class="fa fa-spinner fa-spin"></i>'; // OK xss
        }
        fill(banner, "<em>" + decodeURIComponent(globalThis.location.hash.slice(1)) + "</em>");
        if (params.has("continue")) {
            globalThis.location.href = params.get("continue"); // BAD open-redirect
        }
    }
}

export class VisitCard extends Component {
    static template = "clinic_portal.VisitCard";
    static props = { visit: Object };

    get title() {
        return markup(`<b>${this.props.visit.name}</b>`); // BAD xss
    }

    get subtitle() {
        return markup`<i>${this.props.visit.name}</i>`; // OK xss
    }
}

registry.category("public.interactions").add("clinic_portal.booking", ClinicBooking);
registry.category("public_components").add("clinic_portal.VisitCard", VisitCard);
