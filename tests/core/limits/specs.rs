//! The limits under "Specs".

use std::cell::RefCell;
use std::sync::Arc;

use odoo_sdd::{Decision, Plugin};
use serde_json::{Value, json};

use super::host::{Judges, autonomous_run};
use super::shared::{assert_cut_at, between, length};
use crate::support::{Chat, MODEL, Reply, merged};

/// A model with so many flaws that the scan reports, each as an ERROR.
pub fn flawed_model(flaws: usize) -> String {
    let mut code =
        "from odoo import models\nclass Shop(models.Model):\n    _inherit = 'res.partner'\n"
            .to_owned();
    for number in 0..flaws {
        code += &format!("    def run_{number}(self, code):\n        return eval(code)\n");
    }
    code
}

fn ready_for_review() -> Chat {
    let chat = Chat::new();
    chat.configure(json!({ "evidencePolicy": "declared" }));
    chat.verifying()
}

/// A reviewer who reports these findings, and no others.
fn reviewer(findings: Value) -> Judges {
    let nothing = json!({ "summary": "Read.", "risks": [], "checks": [], "unknowns": [] });
    Judges::answering(merged(nothing, findings))
}

/// What the reviewer of the present code is given.
fn review_prompt(chat: &Chat) -> String {
    let host = reviewer(json!({}));
    host.step(chat, "review", json!({})).ok();
    host.prompts.take().remove(0)
}

/// Gives the drafts these criteria, each with its row in the test plan.
fn put_criteria(chat: &Chat, texts: &[String]) {
    let mut criteria = String::new();
    let mut plan = "| AC | Scenario | Layer | Status |\n|---|---|---|---|\n".to_owned();
    for (number, text) in (1..).zip(texts) {
        criteria += &format!("- [ ] AC{number}: {text}\n");
        plan += &format!("| AC{number} | check it | static | pending |\n");
    }
    let old = "- [ ] AC1: A big order waits\n- [ ] AC2: A manager releases it\n";
    chat.replace("specs/s/spec.md", old, &criteria);
    chat.put("specs/s/test-plan.md", plan);
}

/// Proposes to add a line to the constraints.
fn amend(chat: &Chat, line: &str, answer: &dyn Fn() -> Decision) -> Reply {
    let change = json!({
        "document": "spec.md",
        "old_text": "## Constraints\n",
        "new_text": format!("## Constraints\n{line}\n"),
    });
    let arguments = json!({ "detail": "it was forgotten", "changes": [change] });
    chat.step_answering("amend", arguments, answer)
}

fn note(chat: &Chat, detail: &str) {
    chat.step("note", json!({ "detail": detail })).ok();
}

#[test]
fn the_environment_sets_the_failures_and_the_iterations_of_a_spec() {
    let mut chat = Chat::new();
    chat.environment.max_iterations = Some(1);
    chat.environment.max_failures = Some(1);
    chat.plugin = Arc::new(Plugin::new(chat.environment.clone()));
    chat.configure(json!({}));
    let chat = chat.verifying();

    let failed = chat.step("fail", json!({})).ok();
    assert_eq!(failed.value["requireDiagnosis"], true);
    let diagnosis = json!({ "detail": "the limit is compared in cents" });
    chat.step("diagnose", diagnosis).ok();
    chat.advance("FIX_LOOP").ok();

    chat.advance("VERIFY").refused("iterations are used");
    assert_eq!(chat.phase(), "BLOCKED");
}

#[test]
fn the_last_review_round_with_objections_goes_to_the_person() {
    let risk = json!({ "severity": "high", "text": "Anyone can release an order." });
    for (settings, rounds) in [(json!({}), 3), (json!({ "maxReviewRounds": 2 }), 2)] {
        let chat = ready_for_review();
        chat.configure(merged(json!({ "evidencePolicy": "declared" }), settings));
        let host = reviewer(json!({ "risks": [risk] }));
        let review = |round: usize| {
            chat.put(MODEL, format!("attempt = {round}\n"));
            host.step(&chat, "review", json!({}))
        };
        for round in 1..rounds {
            review(round).says("sent back").unasked();
        }

        review(rounds).asked(&format!("the limit of {rounds} rounds is reached"));
    }
}

#[test]
fn files_that_do_not_fit_in_the_reviewers_diff_are_named() {
    let chat = ready_for_review();
    for (name, bytes) in [
        ("a.txt", 119_000),
        ("b.txt", 1001),
        ("c.txt", 1 << 20),
        ("d.txt", (1 << 20) + 1),
    ] {
        chat.put(&format!("addons/shop/{name}"), "x".repeat(bytes));
    }

    let prompt = review_prompt(&chat);

    assert!(prompt.contains("+++ b/addons/shop/a.txt"));
    assert!(!prompt.contains("+++ b/addons/shop/b.txt"));
    let named = between(&prompt, "left for you to open", "</material");
    let named: Vec<_> = named.lines().skip(2).collect();
    let expected = [
        "addons/shop/b.txt (the diff is too long)",
        "addons/shop/c.txt (the diff is too long)",
        "addons/shop/d.txt (not text, or too large)",
    ];
    assert_eq!(named, expected);
}

#[test]
fn a_reviewer_is_given_60_new_findings_and_the_count_of_the_rest() {
    let chat = ready_for_review();
    chat.put(MODEL, flawed_model(62));

    let prompt = review_prompt(&chat);

    let findings = between(&prompt, "New findings of the security scan", "</material");
    assert_eq!(findings.matches("dynamic-exec").count(), 60);
    assert!(findings.contains("and 2 more"), "{findings}");
}

#[test]
fn a_review_keeps_40_of_each_list_and_drops_the_mildest_risk() {
    let chat = ready_for_review();
    let long = "z".repeat(1001);
    let mut risks = vec![json!({ "severity": "low", "text": "The mildest." })];
    risks.extend(vec![json!({ "severity": "medium", "text": long }); 40]);
    let weak_check = json!({ "criterion": "AC1", "tests_it": false, "why": long });
    let host = reviewer(json!({
        "risks": risks,
        "checks": vec![weak_check; 41],
        "unknowns": vec![long; 41],
    }));

    host.step(&chat, "review", json!({}));

    let round = &chat.json("specs/s/evidence.json")["reviews"][0];
    for list in ["risks", "weakChecks", "unknowns"] {
        assert_eq!(length(&round[list]), 40, "{list}");
        assert_cut_at(&round[list].to_string(), "z", 1000);
    }
    assert!(!round.to_string().contains("The mildest."));
}

#[test]
fn after_three_rejections_by_the_proxy_the_person_decides() {
    let chat = autonomous_run();
    let host = Judges::answering(json!({ "decision": "reject", "reason": "Not what was asked." }));
    let advance_with_new_draft = || {
        chat.replace("specs/s/spec.md", "second look", "second look again");
        host.step(&chat, "advance", json!({ "next_phase": "ARCHITECTURE" }))
    };
    for _ in 0..3 {
        advance_with_new_draft().refused("proxy said no").unasked();
    }

    advance_with_new_draft().asked("Your proxy rejected this");

    assert_eq!(host.prompts.take().len(), 3);
}

#[test]
fn a_spec_id_of_over_200_characters_is_refused() {
    let chat = Chat::new();
    let init = |length| chat.step("init", json!({ "spec_id": "x".repeat(length) }));
    init(200).ok();
    init(201).refused("is not a spec id");
}

#[test]
fn a_question_has_2000_characters_of_items_and_400_of_each() {
    let chat = Chat::new().drafted("create");
    put_criteria(&chat, &vec!["z".repeat(395); 6]);

    let reply = chat.advance("ARCHITECTURE").ok().asked("• And 2 more.");

    let question = &reply.asked[0];
    assert!(question.contains("AC4 "), "{question}");
    assert!(!question.contains("AC5 "), "{question}");
    let item = between(question, "• ", "\n");
    assert_eq!(item, format!("AC1 \"{}…", "z".repeat(395)));
    let file = between(question, "All of it is in ", ".md");
    assert!(chat.get(&format!("{file}.md")).contains("AC6 "));
}

#[test]
fn the_files_of_the_last_100_questions_are_kept() {
    let chat = Chat::new().drafted("create");
    for number in 0..100 {
        chat.put(&format!(".sdd/questions/{number}.md"), "Old");
    }

    let reply = chat.advance("ARCHITECTURE").ok();

    let file = between(&reply.asked[0], "All of it is in ", ".md");
    assert!(chat.has(&format!("{file}.md")));
    let kept = std::fs::read_dir(chat.root.join(".sdd/questions")).unwrap();
    assert_eq!(kept.count(), 100);
}

#[test]
fn the_closing_question_counts_the_checks_that_only_its_file_has() {
    let chat = Chat::empty();
    let module = format!("addons/{}/shop", "z".repeat(170));
    chat.put(&format!("{module}/__manifest__.py"), "{'name': 'Shop'}");
    let chat = chat.drafted("create");
    put_criteria(&chat, &vec!["The module is sound".to_owned(); 9]);
    chat.advance("ARCHITECTURE").ok();
    chat.advance("WRITE_CODE").ok();
    chat.put(&format!("{module}/__init__.py"), "limit = 2\n");
    chat.advance("VERIFY").ok();
    let criteria: Vec<_> = (1..=9).map(|number| format!("AC{number}")).collect();
    let check = json!({ "module_dir": module, "criteria": criteria });
    chat.call("odoo_security_scan", check);
    chat.step("succeed", json!({})).ok();

    let reply = chat.advance("DONE").ok();

    let question = &reply.asked[0];
    let shown = question.matches("the security scan finds no error").count();
    assert!(
        question.contains(&format!("• And {} more.", 9 - shown)),
        "{question}"
    );
    let file = between(question, "All of it is in ", ".md");
    assert_eq!(
        chat.get(&format!("{file}.md"))
            .matches("| Proven |")
            .count(),
        9
    );
    let evidence = chat.json("specs/s/evidence.json");
    assert!(evidence["criteria"]["AC9"].to_string().contains(&module));
}

#[test]
fn the_logbook_names_a_file_for_an_amendment_of_over_700_characters() {
    let logbook_after = |line: &str| {
        let chat = Chat::new().writing();
        amend(&chat, line, &|| Decision::Approved).ok();
        (chat.get("specs/s/kb.json"), chat)
    };
    let wording = "In spec.md: Added: \"\".".len();
    let fitting = "z".repeat(700 - wording);
    assert!(logbook_after(&fitting).0.contains(&fitting));

    let line = fitting + "z";
    let (logbook, chat) = logbook_after(&line);

    assert!(!logbook.contains("zz"), "{logbook}");
    let file = between(&logbook, "The whole difference is in ", ".\"");
    assert!(chat.get(file).contains(&format!("+{line}")));
}

#[test]
fn the_panel_shows_the_last_100_entries_and_each_that_the_person_decided() {
    let chat = Chat::new().writing();
    for number in 0..=100 {
        note(&chat, &format!("Note {number}"));
    }

    let panel = chat.plugin.panel(&chat.caller).unwrap();

    let shown = panel["spec"]["logbook"].as_array().unwrap();
    let (older, last) = shown.split_at(shown.len() - 100);
    assert_eq!(last[0]["summary"], "Note 1");
    let deciders: Vec<_> = older.iter().map(|entry| &entry["decidedBy"]).collect();
    assert_eq!(deciders, ["person", "person"]);
}

#[test]
fn the_panel_cuts_a_diff_at_100000_characters() {
    let chat = Chat::new().writing();
    let panel = RefCell::new(Value::Null);

    amend(&chat, &"z".repeat(100_000), &|| {
        panel.replace(chat.plugin.panel(&chat.caller).unwrap());
        Decision::Rejected
    });

    let panel = panel.take();
    let diff = panel["waiting"]["diff"].as_str().unwrap();
    let kept = diff.strip_suffix('…').expect("the diff is cut");
    assert_eq!(kept.chars().count(), 100_000);
}

#[test]
fn a_logbook_entry_is_cut_at_4000_characters() {
    let chat = Chat::new().drafted("create");
    note(&chat, &"é".repeat(4001));
    assert_cut_at(&chat.get("specs/s/kb.json"), "é", 4000);
}

#[test]
fn a_verdicts_detail_is_cut_at_20000_characters() {
    let chat = Chat::new().verifying();
    chat.step("fail", json!({ "detail": "z".repeat(20_001) }))
        .ok();
    assert_cut_at(&chat.get("specs/s/verify-verdict.txt"), "z", 20_000);
}

#[test]
fn a_waivers_reason_is_cut_and_its_question_has_less_of_it() {
    let chat = Chat::new();
    let arguments = json!({ "operation": "waive", "detail": "z".repeat(2001) });

    let reply = chat.call("sdd_phase", arguments).ok();

    assert_cut_at(&reply.asked[0], "z", 400);
    let panel = chat.plugin.panel(&chat.caller).unwrap();
    assert_cut_at(&panel["waiver"].to_string(), "z", 2000);
}

#[test]
fn a_handoff_has_the_last_20_decisions_and_the_last_10_blockers() {
    let chat = Chat::new().verifying();
    for number in 0..=20 {
        note(&chat, &format!("Choice {number}."));
    }
    chat.step("fail", json!({})).ok();
    for number in 0..=10 {
        let detail = format!("Cause {number}. The limit is compared in cents.");
        chat.step("diagnose", json!({ "detail": detail })).ok();
    }

    chat.call("sdd_handoff", json!({ "spec_id": "s" })).ok();

    let handoff = chat.get("specs/s/handoff.md");
    for (word, kept) in [("Choice", 20), ("Cause", 10)] {
        assert_eq!(handoff.matches(word).count(), kept, "{handoff}");
        let oldest = format!("{word} 0.");
        assert!(!handoff.contains(&oldest), "{handoff}");
        assert!(chat.get("specs/s/kb.json").contains(&oldest));
    }
}
