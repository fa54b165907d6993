//! What stands between this conversation and a verified change, each thing with its remedy.
//! It changes nothing.

mod client;
mod connection;
mod host;
mod project;
mod report;

pub use self::report::Report;
use crate::context::Context;

pub fn diagnose(cx: &Context) -> Report {
    let mut report = Report::new(&cx.project);
    let trials = host::check(cx, &mut report);
    project::check_stop(&cx.project, &cx.host().program(), &mut report);
    project::check_settings(&cx.project, &mut report);
    let package = trials.and_then(|trials| trials.package_dir);
    connection::check(cx, package.as_deref(), &mut report);
    project::check_source(&cx.project, &mut report);
    report
}
