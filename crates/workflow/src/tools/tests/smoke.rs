//! `operation=smoke`: running smoke on a module, and what the model and the spec are told of it.

use std::collections::BTreeSet;
use std::path::Path;
use std::slice;

use odoo_client::{Client, modules};
use odoo_source::addons;
use odoo_source::checks::{Finding, Severity};
use sdd_base::disk::slashed;
use sdd_base::{refuse, text};

use super::progress::Progress;
use super::run::options::seconds_of;
use super::types::{Output, Params, Screenshot, StepFinding};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::freshness::{self, Lag};
use crate::pipeline::evidence::{claim, deployed};
use crate::pipeline::final_checks::{self, About, NOT_TRIED};
use crate::pipeline::spec::final_checks::{CheckResult, CheckState, StoredPicture};
use crate::pipeline::{Mode, Spec};
use crate::project::config::FinalCheck;
use crate::smoke::problem::Kind;
use crate::smoke::report::{FAULT_TITLE, Fault, Report};
use crate::smoke::{self, Subject};
use crate::tools::module::own::OwnModules;
use crate::tools::pictures::Album;
use crate::tools::{findings, page};

const NOT_TRIED_SHOWN: usize = 12;
const OTHER_FAULTS_SHOWN: usize = 5;

pub(super) fn smoke(cx: &Context, client: &Client, params: &Params, dir: &Path) -> Result<Output> {
    cx.project.require_writable()?;
    let own_folder = findings::in_project(cx, dir);
    let folder = own_folder.clone().unwrap_or_else(|| slashed(dir));
    let module = addons::name_of(&cx.project.root, &folder);
    require_installed(cx, client, &module, own_folder.as_ref())?;
    let work = match claim::open_spec(cx) {
        Ok(spec) => Some((Change::of(&cx.project, &spec, cx.cancel())?, spec)),
        Err(_) => None,
    };

    let subject = Subject {
        module: &module,
        dir: &folder,
        seconds: seconds_of(params)?,
        copy: None,
    };
    let mut progress = Progress::start(cx, params, &module);
    let mut report = smoke::run(cx, client, &subject, &mut |step| progress.say(step))?;
    for fault in report.faults.iter_mut().chain(&mut report.elsewhere) {
        fault.message = cx.redactor.suspected(&fault.message);
    }

    // The picture of a fault that is not this module's would pass for one of its own.
    if report.faults.is_empty() {
        report
            .pictures
            .retain(|picture| !picture.title.starts_with(FAULT_TITLE));
    }

    let mut album = Album::start(&cx.project, &module)?;
    let mut pictures = Vec::new();
    for picture in &report.pictures {
        pictures.push((
            picture.title.clone(),
            album.add(&picture.title, &picture.png)?,
        ));
    }
    let mut older = Vec::new();
    if let Some((change, spec)) = &work {
        older = take_older_faults(cx, spec, change, &module, &mut report)?;
        let about = About {
            spec: &spec.id,
            module: &module,
            code: change.digest,
            target: Some(client.target()),
        };
        final_checks::record(cx, about, FinalCheck::Smoke, result_of(&report, &older))?;
        Spec::update(&cx.project, &spec.id, |spec| {
            let stored = pictures.iter().filter_map(|(title, path)| {
                let file = slashed(path.strip_prefix(&spec.dir).ok()?);
                Some(StoredPicture {
                    title: title.clone(),
                    shows_fault: title.starts_with(FAULT_TITLE),
                    file,
                })
            });
            let stored = stored.collect();
            spec.evidence
                .final_checks
                .entry(module.clone())
                .or_default()
                .pictures = stored;
            Ok(())
        })?;
    }
    let screenshots = pictures.into_iter().map(|(title, path)| Screenshot {
        title,
        file: cx.project.show(&path),
    });
    Ok(output(cx, params, &report, &older, screenshots.collect()))
}

/// New code on a database that was not upgraded fails for that reason alone.
fn require_installed(
    cx: &Context,
    client: &Client,
    name: &String,
    folder: Option<&String>,
) -> Result<()> {
    let rows = modules::read(client, slice::from_ref(name))?;
    if !rows.iter().any(modules::Module::is_installed) {
        refuse!(
            "Smoke tries an installed module, and {name} is not. Use odoo_module operation=install."
        );
    }
    let Some(folder) = folder else {
        return Ok(());
    };
    let modules = OwnModules::read(cx, slice::from_ref(folder))?;
    for lagging in freshness::known_lags(cx, client, modules.named())? {
        if lagging.lag != Lag::NotLoaded {
            refuse!("Nothing was tried. {}", lagging.lag.explain(name));
        }
    }
    if deployed::is_known_to_be_behind(&cx.project, client.target(), &modules.named()[0]) {
        refuse!(
            "Nothing was tried: {name} has changed since its last upgrade. Use odoo_module \
             operation=upgrade."
        );
    }
    Ok(())
}

/// Takes the faults from before the spec's first change out of the report. A run at that time
/// notes them.
fn take_older_faults(
    cx: &Context,
    spec: &Spec,
    change: &Change,
    module: &str,
    report: &mut Report,
) -> Result<Vec<Fault>> {
    // What is broken before a port is what the port has to mend.
    if spec.state.mode() == Mode::Port {
        return Ok(Vec::new());
    }
    if change
        .modules
        .iter()
        .all(|module| module.before == module.now)
    {
        let signatures: BTreeSet<_> = report.faults.iter().map(Fault::signature).collect();
        Spec::update(&cx.project, &spec.id, |spec| {
            spec.evidence
                .final_checks
                .entry(module.to_owned())
                .or_default()
                .faults_before = signatures;
            Ok(())
        })?;
        return Ok(Vec::new());
    }
    let Some(checks) = spec.evidence.final_checks.get(module) else {
        return Ok(Vec::new());
    };
    let is_older = |fault: &mut Fault| checks.faults_before.contains(&fault.signature());
    Ok(report.faults.extract_if(.., is_older).collect())
}

fn result_of(report: &Report, older: &[Fault]) -> CheckResult {
    let mut lines: Vec<_> = report.faults.iter().map(Fault::headline).collect();
    let state = if !lines.is_empty() {
        CheckState::Failed
    } else if report.is_partial {
        CheckState::Partial
    } else if older.is_empty() {
        lines.push(extent(report));
        CheckState::Passed
    } else {
        // One of them may be the very bug that the spec was to mend.
        CheckState::Noted
    };
    if state != CheckState::Failed {
        let still_broken =
            |fault: &Fault| format!("Still broken, as before the change: {}", fault.headline());
        lines.extend(older.iter().map(still_broken));
        lines.extend(
            report
                .not_tried
                .iter()
                .map(|what| format!("{NOT_TRIED}{what}")),
        );
    }
    CheckResult { state, lines }
}

fn extent(report: &Report) -> String {
    let steps = text::count(report.tried, "step");
    format!("It tried {steps}, as {}.", text::list(&report.users, 8))
}

fn output(
    cx: &Context,
    params: &Params,
    report: &Report,
    older: &[Fault],
    screenshots: Vec<Screenshot>,
) -> Output {
    let verdict = match report.faults.len() {
        0 if report.is_partial => "NO FAULT FOUND, but only a part could be tried.".to_owned(),
        0 => "PASSED.".to_owned(),
        count => format!("NOT PASSED: {}.", text::count(count, "fault")),
    };
    let summary = vec![format!("{verdict} {}", extent(report))];
    let findings: Vec<_> = report.faults.iter().map(finding_of).collect();
    let plain: Vec<_> = findings.iter().map(|one| one.finding.clone()).collect();
    let mut detail = findings::page(cx, &summary[0], &plain, params.offset);

    let headlines = |faults: &[Fault]| faults.iter().map(Fault::headline).collect::<Vec<_>>();
    let elsewhere = report
        .elsewhere
        .iter()
        .map(|fault| format!("{} ({})", fault.message, fault.way()));
    let lists = [
        (
            "Broken before the change too",
            headlines(older),
            OTHER_FAULTS_SHOWN,
        ),
        (
            "Seen too, with no sign that this module is the cause",
            elsewhere.collect(),
            OTHER_FAULTS_SHOWN,
        ),
        ("Not tried", report.not_tried.clone(), NOT_TRIED_SHOWN),
    ];
    for (heading, lines, limit) in &lists {
        let room = page::BUDGET.saturating_sub(detail.len());
        let shown = page::fitting(
            lines.iter().take(*limit).map(|line| format!("- {line}")),
            room,
        );
        if !lines.is_empty() {
            detail += &format!("\n{heading} ({}):\n{}", lines.len(), shown.join("\n"));
        }
    }
    if let Some((folder, _)) = screenshots
        .first()
        .and_then(|first| first.file.rsplit_once(['/', '\\']))
    {
        detail += &format!(
            "\n{} in {folder}.",
            text::count(screenshots.len(), "screenshot")
        );
    }
    let [older, elsewhere, not_tried] = lists.map(|(_, lines, _)| lines);
    Output {
        ok: findings.is_empty(),
        findings,
        summary,
        screenshots: Some(screenshots),
        broken_before: Some([older, elsewhere].concat()),
        not_tried: Some(not_tried),
        ..Output::new(cx, params, detail)
    }
}

fn finding_of(fault: &Fault) -> StepFinding {
    let rule = match fault.kind {
        Kind::Crash => "smoke-crash",
        Kind::Access => "smoke-access",
        Kind::Client => "smoke-client",
        Kind::Style => "smoke-style",
    };
    StepFinding {
        finding: Finding {
            severity: Severity::Error,
            file: fault.file.clone(),
            line: fault.line,
            rule,
            message: fault.message.clone(),
            hint: format!("It happens {}.", fault.way()),
        },
        user: Some(fault.user.clone()),
        steps: Some(fault.steps.clone()),
    }
}
