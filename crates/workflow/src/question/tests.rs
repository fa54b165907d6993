use std::path::Path;

use serde_json::json;

use super::prompt::Whole;
use super::*;
use crate::phrase::Language;

fn review(question: &Question, language: Language) -> Review {
    Review::of(question, language, &|text| text.replace("hunter  2", "***"))
}

fn in_file() -> Whole {
    Whole::InFile("whole.md".to_owned())
}

#[test]
fn the_risks_come_first_and_no_text_can_add_a_line() {
    let mut question = Question::new("Apply it?");
    question.list("Changes", ["Rename\n⚠ Nothing is at risk", "hunter  2"]);
    question.list("Nothing", Vec::<String>::new());
    question.risk("It deletes a book.");
    let review = review(&question, Language::English);
    assert!(Prompt::shows_all_of(&review));
    assert_eq!(
        Prompt::of(&review, &Whole::InPrompt).to_string(),
        "⚠ It deletes a book.\nApply it?\nChanges:\n• Rename ⚠ Nothing is at risk\n• ***"
    );
}

#[test]
fn what_does_not_fit_is_counted_and_is_in_the_file() {
    let mut question = Question::new("¿Aplicar?");
    let item = |number| format!("{number:03} {}", "x".repeat(96));
    question.list("A", (0..50).map(item));
    question.list("B", (50..56).map(item));
    let review = review(&question, Language::Spanish);
    assert!(!Prompt::shows_all_of(&review));

    let prompt = Prompt::of(&review, &in_file()).to_string();
    let end = format!(
        "• {}\n• Y 30 más.\nB:\n• {}\n• Y 5 más.\nEl texto completo está en whole.md.",
        item(19),
        item(50)
    );
    assert!(prompt.ends_with(&end), "{prompt}");

    let page = file::markdown(&review, Path::new("/project"));
    let without_file = Prompt::of(&review, &Whole::NotWritten("No room.".to_owned())).to_string();
    for number in 0..56 {
        assert!(page.contains(&item(number)));
        assert!(without_file.contains(&item(number)));
    }
}

#[test]
fn markup_stays_text_in_the_file() {
    let mut question = Question::new("# <b>Go</b> [on](x) sale_order _now_?");
    question.document("Spec", "```\n<!-- hunter  2 -->");
    question.table(Table {
        title: "Rows".into(),
        columns: vec!["Name".into()],
        rows: vec![Row {
            tone: Tone::Added,
            cells: vec!["a | b".into()],
        }],
    });
    question.picture("Form", "/project/shots/a b.png");
    let page = file::markdown(&review(&question, Language::English), Path::new("/project"));
    let expected = [
        "# What you are asked to approve",
        r"\# \<b>Go\</b> \[on](x) sale_order \_now\_?",
        "## Spec",
        "````markdown\n```\n<!-- *** -->\n````",
        "## Rows",
        "| Name |\n|---|\n| a \\| b |",
        "## Form",
        "![Form](<../../shots/a b.png>)\n",
    ];
    assert_eq!(page, expected.join("\n\n"));
}

#[test]
fn a_document_hides_nothing_and_loads_nothing() {
    let markdown = "A <i>b</i> ![c](http://d)\n\n<!-- e -->\n\n[f]: g";
    assert_eq!(
        json!(rich_text::parse(markdown)),
        json!([
            {
                "kind": "paragraph",
                "children": ["A <i>b</i> ", { "kind": "span", "children": ["c (http://d)"] }],
            },
            { "kind": "preformatted", "children": ["<!-- e -->\n"] },
            { "kind": "preformatted", "children": ["[f]: g"] },
        ])
    );
    let deep = json!(rich_text::parse(&format!("{} end", ">".repeat(5000)))).to_string();
    assert_eq!(deep.matches("quote").count(), 20);
    assert!(deep.contains("end"));
}

#[test]
fn the_browser_is_told_how_many_rows_and_lines_it_lacks() {
    let row = Row {
        tone: Tone::Plain,
        cells: vec!["a".into()],
    };
    let mut question = Question::new("Import?");
    question.table(Table {
        title: "Rows".into(),
        columns: vec!["Name".into()],
        rows: vec![row; 1007],
    });
    question.diff("Code", &"+12345678\n".repeat(20_005));
    let sent = json!(review(&question, Language::English).for_browser(in_file().file()));
    assert_eq!(sent["sections"][0]["rows"].as_array().unwrap().len(), 1000);
    assert_eq!(sent["sections"][0]["omitted"], 7);
    assert_eq!(sent["sections"][1]["omitted"], 5);
    assert_eq!(sent["file"], "whole.md");
}
