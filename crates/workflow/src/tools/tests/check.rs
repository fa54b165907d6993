//! Finding, from the source alone, the tests that Odoo would not run or that cannot fail.

use std::path::Path;

use odoo_source::addons;
use odoo_source::addons::manifest::Manifest;
use odoo_source::addons::suite::{File, Method, Suite};
use odoo_source::checks::{self, Finding, tests};
use sdd_base::text;

use super::types::{Output, Params};
use crate::context::Context;

pub fn check(cx: &Context, params: &Params, dir: &Path, suite: &Suite) -> Output {
    let cache = cx.sources();
    let manifest = addons::on_workers(|| Manifest::read(&cache.reader(), dir));
    let findings = tests::check(dir, suite, manifest.as_deref());
    let ok = !findings.iter().any(Finding::is_error);
    let verdict = if ok { "OK" } else { "NOT OK" };
    let mut summary = vec![format!("{verdict}: {}.", checks::tally(&findings))];
    summary.extend(figures(suite));
    Output {
        ok,
        ..Output::with_findings(cx, params, summary, findings)
    }
}

fn figures(suite: &Suite) -> [String; 3] {
    let methods: Vec<_> = suite.tests().map(|(.., method)| method).collect();
    let files = suite.files.iter().filter(|file| has_test(file)).count();
    let assertions: usize = methods.iter().map(|method| method.assertions).sum();
    let average = assertions as f64 / methods.len().max(1) as f64;
    let skipped = methods.iter().filter(|method| method.is_skipped).count();
    let stubs = methods.iter().filter(|method| method.is_stub).count();
    let tests = text::count(methods.len(), "test method");
    let assertions = text::count(assertions, "assertion");
    [
        format!("{tests} in {}", text::count(files, "file")),
        format!("{assertions}, {average:.1} a test"),
        format!("{skipped} skipped, {}", text::count(stubs, "stub")),
    ]
}

fn has_test(file: &File) -> bool {
    let mut methods = file.classes.iter().flat_map(|class| &class.methods);
    methods.any(Method::is_test)
}
