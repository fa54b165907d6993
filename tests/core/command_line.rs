//! The `odoo-sdd` binary. `tests/e2e/command-line.test.mjs` runs it from the npm package, on Odoo's
//! real source, and holds its SARIF to the schema.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Chat;

const MANIFEST: &str = "{'name': 'Shop', 'version': '17.0.1.0.0', 'license': 'LGPL-3', \
    'author': 'A', 'depends': ['base']}";
const EVAL: &str = "def run(text):\n    return eval(text)\n";
const TREE_VIEW: &str = "<odoo><record id='v' model='ir.ui.view'>\
    <field name='model'>res.partner</field>\
    <field name='arch' type='xml'><tree><field name='name'/></tree></field></record></odoo>";

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// `file:line rule` of each ERROR.
    fn errors(&self) -> Vec<String> {
        let report = self.json();
        let mut errors = Vec::new();
        for finding in report["findings"].as_array().unwrap() {
            if finding["severity"] == "ERROR" {
                let file = finding["file"].as_str().unwrap();
                let rule = finding["rule"].as_str().unwrap();
                errors.push(format!("{file}:{} {rule}", finding["line"]));
            }
        }
        errors
    }
}

fn run_in(project: &Chat, folder: &str, arguments: &[&str]) -> Ran {
    run_with_source(project, folder, arguments, "")
}

fn run_with_source(project: &Chat, folder: &str, arguments: &[&str], source: &str) -> Ran {
    let output = Command::new(env!("CARGO_BIN_EXE_odoo-sdd"))
        .args(arguments)
        .current_dir(project.root.join(folder))
        .env("ODOO_SDD_SOURCE", source)
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap();
    Ran {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn run(project: &Chat, line: &str) -> Ran {
    run_in(project, "", &line.split(' ').collect::<Vec<_>>())
}

fn add_module(project: &Chat, dir: &str, code: &str) {
    project.put(&format!("{dir}/__manifest__.py"), MANIFEST);
    project.put(&format!("{dir}/__init__.py"), code);
}

/// A sound module, one that does not compile, and one that is unsafe.
fn project() -> Chat {
    let project = Chat::empty();
    add_module(&project, "addons/sound", "");
    add_module(&project, "addons/broken", "x = 1\ndef f(:\n");
    add_module(&project, "addons/unsafe", EVAL);
    project
}

#[test]
fn text_gives_the_place_the_line_and_the_fix() {
    let ran = run(&project(), "check addons/unsafe --only security");
    assert_eq!(ran.code, 1);
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert!(
        lines[0].starts_with("ERROR dynamic-exec "),
        "{}",
        ran.stdout
    );
    let place = [
        " --> addons/unsafe/__init__.py:2",
        "  |",
        "2 | return eval(text)",
        "  |",
    ];
    assert_eq!(lines[1..5], place);
    assert!(lines[5].starts_with("help: "));
    assert_eq!(
        lines[6..],
        ["", "Found 1 ERROR, 0 WARN, 0 INFO in 1 module."]
    );
}

#[test]
fn both_kinds_of_check_run_unless_one_is_chosen() {
    let project = project();
    let syntax = "addons/broken/__init__.py:2 python-syntax";
    let eval = "addons/unsafe/__init__.py:2 dynamic-exec";
    assert_eq!(
        run(&project, "check --format json").errors(),
        [syntax, eval]
    );
    assert_eq!(
        run(&project, "check --format json --only install").errors(),
        [syntax]
    );
    assert_eq!(
        run(&project, "check --format json --only security").errors(),
        [eval]
    );
}

#[test]
fn a_pass_without_odoos_source_says_what_it_is_worth() {
    let ran = run(&project(), "check addons/sound");
    assert_eq!(ran.code, 0);
    let basis = "Checked for Odoo 17, as the manifest says, and without Odoo's source.";
    assert!(ran.stdout.contains(basis), "{}", ran.stdout);
    assert!(ran.stdout.contains("Not everything could be checked"));
    assert!(ran.stdout.contains("with --odoo") && !ran.stdout.contains("odoo_config"));
}

#[test]
fn files_stand_for_their_modules_and_each_is_checked_once() {
    let project = project();
    project.put("setup.py", EVAL);
    let files = "addons/unsafe/__init__.py ./addons/unsafe/__manifest__.py addons/unsafe/ setup.py";
    let ran = run(&project, &format!("check {files} --format json"));
    assert_eq!(ran.errors(), ["addons/unsafe/__init__.py:2 dynamic-exec"]);
    assert_eq!(ran.json()["modules"], 1);
    let skipped = json!([{ "path": "setup.py", "reason": "in-no-module" }]);
    assert_eq!(ran.json()["skipped"], skipped);

    let overlapping = run(&project, "check addons/unsafe . addons --format json");
    assert_eq!(overlapping.json()["modules"], 3);
    assert_eq!(run(&project, "check setup.py").code, 0);
    let inside = run_in(&project, "addons/unsafe", &["check", "--format=json"]);
    assert_eq!(inside.errors(), ["__init__.py:2 dynamic-exec"]);
}

#[test]
fn a_dependency_is_found_elsewhere_in_the_project() {
    let project = project();
    add_module(&project, "own/shop", "");
    project.replace("own/shop/__manifest__.py", "'base'", "'broken'");
    let ran = run(&project, "check own/shop --format json");
    assert_eq!(ran.errors(), ["own/shop/__manifest__.py:1 dependency"]);
}

#[test]
fn a_source_inside_the_project_is_checked_only_when_it_is_named() {
    let project = project();
    add_module(&project, "own/shop", "");
    let all = run(&project, "check . --odoo addons --format json");
    assert_eq!((all.code, &all.json()["modules"]), (0, &json!(1)));
    assert_eq!(all.json()["skipped"].as_array().unwrap().len(), 3);
    assert_eq!(run(&project, "check addons --odoo addons").code, 1);
}

#[cfg(unix)]
#[test]
fn a_linked_module_keeps_the_name_of_its_link() {
    let project = project();
    add_module(&project, "../shop-main", EVAL);
    std::os::unix::fs::symlink("../../shop-main", project.root.join("addons/shop")).unwrap();
    for path in ["addons/shop/__init__.py", "addons/shop", "addons/shop/"] {
        let ran = run(&project, &format!("check {path} --format json"));
        assert_eq!(ran.errors(), ["addons/shop/__init__.py:2 dynamic-exec"]);
    }
}

#[test]
fn what_stops_a_run_is_named_and_exits_with_2() {
    let project = project();
    project.put("docs/notes.txt", "");
    for (line, cause) in [
        ("check addons/gone", "addons/gone cannot be read"),
        ("check addons/sound docs", "There is no __manifest__.py"),
        ("check --odoo docs", "docs holds no addons"),
        ("check --odoo-version 9", "give a version from 14 to 20"),
        ("check --format xml", "text, json, sarif, github"),
        ("chek", "check"),
        ("rule sql-injecton", "Did you mean \"sql-injection\"?"),
    ] {
        let ran = run(&project, line);
        assert_eq!((ran.code, ran.stdout.as_str()), (2, ""), "{line}");
        assert!(ran.stderr.contains(cause), "{line}: {}", ran.stderr);
    }
    assert_eq!(run(&project, "--help").code, 0);
}

#[test]
fn a_secret_is_reported_in_every_format_and_shown_in_none() {
    let project = Chat::empty();
    add_module(
        &project,
        "shop",
        "API_KEY = 'q8Zr2mVx7LpT4nKd9Ws3'; eval(API_KEY + input())\n",
    );
    for format in ["text", "json", "sarif", "github"] {
        let ran = run(&project, &format!("check --format {format}"));
        assert!(ran.stdout.contains("hardcoded-secret"), "{}", ran.stdout);
        assert!(!ran.stdout.contains("q8Zr2mVx7"), "{}", ran.stdout);
    }
}

#[test]
fn a_suppressed_finding_is_listed_and_does_not_fail_the_run() {
    let project = Chat::empty();
    let comment = "  # sdd-ignore: dynamic-exec only the cron calls this\n";
    add_module(&project, "shop", &(EVAL.trim_end().to_owned() + comment));
    let ran = run(&project, "check --format json");
    assert_eq!(ran.code, 0);
    assert_eq!(
        ran.json()["suppressed"][0]["reason"],
        "only the cron calls this"
    );
    assert!(
        run(&project, "check")
            .stdout
            .contains("Comments suppress 1 finding.")
    );
}

#[cfg(unix)]
#[test]
fn odd_names_and_lines_stay_text() {
    let project = Chat::empty();
    add_module(
        &project,
        "a, b: 5%\n::stop/shop",
        &EVAL.replace(")\n", ")  # \u{1b}[2J\r\n"),
    );
    let github = run(&project, "check --only security --format github").stdout;
    let start = "::error title=odoo-sdd (dynamic-exec),\
        file=a%2C b%3A 5%25%0A%3A%3Astop/shop/__init__.py,line=2::";
    assert!(github.starts_with(start), "{github}");
    assert_eq!(github.lines().count(), 2);

    let sarif = run(&project, "check --only security --format sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    let uri = "a%2C%20b%3A%205%25%0A%3A%3Astop/shop/__init__.py";
    assert_eq!(place["artifactLocation"]["uri"], uri);

    let text = run(&project, "check --only security").stdout;
    assert!(
        text.contains("eval(text)  #  [2J\n") && !text.contains("\n::stop"),
        "{text}"
    );
}

#[test]
fn a_rule_says_why_with_an_example_and_the_fix() {
    let project = Chat::empty();
    let ran = run(&project, "rule SQL_INJECTION");
    assert_eq!(ran.code, 0);
    assert!(ran.stdout.starts_with("# sql-injection\n"));
    assert!(ran.stdout.contains("**Example**") && ran.stdout.contains("**Fix**"));
    assert!(run(&project, "rule").stdout.contains("\n  unknown-field "));
}

#[test]
fn each_module_is_checked_for_its_own_version_in_any_order() {
    let project = Chat::empty();
    for (name, version) in [
        ("a", "14.0.1.0.0"),
        ("b", "19.0.1.0.0"),
        ("c", "19.0.1.0.0"),
        ("d", "1.0"),
    ] {
        add_module(&project, name, "");
        let manifest = format!("{name}/__manifest__.py");
        project.replace(&manifest, "17.0.1.0.0", version);
        project.replace(&manifest, "'author'", "'data': ['v.xml'], 'author'");
        project.put(&format!("{name}/v.xml"), TREE_VIEW);
    }
    for paths in [".", "a b c d", "d c b a"] {
        let ran = run(&project, &format!("check {paths} --format json"));
        let mut refused: Vec<_> = ran
            .errors()
            .iter()
            .map(|error| error[..1].to_owned())
            .collect();
        refused.dedup();
        assert_eq!(refused, ["b", "c", "d"], "{paths}");
        assert_eq!(ran.json()["odooVersions"], json!([14, 19]));
    }
}

#[cfg(unix)]
#[test]
fn a_module_is_found_wherever_it_lies_and_counts_once() {
    use std::os::unix::fs::symlink;

    let project = Chat::empty();
    for dir in [
        "shop",
        "a/b/c/d/e/f/g/deep",
        "../vendor/linked",
        "fork/shop",
    ] {
        add_module(&project, dir, "def f(:\n");
    }
    project.put("setup/shop/odoo/addons/.keep", "");
    for (target, link) in [
        ("../../../../shop", "setup/shop/odoo/addons/shop"),
        ("../../../vendor", "a/b/vendor"),
        ("../..", "a/b/up"),
    ] {
        symlink(target, project.root.join(link)).unwrap();
    }
    project.put("old/__init__.py", "");
    project.put("old/__openerp__.py", MANIFEST);

    let ran = run(&project, "check setup . --only install --format json");
    let linked = project.environment.home.join("vendor/linked");
    let expected = [
        &format!("{}/__init__.py:1 python-syntax", linked.display()),
        "a/b/c/d/e/f/g/deep/__init__.py:1 python-syntax",
        "fork/shop/__init__.py:1 python-syntax",
        "old/__openerp__.py:1 manifest-missing",
        "shop/__init__.py:1 python-syntax",
    ];
    assert_eq!(ran.errors(), expected);
    assert_eq!(ran.json()["modules"], 4);
}

#[test]
fn a_module_that_is_not_installable_is_checked_only_when_it_is_named() {
    let project = project();
    for name in ["broken", "unsafe"] {
        let manifest = format!("addons/{name}/__manifest__.py");
        project.replace(&manifest, "'author'", "'installable': False, 'author'");
    }
    let ran = run(&project, "check");
    assert_eq!(ran.code, 0);
    assert!(
        ran.stdout
            .contains("not installable: addons/broken, addons/unsafe.")
    );
    assert_eq!(run(&project, "check addons/broken").code, 1);
}

#[test]
fn a_file_that_was_not_read_is_no_pass_and_shows_no_secret() {
    let project = Chat::empty();
    add_module(&project, "shop", "PASSWORD = 'q8Zr2mVx7LpT' )\n");
    for (kind, code) in [("security", 2), ("install", 1)] {
        let ran = run(&project, &format!("check --only {kind}"));
        assert_eq!(ran.code, code, "{}", ran.stdout);
        assert!(ran.stdout.contains("shop/__init__.py:1"));
        assert!(!ran.stdout.contains("q8Zr2mVx7"), "{}", ran.stdout);
    }
}

#[test]
fn named_sources_add_up_and_outrank_a_stray_copy() {
    let project = Chat::empty();
    add_module(&project, "own/shop", "");
    project.replace("own/shop/__manifest__.py", "'base'", "'one', 'two'");
    add_module(&project, "../first/repository/one", "");
    add_module(&project, "../second/two", "");
    add_module(&project, "attic/one", "def f(:\n");
    let arguments = ["check", "own", "--odoo", "../first"];
    let ran = run_with_source(&project, "", &arguments, "../second");
    assert_eq!(ran.code, 0, "{}", ran.stdout);
    assert!(ran.stdout.contains("no source of base,"), "{}", ran.stdout);
    assert_eq!(run(&project, "check own").code, 1);
}
