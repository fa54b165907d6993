//! `odoo_docs`, and its gate at DONE.

use serde_json::{Value, json};

use crate::checks::found;
use crate::support::{Chat, MODEL, Reply};

const MANIFEST: &str = "{'name': 'Loans <b>', 'summary': 'Lend *books*', 'version': '19.0.1.0.0', \
    'author': 'Acme', 'depends': ['shelf'], 'data': ['a.xml']}";

fn docs(chat: &Chat, operation: &str, dir: &str) -> Reply {
    chat.call(
        "odoo_docs",
        json!({ "operation": operation, "module_dir": dir }),
    )
}

fn library() -> Chat {
    let chat = Chat::empty();
    chat.configure(json!({ "requireSpecForChanges": false }));
    chat.put(
        "shelf/__manifest__.py",
        "{'name': 'Shelf', 'data': ['a.xml']}",
    );
    chat.put(
        "shelf/a.xml",
        "<odoo><menuitem id='root' name='Library'/></odoo>",
    );
    chat.put("m/__manifest__.py", MANIFEST);
    let models = "\
        from odoo import fields, models\n\
        class Loan(models.Model):\n    \
        _name = 'm.loan'\n    \
        _description = 'Loan'\n    \
        partner_id = fields.Many2one('res.partner', required=True)\n";
    chat.put("m/__init__.py", models);
    chat.put(
        "m/a.xml",
        "<odoo><record id='g' model='res.groups'><field name='name'>Librarian</field></record>\
        <record id='act' model='ir.actions.act_window'><field name='name'>Loans</field></record>\
        <menuitem id='desk' name='Desk' parent='shelf.root'>\
        <menuitem id='loans' action='act'/></menuitem></odoo>",
    );
    chat
}

fn errors(reply: &Reply) -> Vec<String> {
    found(reply)
        .into_iter()
        .filter(|finding| finding.starts_with("ERROR"))
        .collect()
}

#[test]
fn a_scaffold_starts_from_facts_overwrites_nothing_and_is_not_approved() {
    let chat = library();
    chat.put("m/readme/CONTRIBUTORS.rst", "* Acme\n");
    let scaffold = docs(&chat, "scaffold", "m");
    assert_eq!(scaffold.value["artifacts"].as_array().unwrap().len(), 7);
    for (name, fact) in [
        ("DESCRIPTION", "- Loan (`m.loan`)"),
        ("CONTEXT", "m_loan }o--|| res_partner : partner_id"),
        ("CONFIGURE", "- Librarian"),
        ("USAGE", "- Library → Desk → Loans"),
    ] {
        assert!(
            chat.get(&format!("m/readme/{name}.md")).contains(fact),
            "{name}"
        );
    }
    assert!(!chat.has("m/readme/CONTRIBUTORS.md"));
    assert_eq!(docs(&chat, "scaffold", "m").value["artifacts"], json!([]));
    docs(&chat, "plan", "m").says("readme/USAGE.md (How-to): SCAFFOLD ONLY");
    let is_approved = || docs(&chat, "report", "m").value["ok"] == true;
    assert!(!is_approved());
    for name in [
        "DESCRIPTION",
        "CONTEXT",
        "INSTALL",
        "CONFIGURE",
        "USAGE",
        "ROADMAP",
    ] {
        chat.put(&format!("m/readme/{name}.md"), "\u{feff}Real words.\r\n");
    }
    assert!(!is_approved(), "the page is still a scaffold");
    docs(&chat, "build", "m").ok();
    assert!(is_approved());
}

#[test]
fn the_language_is_the_parameters_then_the_projects() {
    let chat = library();
    chat.put(
        "AGENTS.md",
        "Code is in English. Documentation is in Spanish.",
    );
    chat.call(
        "odoo_docs",
        json!({ "operation": "plan", "module_dir": "m", "language": "fr_BE" }),
    )
    .says("Language: fr");
    docs(&chat, "scaffold", "m").says("Language: es, from AGENTS.md");
    assert!(chat.get("m/readme/USAGE.md").contains("Sus menús"));
}

#[test]
fn build_keeps_text_as_text_and_replaces_only_what_it_made() {
    let chat = library();
    chat.put(
        "m/readme/DESCRIPTION.md",
        "<script>alert(1)</script>\n\n\
        A <img src=x onerror=y> [link](javascript:z) <!-- private -->\n",
    );
    docs(&chat, "build", "m").ok();
    let page = chat.get("m/static/description/index.html");
    assert!(
        page.contains("<h1>Loans &lt;b&gt;</h1>") && page.contains("&lt;script&gt;"),
        "{page}"
    );
    assert!(
        !["<script", "<img", "javascript:", "private"]
            .iter()
            .any(|bad| page.contains(bad)),
        "{page}"
    );

    let edited = chat.get("m/README.rst") + "\nMine.\n";
    chat.put("m/README.rst", &edited);
    chat.put(
        "m/static/description/index.html",
        page.replace('\n', "\r\n"),
    );
    chat.put("m/readme/DESCRIPTION.md", "New words.");
    docs(&chat, "check", "m").says("docs-build-outdated");
    docs(&chat, "build", "m").refused("README.rst was left alone");
    assert!(chat.get("m/README.rst") == edited);
    assert!(
        chat.get("m/static/description/index.html")
            .contains("New words.")
    );
}

#[test]
fn check_has_the_rule_ids_of_the_typescript_plugin() {
    let chat = library();
    chat.put("m/__manifest__.py", "{'name': 'M', 'version': '16.0.1.2'}");
    chat.put(
        "m/__init__.py",
        chat.get("m/__init__.py") + "    def lend(self):\n        return 1\n",
    );
    chat.put("m/readme/DESCRIPTION.md", "# Title\n\n![](gone.png)\n");
    chat.put("m/readme/USAGE.md", "<!-- later -->\nTODO...");
    chat.put("m/readme/newsfragments/1.oops", "");
    chat.put("m/static/description/index.html", "<img\nsrc='a.png'>");
    chat.put(
        "m/static/src/a.xml",
        "<t t-inherit='web.A'>\n<xpath expr='.'><a t-on-click='b'/></xpath></t>",
    );
    let reply = chat.call(
        "odoo_docs",
        json!({ "operation": "check", "module_dir": "m", "mode": "bug" }),
    );
    let mut rules: Vec<_> = found(&reply)
        .iter()
        .map(|one| one.rsplit_once(' ').unwrap().0.replace("docs-", ""))
        .collect();
    rules.sort();
    rules.dedup();
    assert_eq!(
        rules.join(", "),
        "ERROR changelog-missing, ERROR fragment-image-missing, ERROR fragment-missing, \
        ERROR fragment-placeholder, ERROR version-scheme, WARN changelog-type, \
        WARN docstring-google, WARN erd-missing, WARN fragment-h1, WARN fragment-image-alt, \
        WARN fragment-missing, WARN index-alt, WARN index-dark-mode, WARN manifest-summary, \
        WARN owl-directive, WARN xpath-uncommented"
    );
    assert_eq!(
        errors(&docs(&chat, "check", "gone")),
        ["ERROR path-not-found gone:0"]
    );
}

fn required() -> Chat {
    let chat = Chat::new();
    chat.configure(json!({ "documentationPolicy": "required" }));
    chat
}

#[test]
fn a_small_change_to_a_released_module_owes_its_own_entry_and_no_manual() {
    let chat = required();
    chat.put(
        "addons/shop/__manifest__.py",
        "{'name': 'Shop', 'version': '1.2'}",
    );
    chat.put("addons/shop/readme/newsfragments/1.bugfix", "An older fix.");
    let chat = chat.verifying();
    chat.step("succeed", json!({})).ok();
    chat.put("specs/s/docs-report.md", "Verdict: APPROVED");
    chat.advance("DONE")
        .refused("docs-changelog-missing")
        .unasked();
    assert_eq!(
        errors(&docs(&chat, "check", "addons/shop")),
        ["ERROR docs-changelog-missing readme/newsfragments:0"]
    );
    chat.put("addons/shop/readme/newsfragments/2.bugfix", "An older fix.");
    chat.put("addons/shop/readme/HISTORY.md", "## 1.3\n\n- TODO\n");
    chat.advance("DONE").refused("docs-changelog-missing");
    chat.put(
        "addons/shop/readme/newsfragments/+limit.feature",
        "The limit is 2.",
    );
    chat.put("specs/s/docs-report.md", "Verdict: REJECTED");
    chat.advance("DONE")
        .refused("docs-report.md says Verdict: REJECTED");
    std::fs::remove_file(chat.root.join("specs/s/docs-report.md")).unwrap();
    chat.advance("DONE").ok();
    assert!(
        chat.get("specs/s/docs-report.md")
            .contains("Verdict: APPROVED")
    );
}

#[test]
fn a_new_module_owes_its_manual_unless_the_policy_is_optional() {
    for (policy, is_done) in [("required", false), ("optional", true)] {
        let chat = Chat::new();
        chat.configure(json!({ "documentationPolicy": policy }));
        let chat = chat.verifying();
        chat.put("addons/m/__manifest__.py", MANIFEST);
        docs(&chat, "scaffold", "addons/m").ok();
        chat.step("succeed", json!({})).ok();
        assert_eq!(chat.advance("DONE").value["ok"], Value::Bool(is_done));
        chat.call("sdd_handoff", json!({ "spec_id": "s", "summary": "" }))
            .ok();
        assert!(chat.get("specs/s/handoff.md").contains("- NEEDS_CONTENT"));
    }
}

#[test]
fn scaffold_and_build_are_edits_to_the_guard() {
    let chat = required();
    let denial = |chat: &Chat, operation| {
        chat.denial(
            "odoo_docs",
            json!({ "operation": operation, "module_dir": "addons/shop" }),
        )
    };
    assert!(denial(&chat, "scaffold").is_some());
    assert!(denial(&chat, "build").is_some());
    assert!(denial(&chat, "check").is_none());
    let chat = chat.writing();
    assert!(denial(&chat, "build").is_none());
    assert!(chat.may_edit(MODEL));
}
