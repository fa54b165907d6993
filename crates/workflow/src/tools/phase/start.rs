//! `operation=start`: from a request to the first approval, in one call.

use odoo_source::addons;
use sdd_base::digest::Digest;
use sdd_base::{refuse, text};

use super::drafting;
use super::params::Params;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::outline::{Acceptance, Outline};
use crate::pipeline::documents::{Texts, content};
use crate::pipeline::gates::{advance, autonomy};
use crate::pipeline::spec::{Step, languages, lessons};
use crate::pipeline::{Document, Mode, Phase, Spec};
use crate::project::config::DocumentationPolicy;
use crate::project::language;
use crate::tools::{findings, status, tests};

const WRITTEN: [Document; 2] = [Document::Spec, Document::TestPlan];

/// With neither `detail` nor criteria, it puts the drafts to the person as they are on disk.
pub fn start(cx: &Context, id: &str, params: &Params, detail: &str) -> Result<Step> {
    let project = &cx.project;
    project.require_writable()?;
    drafting::require_languages(params)?;
    let existing = Spec::load(project, id).ok();
    let Some(mode) = params.mode.or_else(|| existing.as_ref()?.state.mode) else {
        refuse!("start needs mode: create, bug, port or functional.");
    };
    let folders = module_folders(cx, mode, params)?;
    let has_request = !detail.trim().is_empty() || !params.acceptance.is_empty();
    let drafts = if has_request || existing.is_none() {
        let acceptance = acceptance_of(cx, mode, params, &folders)?;
        Some(write_drafts(cx, id, mode, params, detail, &acceptance)?)
    } else {
        None
    };
    Spec::init(project, id, Some(mode))?;
    let spec = Spec::update(project, id, |spec| {
        if mode == Mode::Port && !folders.is_empty() {
            // They are part of the change, whether or not the agent edits them.
            spec.state.modules = folders.iter().cloned().collect();
        }
        store(spec, mode, params, drafts)
    })?;
    spec.declare(project)?;

    let mut lines = vec![format!("The documents are in {}.", project.show(&spec.dir))];
    let approved = pass_gates(cx, &spec)?;
    lines.push(approved.detail);
    if mode == Mode::Bug {
        for folder in &folders {
            lines.push(note_present_faults(cx, folder)?);
        }
    }
    lines.extend(advice(cx, &spec));
    let spec = Spec::load(project, id)?;
    Ok(Step::new(spec, lines.join("\n")))
}

/// The folders in `module_dir`, from the project's root.
fn module_folders(cx: &Context, mode: Mode, params: &Params) -> Result<Vec<String>> {
    let Some(typed) = findings::given(params.module_dir.as_deref()) else {
        return Ok(Vec::new());
    };
    if mode.has_design() {
        refuse!("Only a bug or a port takes module_dir. Leave it out. Nothing was done.");
    }
    let mut folders = Vec::new();
    for one in typed.split(',') {
        let dir = findings::module_folder(cx, one.trim())?;
        let Some(folder) = findings::in_project(cx, &dir) else {
            refuse!(
                "{} is outside the project. Copy the module into it first.",
                dir.display()
            );
        };
        folders.push(folder);
    }
    Ok(folders)
}

fn acceptance_of(
    cx: &Context,
    mode: Mode,
    params: &Params,
    folders: &[String],
) -> Result<Vec<Acceptance>> {
    if mode == Mode::Port && params.acceptance.is_empty() {
        if folders.is_empty() {
            refuse!(
                "A port needs module_dir, with the folder of each module, as \"addons/a,addons/b\". \
                 Nothing was done."
            );
        }
        let name_of = |folder: &String| addons::name_of(&cx.project.root, folder);
        return Ok(Acceptance::of_port(&Vec::from_iter(
            folders.iter().map(name_of),
        )));
    }
    let mut acceptance = params.acceptance.clone();
    for criterion in &mut acceptance {
        criterion.text = cx.redactor.known(&criterion.text).into_owned();
    }
    Ok(acceptance)
}

/// Refuses, before anything is saved, if the person could not be asked to approve them.
fn write_drafts(
    cx: &Context,
    id: &str,
    mode: Mode,
    params: &Params,
    detail: &str,
    acceptance: &[Acceptance],
) -> Result<Texts> {
    if acceptance.is_empty() || detail.trim().is_empty() {
        refuse!(
            "start needs detail, which says what is asked for and why, and acceptance, a list \
             of {{text, layer}}. Nothing was done."
        );
    }
    let outline = Outline {
        id,
        detail,
        acceptance,
        version: server_version(cx, params),
    };
    let drafts = Texts::from([
        (Document::Spec, outline.spec()?),
        (Document::TestPlan, outline.test_plan()),
    ]);
    let gaps = content::gaps(Document::Spec, &drafts, mode, &cx.project.config);
    if !gaps.is_empty() {
        refuse!(
            "Nothing was done. Add these to detail, each under its English heading, and call again:\n- {}",
            gaps.join("\n- ")
        );
    }
    Ok(drafts)
}

/// `None` without an answer from a granted server. A spec that needs it then asks for it in `detail`.
fn server_version(cx: &Context, params: &Params) -> Option<String> {
    let version = cx.client().ok()?.version().ok()?.name;
    Some(match params.licensed {
        Some(edition) => format!("{version}, {}", text::word(edition)),
        None => version,
    })
}

fn store(spec: &mut Spec, mode: Mode, params: &Params, drafts: Option<Texts>) -> Result<()> {
    spec.require_open()?;
    if spec.baseline.is_approved(Document::Spec) || spec.state.phase > Phase::ReadSpec {
        refuse!(
            "Spec {} is approved already, and only operation=amend changes it. {}",
            spec.id,
            spec.next_step()
        );
    }
    drafting::store_choices(spec, mode, params);
    let is_replacing = drafts.is_some();
    if let Some(drafts) = drafts {
        require_no_edits(spec)?;
        spec.documents.extend(drafts);
    }
    languages::add_to_drafts(spec);
    if is_replacing {
        spec.state.drafted = Some(digest_of_drafts(spec));
    }
    spec.state.spec_loaded = true;
    spec.state.enter(Phase::ReadSpec);
    Ok(())
}

fn require_no_edits(spec: &Spec) -> Result<()> {
    let is_template = |document: &Document| {
        spec.documents[document] == document.template(spec.state.mode(), &spec.id)
    };
    if WRITTEN.iter().all(is_template) || spec.state.drafted == Some(digest_of_drafts(spec)) {
        return Ok(());
    }
    refuse!(
        "spec.md or test-plan.md has been edited, and start would replace that text. Correct the \
         files themselves, then call start without detail and acceptance."
    )
}

fn digest_of_drafts(spec: &Spec) -> Digest {
    Digest::of_parts(WRITTEN.iter().map(|document| &spec.documents[document]))
}

/// Goes as far as one approval reaches. Its detail says what that approval has opened.
fn pass_gates(cx: &Context, spec: &Spec) -> Result<Step> {
    let mut step = advance::advance(cx, &spec.id, Phase::Architecture)?;
    if !spec.state.mode().has_design() {
        let writing = advance::advance(cx, &spec.id, Phase::WriteCode)?;
        step = Step::new(writing.spec, format!("{} {}", step.detail, writing.detail));
    }
    step.spec.declare(&cx.project)?;
    Ok(step)
}

/// Smoke before the first edit lets `finish` tell the module's old faults from new ones.
fn note_present_faults(cx: &Context, dir: &str) -> Result<String> {
    let outcome = cx
        .client()
        .and_then(|client| tests::smoke_before_work(cx, &client, dir));
    cx.cancel().check()?;
    Ok(match outcome {
        Ok(faults) if faults.is_empty() => "Smoke finds no fault before the fix.".to_owned(),
        Ok(faults) => format!(
            "Smoke finds these faults before the fix, and finish will not stop for them: {}",
            text::list(faults.iter().map(|fault| text::quote(fault, 200)), 5)
        ),
        Err(why) => format!("The module's present faults could not be noted. {why}"),
    })
}

fn advice(cx: &Context, spec: &Spec) -> Vec<String> {
    let project = &cx.project;
    let mode = spec.state.mode();
    let mut lines = Vec::new();
    let needs_changelog = project.config.documentation_policy == DocumentationPolicy::Required;
    match mode {
        Mode::Functional => lines.push(format!(
            "The runbook's language is {}. For another, set documentationLanguage with odoo_config.",
            language::of_manuals(project, None).code
        )),
        Mode::Create | Mode::Port => lines.push(status::references(project)),
        Mode::Bug => {}
    }
    if needs_changelog && !mode.has_design() {
        let kind = if mode == Mode::Bug { "bugfix" } else { "misc" };
        lines.push(format!(
            "Add a changelog entry: one sentence in the module's readme/newsfragments/+<name>.{kind}."
        ));
    }
    if cx.is_autonomous() {
        lines.push(autonomy::outlook(cx, Some(mode)));
    }
    lines.extend(lessons::related(project, spec));
    lines
}
