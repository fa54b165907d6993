//! The limits of installs, upgrades, test runs and exports.

use std::sync::{Arc, OnceLock};

use odoo_client::Call;
use sdd_base::digest::Digest;
use serde_json::{Value, json};

use super::script::{Answer, Script, answer, argument, raised, scripted, timed_out};
use super::shared::assert_cut_at;
use crate::odoo::{Odoo, TAG};
use crate::scene::{Scene, not_restored};
use crate::support::{Reply, merged};

const MANIFEST: &str = "{'name': 'Shop', 'version': '19.0.1.0.0'}";

/// A server that has the module `shop` in this state, and no other record. It takes any order.
fn server_with_shop(call: &Call, state: &str) -> Answer {
    if call.model != "ir.module.module" {
        return answer(json!([]));
    }
    if call.method != "search_read" {
        return answer(json!(true));
    }
    if !argument(call, "domain").to_string().contains("shop") {
        return answer(json!([]));
    }
    answer(json!([{ "id": 1, "name": "shop", "state": state, "latest_version": "19.0.1.0.0" }]))
}

/// A scene whose server has `shop` in this state, and gives `outcome` for one method.
fn failing_at(method: &'static str, state: &'static str, outcome: Answer) -> (Scene, Script) {
    scripted(move |call| {
        if call.method == method {
            return outcome.clone();
        }
        server_with_shop(call, state)
    })
}

fn operate(scene: &Scene, operation: &str) -> Reply {
    let arguments = json!({ "operation": operation, "modules": ["shop"], "skip_checks": true });
    scene.chat.call("odoo_module", arguments)
}

/// A scene whose server has the companion, and the files of `shop` but not their Python. Each job
/// runs out of time.
fn with_slow_companion() -> (Scene, Script) {
    with_companion(json!({ "outcome": "timeout", "code": null, "restarts": false }))
}

/// The same, where each job has this `end`. The server's process is always the same.
fn with_companion(end: Value) -> (Scene, Script) {
    let (scene, script) = scripted(move |call| match call.method.as_str() {
        "search_read" if argument(call, "domain").to_string().contains("companion") => {
            let companion = json!({ "id": 2, "name": "sdd_companion", "state": "installed" });
            answer(json!([merged(companion, json!({ "latest_version": "1" }))]))
        }
        "status" => {
            let files = json!({ "__manifest__.py": Digest::of(MANIFEST).to_string() });
            let shop = json!({ "files": files, "loaded": false });
            answer(json!({ "protocol": 1, "started": 1.0, "modules": { "shop": shop } }))
        }
        "start" => answer(json!("job")),
        "poll" => answer(json!({ "events": [], "end": end })),
        _ => server_with_shop(call, "installed"),
    });
    scene.chat.put("addons/shop/__manifest__.py", MANIFEST);
    (scene, script)
}

/// How many seconds the companion was to give each job.
fn job_limits(script: &Script) -> Vec<Value> {
    let starts = script.calls_of("start");
    let limits = starts.iter().map(|call| argument(call, "seconds"));
    limits.cloned().collect()
}

#[test]
fn an_install_or_upgrade_gets_300_seconds_and_is_then_indeterminate() {
    for (operation, button, state) in [
        ("install", "button_immediate_install", "uninstalled"),
        ("upgrade", "button_immediate_upgrade", "installed"),
    ] {
        let (scene, script) = failing_at(button, state, timed_out());

        operate(&scene, operation)
            .says("INDETERMINATE")
            .says("operation=info")
            .says("limit_time_real");

        assert_eq!(script.deadlines_of(button), [300]);
    }
}

#[test]
fn refreshing_the_module_list_gets_300_seconds_and_nothing_follows() {
    let (scene, script) = failing_at("update_list", "uninstalled", timed_out());

    operate(&scene, "install").says("The install was not started");

    assert_eq!(script.deadlines_of("update_list"), [300]);
    assert!(script.calls_of("button_immediate_install").is_empty());
}

/// It is the companion that ends the run.
#[test]
fn a_test_run_gets_900_seconds_or_up_to_7200() {
    let (scene, script) = with_slow_companion();
    let run = |more| {
        let arguments = json!({ "operation": "run", "module_dir": "addons/shop" });
        scene.chat.call("odoo_tests", merged(arguments, more))
    };

    run(json!({})).refused("limit of 900 s");
    run(json!({ "timeout_seconds": 7200 })).refused("limit of 7200 s");
    run(json!({ "timeout_seconds": 7201 })).refused("from 1 to 7200");

    assert_eq!(job_limits(&script), [900, 7200]);
}

#[test]
fn an_upgrade_in_a_child_process_gets_900_seconds() {
    let (scene, script) = with_slow_companion();

    let reply = operate(&scene, "upgrade").says("limit of 900 s");

    assert_eq!(reply.value["success"], false);
    assert_eq!(job_limits(&script), [900]);
}

#[test]
#[ignore = "slow"]
fn a_restart_that_is_not_seen_in_120_seconds_has_an_unknown_outcome() {
    let (scene, _) = with_companion(json!({ "outcome": "exited", "code": 0, "restarts": true }));

    operate(&scene, "upgrade")
        .says("INDETERMINATE")
        .says("has not been seen to come back");
}

#[test]
fn the_newest_200_calls_are_followed_through_an_upgrade() {
    let codes = || (0..=200).map(|number| format!("t{number}"));
    let server = Arc::new(OnceLock::<Odoo>::new());
    let odoo = Arc::clone(&server);
    let (scene, _) = scripted(move |call| {
        if call.method == "button_immediate_upgrade" {
            for code in codes() {
                odoo.wait().write(TAG, &code, json!({ "name": "Loaded" }));
            }
        }
        let is_for_stand_in = call.model != "ir.module.module";
        server_with_shop(call, "installed").filter(|_| !is_for_stand_in)
    });
    server.get_or_init(|| scene.odoo.clone());
    for code in codes() {
        let id = scene.odoo.create(TAG, json!({ "code": code }));
        scene.write(TAG, id, json!({ "name": "Mine" })).says("OK");
    }
    operate(&scene, "upgrade");

    let undo = scene.undo();

    assert_eq!(not_restored(&undo).len(), 1, "{undo:#?}");
    let mut left = scene.odoo.contents();
    left.retain(|record| record.contains("Loaded"));
    assert_eq!(left, ["shop.tag code=t0 name=Loaded"]);
}

#[test]
fn an_export_of_translations_gets_300_seconds_and_then_fails() {
    let (scene, script) = scripted(|call| match (call.model.as_str(), call.method.as_str()) {
        ("res.lang", _) => {
            answer(json!([{ "id": 1, "code": "es_ES", "iso_code": "es", "active": true }]))
        }
        ("base.language.export", "create") => answer(json!([1])),
        ("base.language.export", _) => timed_out(),
        _ => server_with_shop(call, "installed"),
    });
    scene.chat.put("addons/shop/__manifest__.py", MANIFEST);
    let arguments = json!({ "operation": "export", "module_dir": "addons/shop", "lang": "es" });

    scene
        .chat
        .call("odoo_i18n", arguments)
        .refused("did not answer");

    assert_eq!(script.deadlines_of("act_getfile"), [300]);
    assert!(!scene.chat.has("addons/shop/i18n"));
}

/// The text of an install that fails with this traceback. The value must have all of it.
fn failed_install(message: &str, traceback: &str) -> String {
    let outcome = raised("ValueError", message, traceback);
    let (scene, _) = failing_at("button_immediate_install", "uninstalled", outcome);
    let reply = operate(&scene, "install");
    assert_eq!(reply.value["traceback"], traceback);
    reply.text
}

#[test]
fn a_failed_install_shows_the_last_16_lines_of_its_traceback() {
    let lines: Vec<_> = (0..=16).map(|number| format!("frame {number}.")).collect();

    let text = failed_install("Wrong.", &lines.join("\n"));

    assert!(text.contains(&lines[1..].join("\n")), "{text}");
    assert!(!text.contains(&lines[0]), "{text}");
}

#[test]
fn a_failed_install_shows_2000_characters_of_its_message_and_3500_of_its_traceback() {
    let text = failed_install(&"m".repeat(2001), &"z".repeat(3501));

    assert_cut_at(&text, "m", 2000);
    assert!(text.contains(&format!("\n…{}\n", "z".repeat(3500))));
}

#[test]
fn a_module_over_six_folders_deep_does_not_count_as_the_projects() {
    for (folder, is_checked) in [("1/2/3/4/5/shop", true), ("1/2/3/4/5/6/shop", false)] {
        let (scene, script) = failing_at("button_immediate_install", "uninstalled", timed_out());
        let lacks_a_file = "{'name': 'Shop', 'data': ['missing.xml']}";
        let manifest = format!("{folder}/__manifest__.py");
        scene.chat.put(&manifest, lacks_a_file);
        let arguments = json!({ "operation": "install", "modules": ["shop"] });

        let reply = scene.chat.call("odoo_module", arguments);

        assert_eq!(reply.text.contains("NOT SENT"), is_checked, "{reply:#?}");
        let installs = script.calls_of("button_immediate_install");
        assert_eq!(installs.is_empty(), is_checked);
    }
}
