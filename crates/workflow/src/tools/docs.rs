use std::path::Path;

use odoo_source::addons::{
    MANIFEST, {self},
};
use odoo_source::checks::manual::{NO_MANIFEST, is_blocking};
use odoo_source::checks::{
    Finding, security, {self},
};
use odoo_source::manual::build::{
    Standing, {self},
};
use odoo_source::manual::{EXPECTED, Fragment, INDEX, NEWS, scaffold};
use schemars::JsonSchema;
use sdd_base::{AtPath, refuse, text};
use serde::{Deserialize, Serialize};

use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::change::Change;
use crate::pipeline::claim::Claim;
use crate::pipeline::evidence::Check;
use crate::pipeline::{Spec, manuals};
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
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Create,
    Bug,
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
    const DESCRIPTION: &str = "A module's documentation in OCA's layout. check finds what is missing in readme/, the version and the changelog; plan lists \
        the fragments; scaffold starts the missing ones from the source, for you to finish; build compiles them into README.rst and index.html; \
        report gives a verdict. DONE runs the check itself.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Check | Operation::Plan | Operation::Report => Effect::Nothing,
            operation @ (Operation::Scaffold | Operation::Build) => {
                let module = arguments.text_or_empty("module_dir");
                Effect::Source(format!("odoo_docs {} in {module}", text::word(operation)))
            }
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::folder(cx, "module_dir", &params.module_dir)?;
        if !addons::is_module(&dir) {
            let (rule, what) = if dir.is_dir() {
                (NO_MANIFEST, MANIFEST)
            } else {
                (security::NO_PATH, "such folder")
            };
            let found = Finding::new(
                rule,
                &params.module_dir,
                0,
                format!("There is no {what}."),
                "Give one module's folder, from the project's root.",
            );
            return Ok(output(
                cx,
                params,
                false,
                vec!["NOT OK: this is no module.".to_owned()],
                vec![found],
                Vec::new(),
            ));
        }
        if params.operation != Operation::Check && !params.criteria.is_empty() {
            refuse!(
                "{} proves no criterion. Pass criteria to check.",
                text::word(params.operation)
            );
        }
        let spec_id = params
            .spec_id
            .as_deref()
            .filter(|id| !id.is_empty() && params.operation == Operation::Report);
        let spec_dir = spec_id.map(|id| specs::dir(&cx.project, id)).transpose()?;
        if spec_dir.as_ref().is_some_and(|dir| !dir.is_dir()) {
            let detail = format!(
                "There is no spec {}. sdd_phase operation=status lists them.",
                text::quote(spec_id.unwrap_or_default(), 200)
            );
            return Ok(Output {
                summary: "spec not found".to_owned(),
                ..Self::refused(cx, params, &Error::Refused(detail))
            });
        }
        foreign::settle(cx, None)?;
        let (language, whence) =
            crate::project::language::of_manuals(&cx.project, params.language.as_deref());
        let (mut lines, mut artifacts, mut left) = (Vec::new(), Vec::new(), Vec::new());
        if matches!(params.operation, Operation::Scaffold | Operation::Build) {
            findings::require_own(cx, &dir)?;
            (artifacts, left) = write(cx, &dir, &language, params.operation)?;
            lines.push(format!(
                "Wrote: {}. Language: {language}, from {whence}.",
                text::list(&artifacts, 12)
            ));
            lines.extend(left.iter().map(|path| {
                format!("{path} was left alone: it was written or edited by someone else. Delete it to have it built.")
            }));
        }
        let claim = Claim::on_source(cx, &params.criteria, &dir, |dir| Check::Documented { dir })?;
        let found = check(cx, params, &dir, spec_id)?;
        let (verdict, is_approved) = (manuals::verdict(&found), !found.iter().any(is_blocking));
        lines.insert(0, format!("Verdict: {verdict}. {}.", checks::tally(&found)));
        lines.extend(claim.map(|claim| claim.record(cx, None, is_approved)));
        if params.operation == Operation::Plan {
            lines.push(format!("Language: {language}, from {whence}."));
            lines.extend(
                EXPECTED
                    .iter()
                    .map(|(name, kind)| match Fragment::find(&dir, name) {
                        Some(one) => {
                            format!(
                                "{} ({kind}): {}",
                                one.path,
                                if one.is_scaffold() {
                                    "SCAFFOLD ONLY"
                                } else {
                                    "present"
                                }
                            )
                        }
                        None => format!("readme/{name}.md ({kind}): MISSING"),
                    }),
            );
        }
        if let Some(spec_dir) = spec_dir {
            cx.project.require_writable()?;
            let path = cx.project.show(&spec_dir.join(manuals::REPORT));
            match manuals::save_report(
                &spec_dir,
                &manuals::report(&addons::name_of(&dir, ""), &found),
            )? {
                true => artifacts.push(path),
                false => lines.push(format!(
                    "{path} was left alone, since someone else wrote it."
                )),
            }
        }
        let ok = match params.operation {
            Operation::Check | Operation::Plan => !found.iter().any(Finding::is_error),
            Operation::Scaffold => true,
            Operation::Build => left.is_empty(),
            Operation::Report => is_approved,
        };
        Ok(output(cx, params, ok, lines, found, artifacts))
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        output(
            cx,
            params,
            false,
            vec![error.to_string()],
            Vec::new(),
            Vec::new(),
        )
    }
}

fn output(
    cx: &Context,
    params: &Params,
    ok: bool,
    lines: Vec<String>,
    findings: Vec<Finding>,
    artifacts: Vec<String>,
) -> Output {
    let detail = findings::page(cx, &lines.join("\n"), &findings, params.offset);
    Output {
        ok,
        operation: params.operation,
        findings,
        summary: lines.into_iter().next().unwrap_or_default(),
        artifacts,
        detail,
    }
}

/// As DONE would, where the module is part of the spec's change.
fn check(cx: &Context, params: &Params, dir: &Path, spec_id: Option<&str>) -> Result<Vec<Finding>> {
    let id = spec_id
        .map(str::to_owned)
        .or_else(|| pointers::current(&cx.project).spec_id);
    let spec = id
        .and_then(|id| Spec::load(&cx.project, &id).ok())
        .filter(|spec| spec.state.phase.is_writing());
    let change = spec
        .as_ref()
        .map(|spec| Change::of(&cx.project, spec, cx.cancel()))
        .transpose()?;
    let module = change
        .iter()
        .flat_map(|change| &change.modules)
        .find(|module| cx.project.root.join(&module.dir) == dir);
    manuals::check(
        cx,
        dir,
        params.mode == Some(Mode::Bug),
        spec.as_ref().zip(module),
    )
}

/// The files that it wrote, and those that it would not replace.
fn write(
    cx: &Context,
    dir: &Path,
    language: &str,
    operation: Operation,
) -> Result<(Vec<String>, Vec<&'static str>)> {
    let put = |path: &str, text: &str| {
        let file = dir.join(path);
        files::refuse_links(dir, &file)?;
        std::fs::create_dir_all(file.parent().unwrap_or(dir)).at("create", &file)?;
        files::write_keeping_mode(&file, text).map(|()| path.to_owned())
    };
    sources::with_module(cx, dir, |library, module| {
        let (mut written, mut left) = (Vec::new(), Vec::new());
        if !module.manifest.is_readable() {
            refuse!("{MANIFEST} cannot be read, so nothing was written. odoo_validate says where.");
        } else if operation == Operation::Scaffold {
            for (name, _) in EXPECTED
                .iter()
                .filter(|(name, _)| Fragment::find(dir, name).is_none())
            {
                written.push(put(
                    &format!("readme/{name}.md"),
                    &scaffold::fragment(library, module, name, language),
                )?);
            }
            files::refuse_links(dir, &dir.join(NEWS))?;
            std::fs::create_dir_all(dir.join(NEWS)).at("create", &dir.join(NEWS))?;
        } else if Fragment::find(dir, "DESCRIPTION").is_none() {
            refuse!(
                "There is no readme/DESCRIPTION.md to build from. operation=scaffold starts it."
            );
        }
        for (path, text) in build::compile(module, language)? {
            match (operation, build::standing(&dir.join(path))) {
                (Operation::Build, Standing::Authored) => left.push(path),
                (Operation::Build, _) => written.push(put(path, &text)?),
                (_, Standing::Absent) if path == INDEX => written.push(put(path, &text)?),
                _ => {}
            }
        }
        Ok((written, left))
    })?
}
