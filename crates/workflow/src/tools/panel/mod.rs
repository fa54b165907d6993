//! What the run panel shows of a conversation. Nothing here asks Odoo or moves a spec.
//!
//! Each state is worked out here, as a word, and `web/` has the person's text for each word. The
//! keys of the JSON are listed in `web/types.d.ts`.

mod batches;
mod criteria;
mod instance;
mod next;
mod records;
mod shown_spec;
mod spec_list;
mod steps;
mod verdict;

use sdd_base::text;
use serde::Deserialize;
use serde_json::{Value, json};

use self::spec_list::Relation;
use crate::access::credentials;
use crate::context::Context;
use crate::error::Result;
use crate::guard::View;
use crate::history::jobs;
use crate::history::rejections::{self, Rejection};
use crate::phrase::Language;
use crate::pipeline::Spec;
use crate::pipeline::spec::overview;
use crate::project::{Project, setup_state, specs};
use crate::store::files;

/// What a page asks for.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PanelRequest {
    /// The spec to show, in place of the conversation's.
    pub spec_id: Option<String>,
    /// Asks only for `isOdoo` and `jobs`, which need no look at a spec or at the code.
    pub is_brief: bool,
    /// The page's language, for the few sentences that are made here.
    pub language: String,
}

pub fn panel(cx: &Context, view: &View, request: &PanelRequest) -> Result<Value> {
    let project = &cx.project;
    let jobs = jobs::of_conversation(project);
    if request.is_brief {
        return Ok(json!({ "isOdoo": view.is_odoo, "jobs": jobs }));
    }
    let position = &view.position;
    // Other tools keep a folder of specs too.
    let ids = if view.is_odoo {
        specs::ids(project)
    } else {
        Vec::new()
    };
    let wanted = [&request.spec_id, &position.pointer.spec_id];
    let id = wanted.into_iter().flatten().find(|id| ids.contains(id));
    let relation = id.map(|id| Relation::of(position, id));
    let is_other = relation == Some(Relation::Other);

    let mut rejections = rejections::all(project);
    let conversation = project.conversation_key();
    rejections.retain(|rejection| {
        match rejection
            .topic
            .spec
            .as_ref()
            .filter(|spec| ids.contains(spec))
        {
            Some(spec) => Some(spec) == id,
            None => !is_other && rejection.conversation == conversation,
        }
    });
    rejections.reverse();

    let (spec, unreadable) = match id {
        Some(id) => show_spec(cx, id, &rejections, Language::of_tag(&request.language))?,
        None => (None, None),
    };
    let works_without_spec = !is_other && (id.is_none() || position.waiver.is_some());
    let batches_without_spec = if works_without_spec {
        batches::without_spec(project, &ids, &rejections)?
    } else {
        Vec::new()
    };
    let credentials = credentials::load(project, None);
    Ok(json!({
        "isOdoo": view.is_odoo,
        "stopped": stop_note(view),
        "autonomy": setup_state::autonomy(project),
        "instance": credentials.as_ref().ok().map(|found| instance::show(project, found)),
        "instanceProblem": credentials.as_ref().err().map(|why| instance::show_problem(project, why)),
        "waiver": position.waiver.as_ref().map(|waiver| &waiver.reason),
        "waiting": cx.waiting(),
        "relation": relation,
        "spec": spec,
        "unreadableSpec": unreadable,
        "specs": spec_list::list(project, position, &ids),
        "batchesWithoutSpec": batches_without_spec,
        "jobs": jobs,
        "rejections": rejections,
    }))
}

fn stop_note(view: &View) -> Option<String> {
    let note = files::read_text(view.stop_file()?).ok().flatten();
    Some(text::clip(note.unwrap_or_default().trim(), 2000))
}

/// The spec, or else the little that can be said of one whose files carry no authority.
fn show_spec(
    cx: &Context,
    id: &str,
    rejections: &[Rejection],
    language: Language,
) -> Result<(Option<Value>, Option<Value>)> {
    Ok(match load(&cx.project, id) {
        Ok(spec) => (
            Some(shown_spec::show(cx, &spec, rejections, language)?),
            None,
        ),
        Err(problem) => (
            None,
            Some(shown_spec::show_unreadable(&cx.project, id, problem)),
        ),
    })
}

/// The error has what the model would be told, if loading was tried. It is not tried on a damaged
/// state, because it would repair the file without a word to anyone.
fn load(project: &Project, id: &str) -> Result<Spec, Option<String>> {
    if overview::trusted_state(project, id).is_none() {
        return Err(None);
    }
    Spec::load(project, id).map_err(|error| Some(error.to_string()))
}
