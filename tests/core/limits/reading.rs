//! The limits under "What the model reads".

use odoo_sdd::Plugin;
use serde_json::json;

use crate::support::Chat;

#[test]
fn a_text_of_over_8000_characters_loses_its_middle() {
    let text_of = |detail: &str| {
        let result = json!({ "ok": true, "file": "handoff.md", "detail": detail });
        Plugin::text("sdd_handoff", &result)
    };
    let fitting = format!("<{}>", "é".repeat(7998));
    assert_eq!(text_of(&fitting), fitting);

    let cut = text_of(&format!("<{}>", "é".repeat(7999)));

    assert!(cut.chars().count() <= 8000);
    assert!(cut.starts_with("<é"));
    assert!(cut.contains("[TRUNCATED"));
    assert!(cut.ends_with("é>"));
}

#[test]
fn vague_wording_past_the_tenth_finding_is_only_counted() {
    let chat = Chat::new().drafted("create");
    let vague: Vec<_> = ('a'..='k')
        .map(|page| format!("- Page {page} is fast"))
        .collect();
    chat.replace(
        "specs/s/spec.md",
        "- Small orders are unchanged",
        &vague.join("\n"),
    );

    let reply = chat
        .step("mark_spec_loaded", json!({}))
        .says("10 of 11 shown");

    assert_eq!(reply.text.matches("give a number").count(), 10);
}
