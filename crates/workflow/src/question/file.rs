//! The Markdown file that has the whole of a question, for a person without the browser.

use std::fs;
use std::path::Path;

use sdd_base::digest::Digest;
use sdd_base::{disk, regex};

use super::prompt::{Prompt, Whole};
use super::review::{Body, Review, Section};
use crate::error::Result;
use crate::phrase::say;
use crate::project::Project;
use crate::store::files;

/// Under `.sdd/`.
pub const DIR: &str = "questions";
const FILES_KEPT: usize = 100;

/// Writes the file, if a prompt cannot show all of the question.
pub fn keep(project: &Project, review: &Review) -> Whole {
    if Prompt::shows_all_of(review) {
        return Whole::InPrompt;
    }
    keep_always(project, review)
}

pub fn keep_always(project: &Project, review: &Review) -> Whole {
    match write(project, &markdown(review, &project.root)) {
        Ok(file) => Whole::InFile(file),
        Err(error) => Whole::NotWritten(error.to_string()),
    }
}

fn write(project: &Project, page: &str) -> Result<String> {
    project.require_writable()?;
    let stem = Digest::of(page).short();
    let path = project.sdd_for_writing(format!("{DIR}/{stem}.md"))?;
    remove_oldest(&project.sdd(DIR))?;
    files::write(&path, page, files::PRIVATE)?;
    Ok(project.show(&path))
}

/// Makes room for one more file.
fn remove_oldest(folder: &Path) -> Result<()> {
    let mut names = disk::names_in(folder)?;
    names.retain(|name| regex!(r"^[0-9a-f]+\.md$").is_match(name));
    names.sort_by_cached_key(|name| {
        let metadata = fs::metadata(folder.join(name));
        metadata.and_then(|metadata| metadata.modified()).ok()
    });
    for name in names.iter().rev().skip(FILES_KEPT - 1) {
        files::remove(&folder.join(name))?;
    }
    Ok(())
}

pub(super) fn markdown(review: &Review, root: &Path) -> String {
    let title = say!("question.page").in_language(review.language);
    let mut blocks = vec![format!("# {title}")];
    if !review.risks.is_empty() {
        blocks.push(list("- ⚠", &review.risks));
    }
    blocks.push(literal(&review.ask));
    blocks.extend(review.notes.iter().map(|note| literal(note)));
    for each in &review.lists {
        blocks.push(format!("## {}", literal(&each.title)));
        blocks.push(list("-", &each.items));
    }
    for section in &review.sections {
        blocks.push(format!("## {}", literal(&section.title)));
        blocks.push(body(section, root));
    }
    blocks.join("\n\n") + "\n"
}

fn body(section: &Section, root: &Path) -> String {
    match &section.body {
        // A viewer would hide a document's comments, and load its images.
        Body::Document { markdown, .. } => fenced("markdown", markdown),
        Body::Diff { text } => fenced("diff", text),
        Body::Code { text } => fenced("", text),
        Body::Table { columns, rows } => {
            let mut lines = vec![table_row(columns), "|---".repeat(columns.len()) + "|"];
            lines.extend(rows.iter().map(|row| table_row(&row.cells)));
            lines.join("\n")
        }
        Body::Picture { path } => {
            let target = match path.strip_prefix(root) {
                Ok(inside) => format!("../../{}", disk::slashed(inside)),
                Err(_) => disk::slashed(path),
            };
            format!("![{}](<{target}>)", literal(&section.title))
        }
    }
}

fn list(start: &str, items: &[String]) -> String {
    let lines = items
        .iter()
        .map(|item| format!("{start} {}", literal(item)));
    lines.collect::<Vec<_>>().join("\n")
}

fn table_row(cells: &[String]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| literal(cell)).collect();
    format!("| {} |", cells.join(" | "))
}

/// A line that a viewer shows as it is. An underscore within a word starts no emphasis.
fn literal(line: &str) -> String {
    let markup = regex!(r"[\\`*<\[|~]|\b_|_\b|^[#>+-]|&#?\w+;");
    markup.replace_all(line, r"\$0").into_owned()
}

/// The fence is longer than any in the text, so the text cannot close it.
fn fenced(language: &str, text: &str) -> String {
    let longest = regex!("`+").find_iter(text).map(|run| run.len()).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}
