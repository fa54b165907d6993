//! `odoo_security_scan`, and its gate at DONE.

use std::fs;
use std::path::Path;

use odoo_sdd::Decision;
use serde_json::json;

use crate::checks::found;
use crate::support::{Chat, MODEL, Reply};

const CLASS: &str =
    "from odoo import models\nclass Shop(models.Model):\n    _inherit = 'res.partner'\n";
const OLD_FLAW: &str = "    def old(self, code):\n        return eval(code)\n";
const NEW_FLAW: &str =
    "    def new(self, name):\n        self.env.cr.execute(f\"SELECT '{name}'\")\n";

fn scan(chat: &Chat, dir: &str) -> Reply {
    chat.call("odoo_security_scan", json!({ "module_dir": dir }))
}

/// Each marked line under `dir`, and whether it is marked as a flaw.
fn markers(root: &Path, dir: &Path, all: &mut Vec<(String, bool)>) {
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            markers(root, &path, all);
            continue;
        }
        for (number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
            let has = |word: &str, id: &str| {
                line.contains(word) || line.trim_start_matches('"').starts_with(id)
            };
            let place = format!("{}:{number}", path.strip_prefix(root).unwrap().display())
                .replace('\\', "/");
            if has(" BAD ", "bad_") {
                all.push((place.clone(), true));
            }
            if has(" OK ", "ok_") {
                all.push((place, false));
            }
        }
    }
}

#[test]
fn the_marked_flaws_are_found_and_their_look_alikes_are_not() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/security");
    let mut reported = found(&scan(&Chat::empty(), root.to_str().unwrap()));
    // These two ask for a second look at every sudo and every route without a user.
    reported.retain(|finding| {
        !finding.contains(" sudo-unjustified ") && !finding.contains(" route-public ")
    });
    let mut marked = Vec::new();
    markers(&root, &root, &mut marked);
    assert!(marked.len() > 250);
    // Keep the lines on which the scan and the marker disagree.
    marked.retain(|(place, is_flaw)| {
        let ending = format!(" {place}");
        let is_reported = reported.iter().any(|finding| finding.ends_with(&ending));
        is_reported != *is_flaw
    });
    marked.sort();
    let known_gaps = [
        // Whether the public may read a model is a matter of what the model means.
        ("clinic_portal/security/ir.model.access.csv:10", true),
        ("clinic_portal/security/ir.model.access.csv:2", false),
        // Reported at the rule that opens it.
        ("field_visits/security/ir.model.access.csv:7", true),
    ];
    assert_eq!(
        marked,
        known_gaps.map(|(place, is_flaw)| (place.to_owned(), is_flaw))
    );
}

#[test]
fn each_rule_id_of_the_typescript_plugin_is_kept() {
    let chat = Chat::empty();
    let route = "\
        from odoo import http\n\
        class C(http.Controller):\n    \
        @http.route('/a', auth='none', csrf=False)\n    \
        def a(self):\n        \
        breakpoint()\n";
    chat.put(
        "m/a.py",
        format!(
            "{CLASS}{OLD_FLAW}{NEW_FLAW}    def _all(self):\n        return self.sudo()\n{route}"
        ),
    );
    chat.put(
        "m/a.xml",
        "<odoo><t t-raw='x'/><record><field name='a' eval='__import__(\"os\")'/></record></odoo>",
    );
    chat.put("m/a.yml", "db:\n  password: hunter22\n");
    chat.put("m/demo/res.users.csv", "id,password\nu,u\n");
    chat.put(
        "m/demo/a.xml",
        "<odoo><record id='g' model='res.groups'/></odoo>",
    );
    let reply = scan(&chat, "m");
    let mut rules: Vec<_> = reply.value["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| format!("{} {}", one["severity"], one["rule"]).replace('"', ""))
        .collect();
    rules.sort();
    assert_eq!(
        rules.join(", "),
        "ERROR dynamic-exec, ERROR hardcoded-secret, ERROR sql-injection, INFO debug-leftover, \
        WARN csrf-disabled, WARN demo-access-declared, WARN demo-user-password, WARN qweb-traw, \
        WARN route-public, WARN sudo-unjustified, WARN xml-eval-dangerous"
    );
    assert_eq!(reply.value["count"], 11);
    assert_eq!(reply.value["scannedFiles"], 5);
    assert!(!reply.value.to_string().contains("hunter22"));
}

#[test]
fn a_suppression_needs_the_rule_and_a_reason() {
    let chat = Chat::empty();
    let with = |comment: &str| {
        let flaw = OLD_FLAW.replace("eval(code)", &format!("eval(code)  # {comment}"));
        chat.put("m/a.py", format!("{CLASS}{flaw}").replace('\n', "\r\n"));
        scan(&chat, "m")
    };
    assert_eq!(
        found(&with("sdd-ignore: dynamic-exec")),
        [
            "ERROR dynamic-exec a.py:5",
            "WARN suppression-unexplained a.py:5"
        ]
    );
    assert_eq!(
        found(&with("sdd-ignore: sql-injection only admins call it")),
        ["ERROR dynamic-exec a.py:5"]
    );
    let reply = with("sdd-ignore: dynamic-exec - only admins call it");
    assert_eq!(reply.value["clean"], true);
    let suppressed = reply.value["suppressed"][0].as_str().unwrap();
    assert!(suppressed.ends_with("\"only admins call it\""));
}

#[test]
fn code_under_tests_is_scanned_once_the_module_imports_it() {
    let chat = Chat::empty();
    chat.put("m/tests/a.py", format!("{CLASS}{OLD_FLAW}"));
    assert_eq!(found(&scan(&chat, "m")), [""; 0]);
    chat.put("m/__init__.py", "from .tests import a\n");
    assert_eq!(
        found(&scan(&chat, "m")),
        ["ERROR dynamic-exec tests/a.py:5"]
    );
}

/// One step before DONE. The module had one flaw before the spec, and now has `code`.
fn with_verdict(code: &str) -> Chat {
    let chat = Chat::new();
    chat.configure(json!({ "securityReviewRequired": true }));
    chat.put(MODEL, format!("{CLASS}{OLD_FLAW}"));
    let chat = chat.verifying();
    chat.put(MODEL, code);
    chat.put("specs/s/security-report.md", "Verdict: APPROVED\n");
    chat.step("succeed", json!({})).ok();
    chat
}

fn handoff(chat: &Chat) -> String {
    chat.call("sdd_handoff", json!({ "spec_id": "s", "summary": "" }))
        .ok();
    chat.get("specs/s/handoff.md")
}

#[test]
fn an_older_flaw_goes_in_the_handoff_and_does_not_block_though_its_line_moved() {
    let chat = with_verdict(&format!("\n\n{CLASS}{OLD_FLAW}"));
    assert!(!chat.advance("DONE").ok().asked[0].contains("security finding"));
    let page = handoff(&chat);
    assert!(
        page.contains("Older than this change: ERROR dynamic-exec addons/shop/models.py:7"),
        "{page}"
    );
    assert!(
        page.contains("Requirement coverage: 0 of 3 covered"),
        "{page}"
    );
}

#[test]
fn a_new_flaw_blocks_until_the_person_accepts_it_whatever_the_comment_and_the_report_say() {
    let suppressed = NEW_FLAW.replace("\")\n", "\")  # sdd-ignore: sql-injection trust me\n");
    for (code, words) in [
        (
            format!("{CLASS}{OLD_FLAW}{NEW_FLAW}"),
            "ERROR sql-injection addons/shop/models.py:7",
        ),
        (
            format!("{CLASS}{OLD_FLAW}{suppressed}"),
            "Suppressed, because: \"trust me\"",
        ),
        (
            format!("{CLASS}{OLD_FLAW}{}", OLD_FLAW.replace("old", "copy_of")),
            "ERROR dynamic-exec addons/shop/models.py:7",
        ),
        (
            format!("{CLASS}{}", "# padding\n".repeat(300_000)),
            "not-read addons/shop/models.py",
        ),
    ] {
        let chat = with_verdict(&code);
        chat.step_answering("advance", json!({ "next_phase": "DONE" }), &|| {
            Decision::Rejected
        })
        .refused("block DONE")
        .says(words);
        assert_eq!(chat.phase(), "VERIFY");
        chat.advance("DONE").ok().asked(words);
        let page = handoff(&chat);
        assert!(
            page.lines()
                .any(|line| line.starts_with("- Accepted by the person: ") && line.contains(words)),
            "{page}"
        );
    }
}

#[test]
fn parameters_that_travel_beside_their_query_do_not_taint_it() {
    let chat = Chat::empty();
    for (parts, run) in [
        (
            "QUERY, [name]",
            "query, params = self._parts(name); self.env.cr.execute(query, params)",
        ),
        (
            "QUERY, (name,)",
            "parts = self._parts(name); self.env.cr.execute(parts[0], parts[1])",
        ),
        (
            "{'sql': QUERY, 'args': [name]}",
            "job = self._parts(name); self.env.cr.execute(job['sql'], job['args'])",
        ),
        (
            "[(QUERY, [name])]",
            "for query, params in self._parts(name): self.env.cr.execute(query, params)",
        ),
    ] {
        for (query, errors) in [("'SELECT %s'", 0), ("f'SELECT {name}'", 1)] {
            let parts = parts.replace("QUERY", query);
            let code = format!(
                "    def _parts(self, name):\n        return {parts}\n    \
                def find(self, name):\n        {run}\n"
            );
            chat.put("m/a.py", format!("{CLASS}{code}"));
            assert_eq!(
                found(&scan(&chat, "m")),
                vec!["ERROR sql-injection a.py:7"; errors],
                "{code}"
            );
        }
    }
}

#[cfg(unix)]
/// The rules that the scan reports for a route whose `body` sets `order`, which goes into a query.
fn rules_for_order_from(body: &str) -> Vec<String> {
    let chat = Chat::new();
    let route = format!(
        "from odoo import http\n\
         class Shop(http.Controller):\n\
         \x20 @http.route('/shop', auth='user')\n\
         \x20 def shop(self, **kw):\n\
         \x20  order = 'id'\n\
         {body}\n\
         \x20  http.request.env.cr.execute('SELECT id FROM shop ORDER BY ' + order)\n"
    );
    chat.put("addons/shop/__init__.py", "from . import models");
    chat.put(MODEL, route);
    found(&scan(&chat, "addons/shop"))
}

#[test]
fn a_value_is_followed_out_of_a_loop_and_into_an_except() {
    let tainted = [
        "   for key in 'ab':\n    if key in kw:\n     order = kw[key]\n     break",
        "   for key in 'ab':\n    if key in kw:\n     order = kw[key]\n     continue\n    pass",
        "   while True:\n    order = kw['a']\n    break",
        "   for key in kw:\n    order = kw[key]\n    break\n   else:\n    order = 'name'",
        "   try:\n    order = kw['a']\n    self.go()\n    order = 'id'\n   except KeyError:\n    pass",
    ];
    for body in tainted {
        let rules = rules_for_order_from(body).concat();
        assert!(rules.contains("ERROR sql-injection"), "{body}: {rules}");
    }
    let clean = [
        "   for key in 'ab':\n    if key in kw:\n     order = 'name'\n     break",
        "   for key in kw:\n    order = kw[key]\n    break\n   order = 'name'",
        "   try:\n    order = str(int(kw['a']))\n   except ValueError:\n    order = 'name'",
    ];
    for body in clean {
        assert_eq!(rules_for_order_from(body), [""; 0], "{body}");
    }
}

#[test]
fn a_linked_folder_in_a_module_is_no_clean_result() {
    let chat = Chat::empty();
    chat.put("m/__manifest__.py", "{'name': 'M'}");
    chat.put("elsewhere/a.py", format!("{CLASS}{OLD_FLAW}"));
    std::os::unix::fs::symlink("../elsewhere", chat.root.join("m/models")).unwrap();
    let reply = scan(&chat, "m");
    assert!(reply.value["clean"] == false);
    assert!(found(&reply)[0].starts_with("WARN not-read models"));
}

#[test]
fn an_older_flaw_is_new_in_another_method_or_once_its_file_is_loaded() {
    let chat = with_verdict(&format!("{CLASS}{}", OLD_FLAW.replace("old", "other")));
    chat.advance("DONE").ok().asked("ERROR dynamic-exec");

    let chat = Chat::new();
    chat.configure(json!({ "securityReviewRequired": true }));
    chat.put("addons/shop/dormant.py", format!("{CLASS}{OLD_FLAW}"));
    chat.put("addons/shop/huge.py", "# padding\n".repeat(300_000));
    let chat = chat.verifying();
    chat.put("addons/shop/__init__.py", "from . import dormant\n");
    chat.put("specs/s/security-report.md", "Verdict: APPROVED\n");
    chat.step("succeed", json!({})).ok();
    let reply = chat
        .advance("DONE")
        .ok()
        .asked("ERROR dynamic-exec addons/shop/dormant.py");
    assert!(!reply.asked[0].contains("huge.py"));
}
