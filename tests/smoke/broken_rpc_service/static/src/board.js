import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";

class Board extends Component {
    static template = "broken_rpc_service.Board";
    static props = ["*"];

    setup() {
        this.rpc = useService("rpc"); // FAULT: no longer a service
    }
}

registry.category("actions").add("broken_rpc_service.board", Board);
