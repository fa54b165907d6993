//! What a program in Python, JavaScript or the like does to the paths that it spells out.

use sdd_base::regex;

/// How much of the text around a path is looked at.
const NEARBY_BYTES: usize = 40;
/// How many uses of a variable are looked at.
const MAX_USES: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Read,
    Write,
    Remove,
}

/// Each string that may be a path, with the most that the code plainly does to it: there, or
/// through the variable that it is assigned to.
pub fn paths(code: &str) -> impl Iterator<Item = (&str, Use)> {
    let literals = regex!(r#"["'`]([^"'`\s]{1,300})["'`]"#).find_iter(code);
    literals.filter_map(|literal| {
        let path = &code[literal.start() + 1..literal.end() - 1];
        let mut most = use_at(code, literal.start(), literal.end());
        let assignment = regex!(r"(\w+)\s*=\s*(?:[\w.]*Path\(\s*)?$");
        if path.contains('.')
            && let Some(found) = assignment.captures(before(code, literal.start()))
        {
            most = most.max(use_of_variable(code, &found[1]));
        }
        if regex!(r"(?:exists(?:Sync)?|isfile)\(\s*$").is_match(before(code, literal.start())) {
            return None;
        }
        (path.contains('.') || most != Use::Read).then_some((path, most))
    })
}

fn use_of_variable(code: &str, name: &str) -> Use {
    let words = regex!(r"\w+")
        .find_iter(code)
        .filter(|word| word.as_str() == name);
    let uses = words
        .take(MAX_USES)
        .map(|word| use_at(code, word.start(), word.end()));
    uses.max().unwrap_or(Use::Read)
}

fn before(code: &str, start: usize) -> &str {
    &code[code.floor_char_boundary(start.saturating_sub(NEARBY_BYTES))..start]
}

/// What is done to the path that stands between these bytes.
fn use_at(code: &str, start: usize, end: usize) -> Use {
    let before = before(code, start);
    let after = &code[end..code.floor_char_boundary(end + NEARBY_BYTES)];
    let removing_call = regex!(
        r"(?:rmtree|os\.remove|os\.unlink|os\.rename|shutil\.move|\b(?:rm|unlink|rename)(?:Sync)?|rm_rf)\(\s*(?:[\w.]*Path\(\s*)?$"
    );
    // A path that goes on, as in `"specs" + name`, is another one.
    let is_whole = regex!(r"^\s*[,)]").is_match(after);
    if (removing_call.is_match(before) && is_whole)
        || regex!(r"^\)?\.(?:unlink|rename)\(").is_match(after)
    {
        return Use::Remove;
    }
    let opens_to_write = regex!(r"open(?:Sync)?\(\s*$").is_match(before)
        && regex!(r#"^\s*,\s*(?:mode\s*=\s*)?["'](?:[wax]|r\+)"#).is_match(after);
    let writing_call = regex!(r"(?:(?:write|append)File(?:Sync)?|File\.write)\(\s*$");
    let writing_method = regex!(r#"^\)?\.(?:write_text|write_bytes|touch|open\(\s*["'][wax])"#);
    if opens_to_write
        || (writing_call.is_match(before) && is_whole)
        || writing_method.is_match(after)
    {
        return Use::Write;
    }
    Use::Read
}
