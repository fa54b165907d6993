//! A conversation that may change the stand-in, and the shop in which every test starts.

use std::sync::Arc;

use odoo_sdd::Plugin;
use serde_json::{Value, json};

use crate::odoo::{ITEM, Odoo, SHOP_MODELS, TAG, XML_IDS};
use crate::support::{Chat, Reply, merged};

/// Nothing is ever sent to this address, because the plugin's connector is the stand-in.
const CREDENTIALS: &str = "ODOO_URL=https://odoo.invalid\nODOO_DB=shop\nODOO_USERNAME=agent\n\
                           ODOO_API_KEY=a-long-secret\nODOO_SDD_ENVIRONMENT=dev\n";

/// A file of the project, which the checkpoint has saved.
pub const FILE: &str = "notes.txt";

/// What [`Odoo::contents`] gives in a new scene.
pub const AT_START: [&str; 6] = [
    "shop.item code=chair name=Chair size=1 tag_ids=red line_ids=leg",
    "shop.item code=stool parent_id=chair",
    "shop.line code=leg item_id=chair tag_id=red",
    "shop.tag code=blue",
    "shop.tag code=red",
    "xml_id shop.chair=chair",
];

/// A project with a grant, a waiver and a checkpoint, and the Odoo that it is connected to.
pub struct Scene {
    pub chat: Chat,
    pub odoo: Odoo,
    checkpoint: String,
}

impl Scene {
    pub fn new() -> Self {
        let odoo = Odoo::new();
        fill_shop(&odoo);
        let mut chat = Chat::empty();
        let connector = Arc::new(odoo.clone());
        chat.plugin = Arc::new(Plugin::with_connector(chat.environment.clone(), connector));
        chat.configure(json!({ "executeAllowlist": SHOP_MODELS }));
        chat.put(FILE, "as saved");
        connect(&chat);
        chat.call(
            "sdd_phase",
            json!({ "operation": "waive", "detail": "A small fix" }),
        )
        .ok();
        let created = chat.checkpoint("create", json!({})).ok();
        let checkpoint = created.value["activeCheckpoint"]
            .as_str()
            .unwrap()
            .to_owned();
        Self {
            chat,
            odoo,
            checkpoint,
        }
    }

    /// A call in which the person approves whatever is asked.
    pub fn call(&self, tool: &str, mut arguments: Value) -> Reply {
        arguments["confirm_destructive"] = json!(true);
        let reply = self.chat.call(tool, arguments);
        self.odoo.assert_understood();
        reply
    }

    /// A call in which the person rejects whatever is asked.
    pub fn call_rejecting(&self, tool: &str, mut arguments: Value) -> Reply {
        arguments["confirm_destructive"] = json!(true);
        self.chat.call_rejecting(tool, arguments)
    }

    pub fn create(&self, model: &str, values: Value) -> Reply {
        self.call(
            "odoo_execute",
            json!({ "model": model, "method": "create", "values": values }),
        )
    }

    pub fn write(&self, model: &str, id: i64, values: Value) -> Reply {
        let arguments = json!({ "model": model, "method": "write", "ids": [id], "values": values });
        self.call("odoo_execute", arguments)
    }

    pub fn unlink(&self, model: &str, id: i64) -> Reply {
        self.call(
            "odoo_execute",
            json!({ "model": model, "method": "unlink", "ids": [id] }),
        )
    }

    /// Restores the data and the files of the scene's checkpoint.
    pub fn undo(&self) -> Reply {
        self.undo_with(json!({}))
    }

    pub fn undo_with(&self, more: Value) -> Reply {
        let arguments = json!({
            "operation": "restore",
            "checkpoint_id": self.checkpoint,
            "restore_data": true,
        });
        self.call("sdd_checkpoint", merged(arguments, more))
    }

    /// From the project's root.
    pub fn journal_path(&self) -> String {
        format!(".sdd/checkpoints/{}/journal.jsonl", self.checkpoint)
    }

    /// The lines of the journal on disk.
    pub fn journal(&self) -> Vec<Value> {
        if !self.chat.has(&self.journal_path()) {
            return Vec::new();
        }
        let text = self.chat.get(&self.journal_path());
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    pub fn assert_at_start(&self) {
        assert_eq!(self.odoo.contents(), AT_START);
    }
}

/// Saves the credentials, and has the person grant their use.
pub fn connect(chat: &Chat) -> Reply {
    chat.put(".sdd/.env", CREDENTIALS);
    let grant = chat.call("odoo_setup", json!({ "mode": "authorize" }));
    assert_eq!(grant.value["status"], "authorized", "{grant:#?}");
    grant
}

fn fill_shop(odoo: &Odoo) {
    let red = odoo.create(TAG, json!({ "code": "red" }));
    odoo.create(TAG, json!({ "code": "blue" }));
    let chair = json!({
        "code": "chair",
        "name": "Chair",
        "size": 1,
        "tag_ids": [[4, red]],
        "line_ids": [[0, 0, { "code": "leg", "tag_id": red }]],
    });
    let chair = odoo.create(ITEM, chair);
    odoo.create(ITEM, json!({ "code": "stool", "parent_id": chair }));
    let xml_id = json!({ "module": "shop", "name": "chair", "model": ITEM, "res_id": chair });
    odoo.create(XML_IDS, xml_id);
}

/// What an undo says that it has left as it was.
pub fn not_restored(undo: &Reply) -> Vec<&str> {
    let listed = undo.value["notRestored"].as_array().into_iter().flatten();
    listed.filter_map(Value::as_str).collect()
}
