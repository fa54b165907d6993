import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { standardFieldProps } from "@web/views/fields/standard_field_props";

class Score extends Component {
    static template = "broken_score_widget.Score";
    static props = { ...standardFieldProps };

    get text() {
        return this.props.value.toFixed(1); // FAULT: fields get no value prop
    }
}

registry.category("fields").add("broken_score_widget", { component: Score, supportedTypes: ["integer"] });
