import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { standardFieldProps } from "@web/views/fields/standard_field_props";

class Shout extends Component {
    static template = "odd_shout_widget.Shout";
    static props = { ...standardFieldProps };

    get text() {
        return (this.props.record.data[this.props.name] || "").toUpperCase();
    }
}

registry.category("fields").add("odd_shout_widget", { component: Shout, supportedTypes: ["char"] });
