//! Keeps `docs/limits.md` and the list of its tests, `covered.txt`, in step.

use std::fs;
use std::path::Path;

const LIST: &str = "tests/core/limits/covered.txt";

/// A row of the page, as the list has it.
struct Listed {
    row: String,
    /// Each is a file and a test.
    lines: Vec<String>,
}

fn read(path: &str) -> String {
    let full_path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    fs::read_to_string(full_path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The first cell of each row of the page's tables.
fn rows_of_page() -> Vec<String> {
    let page = read("docs/limits.md");
    let rows = page.lines().filter_map(|line| line.strip_prefix('|'));
    rows.map(|row| row.split('|').next().unwrap().trim().to_owned())
        .filter(|cell| cell != "What" && !cell.starts_with("---"))
        .collect()
}

fn listed() -> Vec<Listed> {
    let mut listed: Vec<Listed> = Vec::new();
    for line in read(LIST).lines() {
        let text = line.trim().to_owned();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        if line.starts_with(' ') {
            listed.last_mut().unwrap().lines.push(text);
        } else {
            listed.push(Listed {
                row: text,
                lines: Vec::new(),
            });
        }
    }
    listed
}

/// A test that is ignored does not count, unless it is one of the slow ones that `npm test` runs.
fn has_test(file: &str, name: &str) -> bool {
    let code = read(file).replace("#[ignore = \"slow\"]", "#[slow]");
    if file.starts_with("tests/e2e/") {
        return code.contains(&format!("'{name}'"));
    }
    let Some((before, _)) = code.split_once(&format!("fn {name}()")) else {
        return false;
    };
    let lines_above = before.trim_end().lines().rev().map(str::trim);
    let attributes: Vec<_> = lines_above
        .take_while(|line| line.starts_with("#["))
        .collect();
    attributes.contains(&"#[test]") && !attributes.concat().contains("#[ignore")
}

#[test]
fn each_row_of_the_page_is_listed_and_no_other_is() {
    let on_page = rows_of_page();
    let in_list: Vec<_> = listed().into_iter().map(|listed| listed.row).collect();

    let unlisted: Vec<_> = on_page
        .iter()
        .filter(|row| !in_list.contains(row))
        .collect();
    let gone: Vec<_> = in_list
        .iter()
        .filter(|row| !on_page.contains(row))
        .collect();

    assert!(unlisted.is_empty(), "Name a test in {LIST}: {unlisted:#?}");
    assert!(gone.is_empty(), "Remove these from {LIST}: {gone:#?}");
}

#[test]
fn each_listed_row_names_tests_that_exist() {
    for Listed { row, lines } in listed() {
        assert!(!lines.is_empty(), "{LIST} names no test for {row:?}");
        for line in lines {
            let (file, name) = line.split_once(' ').expect("a file and a test");
            assert!(has_test(file, name), "{file} has no test {name}");
        }
    }
}
