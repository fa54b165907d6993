//! Whether a module is the cause of a problem, and where in its source to look.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::slice;

use odoo_client::{ExceptionKind, traceback};
use odoo_source::addons::{self, MANIFEST};
use sdd_base::regex;

use super::inventory::Share;
use super::problem::{Cause, Problem};

const SEARCHED: [&str; 6] = [".xml", ".js", ".scss", ".css", ".py", ".csv"];

/// A file from the module's folder, and a line.
type Place<'a> = (&'a str, u32);

/// The text of a module's own files.
pub struct Source {
    module: String,
    dir: String,
    /// Each path with its text. The manifest is the last, since it names much and causes little.
    files: Vec<(String, String)>,
    has_assets: bool,
    pub has_frontend_assets: bool,
}

impl Source {
    pub fn read(root: &Path, module: &str, dir: &str) -> Self {
        let folder = root.join(dir);
        let is_own = |dir: &str| !regex!(r"(^|/)(tests|lib|i18n|demo|migrations)$").is_match(dir);
        let mut paths = addons::files_of(&folder, &is_own);
        paths.retain(|path| SEARCHED.iter().any(|suffix| path.ends_with(suffix)));
        paths.sort_by_key(|path| {
            (
                path == MANIFEST,
                SEARCHED.iter().position(|suffix| path.ends_with(suffix)),
            )
        });
        let with_text =
            |path: String| Some((path.clone(), fs::read_to_string(folder.join(path)).ok()?));
        let files: Vec<_> = paths.into_iter().filter_map(with_text).collect();
        Self {
            module: module.to_owned(),
            dir: dir.to_owned(),
            has_assets: files
                .iter()
                .any(|(path, _)| path.starts_with("static/src/")),
            has_frontend_assets: files
                .iter()
                .any(|(_, text)| text.contains("web.assets_frontend")),
            files,
        }
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.files.iter().any(|(_, text)| text.contains(words))
    }

    /// `own_names` are those of the module's models, and of what it adds to other models and views.
    pub fn is_cause_of(&self, problem: &Problem, own_names: &BTreeSet<String>) -> bool {
        let message = problem.cause.message();
        let names_own = quoted_in(&message)
            .iter()
            .any(|name| own_names.contains(*name));
        if let Some(widget) = widget_missed_in(&message) {
            return self.mentions(widget);
        }
        match &problem.cause {
            Cause::Server(exception) => {
                // On another app's screen, a member may lack a right whatever the module does.
                let is_of_screen =
                    exception.kind() == ExceptionKind::AccessError && problem.clue.is_empty();
                let is_own_model = own_names
                    .iter()
                    .any(|name| name.contains('.') && message.contains(name));
                let is_own_step =
                    problem.share == Share::All || (problem.share == Share::Part && !is_of_screen);
                is_own_step || names_own || is_own_model || self.last_frame(problem).is_some()
            }
            Cause::Endless => true,
            Cause::Client(error) | Cause::Style(error) => {
                let addons: Vec<_> = regex!(r"@(\w+)/|\b(\w+)/static/")
                    .captures_iter(error)
                    .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
                    .filter(|name| !matches!(*name, "web" | "odoo"))
                    .collect();
                let is_named = error.contains(&self.module)
                    || self.quoted_place(&message, "static/").is_some();
                // When the web client starts, the code of all modules runs.
                problem.share != Share::Code
                    || is_named
                    || (self.has_assets && addons.is_empty() && problem.anchor.is_empty())
            }
        }
    }

    /// The file from the project's root, and the line. The manifest stands for an unknown place.
    pub fn locate(&self, problem: &Problem) -> (String, u32) {
        let message = problem.cause.message();
        let folder = match problem.cause {
            Cause::Style(_) => "static/",
            Cause::Client(_) if problem.anchor.is_empty() => "static/",
            Cause::Client(_) | Cause::Server(_) | Cause::Endless => "",
        };
        let place = self
            .last_frame(problem)
            .or_else(|| self.computed_field(&message))
            .or_else(|| self.missing_widget(&message))
            .or_else(|| self.quoted_place(&message, folder))
            .or_else(|| self.named_script(&problem.cause))
            .or_else(|| self.find(&format!("name=\"{}\"", problem.clue), ""))
            .or_else(|| self.find(&format!("id=\"{}\"", problem.anchor), ""));
        let (file, line) = place.unwrap_or((MANIFEST, 1));
        (addons::path_in(&self.dir, file), line)
    }

    pub fn raising_code(&self, problem: &Problem) -> Option<String> {
        let (path, line) = self.last_frame(problem)?;
        let (_, text) = self.files.iter().find(|(known, _)| known == path)?;
        let code = text.lines().nth(line.checked_sub(1)? as usize)?;
        Some(code.trim().to_owned())
    }

    fn last_frame(&self, problem: &Problem) -> Option<Place<'_>> {
        let Cause::Server(exception) = &problem.cause else {
            return None;
        };
        let frames = traceback::frames_in(exception, slice::from_ref(&self.module));
        let frame = frames.last()?;
        let path = frame.file.strip_prefix(&format!("{}/", self.module))?;
        let (path, _) = self.files.iter().find(|(known, _)| known == path)?;
        Some((path, frame.line?))
    }

    fn missing_widget(&self, message: &str) -> Option<Place<'_>> {
        self.find(&format!("widget=\"{}\"", widget_missed_in(message)?), "")
    }

    /// A compute method that assigns nothing has returned by the time that Odoo raises.
    fn computed_field(&self, message: &str) -> Option<Place<'_>> {
        let found = regex!(r"failed to assign .*\.(\w+)$").captures(message)?;
        self.find(&format!(" {} = fields.", &found[1]), "")
    }

    /// The first line that has something that the message quotes.
    fn quoted_place(&self, message: &str, folder: &str) -> Option<Place<'_>> {
        let mut quoted = quoted_in(message);
        // Short words, and the names of models, are everywhere.
        quoted.retain(|part| part.len() >= 8 || part.contains(['_', '$']));
        quoted.sort_by_key(|part| regex!(r"^[a-z_]+(\.[a-z_]+)+$").is_match(part));
        quoted.into_iter().find_map(|part| self.find(part, folder))
    }

    /// A script that the error names, or else the module's first of the right kind.
    fn named_script(&self, cause: &Cause) -> Option<Place<'_>> {
        let is_it = |path: &str| match cause {
            Cause::Server(_) | Cause::Endless => false,
            Cause::Style(_) => path.ends_with("css"),
            Cause::Client(error) => {
                let name = path
                    .strip_prefix("static/src/")
                    .and_then(|path| path.strip_suffix(".js"));
                name.is_some_and(|name| error.contains(&format!("@{}/{name}", self.module)))
            }
        };
        let (path, _) = self.files.iter().find(|(path, _)| is_it(path))?;
        Some((path, 1))
    }

    fn find(&self, part: &str, folder: &str) -> Option<Place<'_>> {
        let mut files = self
            .files
            .iter()
            .filter(|(path, _)| path.starts_with(folder) && path != MANIFEST);
        files.find_map(|(path, text)| {
            let (line, _) = (1..)
                .zip(text.lines())
                .find(|(_, line)| line.contains(part))?;
            Some((path.as_str(), line))
        })
    }
}

/// What stands in quotes, and what Odoo names after a colon.
fn quoted_in(message: &str) -> Vec<&str> {
    let patterns = [
        regex!(r#""([^"]+)""#),
        regex!(r"'([^']+)'"),
        regex!(r"(?:widget|bundle|template|[Ii]nvalid field(?: name)?):? +([\w.@/-]+)"),
        regex!(r"\w+\.(\w+_\w+)\b"),
    ];
    let all = patterns
        .into_iter()
        .flat_map(|pattern| pattern.captures_iter(message));
    all.filter_map(|found| Some(found.get(1)?.as_str()))
        .collect()
}

fn widget_missed_in(message: &str) -> Option<&str> {
    message
        .strip_prefix("Missing widget:")?
        .split_whitespace()
        .next()
}
