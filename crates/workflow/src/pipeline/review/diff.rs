//! The change as a diff for a reviewer, and how deep a review it needs.

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fs, io};

use odoo_source::addons::{self, FileKind};
use sdd_base::text::regex;
use similar::{ChangeTag, TextDiff};

use crate::checkpoint::{self, Entry, Packs, Tree};
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::pipeline::evidence::change::{self, Change};
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::rounds::Depth;

const LIGHT_LINES: usize = 40;
const HEAVY_LINES: usize = 400;
const MAX_DIFF_BYTES: usize = 120_000;
const MAX_FILE_BYTES: u64 = 1 << 20;
/// The unchanged lines on each side of an edit.
const USUAL_MARGIN: usize = 3;
const WIDE_MARGIN: usize = 150;

/// The changed files and the applied batches of a spec. What does not fit in the text is named, so
/// that nothing is hidden from the reviewer.
#[derive(Default)]
pub struct Diff {
    pub text: String,
    /// Changed files that are not in `text`, each with the reason.
    pub left_out: Vec<String>,
    margin: usize,
    changed_lines: usize,
    touches_access: bool,
}

impl Diff {
    pub fn of(cx: &Context, spec: &Spec, change: &Change) -> Result<Self> {
        Self::with_margin(cx, spec, change, USUAL_MARGIN)
    }

    /// For a reader who can open no file. It has much of the code around each edit, if that fits.
    pub fn wide(cx: &Context, spec: &Spec, change: &Change) -> Result<Self> {
        let wide = Self::with_margin(cx, spec, change, WIDE_MARGIN)?;
        if wide.left_out.is_empty() {
            return Ok(wide);
        }
        let usual = Self::of(cx, spec, change)?;
        let shows_more_files = usual.left_out.len() < wide.left_out.len();
        Ok(if shows_more_files { usual } else { wide })
    }

    fn with_margin(cx: &Context, spec: &Spec, change: &Change, margin: usize) -> Result<Self> {
        let mut diff = Self {
            margin,
            ..Self::default()
        };
        diff.add_modules(cx, spec, change)?;
        diff.add_batches(&Run::load(&cx.project, &spec.id)?);
        Ok(diff)
    }

    pub fn depth(&self) -> Depth {
        match self.changed_lines {
            HEAVY_LINES.. => Depth::Heavy,
            ..=LIGHT_LINES if !self.touches_access && self.left_out.is_empty() => Depth::Light,
            _ => Depth::Standard,
        }
    }

    fn add_modules(&mut self, cx: &Context, spec: &Spec, change: &Change) -> Result<()> {
        let project = &cx.project;
        let packs = Packs::open(project)?;
        let base = change::base_tree(project, spec);
        for module in &change.modules {
            let now = checkpoint::scan_module(project, &module.dir, cx.cancel())?;
            for path in changed_code_files(&module.dir, &base, &now) {
                let old = text_of(base.get(path), |entry| packs.bytes(&entry.digest));
                let new = text_of(now.get(path), |_| fs::read(project.root.join(path)));
                match (old, new) {
                    (Some(old), Some(new)) => self.add_file(path, &old, &new),
                    _ => self
                        .left_out
                        .push(format!("{path} (not text, or too large)")),
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &str, old: &str, new: &str) {
        let diff = TextDiff::configure()
            .timeout(Duration::from_secs(1))
            .diff_lines(old, new);
        let changed: Vec<_> = diff
            .iter_all_changes()
            .filter(|line| line.tag() != ChangeTag::Equal)
            .collect();
        if bears_on_access(path) || changed.iter().any(|line| bears_on_access(line.value())) {
            self.touches_access = true;
        }
        let unified = diff
            .unified_diff()
            .context_radius(self.margin)
            .header(&format!("a/{path}"), &format!("b/{path}"))
            .to_string();
        self.add_part(path, changed.len(), &unified);
    }

    fn add_batches(&mut self, run: &Run) {
        for record in &run.ops {
            if !record.is_in_effect() || record.lines.is_empty() {
                continue;
            }
            if record.touches_access {
                self.touches_access = true;
            }
            let name = format!(
                "batch {} on {}: {}",
                record.batch_id, record.target_name, record.intent
            );
            let text = format!("{name}\n  {}\n", record.lines.join("\n  "));
            self.add_part(&name, record.lines.len(), &text);
        }
    }

    fn add_part(&mut self, name: &str, changed_lines: usize, text: &str) {
        self.changed_lines += changed_lines;
        if self.text.len() + text.len() <= MAX_DIFF_BYTES {
            self.text += text;
        } else {
            self.left_out.push(format!("{name} (the diff is too long)"));
        }
    }
}

/// The files that have changed since the spec's work began, and that no [`Diff`] has: documentation,
/// translations, and files outside any module.
pub fn other_changed_files(cx: &Context, spec: &Spec) -> Result<BTreeSet<String>> {
    let project = &cx.project;
    let base = change::base_tree(project, spec);
    let now = checkpoint::scan(project, &[String::new()], cx.cancel())?;
    let mut others = changed_files("", &base, &now);
    for dir in change::module_dirs(&base).chain(change::module_dirs(&now)) {
        for path in changed_code_files(dir, &base, &now) {
            others.remove(path);
        }
    }
    let specs = spec.dir.parent().unwrap_or(&spec.dir);
    others.retain(|path| !project.root.join(path).starts_with(specs));
    Ok(others.into_iter().map(str::to_owned).collect())
}

/// The files under `dir` that were added, edited or deleted.
pub fn changed_files<'t>(dir: &str, base: &'t Tree, now: &'t Tree) -> BTreeSet<&'t str> {
    let digest_in = |tree: &Tree, path: &str| tree.get(path).map(|entry| entry.digest);
    let entries = base.under(dir).iter().chain(now.under(dir));
    let paths = entries.map(|entry| entry.path.as_str());
    paths
        .filter(|path| digest_in(base, path) != digest_in(now, path))
        .collect()
}

/// The files of a module that were added, edited or deleted, without its documentation and
/// translations.
fn changed_code_files<'t>(dir: &str, base: &'t Tree, now: &'t Tree) -> BTreeSet<&'t str> {
    let mut paths = changed_files(dir, base, now);
    paths.retain(|path| addons::kind_of(change::path_inside(dir, path)) != FileKind::Prose);
    paths
}

fn bears_on_access(path_or_line: &str) -> bool {
    let signs = regex!(concat!(
        r"security/|controllers/|ir\.(model\.)?access|ir\.rule",
        r"|sudo\(|\.execute\(|groups|route\(",
    ));
    signs.is_match(path_or_line)
}

/// A file that is not there is empty. `None` for one that is too large, or cannot be read as text.
fn text_of(
    entry: Option<&Entry>,
    read: impl FnOnce(&Entry) -> io::Result<Vec<u8>>,
) -> Option<String> {
    let Some(entry) = entry else {
        return Some(String::new());
    };
    if entry.bytes > MAX_FILE_BYTES {
        return None;
    }
    let bytes = read(entry).ok()?;
    if bytes.contains(&0) {
        return None;
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
