import { Component, onWillStart } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";

class Board extends Component {
    static template = "odd_count_board.Board";
    static props = ["*"];

    setup() {
        const orm = useService("orm");
        onWillStart(async () => {
            this.count = await orm.searchCount("odd_count_board.thing", []);
        });
    }
}

registry.category("actions").add("odd_count_board.board", Board);
