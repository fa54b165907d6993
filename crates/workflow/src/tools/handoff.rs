//! `sdd_handoff`: writes what the next person needs to know of a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::foreign;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::Spec;
use crate::pipeline::reports::{handoff, runbook};
use crate::pipeline::review::access_report;
use crate::store::files;
use crate::tools::tool::Tool;

pub struct Handoff;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    spec_id: String,
    /// What was done, and what is left.
    #[serde(default)]
    summary: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    ok: bool,
    file: String,
    detail: String,
}

impl Tool for Handoff {
    const NAME: &str = "sdd_handoff";
    const DESCRIPTION: &str = "Write the spec's handoff.md, in any phase, and the runbook of its \
        batches. finish does so too.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        cx.project.require_writable()?;
        foreign::ask_about_files(cx, Some(&params.spec_id))?;
        let spec = Spec::load(&cx.project, &params.spec_id)?;
        access_report::refresh(&cx.project, &spec.id)?;
        let page = handoff::render(cx, &spec, &params.summary)?;
        let path = spec.dir.join("handoff.md");
        let mut detail = format!(
            "Wrote {} (phase {}, verdict {}).",
            cx.project.show(&path),
            spec.state.phase,
            spec.state.verdict_word()
        );
        if files::read_text(&path)?.is_some_and(|old| !old.contains(handoff::MARKER)) {
            let kept = cx.project.show(&files::set_aside(&path, "earlier")?);
            detail += &format!(" The one that was there is kept as {kept}.");
        }
        files::write(&path, cx.redactor.known(&page).as_bytes(), files::PRIVATE)?;
        if let Some(said) = runbook::write(cx, &spec)? {
            detail += &format!(" {said}");
        }
        Ok(Output {
            ok: true,
            file: path.display().to_string(),
            detail,
        })
    }

    fn refused(_: &Context, _: &Params, error: &Error) -> Output {
        Output {
            ok: false,
            file: String::new(),
            detail: error.to_string(),
        }
    }
}
