//! The methods of records: which rights their results have, and who chose them.

use sdd_base::text::regex;

use super::call::{Call, is_false};
use super::run::{Frame, Run};
use super::value::{Origin, Value};
use super::{harm, sudo, traits};

/// The result of a method of records. `None` for any other call.
pub fn result_of<'a>(run: &mut Run<'a>, frame: &Frame<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    if becomes_superuser(frame, call) {
        return Some(with_sudo(run, frame, call));
    }
    let records = call.receiver;
    if !records.is(traits::RECORDS) {
        return None;
    }
    Some(match call.name.as_str() {
        // `sudo(False)`, or a user who is not the superuser.
        "sudo" | "with_user" => records.without(traits::SUDO | traits::PICKED),
        "with_context" | "with_company" | "exists" | "filtered" | "sorted" | "ensure_one" => {
            records
        }
        "browse" | "search" | "search_read" | "search_fetch" | "name_search" => {
            found_records(run, frame, call)
        }
        "create" | "write" | "update" | "unlink" | "copy" => {
            run.has_written = true;
            sudo::check_change(run, frame, call);
            with_rights_of(records)
        }
        "mapped" if maps_to_names(frame, call) => {
            Value::from(Origin::Stored, frame.code(call.node))
        }
        // What looks like a record may be a field's text.
        "_" | "strip" | "lower" | "upper" | "replace" | "format" | "join" | "get" | "split" => {
            return None;
        }
        "get_param" | "fetchall" | "fetchone" | "dictfetchall" | "execute" => Value::default(),
        _ => with_rights_of(records).without(traits::PICKED),
    })
}

fn becomes_superuser(frame: &Frame, call: &Call) -> bool {
    match call.name.as_str() {
        "sudo" => !call.first_expr().is_some_and(is_false),
        "with_user" | "env" | "Environment" => {
            regex!(r"SUPERUSER_ID|su=True|^\(1\)|user_root|user_admin")
                .is_match(frame.code(&call.node.arguments))
        }
        _ => false,
    }
}

fn with_sudo<'a>(run: &mut Run<'a>, frame: &Frame<'a>, call: &Call<'a>) -> Value<'a> {
    sudo::check_comment(run, frame, call);
    let records = call.receiver;
    let result = records.with(traits::RECORDS | traits::SUDO);
    let are_chosen = records.is(traits::RECORDS) && records.lets_caller(harm::CHOICE);
    if are_chosen && !records.is(traits::SUDO) && run.route.is_some() {
        sudo::check_choice(run, frame, call, records);
        return result.with(traits::PICKED);
    }
    result
}

/// The result of `browse` or of a search.
fn found_records<'a>(run: &mut Run<'a>, frame: &Frame<'a>, call: &Call<'a>) -> Value<'a> {
    let records = call.receiver;
    let selection = call.argument(0, "domain");
    let found = with_rights_of(records);
    if selection.is(traits::SCOPED) {
        return found.with(traits::SCOPED);
    }
    let choice = selection.or(records).part().safe_for(harm::TEXT);
    if !choice.lets_caller(harm::CHOICE) {
        return found;
    }
    if records.is(traits::SUDO) && run.route.is_some() {
        sudo::check_choice(run, frame, call, choice);
        return found.with(traits::PICKED).or(choice);
    }
    found.or(choice)
}

/// Harmless records that were reached in the same way as these.
fn with_rights_of<'a>(records: Value) -> Value<'a> {
    let kept = traits::RECORDS | traits::SUDO | traits::SCOPED | traits::PICKED;
    Value::of(records.traits_among(kept))
}

fn maps_to_names(frame: &Frame, call: &Call) -> bool {
    let ends_in_name = regex!(r#"[."']name["']$"#);
    call.first_expr()
        .is_some_and(|path| ends_in_name.is_match(frame.code(path)))
}
