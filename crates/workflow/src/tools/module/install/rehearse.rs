//! `rehearse=true`: the install or upgrade on a copy of the database, which is then thrown away.

use odoo_client::Exception;
use odoo_client::companion::{Companion, Order};
use odoo_client::databases::Means;
use odoo_source::upgrade::{Kind, Weight};
use sdd_base::text;

use super::decision::Plan;
use super::request::Request;
use crate::databases::Databases;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::smoke::report::Fault;
use crate::smoke::{self, Subject};
use crate::tools::module::safeguard::Safeguard;
use crate::tools::module::types::{Operation, Output};
use crate::tools::module::{own, server, warnings};
use crate::tools::page;
use crate::upgrades::census::{self, Difference};

const SMOKE_SECONDS: u64 = 900;

enum Rehearsed {
    Failed(Exception),
    Loaded {
        difference: Difference,
        warnings: Vec<String>,
        /// Each module that was tried, with what smoke has seen.
        smoke: Vec<(String, Result<smoke::report::Report>)>,
    },
}

pub fn run(request: &Request, plan: &Plan) -> Result<Output> {
    let Request { cx, client, .. } = *request;
    let databases = Databases::open_by(cx, client, Means::Companion).map_err(|error| {
        let words = format!(
            "Nothing was rehearsed, because the companion addon must copy the database for that. \
             {error}"
        );
        error.reworded(words)
    })?;
    let companion = databases.copier.companion().expect("these are its means");
    let names = plan.to_load();
    let modules = Phrase::list(&names, 20);
    databases.approve_interruption(match request.operation {
        Operation::Install => say!("copy.to_rehearse_install", modules),
        _ => say!("copy.to_rehearse_upgrade", modules),
    })?;
    let foreseen = Safeguard::for_loading(cx, client, &names)?.preview;
    let (mut rehearsed, left) =
        databases.with_scratch(|copy| on_copy(request, &companion, &names, copy))?;
    // The count goes by tables, and misses values that stay there while Odoo no longer shows them.
    if let Rehearsed::Loaded { difference, .. } = &mut rehearsed {
        let hidden = foreseen
            .weighing(Weight::Loss)
            .filter(|loss| loss.kind == Kind::StorageChanged);
        difference.lost.extend(hidden.map(|loss| loss.text.clone()));
    }
    let mut output = report(request, rehearsed);
    output.add_lines(["This was a copy. The database itself is unchanged.".to_owned()]);
    output.add_lines(left);
    Ok(output)
}

fn on_copy(
    request: &Request,
    companion: &Companion,
    names: &[String],
    copy: &str,
) -> Result<Rehearsed> {
    let Request { cx, client, .. } = *request;
    let before = companion.census(copy)?;
    let order = Order {
        modules: names,
        tags: "",
        restart: false,
        seconds: server::CHILD_SECONDS,
        copy: Some(copy),
    };
    let warnings = match server::load(companion, &order) {
        Ok(warnings) => warnings,
        Err(odoo_client::Fault::Raised(exception)) => return Ok(Rehearsed::Failed(exception)),
        Err(fault) => return Err(fault.into()),
    };
    let difference = census::compare(&before, &companion.census(copy)?);
    let mut smoke = Vec::new();
    for module in own::with_names(&request.own, names) {
        let subject = Subject {
            module: &module.name,
            dir: &module.dir,
            seconds: SMOKE_SECONDS,
            copy: Some(copy),
        };
        let report = smoke::run(cx, client, &subject, &mut |step| cx.host().progress(step));
        smoke.push((module.name.clone(), report));
    }
    Ok(Rehearsed::Loaded {
        difference,
        warnings,
        smoke,
    })
}

fn report(request: &Request, rehearsed: Rehearsed) -> Output {
    let cx = request.cx;
    let (difference, logged, smoke) = match rehearsed {
        Rehearsed::Loaded {
            difference,
            warnings,
            smoke,
        } => (difference, warnings, smoke),
        Rehearsed::Failed(exception) => {
            let why = own::explain(cx, &exception, &request.names, &request.watched);
            return Output {
                traceback: Some(exception.traceback),
                ..Output::failure(request.operation, why)
            };
        }
    };
    let has_fault = smoke
        .iter()
        .any(|(_, report)| !report.as_ref().is_ok_and(|report| report.faults.is_empty()));
    let verdict = match (difference.lost.is_empty(), has_fault) {
        (false, _) => "it ran, and LOST DATA",
        (true, true) => "it ran and lost no data, but smoke has NOT PASSED",
        (true, false) => "it ran, and lost no data",
    };
    let mut lines: Vec<_> = difference
        .lost
        .iter()
        .map(|line| format!("- LOST: {line}"))
        .collect();
    lines.extend(difference.other.iter().map(|line| format!("- {line}")));
    let mut lines = page::fitting(lines, page::BUDGET / 2);
    for (module, report) in smoke {
        lines.extend(smoke_lines(request, &module, report));
    }
    lines.extend(warnings::lines(cx, &logged, &request.watched));

    let headline = format!(
        "REHEARSAL of the {}: {verdict}.",
        text::word(request.operation)
    );
    let mut output = Output::failure(request.operation, headline);
    output.add_lines(lines);
    output.success = difference.lost.is_empty() && !has_fault;
    output.lost = Some(difference.lost);
    output
}

fn smoke_lines(
    request: &Request,
    module: &str,
    report: Result<smoke::report::Report>,
) -> Vec<String> {
    let report = match report {
        Ok(report) => report,
        Err(error) => return vec![format!("Smoke of {module} could not run: {error}")],
    };
    let steps = text::count(report.tried, "step");
    let mut lines = vec![format!(
        "Smoke of {module} tried {steps}, and found {}.",
        text::count(report.faults.len(), "fault")
    )];
    let line = |fault: &Fault| format!("- {}", request.cx.redactor.suspected(&fault.headline()));
    lines.extend(page::fitting(
        report.faults.iter().map(line),
        page::BUDGET / 3,
    ));
    if report.is_partial {
        lines.push(format!(
            "Not tried: {}",
            text::clip(&report.not_tried.join(" "), 500)
        ));
    }
    lines
}
