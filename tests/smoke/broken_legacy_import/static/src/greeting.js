import { registry } from "@web/core/registry";
import { jsonrpc } from "@web/core/network/rpc_service"; // FAULT: gone since 18

registry.category("services").add("broken_legacy_import.version", {
    start: () => ({ get: () => jsonrpc("/web/webclient/version_info") }),
});
