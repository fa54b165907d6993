import { patch } from "@web/core/utils/patch";
import { ListController } from "@web/views/list/list_controller";

patch(ListController.prototype, {
    setup() {
        this._super(...arguments); // FAULT: patches use super
        this.openedAt = Date.now();
    },
});
