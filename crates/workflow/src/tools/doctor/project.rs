//! Whether the project's own files and settings let work go on.

use super::report::{Grade, Report, Topic};
use crate::error::Result;
use crate::host::Program;
use crate::phrase::{Phrase, say};
use crate::pipeline::Position;
use crate::project::{Project, pointers, specs};
use crate::settings::{Weight, stored};
use crate::sources;

pub fn check_stop(project: &Project, program: &Program, report: &mut Report) {
    let release = program.release_command();
    for stop_file in Position::of(project).stop_files(project) {
        let file = project.show(&stop_file);
        report.add(
            Grade::Broken,
            Topic::Stop,
            say!("doctor.stopped", file, release),
        );
    }
}

pub fn check_settings(project: &Project, report: &mut Report) {
    if !project.root.is_dir() {
        let words = say!(
            "doctor.no_project",
            root = project.root.display().to_string()
        );
        report.add(Grade::Broken, Topic::Settings, words);
    }
    if let Err(error) = check_stored_settings(project, report) {
        let words = say!("doctor.config_unread", why = error.to_string());
        report.add(Grade::Broken, Topic::Settings, words);
    }
    check_own_spec(project, report);
    if !report.has(Topic::Settings) {
        let folder = specs::base(project).display().to_string();
        report.add(
            Grade::Good,
            Topic::Settings,
            say!("doctor.settings_good", folder),
        );
    }
}

fn check_stored_settings(project: &Project, report: &mut Report) -> Result<()> {
    let file = project.config_file()?;
    if let Some(error) = file.syntax_error() {
        let words = say!("doctor.config_syntax", line = error.line());
        let finding = report.add(Grade::Broken, Topic::Settings, words);
        finding.tell_model(stored::syntax_problem(&error));
    } else if !project.config.changes_to(&file.proposed()).is_empty() {
        let finding = report.add(
            Grade::Limited,
            Topic::Settings,
            say!("doctor.config_unaccepted"),
        );
        finding.tell_model(
            ".sdd/config.json has changes that the person has not accepted. odoo_config \
             mode=read puts them to the person.",
        );
    }
    for fault in stored::faults(project)? {
        let grade = match fault.problem.weight {
            Weight::Fatal => Grade::Broken,
            _ => Grade::Limited,
        };
        let finding = report.add(grade, Topic::Settings, fault.for_person());
        finding.tell_model(fault.for_model());
    }
    Ok(())
}

/// A change of the specs folder leaves the conversation's spec behind.
fn check_own_spec(project: &Project, report: &mut Report) {
    let Some(id) = pointers::current(project).spec_id else {
        return;
    };
    if specs::dir(project, &id).is_ok_and(|dir| !dir.is_dir()) {
        let folder = specs::base(project).display().to_string();
        let words = say!(
            "doctor.spec_elsewhere",
            id = Phrase::quote(&id, 200),
            folder
        );
        report.add(Grade::Limited, Topic::Settings, words);
    }
}

pub fn check_source(project: &Project, report: &mut Report) {
    // A folder that is set, and holds no source, has been named among the settings.
    let mut problems = Vec::new();
    let folders = sources::configured(project, &mut problems);
    if folders.is_empty() && problems.is_empty() {
        let finding = report.add(Grade::Limited, Topic::Source, say!("doctor.no_source"));
        finding.tell_model(
            "not set, so the checks may not see all of Odoo's modules. Set communityRepoPath to a \
             checkout of Odoo.",
        );
    } else if problems.is_empty() {
        let folders = folders.iter().map(|folder| folder.display().to_string());
        report.add(Grade::Good, Topic::Source, Phrase::list(folders, 4));
    }
}
