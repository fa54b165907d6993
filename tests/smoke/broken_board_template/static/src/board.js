import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";

class Board extends Component {
    static template = "broken_board_template.Dashboard"; // FAULT: it is named Board
    static props = ["*"];
}

registry.category("actions").add("broken_board_template.board", Board);
