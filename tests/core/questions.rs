//! What the person is told at each gate, and what the handoff tells a customer.

use std::cell::RefCell;

use odoo_sdd::Decision;
use serde_json::{Value, json};

use crate::support::{Chat, DESIGN, MODEL, Reply};

const DELETION: &str = "Every internal user may delete any book permanently";

/// A draft with eight criteria, of which the last is the one to see.
fn library() -> Chat {
    let chat = Chat::new().drafted("create");
    let harmless = (1..8).map(|number| format!("- [ ] AC{number}: A book has field {number}\n"));
    let spec = format!(
        "## Context\nThe library lends <b>books</b>.\n## Acceptance Criteria\n{}\
         - [ ] AC8: {DELETION}\n## Constraints\n- Loans stay as they are.\n\
         ## Target Odoo Version\n19.0\n",
        harmless.collect::<String>()
    );
    chat.put("specs/s/spec.md", spec);
    chat
}

fn reject(chat: &Chat, phase: &str) -> Reply {
    let arguments = json!({ "next_phase": phase });
    chat.step_answering("advance", arguments, &|| Decision::Rejected)
}

/// The file that the question names in its last line.
fn whole(chat: &Chat, question: &str) -> String {
    let (_, name) = question.split_once(".sdd/questions/").expect(question);
    chat.get(&format!(
        ".sdd/questions/{}",
        name.trim_end_matches(['.', '。'])
    ))
}

/// What the browser gets while the question waits, which is then rejected.
fn waiting(chat: &Chat, phase: &str, meanwhile: impl Fn()) -> Value {
    let panel = RefCell::new(Value::Null);
    chat.step_answering("advance", json!({ "next_phase": phase }), &|| {
        panel.replace(chat.plugin.panel(&chat.caller).unwrap());
        meanwhile();
        Decision::Rejected
    });
    panel.take()["waiting"].take()
}

#[test]
fn the_specs_question_starts_with_the_risky_criterion_and_hides_no_other() {
    let chat = library();

    let question = reject(&chat, "ARCHITECTURE").asked.remove(0);

    let lines: Vec<_> = question.lines().collect();
    let risk = format!("⚠ AC8 is about who may delete data: \"{DELETION}\"");
    assert_eq!(lines[..2], [&risk, "Approve the spec \"s\" (a feature)?"]);
    for number in 1..8 {
        let line = format!("• AC{number} \"A book has field {number}\"");
        assert!(lines.contains(&line.as_str()), "{question}");
    }
    assert!(question.contains(
        "Context:\n• \"The library lends <b>books</b>.\"\nConstraints:\n• \"Loans stay as they are.\""
    ));
    assert!(whole(&chat, &question).contains(&chat.get("specs/s/spec.md")));
}

#[test]
fn the_designs_question_has_its_decisions_and_what_changed_since_the_rejection() {
    let chat = Chat::new().drafted("create");
    chat.advance("ARCHITECTURE").ok();

    let first = reject(&chat, "WRITE_CODE")
        .asked("Security:\n• \"The manager group; ir.model.access for read")
        .asked("• AC1, in Odoo's records: \"confirm a big order\"")
        .asked("• Models: \"sale.order\"");
    assert!(!first.asked[0].contains("rejected"), "{first:#?}");
    reject(&chat, "WRITE_CODE").asked("⚠ Nothing has changed since you rejected this.");

    let design = DESIGN.replace("sale.order\n", "A cron deletes old orders.\n");
    chat.put("specs/s/architecture.md", design);
    let third = chat.advance("WRITE_CODE").ok().asked(
        "Changed in architecture.md since you rejected it:\n• Removed: \"sale.order\"\n\
         • Added: \"A cron deletes old orders.\"",
    );
    let question = &third.asked[0];
    assert!(
        question.starts_with("⚠ \"Models\" is about deleting"),
        "{question}"
    );
    assert!(whole(&chat, question).contains("-sale.order\n+A cron deletes old orders."));
}

#[test]
fn a_rejected_spec_says_nothing_at_the_next_gate() {
    let chat = Chat::new().drafted("create");
    reject(&chat, "ARCHITECTURE");
    chat.advance("ARCHITECTURE").ok();
    let reply = chat.advance("WRITE_CODE").ok();
    assert!(!reply.asked[0].contains("rejected"), "{reply:#?}");
}

#[test]
fn the_closing_question_starts_with_the_persons_word_and_its_file_has_the_code() {
    let chat = Chat::new().verifying();
    chat.edit(MODEL, "limit = 500\n");
    chat.step("succeed", json!({})).ok();

    let question = chat.advance("DONE").ok().asked.remove(0);

    assert!(question.starts_with("⚠ You confirm that AC1 \"A big order waits\" holds"));
    let page = whole(&chat, &question);
    assert!(
        page.contains("| AC2: A manager releases it | On your word |"),
        "{page}"
    );
    assert!(page.contains("+limit = 500"), "{page}");
}

#[test]
fn a_question_is_in_the_hosts_language_and_its_record_in_english() {
    for (language, risk, ask) in [
        (
            "es-AR",
            "⚠ Usted confirma que se cumple AC1",
            "¿Da por terminada",
        ),
        ("zh", "⚠ 由您确认 AC1", "是否确认规格 \"s\" 已完成？"),
        ("fr", "⚠ You confirm that AC1", "Accept spec \"s\" as DONE?"),
    ] {
        let mut chat = Chat::new().verifying();
        chat.language = Some(language);
        chat.step("succeed", json!({})).ok();

        let reply = chat.advance("DONE").ok().asked(risk).asked(ask);

        assert!(whole(&chat, &reply.asked[0]).contains(ask));
        let logbook = chat.get("specs/s/kb.json");
        assert!(logbook.contains("You confirm that AC1"), "{logbook}");
    }
}

#[test]
fn a_parked_question_is_english_and_names_its_file() {
    let mut chat = library();
    chat.language = Some("zh");
    chat.configure(json!({ "autonomy": "autonomous" }));

    let arguments = json!({ "next_phase": "ARCHITECTURE" });
    chat.step_answering("advance", arguments, &|| Decision::Unanswered)
        .asked("代审代理无法替您回答");

    let state = chat.json("specs/s/state.json");
    let parked = state["parkedQuestion"].as_str().unwrap();
    assert!(parked.starts_with("⚠ No proxy could answer"), "{parked}");
    assert!(whole(&chat, parked).contains(DELETION));
}

#[test]
fn the_browser_gets_the_documents_without_secrets_and_no_file_as_a_picture() {
    let chat = library();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a_*long*_secret\n");
    chat.replace("specs/s/spec.md", "lends", "lends a_*long*_secret");

    let waiting = waiting(&chat, "ARCHITECTURE", || {
        let refusal = chat.plugin.picture(&chat.caller, 0).unwrap_err();
        assert_eq!(refusal, "No question with that picture is waiting.");
    });

    let document = &waiting["review"]["sections"][0];
    assert_eq!(document["title"], "The spec (specs/s/spec.md)");
    assert!(document["nodes"].to_string().contains("<b>books</b>"));
    let page = whole(&chat, waiting["question"].as_str().unwrap());
    assert!(!format!("{waiting}{page}").contains("long*"), "{waiting}");
}

#[test]
fn the_handoff_reads_from_the_request_to_the_record_and_names_no_folder_of_this_machine() {
    let chat = Chat::new().verifying();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a_*long*_secret\n");
    chat.step("succeed", json!({})).ok();
    chat.advance("DONE").ok();
    let root = chat.root.display();
    let outside = chat.root.with_file_name("odoo").join("api.py");
    let summary = format!(
        "See {root}/{MODEL}, {} and /my/orders/7, with a_*long*_secret.",
        outside.display()
    );

    chat.call("sdd_handoff", json!({ "spec_id": "s", "summary": summary }))
        .ok();

    let page = chat.get("specs/s/handoff.md");
    let headings: Vec<_> = page.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(
        headings[1..6],
        [
            "## What was asked",
            "## What changed",
            "## Criteria",
            "## What was not checked",
            "# Technical record"
        ]
    );
    for words in [
        "**This work is done.** Acceptance criteria that a check has proven: 0 of 2.",
        "addons/shop/models.py, …/api.py and /my/orders/7",
        "- The module shop was changed: models.py.",
        "- AC1 \"A big order waits\": rests on the person's word",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    assert!(
        !page.contains(&root.to_string()) && !page.contains("long"),
        "{page}"
    );
}

#[test]
fn no_text_of_a_spec_vanishes_on_its_way_to_the_person() {
    let spec = "# Library\n## Context\n| Field | Change |\n|---|---|\n| name | label | third cell |\n\n\
        ```text after the fence\nx\n```\n\n- Field: <in brackets>\n\n<!-- own comment -->\n\
        # Second title\n## Bare heading\n## Acceptance Criteria\nBefore the first.\n\n\
        - [ ] AC1: A *book* has\n  a name\n## Acceptance Criteria of the migration\n- Second section\n\
        ## Constraints\nNone.\n## Target Odoo Version\n19.0\n";
    let chat = Chat::new().drafted("create");
    chat.put("specs/s/spec.md", spec);

    let waiting = waiting(&chat, "ARCHITECTURE", || {});

    let prompt = waiting["question"].as_str().unwrap();
    let rendered = waiting["review"]["sections"].to_string();
    for words in [
        "third cell",
        "after the fence",
        "<in brackets>",
        "own comment",
        "Second title",
        "Bare heading",
        "Before the first.",
        "Second section",
    ] {
        assert!(prompt.contains(words), "{words} in {prompt}");
        assert!(rendered.contains(words), "{words} in {rendered}");
    }
    assert_eq!(prompt.matches("a name").count(), 1, "{prompt}");
}

#[test]
fn a_password_with_the_signs_of_markdown_is_masked_in_a_specs_question() {
    let chat = library();
    chat.put(".sdd/.env", "ODOO_PASSWORD=Xk7*pq9*Lm2-zzTop\n");
    chat.replace("specs/s/spec.md", "lends", "uses Xk7*pq9*Lm2-zzTop for");
    let shown = waiting(&chat, "ARCHITECTURE", || {}).to_string();
    assert!(
        shown.contains("library uses") && !shown.contains("zzTop"),
        "{shown}"
    );
}

#[test]
fn the_closing_question_names_each_changed_file_that_its_diff_lacks() {
    let chat = Chat::new().verifying();
    chat.put("addons/shop/i18n/es.po", "");
    chat.put("scripts/deploy.sh", "exit\n");
    chat.step("succeed", json!({})).ok();
    chat.advance("DONE")
        .ok()
        .asked("line by line:\n• addons/shop/i18n/es.po\n• scripts/deploy.sh\nAll of it");
}
