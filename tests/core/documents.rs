//! A spec's documents: their languages and encodings, drift, amendments, and where they lie.

use odoo_sdd::Decision;
use serde_json::json;

use crate::support::{Chat, DESIGN, PLAN, SPEC};

#[test]
fn spanish_and_chinese_documents_pass() {
    let spanish = (
        "Los pedidos grandes esperan.",
        "Grupo de gerentes; permisos de acceso de lectura, escritura y creación; \
        sin reglas de registro.",
        "En español, sin fragmentos extra, guía para vendedores.",
    );
    let chinese = (
        "大额订单需要审批。",
        "销售经理组拥有读取、写入、创建的访问权限，无记录规则。",
        "中文，无额外片段，面向销售人员。",
    );
    for (words, security, documentation) in [spanish, chinese] {
        let chat = Chat::new().drafted("create");
        let spec = format!(
            "## Context\n{words}\n\
            ## Acceptance Criteria\n- AC1：{words}\n- AC2：{words}\n\
            ## Constraints\n无\n\
            ## Target Odoo Version\n19"
        );
        let design = format!(
            "## Models\n{words}\n\
            ## Views\n{words}\n\
            ## Security\n{security}\n\
            ## Manifest\n{words}\n\
            ## Documentation\n{documentation}"
        );
        chat.put("specs/s/spec.md", spec);
        chat.put("specs/s/architecture.md", design);
        chat.advance("ARCHITECTURE").ok();
        chat.advance("WRITE_CODE").ok();
    }
}

#[test]
fn a_comment_answers_no_security_question_and_the_interview_can_be_switched_off() {
    let chat = Chat::new().drafted("create");
    chat.advance("ARCHITECTURE")
        .ok()
        .says("design warning: Reports");
    chat.put(
        "specs/s/architecture.md",
        DESIGN.replace("; no record rules.", " <!-- no record rules -->"),
    );
    chat.advance("WRITE_CODE")
        .refused("does not address the record rules")
        .unasked();
    chat.configure(json!({ "securityInterviewRequired": false }));
    chat.advance("WRITE_CODE").ok();
}

#[test]
fn documents_saved_on_windows_work_like_clean_ones() {
    let chat = Chat::new().verifying();
    let windows = |text: &str| format!("\u{feff}{}\r\n\r\n", text.replace('\n', " \r\n"));
    chat.put(
        "specs/s/spec.md",
        windows(&SPEC.replace("[ ]", "[x]"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    chat.put(
        "specs/s/test-plan.md",
        windows(&PLAN.replace("pending", "PASS")),
    );
    chat.step("succeed", json!({})).ok();
    chat.advance("DONE").ok();
    assert!(
        chat.get("specs/s/test-plan.md")
            .contains("| rpc | pass (confirmed by the person) | \r\n")
    );
}

#[test]
fn lines_may_end_in_a_bare_carriage_return() {
    let chat = Chat::new().verifying();
    chat.put("specs/s/spec.md", SPEC.replace('\n', "\r"));
    chat.put(
        "specs/s/test-plan.md",
        PLAN.replace("pending", "pass").replace('\n', "\r"),
    );
    chat.step("succeed", json!({})).ok();
}

#[test]
fn a_document_in_another_encoding_is_named_and_left_alone() {
    let chat = Chat::new().drafted("create");
    chat.put("specs/s/test-plan.md", b"ok\na\xf1o");
    chat.advance("ARCHITECTURE")
        .refused("test-plan.md:2 is not valid UTF-8");
}

#[test]
fn drift_stops_the_run_until_the_person_accepts_it() {
    let chat = Chat::new().writing();
    chat.replace(
        "specs/s/spec.md",
        "- Small orders",
        "- Quotes stay editable\n- Small orders",
    );
    let reply = chat.advance("VERIFY").refused("ADDED: REQ-CONSTRAINTS-02");
    assert!(!reply.text.contains("REQ-CONSTRAINTS-01"));
    chat.step_answering("baseline", json!({}), &|| Decision::Rejected)
        .refused("NOT APPROVED");
    chat.advance("VERIFY").refused("DRIFT");
    chat.step("baseline", json!({}))
        .ok()
        .asked("Added: \"- Quotes stay editable\"");
    chat.advance("VERIFY").ok();
    chat.replace("specs/s/test-plan.md", "| rpc |", "| manual |");
    chat.step("succeed", json!({}))
        .refused("DRIFT: test-plan.md");
}

#[test]
fn an_amendment_shows_its_difference_and_reopens_only_what_it_changes() {
    let chat = Chat::new().verifying();
    chat.step("succeed", json!({})).ok();
    let amend = json!({
        "detail": "the limit",
        "changes": [{
            "document": "spec.md",
            "old_text": "A big order",
            "new_text": "An order over 500",
        }],
    });
    chat.step_answering("amend", amend.clone(), &|| Decision::Rejected)
        .refused("NOT APPROVED");
    assert_eq!(chat.get("specs/s/spec.md"), SPEC);
    chat.step("amend", amend)
        .ok()
        .asked("⚠ The evidence for AC1 no longer counts")
        .asked(
            "• Removed: \"- [ ] AC1: A big order waits\"\n\
             • Added: \"- [ ] AC1: An order over 500 waits\"",
        );
    assert!(
        chat.get("specs/s/test-plan.md")
            .contains("| rpc | pending |\n| AC2 | release it | ui | pass |")
    );
    chat.advance("DONE").refused("needs a PASSED verdict");
}

#[test]
fn an_amendment_is_checked_before_the_person_is_asked() {
    let chat = Chat::new().writing();
    let add = json!({
        "document": "spec.md",
        "old_text": "\n\n## Constraints",
        "new_text": format!("\n- [ ] AC3: {}\n\n## Constraints", "long ".repeat(200)),
    });
    chat.step("amend", json!({ "detail": "more", "changes": [add] }))
        .refused("no row \"| AC3")
        .unasked();
    let row = json!({
        "document": "test-plan.md",
        "new_text": format!("{PLAN}| AC3 | look | manual | pending |\n"),
    });
    let reply = chat
        .step("amend", json!({ "detail": "more", "changes": [add, row] }))
        .ok()
        .asked("All of it is in .sdd/questions/");
    let file = reply.asked[0]
        .split(' ')
        .find(|word| word.starts_with(".sdd/questions/"))
        .unwrap()
        .trim_end_matches('.');
    assert!(chat.get(file).contains("+| AC3 | look | manual |"));
}

#[test]
fn the_guard_leaves_only_ticks_and_statuses_of_approved_documents_to_the_agent() {
    let chat = Chat::new().drafted("create");
    let may = |file: &str, old: &str, new: &str| {
        chat.denial(
            "edit",
            json!({ "file_path": format!("specs/s/{file}"), "old_string": old, "new_string": new }),
        )
        .is_none()
    };
    assert!(may("spec.md", "waits", "ships"));
    chat.advance("ARCHITECTURE").ok();
    assert!(!may("spec.md", "waits", "ships"));
    assert!(may("spec.md", "[ ] AC1", "[x] AC1"));
    assert!(may("test-plan.md", "rpc", "manual"));
    chat.advance("WRITE_CODE").ok();
    assert!(!may("test-plan.md", "rpc", "manual"));
    assert!(!may("architecture.md", "sale", "crm"));
    assert!(may("test-plan.md", "ui | pending", "ui | pass"));
}

#[test]
fn clarify_swaps_untouched_templates_and_then_fixes_the_mode() {
    let chat = Chat::new();
    chat.step("init", json!({})).ok();
    chat.advance("READ_SPEC").refused("not settled");
    chat.put("specs/s/architecture.md", "mine");
    let clarify = |mode: &str, languages| {
        chat.step(
            "clarify",
            json!({ "mode": mode, "licensed": "community", "translations": languages }),
        )
    };
    clarify("functional", json!(["spanish"])).refused("not a language code");
    clarify("functional", json!(["es_419", "sr@latin"])).ok();
    assert!(
        chat.get("specs/s/spec.md")
            .contains("## Sources and Decisions")
    );
    assert_eq!(chat.get("specs/s/architecture.md"), "mine");
    chat.advance("READ_SPEC").ok();
    chat.step("status", json!({}))
        .says("translations: es_419, sr@latin");
    clarify("bug", json!([])).refused("mode is fixed");
    chat.step("init", json!({ "mode": "bug" }))
        .refused("exists in mode functional");
}

#[test]
fn two_projects_of_one_name_get_two_central_folders() {
    let first = Chat::new();
    first.configure(json!({ "specsMode": "central" }));
    let mut second = first.clone();
    second.put("elsewhere/project/x", "");
    second.caller.cwd = Some(first.root.join("elsewhere/project"));
    let specs = first.environment.home.join(".dsh-odoo-sdd/specs");
    first.step("init", json!({})).ok().says(&format!(
        "are in {}.\n",
        specs.join("project").join("s").display()
    ));
    second
        .step("init", json!({}))
        .ok()
        .says(&format!("are in {}-", specs.join("project").display()));
    assert_eq!(
        std::fs::read_to_string(specs.join("project/.dsh-project-root")).unwrap(),
        format!("{}\n", first.root.display())
    );
    assert!(!first.has("specs"));
    assert!(!first.may_edit(specs.join("project/s/state.json").to_str().unwrap()));
}
