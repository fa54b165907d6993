//! Reads what a file says of components: their templates, props, patches and server calls.

use super::script::{Mention, Script, ServerCall};
use super::tokens::Code;

pub fn read(code: &Code, script: &mut Script) {
    let mut patch_end = 0;
    for (index, word) in code.words() {
        match word {
            "template" if code.at(index + 1) == "=" && is_on_class(code, index) => {
                // An empty name marks a class that is only meant to be extended.
                let mention = code.mention(index + 2).filter(|one| !one.name.is_empty());
                script.templates.extend(mention);
            }
            "registerTemplate" | "addTemplate" if code.at(index + 1) == "(" => {
                let name = code.string(index + 2);
                script.registered_templates.extend(name.map(Box::from));
            }
            "patch" if code.at(index + 1) == "(" && patches_class(code, index + 2) => {
                patch_end = patch_end.max(code.closing(index + 1));
            }
            "_super" if index < patch_end && code.before(index, 2) == "this" => {
                script.supers_in_patches.push(code.line(index));
            }
            "orm" if code.has(index + 1, &[".", "call", "("]) => {
                script.server_calls.extend(server_call(code, index + 3));
            }
            _ => {}
        }
    }
    if script.added.iter().any(|one| *one.category == *"fields") {
        script.old_field_prop =
            undeclared_prop(code, "value").or_else(|| undeclared_prop(code, "update"));
    }
}

fn server_call(code: &Code, bracket: usize) -> Option<ServerCall> {
    let starts = code.items(bracket);
    let given = match starts[..] {
        [_, _] => Some(Vec::new()),
        [_, _, list]
            if code.at(list) == "[" && matches!(code.at(code.closing(list) + 1), ")" | ",") =>
        {
            Some(code.items(list))
        }
        _ => None,
    };
    let is_spread = |start: &usize| code.at(*start).starts_with('.');
    Some(ServerCall {
        model: code.string(*starts.first()?)?.into(),
        method: code.mention(*starts.get(1)?)?,
        arguments: given
            .filter(|all| !all.iter().any(is_spread))
            .map(|all| all.len()),
    })
}

/// `static template` or `Name.template`.
fn is_on_class(code: &Code, index: usize) -> bool {
    match code.before(index, 1) {
        "static" => true,
        "." => code.before(index, 2).starts_with(char::is_uppercase),
        _ => false,
    }
}

/// `Name.prototype`. The classes of old widgets have a `_super` of their own, and are reached
/// through a longer path.
fn patches_class(code: &Code, argument: usize) -> bool {
    code.has(argument + 1, &[".", "prototype", ","])
}

/// It tells only for a file whose one class is a plain component, in which nothing can give the
/// prop.
fn undeclared_prop(code: &Code, prop: &str) -> Option<Mention> {
    let mut classes = 0;
    let mut first_read = None;
    for (index, word) in code.words() {
        match word {
            "extends" if code.at(index + 1) == "Component" => classes += 1,
            "extends" | "extractProps" => return None,
            _ if word == prop && code.before(index, 1) != "." && code.at(index + 1) == ":" => {
                return None;
            }
            "this" if code.has(index + 1, &[".", "props", ".", prop]) => {
                first_read.get_or_insert_with(|| code.named(prop, index));
            }
            _ => {}
        }
    }
    first_read.filter(|_| classes == 1)
}
