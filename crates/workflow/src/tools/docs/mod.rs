//! `odoo_docs`: checking, starting and building a module's manual.

mod pictures;

use std::fs;
use std::path::{Path, PathBuf};

use odoo_source::addons::{self, Library, MANIFEST, Module};
use odoo_source::checks::manual::{NO_MANIFEST, is_blocking};
use odoo_source::checks::{self, Finding, security};
use odoo_source::manual::build::{self, BuiltFile, Standing};
use odoo_source::manual::{EXPECTED, Expected, Fragment, INDEX, NEWS, scaffold};
use schemars::JsonSchema;
use sdd_base::{AtPath, refuse, text};
use serde::{Deserialize, Serialize};

use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::evidence::manuals::{self, Changed};
use crate::pipeline::spec::Check;
use crate::pipeline::{self, Spec};
use crate::project::language::{self, Language};
use crate::project::{pointers, specs};
use crate::sources;
use crate::store::files;
use crate::tools::tool::Tool;

pub struct Docs;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Check,
    Plan,
    Scaffold,
    Build,
    Report,
    Pictures,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Create,
    Bug,
}

impl From<Mode> for pipeline::Mode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Create => Self::Create,
            Mode::Bug => Self::Bug,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    module_dir: String,
    /// bug always owes a changelog entry.
    mode: Option<Mode>,
    /// Such as en or es.
    language: Option<String>,
    /// For report: write docs-report.md in this spec.
    spec_id: Option<String>,
    /// Ids of static-layer criteria that an approved check proves.
    #[serde(default)]
    criteria: Vec<String>,
    /// How many findings the text skips.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    ok: bool,
    operation: Operation,
    findings: Vec<Finding>,
    summary: String,
    /// The files that were written.
    artifacts: Vec<String>,
    detail: String,
}

impl Tool for Docs {
    const NAME: &str = "odoo_docs";
    const DESCRIPTION: &str = "A module's documentation in OCA's layout. check finds what is \
        missing in readme/, the version and the changelog; plan lists the fragments; scaffold \
        starts the missing ones from the source, for you to finish; build compiles them into \
        README.rst and index.html; pictures adds the screenshots of smoke to them; report gives a verdict.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Check | Operation::Plan | Operation::Report => Effect::Nothing,
            operation @ (Operation::Scaffold | Operation::Build | Operation::Pictures) => {
                let module = arguments.text_or_empty("module_dir");
                Effect::Source(format!("odoo_docs {} in {module}", text::word(operation)))
            }
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::folder(cx, "module_dir", &params.module_dir)?;
        if !addons::is_module(&dir) {
            return Ok(no_module(cx, params, &dir));
        }
        if params.operation != Operation::Check && !params.criteria.is_empty() {
            refuse!(
                "{} proves no criterion. Pass criteria to check.",
                text::word(params.operation)
            );
        }
        let report_spec = ReportSpec::named_by(cx, params)?;
        if let Some(spec) = &report_spec
            && !spec.dir.is_dir()
        {
            return Ok(no_spec(cx, params, spec.id));
        }
        foreign::ask_about_files(cx, None)?;
        write_and_check(cx, params, &dir, report_spec.as_ref())
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        Output::new(cx, params, vec![error.to_string()], Vec::new())
    }
}

impl Output {
    /// A result that is not ok, and has written nothing. The first line is its summary.
    fn new(cx: &Context, params: &Params, lines: Vec<String>, findings: Vec<Finding>) -> Self {
        let detail = findings::page(cx, &lines.join("\n"), &findings, params.offset);
        Self {
            ok: false,
            operation: params.operation,
            findings,
            summary: lines.into_iter().next().unwrap_or_default(),
            artifacts: Vec::new(),
            detail,
        }
    }
}

fn no_module(cx: &Context, params: &Params, dir: &Path) -> Output {
    let (rule, missing) = if dir.is_dir() {
        (NO_MANIFEST, MANIFEST)
    } else {
        (security::NO_PATH, "such folder")
    };
    let message = format!("There is no {missing}.");
    let hint = "Give one module's folder, from the project's root.";
    let finding = Finding::new(rule, &params.module_dir, 0, message, hint);
    let lines = vec!["NOT OK: this is no module.".to_owned()];
    Output::new(cx, params, lines, vec![finding])
}

fn no_spec(cx: &Context, params: &Params, id: &str) -> Output {
    let id = text::quote(id, 200);
    let line = format!("There is no spec {id}. sdd_phase operation=status lists them.");
    Output {
        summary: "spec not found".to_owned(),
        ..Output::new(cx, params, vec![line], Vec::new())
    }
}

/// The spec in whose folder a report is to be written.
struct ReportSpec<'a> {
    id: &'a str,
    dir: PathBuf,
}

impl<'a> ReportSpec<'a> {
    fn named_by(cx: &Context, params: &'a Params) -> Result<Option<Self>> {
        match findings::given(params.spec_id.as_deref()) {
            Some(id) if params.operation == Operation::Report => {
                let dir = specs::dir(&cx.project, id)?;
                Ok(Some(Self { id, dir }))
            }
            _ => Ok(None),
        }
    }
}

/// Every operation ends with the check, so that its result says what is still missing.
fn write_and_check(
    cx: &Context,
    params: &Params,
    dir: &Path,
    report_spec: Option<&ReportSpec>,
) -> Result<Output> {
    let Language { code, origin } = language::of_manuals(&cx.project, params.language.as_deref());
    let language_line = format!("Language: {code}, from {origin}.");
    let mut lines = Vec::new();
    let mut artifacts = Artifacts::default();
    if matches!(
        params.operation,
        Operation::Scaffold | Operation::Build | Operation::Pictures
    ) {
        artifacts = write(cx, dir, params.operation, &code)?;
        lines.push(format!(
            "Wrote: {}. {language_line}",
            text::list(&artifacts.written, 12)
        ));
        for path in &artifacts.left_alone {
            lines.push(format!(
                "{path} was left alone: it was written or edited by someone else. Delete it to \
                 have it built."
            ));
        }
    }

    let claim = Claim::on_source(cx, &params.criteria, dir, |dir| Check::Documented { dir })?;
    let found = check(cx, params, dir, report_spec)?;
    let is_approved = !found.iter().any(is_blocking);
    let verdict = manuals::verdict(&found);
    lines.insert(0, format!("Verdict: {verdict}. {}.", checks::tally(&found)));
    if let Some(claim) = claim {
        lines.push(claim.record_outcome(cx, None, is_approved.into()));
    }
    if params.operation == Operation::Plan {
        lines.push(language_line);
        lines.extend(EXPECTED.map(|Expected { name, kind }| describe_fragment(dir, name, kind)));
    }
    if let Some(spec) = report_spec {
        cx.project.require_writable()?;
        let path = cx.project.show(&spec.dir.join(manuals::REPORT));
        let report = manuals::report(&addons::name_of(dir, ""), &found);
        if manuals::save_report(&spec.dir, &report)? {
            artifacts.written.push(path);
        } else {
            lines.push(format!(
                "{path} was left alone, since someone else wrote it."
            ));
        }
    }

    let ok = match params.operation {
        Operation::Check | Operation::Plan => !found.iter().any(Finding::is_error),
        Operation::Scaffold => true,
        Operation::Build | Operation::Pictures => artifacts.left_alone.is_empty(),
        Operation::Report => is_approved,
    };
    Ok(Output {
        ok,
        artifacts: artifacts.written,
        ..Output::new(cx, params, lines, found)
    })
}

fn describe_fragment(dir: &Path, name: &str, kind: &str) -> String {
    let Some(fragment) = Fragment::find(dir, name) else {
        return format!("readme/{name}.md ({kind}): MISSING");
    };
    let state = if fragment.is_scaffold() {
        "SCAFFOLD ONLY"
    } else {
        "present"
    };
    format!("{} ({kind}): {state}", fragment.path)
}

/// As DONE would, where the module is part of the spec's change.
fn check(
    cx: &Context,
    params: &Params,
    dir: &Path,
    report_spec: Option<&ReportSpec>,
) -> Result<Vec<Finding>> {
    let mode = params.mode.map(pipeline::Mode::from);
    let Some(spec) = writing_spec(cx, report_spec) else {
        return manuals::check(cx, dir, mode, None);
    };
    let change = Change::of(&cx.project, &spec, cx.cancel())?;
    let root = &cx.project.root;
    let changed = change
        .modules
        .iter()
        .find(|module| root.join(&module.dir) == dir)
        .map(|module| Changed {
            spec: &spec,
            module,
        });
    manuals::check(cx, dir, mode, changed)
}

/// The report's spec, else the conversation's, if it is in a writing phase.
fn writing_spec(cx: &Context, report_spec: Option<&ReportSpec>) -> Option<Spec> {
    let id = match report_spec {
        Some(spec) => spec.id.to_owned(),
        None => pointers::current(&cx.project).spec_id?,
    };
    let spec = Spec::load(&cx.project, &id).ok()?;
    spec.state.phase.is_writing().then_some(spec)
}

/// The files that an operation has written, or would have written.
#[derive(Default)]
struct Artifacts {
    written: Vec<String>,
    /// Someone else wrote or edited these, so they were not replaced.
    left_alone: Vec<&'static str>,
}

impl Artifacts {
    fn write(&mut self, dir: &Path, path: &str, text: &str) -> Result<()> {
        let file = dir.join(path);
        files::refuse_links(dir, &file)?;
        fs::create_dir_all(file.parent().unwrap_or(dir)).at("create", &file)?;
        files::write_keeping_mode(&file, text)?;
        self.written.push(path.to_owned());
        Ok(())
    }
}

fn write(cx: &Context, dir: &Path, operation: Operation, language: &str) -> Result<Artifacts> {
    findings::require_own(cx, dir)?;
    let pictures = match operation {
        Operation::Pictures => pictures::add(cx, dir)?,
        _ => Vec::new(),
    };
    let mut artifacts = sources::with_module(cx, dir, |library, module| {
        if !module.manifest.is_readable() {
            refuse!("{MANIFEST} cannot be read, so nothing was written. odoo_validate says where.");
        }
        if operation == Operation::Scaffold {
            write_scaffold(dir, library, module, language)
        } else {
            write_compiled(dir, module, language)
        }
    })??;
    artifacts.written.extend(pictures);
    Ok(artifacts)
}

/// Writes only what is missing: the fragments, the folder for news, and the index page.
fn write_scaffold(
    dir: &Path,
    library: &Library,
    module: &Module,
    language: &str,
) -> Result<Artifacts> {
    let mut artifacts = Artifacts::default();
    for Expected { name, .. } in EXPECTED {
        if Fragment::find(dir, name).is_none() {
            let text = scaffold::fragment(library, module, name, language);
            artifacts.write(dir, &format!("readme/{name}.md"), &text)?;
        }
    }
    let news = dir.join(NEWS);
    files::refuse_links(dir, &news)?;
    fs::create_dir_all(&news).at("create", &news)?;
    for BuiltFile { path, text } in build::compile(module, language)? {
        if path == INDEX && matches!(build::standing(&dir.join(path)), Standing::Absent) {
            artifacts.write(dir, path, &text)?;
        }
    }
    Ok(artifacts)
}

fn write_compiled(dir: &Path, module: &Module, language: &str) -> Result<Artifacts> {
    if Fragment::find(dir, "DESCRIPTION").is_none() {
        refuse!("There is no readme/DESCRIPTION.md to build from. operation=scaffold starts it.");
    }
    let mut artifacts = Artifacts::default();
    for BuiltFile { path, text } in build::compile(module, language)? {
        match build::standing(&dir.join(path)) {
            Standing::Authored => artifacts.left_alone.push(path),
            _ => artifacts.write(dir, path, &text)?,
        }
    }
    Ok(artifacts)
}
