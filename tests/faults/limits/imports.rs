//! The limits of imports, under "Batches and imports".

use odoo_client::Call;
use serde_json::{Value, json};

use super::script::{Answer, Script, answer, argument, scripted, timed_out};
use super::shared::grow;
use super::workbook;
use crate::batch::{apply, approve};
use crate::odoo::TAG;
use crate::scene::Scene;
use crate::support::{Reply, merged};

/// A scene whose Odoo has an importer, which runs as `execute` says. An importer's id is the number
/// of its rows.
fn with_importer(execute: fn(&Call) -> Answer) -> (Scene, Script) {
    scripted(move |call| {
        if call.model != "base_import.import" {
            return None;
        }
        match call.method.as_str() {
            "create" => {
                let file = argument(call, "vals_list")["file"].as_str().unwrap();
                answer(json!([file.lines().skip(1).count().max(1)]))
            }
            "parse_preview" => answer(json!({})),
            _ => execute(call),
        }
    })
}

fn rows_of(import: &Call) -> i64 {
    import.ids.as_ref().unwrap()[0]
}

fn import(scene: &Scene, step: &str, more: Value) -> Reply {
    let arguments = json!({ "use": step, "spec_id": "s", "batch_id": "b" });
    scene.call("odoo_import", merged(arguments, more))
}

fn prepare(scene: &Scene, path: &str) -> Reply {
    import(scene, "prepare", json!({ "file_path": path, "model": TAG }))
}

/// The preview of a file, or the refusal to prepare it.
fn preview(path: &str, content: impl AsRef<[u8]>) -> Reply {
    let (scene, _) = with_importer(|_| None);
    scene.chat.put(path, content);
    let prepared = prepare(&scene, path);
    if prepared.value["ok"] == false {
        return prepared;
    }
    import(&scene, "preview", json!({}))
}

fn plan_import(scene: &Scene, rows: usize) {
    let codes: Vec<_> = (0..rows).map(|row| format!("t{row}\n")).collect();
    let file = format!("code\n{}", codes.concat());
    scene.chat.put("tags.csv", file);
    prepare(scene, "tags.csv").ok();
    let columns = json!([{ "column": "code", "field": "code" }]);
    import(scene, "map", json!({ "columns": columns })).ok();
    import(scene, "plan", json!({})).ok();
}

#[test]
fn a_file_of_over_64_mib_is_refused_before_the_person_is_asked() {
    let (scene, _) = with_importer(|_| None);
    for path in ["tags.csv", "tags.xlsx", "tags.xls", "tags.ods"] {
        grow(&scene.chat, path, (64 << 20) + 1);
        prepare(&scene, path).refused(" MiB").unasked();
    }
}

#[test]
fn a_file_of_over_100000_rows_is_refused() {
    let file = |rows| format!("code\n{}", "a\n".repeat(rows));
    preview("tags.csv", file(100_000)).ok();
    preview("tags.csv", file(100_001)).refused("100000 rows");
}

#[test]
fn a_sheet_of_over_1000_columns_or_5000000_cells_is_refused() {
    let column_1000 = "ALL";
    let column_1001 = "ALM";
    preview("tags.xlsx", workbook::with_column(column_1000, 2)).ok();
    preview("tags.xlsx", workbook::with_column(column_1001, 2)).refused("1000 columns");
    preview("tags.xlsx", workbook::with_column(column_1000, 5001)).refused("5000000 cells");
}

#[test]
fn a_dry_run_names_20_bad_rows_and_stops() {
    let (scene, script) = with_importer(|_| {
        let messages: Vec<_> = (0..21)
            .map(|row| json!({ "message": "Wrong.", "rows": { "from": row, "to": row } }))
            .collect();
        answer(json!({ "ids": false, "messages": messages }))
    });
    plan_import(&scene, 501);

    let reply = approve(&scene).says("and 1 more").unasked();

    assert_eq!(reply.text.matches("Wrong.").count(), 20);
    assert_eq!(script.calls_of("execute_import").len(), 1);
}

/// The size of a chunk is in `docs/imports.md`.
#[test]
fn an_import_sends_500_records_at_a_time_and_gives_each_call_600_seconds() {
    let (scene, script) = with_importer(|call| {
        if argument(call, "dryrun") == false {
            return timed_out();
        }
        let ids: Vec<_> = (1..=rows_of(call)).collect();
        answer(json!({ "ids": ids }))
    });
    plan_import(&scene, 501);
    approve(&scene).has_status("approved");

    apply(&scene).says("OUTCOME UNKNOWN");

    let calls = script.calls_of("execute_import");
    let sizes: Vec<_> = calls.iter().map(rows_of).collect();
    assert_eq!(sizes, [500, 1, 500], "two dry runs, then the first chunk");
    assert_eq!(script.deadlines_of("execute_import"), [600; 3]);
}
