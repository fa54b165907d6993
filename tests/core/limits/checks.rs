//! The limits under "The checks".

use std::path::Path;
use std::{ptr, slice};

use odoo_source::addons::{self, Cache, Depth, Library};
use serde_json::json;

use super::shared::grow;
use super::specs::flawed_model;
use crate::checks::found;
use crate::support::{Chat, MODEL, Reply};

const VIEW: &str = "addons/shop/view.xml";
const ACCESS: &str = "addons/shop/ir.model.access.csv";

/// A module that loads a Python file, an XML file and a CSV file.
fn shop() -> Chat {
    let chat = Chat::new();
    chat.put(
        "addons/shop/__manifest__.py",
        "{'name': 'Shop', 'data': ['ir.model.access.csv', 'view.xml']}",
    );
    chat.put("addons/shop/__init__.py", "from . import models\n");
    chat.put(VIEW, "<odoo/>");
    chat.put(ACCESS, "id,name,model_id:id,group_id:id,perm_read\n");
    chat
}

fn check(chat: &Chat, tool: &str) -> Reply {
    chat.call(tool, json!({ "module_dir": "addons/shop" }))
}

/// Both tools name the file as not read, for this reason, and neither calls the module sound.
#[track_caller]
fn assert_not_read(chat: &Chat, path: &str, why: &str) {
    let file = path.strip_prefix("addons/shop/").unwrap();
    for (tool, verdict) in [
        ("odoo_validate", "complete"),
        ("odoo_security_scan", "clean"),
    ] {
        let reply = check(chat, tool).says(why);
        let finding = format!("not-read {file}:");
        let is_named = found(&reply).iter().any(|one| one.contains(&finding));
        assert!(is_named, "{}", reply.text);
        assert_eq!(reply.value[verdict], false);
    }
}

#[test]
fn a_fragment_or_a_po_file_that_is_too_large_is_named() {
    for (tool, file, mebibytes) in [
        ("odoo_docs", "readme/USAGE.md", 1),
        ("odoo_i18n", "i18n/es.po", 32),
    ] {
        let chat = Chat::new();
        grow(&chat, &format!("addons/shop/{file}"), (mebibytes << 20) + 1);
        let arguments = json!({ "operation": "check", "module_dir": "addons/shop" });

        let reply = chat.call(tool, arguments);

        let size = format!(" {mebibytes} MiB");
        let is_named = |line: &str| line.contains(file) && line.contains(&size);
        assert!(reply.text.lines().any(is_named), "{}", reply.text);
    }
}

#[test]
fn a_source_file_that_is_too_large_is_not_read() {
    for (path, mebibytes) in [(MODEL, 2), (VIEW, 16), (ACCESS, 16)] {
        let chat = shop();
        grow(&chat, path, (mebibytes << 20) + 1);
        assert_not_read(&chat, path, &format!("limit of {mebibytes} MiB"));
    }
}

#[test]
fn python_that_is_nested_too_deep_is_not_read() {
    let chat = shop();
    let nested = |depth: usize| format!("x = {}1\n", "-".repeat(depth - 1));
    chat.put(MODEL, nested(2000));
    assert_eq!(check(&chat, "odoo_security_scan").value["clean"], true);

    chat.put(MODEL, nested(2001));

    let reply = check(&chat, "odoo_security_scan").says("not-read models.py");
    assert_eq!(reply.value["clean"], false);
}

#[test]
fn xml_of_over_500000_nodes_is_not_read() {
    let chat = shop();
    chat.put(VIEW, format!("<odoo>{}</odoo>", "<a/>".repeat(500_000)));

    let reply = check(&chat, "odoo_validate").says("over 500000 nodes");

    assert!(found(&reply).contains(&"WARN not-read view.xml:1".to_owned()));
    assert_eq!(reply.value["complete"], false);
}

#[test]
fn xml_that_is_nested_over_256_deep_is_an_error() {
    let chat = shop();
    for (depth, is_valid) in [(256, true), (257, false)] {
        let inside = "<data>".repeat(depth) + &"</data>".repeat(depth);
        chat.put(VIEW, format!("<odoo>{inside}</odoo>"));

        let reply = check(&chat, "odoo_validate");

        assert_eq!(reply.value["valid"], is_valid, "{}", reply.text);
        assert_eq!(reply.text.contains("nested over 256 deep"), !is_valid);
    }
}

/// Whether the scan sees an injection where a method puts `step_1(name)` in a query. The method
/// first makes the `earlier` calls.
fn sees_injection(functions: &str, earlier: &str) -> bool {
    let chat = shop();
    let method = format!(
        "    def find(self, name):\n{earlier}        \
         self.env.cr.execute('SELECT ' + step_1(name))\n"
    );
    chat.put(MODEL, format!("{}{method}{functions}", flawed_model(0)));
    let findings = found(&check(&chat, "odoo_security_scan"));
    findings.iter().any(|one| one.contains("sql-injection"))
}

/// Functions that each call the next. The last gives a constant, whatever its argument.
fn chain(depth: usize) -> String {
    let mut code = String::new();
    for step in 1..depth {
        code += &format!("def step_{step}(x):\n    return step_{}(x)\n", step + 1);
    }
    code + &format!("def step_{depth}(x):\n    return '1'\n")
}

#[test]
fn a_call_over_six_deep_is_taken_to_carry_its_arguments() {
    assert!(!sees_injection(&chain(6), ""));
    assert!(sees_injection(&chain(7), ""));
}

#[test]
fn a_call_after_2000_others_is_taken_to_carry_its_arguments() {
    for (others, is_reported) in [(1999, false), (2001, true)] {
        let mut functions = chain(1);
        let mut earlier = String::new();
        for number in 0..others {
            functions += &format!("def f{number}(): pass\n");
            earlier += &format!("        f{number}()\n");
        }
        let is_seen = sees_injection(&functions, &earlier);
        assert_eq!(is_seen, is_reported, "after {others} calls");
    }
}

/// Whether the cache still has the demo's module, once so much other source has been read. The
/// demo's files are old enough to be cached, which files that a test writes are not.
fn keeps_module_beside(mebibytes: u64) -> bool {
    let chat = shop();
    grow(&chat, VIEW, mebibytes << 20);
    let name = "sale_approval_limit";
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("demo/addons");
    let shop = chat.root.join("addons/shop");
    let cache = Cache::default();
    let library = || Library::new(&cache, 19, slice::from_ref(&shop), vec![demo.clone()], None);
    addons::on_workers(|| {
        let first_call = library();
        let before = first_call.load(name, Depth::Full).unwrap();
        first_call.load("shop", Depth::Full).unwrap();
        cache.trim();
        ptr::eq(before, library().load(name, Depth::Full).unwrap())
    })
}

#[test]
fn a_cache_of_over_48_mib_is_emptied() {
    assert!(keeps_module_beside(47));
    assert!(!keeps_module_beside(48));
}

#[test]
fn done_is_refused_with_over_20_new_security_findings() {
    let chat = Chat::new();
    chat.configure(json!({ "securityReviewRequired": true }));
    let chat = chat.verifying();
    chat.put("specs/s/security-report.md", "Verdict: APPROVED\n");
    let finish_with = |flaws| {
        chat.put(MODEL, flawed_model(flaws));
        chat.step("succeed", json!({})).ok();
        chat.advance("DONE")
    };

    finish_with(21)
        .refused("21 new security findings")
        .unasked();

    finish_with(20).ok().asked("new security finding");
}

/// This limit is in `docs/rules.md`.
#[test]
fn a_table_name_of_over_63_characters_is_an_error() {
    let chat = shop();
    for (length, is_reported) in [(63, false), (64, true)] {
        let class = "from odoo import models\nclass Long(models.Model):\n";
        let name = "x".repeat(length);
        chat.put(MODEL, format!("{class}    _name = '{name}'\n"));

        let reply = check(&chat, "odoo_validate");

        assert_eq!(reply.text.contains(" 63 "), is_reported, "{}", reply.text);
    }
}
