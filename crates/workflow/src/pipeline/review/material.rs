//! What a reviewer is given, and how deep it is to look.

use std::collections::BTreeSet;
use std::time::Duration;

use odoo_source::addons::{
    FileKind, {self},
};
use sdd_base::digest::Digest;
use sdd_base::text;
use similar::{ChangeTag, TextDiff};

use super::rounds::{Depth, Round, Subject};
use crate::checkpoint::{
    Entry, Packs, {self},
};
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::host::Brief;
use crate::pipeline::change::{
    Change, {self},
};
use crate::pipeline::evidence::Standing;
use crate::pipeline::flaws::Flaws;
use crate::pipeline::{Document, Spec};
use crate::project::Project;

const LIGHT_LINES: usize = 40;
const HEAVY_LINES: usize = 400;
const MAX_DIFF_CHARS: usize = 120_000;
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_FINDINGS: usize = 60;

#[derive(Default)]
struct Diff {
    text: String,
    /// Changed files that are not in `text`.
    left_out: Vec<String>,
    lines: usize,
    touches_access: bool,
}

impl Diff {
    fn add(&mut self, name: &str, lines: usize, text: &str) {
        self.lines += lines;
        if self.text.len() + text.len() <= MAX_DIFF_CHARS {
            self.text += text;
        } else {
            self.left_out.push(format!("{name} (the diff is too long)"));
        }
    }

    fn add_files(&mut self, cx: &Context, spec: &Spec, change: &Change) -> Result<()> {
        let (project, packs) = (&cx.project, Packs::open(&cx.project)?);
        let base = change::base_tree(project, spec);
        for module in &change.modules {
            let now = checkpoint::scan_module(project, &module.dir, cx.cancel())?;
            let entries = base.under(&module.dir).iter().chain(now.under(&module.dir));
            for path in entries
                .map(|entry| entry.path.as_str())
                .collect::<BTreeSet<_>>()
            {
                let (old, new) = (base.get(path), now.get(path));
                let is_prose = addons::kind_of(path[module.dir.len()..].trim_start_matches('/'))
                    == FileKind::Prose;
                if is_prose || old.map(|entry| entry.digest) == new.map(|entry| entry.digest) {
                    continue;
                }
                let old = text_of(old, |entry| packs.bytes(&entry.digest));
                let Some((old, new)) =
                    old.zip(text_of(new, |_| std::fs::read(project.root.join(path))))
                else {
                    self.left_out
                        .push(format!("{path} (not text, or too large)"));
                    continue;
                };
                let diff = TextDiff::configure()
                    .timeout(Duration::from_secs(1))
                    .diff_lines(&old, &new);
                let changed: Vec<_> = diff
                    .iter_all_changes()
                    .filter(|line| line.tag() != ChangeTag::Equal)
                    .collect();
                let access = text::regex!(
                    r"security/|controllers/|ir\.(model\.)?access|ir\.rule|sudo\(|\.execute\(|groups|route\("
                );
                self.touches_access |= access.is_match(path)
                    || changed.iter().any(|line| access.is_match(line.value()));
                let unified = diff
                    .unified_diff()
                    .header(&format!("a/{path}"), &format!("b/{path}"))
                    .to_string();
                self.add(path, changed.len(), &unified);
            }
        }
        Ok(())
    }

    fn add_batches(&mut self, run: &Run) {
        for record in run
            .ops
            .iter()
            .filter(|record| record.stands() && !record.lines.is_empty())
        {
            let name = format!(
                "batch {} on {}: {}",
                record.batch_id, record.target_name, record.intent
            );
            self.touches_access |= record.touches_access;
            self.add(
                &name,
                record.lines.len(),
                &format!("{name}\n  {}\n", record.lines.join("\n  ")),
            );
        }
    }

    fn depth(&self) -> Depth {
        match self.lines {
            HEAVY_LINES.. => Depth::Heavy,
            ..=LIGHT_LINES if !self.touches_access && self.left_out.is_empty() => Depth::Light,
            _ => Depth::Standard,
        }
    }
}

/// A file that is not there is empty.
fn text_of(
    entry: Option<&Entry>,
    read: impl FnOnce(&Entry) -> std::io::Result<Vec<u8>>,
) -> Option<String> {
    let Some(entry) = entry else {
        return Some(String::new());
    };
    let bytes = (entry.bytes <= MAX_FILE_BYTES).then(|| read(entry).ok())??;
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

pub fn subject(project: &Project, spec: &Spec, change: &Change) -> Result<Subject> {
    let run = Run::load(project, &spec.id)?;
    let checks = spec
        .evidence
        .criteria
        .iter()
        .map(|(id, record)| format!("{id} {}", record.check.digest()));
    let batches = run
        .ops
        .iter()
        .filter(|record| record.stands())
        .flat_map(|record| record.lines.iter().cloned());
    let parts = [change.digest.to_string()]
        .into_iter()
        .chain(spec.document_digests().into_values());
    Ok(Subject {
        work: Digest::of_parts(parts.chain(batches)),
        checks: Digest::of_parts(checks),
    })
}

fn checks(project: &Project, spec: &Spec, change: &Change) -> String {
    let lines = spec.planned().0.into_iter().map(|planned| {
        let check = match (
            spec.evidence.record_of(&planned),
            spec.standing(&planned, change, project),
        ) {
            (Some(record), _) => {
                let history = match (record.failed_first(), record.replaced_a_failure()) {
                    (true, _) => "; it failed before",
                    (_, true) => "; it replaced another check that failed",
                    _ => "; it was never seen to fail",
                };
                format!("the plugin saw that {}{history}", record.check)
            }
            (None, Standing::Proven) => {
                format!("the author typed pass for: {}", planned.row.scenario)
            }
            (None, _) => format!("the person will check it: {}", planned.row.scenario),
        };
        format!(
            "{} {}\n  Check: {check}\n",
            planned.criterion.id,
            text::quote(&planned.criterion.text, 2000)
        )
    });
    lines.collect()
}

fn history(rounds: &[Round]) -> String {
    let lines = rounds.iter().flat_map(|round| {
        [round.headline()]
            .into_iter()
            .chain(round.findings.objections())
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Adds the material to the reviewer's brief, and returns the depth that it asks for.
pub fn fill(
    brief: &mut Brief,
    cx: &Context,
    spec: &Spec,
    change: &Change,
    answer: &str,
) -> Result<Depth> {
    let mut diff = Diff::default();
    diff.add_files(cx, spec, change)?;
    diff.add_batches(&Run::load(&cx.project, &spec.id)?);
    let depth = diff.depth();
    let how = match depth {
        Depth::Light => {
            "Judge from the diff and the checks. Open a file only where the diff leaves a doubt."
        }
        Depth::Standard => "Read each changed file whole, and the tests that serve as checks.",
        Depth::Heavy => {
            "Read each changed file whole, the tests that serve as checks, and the code that calls or is extended by the change. \
             Follow each way in, from route or button to the database, as each group of users."
        }
    };
    brief.say(&format!(
        "Depth: {}. {how} Judge the check of each criterion.",
        text::word(depth)
    ));
    for document in Document::ALL
        .into_iter()
        .filter(|document| depth != Depth::Light || *document == Document::Spec)
    {
        brief.attach(document.file(), &spec.documents[&document]);
    }
    let flaws = Flaws::of(cx, spec, change)?.new;
    let mut findings: Vec<_> = flaws
        .iter()
        .take(MAX_FINDINGS)
        .map(|flaw| flaw.headline())
        .collect();
    findings.extend(
        (flaws.len() > MAX_FINDINGS).then(|| format!("and {} more", flaws.len() - MAX_FINDINGS)),
    );
    brief.attach(
        "The criteria and their checks",
        &checks(&cx.project, spec, change),
    );
    brief.attach("The change", &diff.text);
    brief.attach(
        "Changed too, and left for you to open",
        &diff.left_out.join("\n"),
    );
    brief.attach("New findings of the security scan", &findings.join("\n"));
    brief.attach(
        "Earlier rounds; see whether each objection is met",
        &history(&spec.evidence.reviews),
    );
    brief.attach("The author's answer, which proves nothing", answer);
    Ok(depth)
}
