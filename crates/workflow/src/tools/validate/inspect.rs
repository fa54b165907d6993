//! Explains a model, a field, a method or an XML id.

use odoo_source::inspect::{self, Question};
use sdd_base::refuse;

use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::sources;
use crate::tools::{findings, foreign, page};

pub fn run(cx: &mut Context, params: &Params) -> Result<Output> {
    let dir = findings::folder(cx, "module_dir", &params.module_dir)?;
    let Some(name) = findings::given(params.name.as_deref()) else {
        refuse!(
            "inspect needs a name, such as sale.order, sale.order.state or sale.view_order_form."
        );
    };
    if !dir.exists() {
        refuse!("module_dir does not exist. Give your module, or \".\" for all of the project.");
    }
    foreign::ask_about_files(cx, None)?;
    let question = Question {
        name,
        dir: &dir,
        also: &params.with,
    };
    let mut summary = Vec::new();
    let answer = inspect::inspect(&sources::surroundings(cx, &mut summary), &question)?;
    summary.push(answer.summary);
    let text = page::of_rows(
        &summary.join("\n"),
        answer.lines.into_iter(),
        params.offset,
        "Rows",
    );
    let detail = cx.redactor.known(&text).into_owned();
    Ok(Output::without_verdict(cx, &dir, detail))
}
