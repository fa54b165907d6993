//! `odoo-sdd init`: prints a client's set-up, or adds it to the project's files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use sdd_base::{AtPath, FileError, Refusal, disk, refuse};

use super::set_ups::{self, Addition, COMMAND};
use crate::arguments::InitOptions;
use crate::staging::stage;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn run(options: &InitOptions) -> Result<String, Refusal> {
    let files = set_ups::files_of(options.client);
    let mut lines = if options.write {
        let mut lines = write(&files)?;
        lines.push(set_ups::next_step(options.client).to_owned());
        lines
    } else {
        show(&files)?
    };
    if !is_on_path() {
        lines.push(format!(
            "The client will not find {COMMAND}, because it is not on your PATH. Install it with \
             npm install --global, or with cargo install."
        ));
    }
    Ok(lines.join("\n") + "\n")
}

fn show(files: &[(&str, Addition)]) -> Result<Vec<String>, Refusal> {
    let mut lines = Vec::new();
    for (name, addition) in files {
        lines.push(format!("In {name}:\n"));
        lines.extend(addition.to("").map_err(Refusal)?);
    }
    lines.push("Nothing was changed. To add this to the files in this folder, run the command with --write.".to_owned());
    Ok(lines)
}

/// Each file is read and merged before the first is written.
fn write(files: &[(&str, Addition)]) -> Result<Vec<String>, Refusal> {
    let mut lines = Vec::new();
    let mut changed: Vec<(PathBuf, String)> = Vec::new();
    for (name, addition) in files {
        // A link to a shared file stays a link.
        let path = disk::resolve(Path::new(name));
        match merge(&path, addition) {
            Ok(Some(text)) => {
                changed.push((path, text));
                lines.push(format!("Added the set-up to {name}."));
            }
            Ok(None) => lines.push(format!("{name} has the set-up already.")),
            Err(why) => refuse!(
                "Nothing was changed, because the set-up cannot be added to {name}: {why}. Correct \
                 that file, or run the command without --write and add its text by hand."
            ),
        }
    }
    for (path, text) in changed {
        save(&path, &text).map_err(|error| Refusal(error.to_string()))?;
    }
    Ok(lines)
}

/// The file keeps its kind of line ends.
fn merge(path: &Path, addition: &Addition) -> Result<Option<String>, String> {
    let read = disk::found(fs::read_to_string(path)).map_err(|error| error.to_string())?;
    let present = read.unwrap_or_default();
    let plain = present
        .trim_start_matches(BYTE_ORDER_MARK)
        .replace("\r\n", "\n");
    let merged = addition.to(&plain)?;
    let line_end = if present.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    Ok(merged.map(|text| text.replace('\n', line_end)))
}

fn save(path: &Path, text: &str) -> Result<(), FileError> {
    fs::create_dir_all(path.parent().unwrap_or(path)).at("create the folder of", path)?;
    let draft = stage(path, text.as_bytes()).at("write", path)?;
    draft
        .persist(path)
        .map_err(|failure| failure.error)
        .at("replace", path)
}

fn is_on_path() -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    let names = [COMMAND.to_owned(), format!("{COMMAND}.exe")];
    env::split_paths(&folders).any(|folder| names.iter().any(|name| folder.join(name).is_file()))
}
