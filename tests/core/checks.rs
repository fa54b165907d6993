//! `odoo_validate` without Odoo's source or an instance.
//! With them it is in `tests/e2e/validate.test.mjs`.

use serde_json::{Value, json};

use crate::support::{Chat, PLAN, Reply, SPEC, merged};

const MANIFEST: &str = "addons/shop/__manifest__.py";
const PYTHON: &str = "\
    from odoo import fields, models\n\n\
    class Item(models.Model):\n    \
    _name = 'shop.item'\n    \
    name = fields.Char()\n";
const ACCESS: &str =
    "id,name,model_id:id,group_id:id,perm_read\nitem,item,model_shop_item,base.group_user,1\n";

fn view(field: &str) -> String {
    format!(
        "<odoo>\n<record id='form' model='ir.ui.view'><field name='model'>shop.item</field>\
        <field name='arch' type='xml'>\n\
        <form><field name='{field}'/></form></field></record></odoo>"
    )
}

fn with_shop(chat: Chat) -> Chat {
    chat.put(
        MANIFEST,
        "{'name': 'Shop', 'depends': ['base'], 'data': ['ir.model.access.csv', 'view.xml']}",
    );
    chat.put("addons/shop/__init__.py", "from . import models\n");
    chat.put("addons/shop/models.py", PYTHON);
    chat.put("addons/shop/ir.model.access.csv", ACCESS);
    chat.put("addons/shop/view.xml", view("name"));
    chat
}

fn validate(chat: &Chat, more: Value) -> Reply {
    let arguments = merged(json!({ "module_dir": "addons/shop" }), more);
    chat.call("odoo_validate", arguments)
}

/// Each ERROR and WARN, as `SEVERITY rule file:line`.
pub fn found(reply: &Reply) -> Vec<String> {
    let findings = reply.value["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] != "INFO");
    let line = |finding: &Value| {
        let word = |key: &str| finding[key].as_str().unwrap();
        format!(
            "{} {} {}:{}",
            word("severity"),
            word("rule"),
            word("file"),
            finding["line"]
        )
    };
    findings.map(line).collect()
}

#[test]
fn with_nothing_to_go_on_the_modules_own_faults_are_found_and_the_rest_is_not_checked() {
    let chat = with_shop(Chat::new());
    let reply = validate(&chat, json!({}))
        .says("Not checked")
        .says("communityRepoPath");
    assert_eq!(found(&reply), [""; 0]);
    assert_eq!(reply.value["valid"], true);
    assert_eq!(reply.value["complete"], false);

    chat.put("addons/shop/view.xml", view("nme"));
    let reply = validate(&chat, json!({}))
        .says("Did you mean \"name\"?")
        .says("Resolved module_dir:");
    assert_eq!(found(&reply), ["ERROR unknown-field view.xml:3"]);
    assert_eq!(
        found(&validate(&chat, json!({ "module_dir": "." }))),
        ["ERROR unknown-field addons/shop/view.xml:3"]
    );
}

#[test]
fn an_edit_of_the_same_size_and_a_new_file_are_seen_after_the_cache_has_settled() {
    let chat = with_shop(Chat::new());
    chat.put("addons/shop/__init__.py", "from . import models, more\n");
    std::thread::sleep(std::time::Duration::from_millis(2200));
    assert_eq!(
        found(&validate(&chat, json!({}))),
        ["ERROR import __init__.py:1"]
    );
    chat.put("addons/shop/more.py", "");
    chat.replace("addons/shop/models.py", "    name =", "    nome =");
    assert_eq!(
        found(&validate(&chat, json!({}))),
        ["ERROR unknown-field view.xml:3"]
    );
}

#[test]
fn the_version_is_that_of_the_parameter_then_the_spec_then_the_manifest() {
    let chat = with_shop(Chat::new());
    validate(&chat, json!({})).says("Odoo 19, from the default");
    chat.replace(MANIFEST, "'name'", "'version': '16.0.1.0.0', 'name'");
    validate(&chat, json!({})).says("Odoo 16, from the manifest");
    chat.put("specs/s/spec.md", SPEC.replace("19.0", "Odoo 17 Community"));
    validate(&chat, json!({ "spec_dir": "specs/s" }))
        .says("Odoo 17, from the spec")
        .says("not one for Odoo 17.0");
    validate(
        &chat,
        json!({ "spec_dir": "specs/s", "odoo_version": "16.0" }),
    )
    .says("Odoo 16, from odoo_version");
    validate(&chat, json!({ "odoo_version": "13" })).says("from 14 to 20");
}

#[test]
fn odoo_20_takes_its_rights_from_ir_access_and_asks_bearer_routes_for_a_scope() {
    let chat = with_shop(Chat::new());
    let twenty = json!({ "odoo_version": "20.0" });
    validate(&chat, twenty.clone())
        .says("WARN unknown-model ir.model.access.csv:1")
        .says("security/ir.access.csv");
    chat.replace(MANIFEST, "ir.model.access", "ir.access");
    let rights = |group: &str| {
        format!(
            "id,name,model_id,group_id/id,operation,domain\nitem,item,shop.item,{group},crud,\n"
        )
    };
    chat.put("addons/shop/ir.access.csv", rights(""));
    assert_eq!(
        found(&validate(&chat, twenty.clone())),
        ["WARN no-access-rights models.py:4"]
    );
    chat.put("addons/shop/ir.access.csv", rights("base.group_user"));
    let route = |more: &str| {
        format!(
            "{PYTHON}from odoo import http\nclass C(http.Controller):\n    \
            @http.route('/a', auth='bearer'{more})\n    def a(self): pass\n"
        )
    };
    chat.put("addons/shop/models.py", route(""));
    assert_eq!(
        found(&validate(&chat, twenty.clone())),
        ["WARN route models.py:8"]
    );
    chat.put("addons/shop/models.py", route(", bearer_scope='rpc'"));
    assert_eq!(found(&validate(&chat, twenty)), [""; 0]);
}

#[test]
fn a_dependency_in_the_project_is_read_and_its_refusal_is_passed_on() {
    let chat = with_shop(Chat::new());
    chat.put(
        "other/till/__manifest__.py",
        "{'name': 'Till', 'depends': ['shop'], 'data': ['view.xml']}",
    );
    chat.put("other/till/view.xml", view("price"));
    let till = json!({ "module_dir": "other/till" });
    assert_eq!(
        found(&validate(&chat, till.clone())),
        ["ERROR unknown-field view.xml:3"]
    );
    chat.put("other/till/view.xml", view("name"));
    chat.put("addons/shop/view.xml", view("price"));
    validate(&chat, till).says(
        "ERROR dependency __manifest__.py:1 — \
        The dependency shop will not install. At its view.xml:3",
    );
}

#[test]
fn the_value_has_every_finding_and_the_text_is_paged() {
    let chat = with_shop(Chat::new());
    let fields: String = (0..200)
        .map(|n| format!("<field name='gone_{n}'/>\n"))
        .collect();
    chat.put(
        "addons/shop/view.xml",
        view("name").replace("<form>", &format!("<form>{fields}")),
    );
    let mut offset = 0;
    let mut seen = 0;
    loop {
        let reply = validate(&chat, json!({ "offset": offset }));
        assert!(found(&reply).len() == 200);
        assert!(reply.text.chars().count() < 8000);
        seen += reply.text.matches("ERROR unknown-field").count();
        let Some((_, next)) = reply.text.split_once("offset=") else {
            break;
        };
        offset = next.split(' ').next().unwrap().parse().unwrap();
    }
    assert_eq!(seen, 200);
}

#[test]
fn a_broken_huge_deep_or_oddly_encoded_file_is_a_finding_of_both_tools() {
    let utf16: Vec<u8> = [0xff, 0xfe]
        .into_iter()
        .chain(PYTHON.bytes().flat_map(|byte| [byte, 0]))
        .collect();
    let files: [(&str, Vec<u8>); 8] = [
        ("models.py", b"def broken(:\n".into()),
        ("models.py", b"x = '\xe9'\n".into()),
        ("models.py", utf16),
        ("models.py", "x = 1\n".repeat(400_000).into()),
        (
            "models.py",
            format!("x = {}1{}\n", "(1+".repeat(100_000), ")".repeat(100_000)).into(),
        ),
        ("view.xml", b"<odoo><a></odoo>".into()),
        (
            "view.xml",
            format!(
                "<odoo>{}{}</odoo>",
                "<a>".repeat(100_000),
                "</a>".repeat(100_000)
            )
            .into(),
        ),
        ("view.xml", vec![0; 100]),
    ];
    for (path, content) in files {
        let chat = with_shop(Chat::new());
        chat.put(&format!("addons/shop/{path}"), content);
        let validated = validate(&chat, json!({}));
        let scanned = chat.call("odoo_security_scan", json!({ "module_dir": "addons" }));
        for reply in [&validated, &scanned] {
            let is_named = found(reply).iter().any(|finding| finding.contains(path));
            assert!(is_named, "{}", reply.text);
        }
        assert_eq!(validated.value["complete"], false);
        assert_eq!(scanned.value["clean"], false);
    }
}

#[test]
fn a_folder_that_is_no_module_is_an_error() {
    let chat = Chat::new();
    assert_eq!(
        found(&validate(&chat, json!({ "module_dir": "addons/shp" }))),
        ["ERROR manifest-missing __manifest__.py:0"]
    );
    assert_eq!(
        found(&chat.call("odoo_security_scan", json!({ "module_dir": "addons/shp" }))),
        ["ERROR path-not-found addons/shp:0"]
    );
    chat.configure(json!({ "communityRepoPath": "nowhere" }));
    validate(&chat, json!({})).says("communityRepoPath is \"nowhere\", which holds no addons");
}

#[test]
fn coverage_follows_citations_and_the_test_plan_and_is_never_an_error() {
    let chat = with_shop(Chat::new());
    chat.put(
        "specs/s/spec.md",
        "## Rules\n- It must wait (AC1)\n- It must be released (AC2)\n\
        - It shall log (AC1)\n- It may ring\n",
    );
    chat.put("specs/s/test-plan.md", PLAN.replacen("pending", "pass", 1));
    chat.put(
        "addons/shop/models.py",
        format!("{PYTHON}# REQ-RULES-01, REQ-RULES-02\n'''REQ-RULES-09'''\nx = 'REQ-RULES-04'\n"),
    );
    chat.put("addons/shop/tests/test_log.py", "# REQ-RULES-03\n");
    let reply = validate(&chat, json!({ "spec_dir": "specs/s" }))
        .says("1 of 4 covered, 1 test-only, 1 unimplemented, 1 untested");
    let expected = [
        "WARN requirement-orphaned models.py:7",
        "WARN requirement-coverage spec.md:3",
        "WARN requirement-coverage spec.md:4",
    ];
    assert_eq!(found(&reply), expected);
    assert_eq!(reply.value["valid"], true);
}

#[test]
fn a_static_criterion_is_closed_only_by_a_passing_check_of_the_changed_code() {
    let chat = Chat::new().drafted("create");
    chat.put(
        "specs/s/test-plan.md",
        PLAN.replace("rpc", "static").replace("ui", "static"),
    );
    chat.put("addons/idle/__manifest__.py", "{'name': 'Idle'}");
    chat.advance("ARCHITECTURE").ok();
    chat.advance("WRITE_CODE").ok();
    let chat = with_shop(chat);
    let first = json!({ "criteria": ["AC1"] });
    chat.advance("VERIFY").ok();
    validate(
        &chat,
        json!({ "module_dir": "addons/idle", "criteria": ["AC1"] }),
    )
    .says("holds none of this spec's changed modules (shop)");
    chat.put("addons/shop/view.xml", view("nme"));
    validate(&chat, first.clone()).says("AC1 recorded as failed");

    chat.put("addons/shop/view.xml", view("name"));
    chat.call(
        "odoo_security_scan",
        json!({ "module_dir": "addons", "criteria": ["AC2"] }),
    )
    .says("AC2 recorded as passed");
    chat.step("succeed", json!({}))
        .refused("AC1: its check failed");
    validate(&chat, first).says("AC1 recorded as passed");
    chat.step("succeed", json!({})).ok();
    chat.advance("DONE")
        .ok()
        .asked("the source in addons/shop has no error for Odoo 19, as far as it could be checked");
    assert_eq!(
        chat.get("specs/s/test-plan.md")
            .matches("pass (recorded")
            .count(),
        2
    );
}

#[test]
fn port_is_a_source_edit_and_a_second_one_changes_nothing() {
    let as_of_17 = |chat: Chat| {
        let chat = with_shop(chat);
        chat.replace(MANIFEST, "'depends'", "'version': '17.0.1.2.0', 'depends'");
        chat.put(
            "addons/shop/view.xml",
            view("name").replace("form>", "tree>"),
        );
        chat
    };
    let port = json!({ "operation": "port", "odoo_version": "19.0" });

    let without_spec = as_of_17(Chat::new());
    validate(&without_spec, port.clone()).says("spec");
    assert!(without_spec.get(MANIFEST).contains("17.0"));

    let chat = as_of_17(Chat::new().writing());
    validate(&chat, json!({ "operation": "port" })).says("needs odoo_version");
    validate(&chat, port.clone()).says("Ported shop from Odoo 17 to 19");
    let ported = view("name").replace("form>", "list>");
    assert_eq!(chat.get("addons/shop/view.xml"), ported);
    assert!(chat.get(MANIFEST).contains("'19.0."));
    validate(&chat, port).says("nothing is changed");
    assert_eq!(chat.get("addons/shop/view.xml"), ported);
}

#[test]
fn a_parameter_of_inspect_is_refused_where_the_operation_is_left_out() {
    let chat = with_shop(Chat::new());
    let name = json!({ "name": "shop.item" });
    validate(&chat, name.clone()).says("check does not take name");
    validate(&chat, merged(name, json!({ "operation": "inspect" })))
        .says("name: char — shop/models.py:5")
        .says("There is no source of base");
}

#[test]
fn without_odoos_source_a_misspelt_member_of_an_own_model_is_found() {
    let chat = with_shop(Chat::new());
    let method = "    def show(self):\n        return self.sudo().mapped('name'), self.nme\n";
    chat.put("addons/shop/models.py", format!("{PYTHON}{method}"));
    let reply = validate(&chat, json!({})).says("Did you mean \"name\"?");
    assert_eq!(found(&reply), ["WARN unknown-member models.py:7"]);
}

#[test]
fn markup_is_refused_only_from_the_version_that_refuses_it() {
    let extension = "<record id='more' model='ir.ui.view'><field name='model'>shop.item</field>\
        <field name='inherit_id' ref='form'/><field name='arch' type='xml'>\
        <field name='name' position='attributes'><attribute name='class' value='a'/></field>\
        </field></record></odoo>";
    let lines =
        "<field name='line_ids'><tree editable='1'><field name='name'/></tree></field></form>";
    let field = "    line_ids = fields.Many2many('shop.item', 'rel', 'a', 'b')\n";
    for (markup, first_refusing) in [
        (view("name").replace("</odoo>", extension), 18),
        (view("name").replace("</form>", lines), 18),
        (
            view("name").replace("<form>", "<form data-tooltip='a'>"),
            17,
        ),
    ] {
        let chat = with_shop(Chat::new());
        chat.put("addons/shop/models.py", format!("{PYTHON}{field}"));
        let is_valid_in = |version: u32| {
            let list = if version >= 18 { "list" } else { "tree" };
            chat.put("addons/shop/view.xml", markup.replace("tree", list));
            validate(&chat, json!({ "odoo_version": version.to_string() })).value["valid"] == true
        };
        assert!(is_valid_in(first_refusing - 1), "{markup}");
        assert!(!is_valid_in(first_refusing), "{markup}");
    }
}
