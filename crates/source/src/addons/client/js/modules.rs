//! Reads a file's imports and exports, and its calls of `odoo.define` and `require`.

use sdd_base::text::regex;

use super::script::{Header, Import, Mention, Script};
use super::tokens::Code;

pub fn read(code: &Code, script: &mut Script) {
    read_header(&code.text.content, script);
    let mut required = Vec::new();
    for (index, word) in code.words() {
        match word {
            "import" if starts_statement(code, index) => read_import(code, index, script),
            "export" if starts_statement(code, index) => read_export(code, index, script),
            "odoo" if code.has(index + 1, &[".", "define", "("]) => {
                read_define(code, index + 3, script);
            }
            "require" if code.at(index + 1) == "(" && code.before(index, 1) != "." => {
                required.extend(code.mention(index + 2));
            }
            _ => {}
        }
    }
    // In any other file, `require` is that of a library's own module system.
    if script.module_syntax.is_some()
        || script.header == Header::Module
        || !script.defines.is_empty()
    {
        script.imports.extend(required.into_iter().map(whole));
    }
}

fn whole(from: Mention) -> Import {
    let names = Vec::new();
    Import { from, names }
}

/// Odoo looks for the header on the first line that is not blank, and nowhere else.
fn read_header(source: &str, script: &mut Script) {
    let header = regex!(r"\A\s*/[*/].*@odoo-module(\s+ignore)?(?:\s+alias=([^\s*]+))?");
    let Some(found) = header.captures(source) else {
        return;
    };
    script.header = match found.get(1) {
        Some(_) => Header::Ignore,
        None => Header::Module,
    };
    if let Some(alias) = found.get(2) {
        script.defines.push(alias.as_str().into());
    }
}

/// Both words may also name a property or a method, and `import(…)` is a call.
fn starts_statement(code: &Code, index: usize) -> bool {
    let next = index + 1;
    let goes_on =
        code.is_word(next) || matches!(code.at(next), "{" | "*") || code.string(next).is_some();
    goes_on && code.before(index, 1) != "."
}

fn read_import(code: &Code, start: usize, script: &mut Script) {
    script.module_syntax.get_or_insert(code.line(start));
    let mut names = Vec::new();
    let mut index = start + 1;
    if code.is_word(index) {
        names.push(code.named("default", index));
        index += if code.at(index + 1) == "," { 2 } else { 1 };
    }
    if code.at(index) == "{" {
        names.extend(names_taken(code, index));
        index = code.closing(index) + 1;
    } else if code.has(index, &["*", "as"]) {
        index += 3;
    }
    if code.at(index) == "from" {
        index += 1;
    }
    if let Some(from) = code.mention(index) {
        script.imports.push(Import { from, names });
    }
}

/// Of `{ a, b as c }`, these are `a` and `b`.
fn names_taken(code: &Code, brace: usize) -> Vec<Mention> {
    let items = code.items(brace).into_iter();
    items.map(|item| code.named(code.at(item), item)).collect()
}

fn read_export(code: &Code, start: usize, script: &mut Script) {
    script.module_syntax.get_or_insert(code.line(start));
    let next = start + 1;
    match code.at(next) {
        "default" => script.exports.push("default".into()),
        "{" => read_export_list(code, next, script),
        "*" if let Some(from) = code.mention(next + 2) => {
            script.reexports.push(from.name.clone());
            script.imports.push(whole(from));
        }
        "async" if code.is_word(next + 2) => script.exports.push(code.at(next + 2).into()),
        "const" | "let" | "var" | "class" | "function" if code.is_word(next + 1) => {
            script.exports.push(code.at(next + 1).into());
        }
        _ => script.has_unread_export = true,
    }
}

fn read_export_list(code: &Code, brace: usize, script: &mut Script) {
    for item in code.items(brace) {
        let is_renamed = code.at(item + 1) == "as";
        let name = if is_renamed { item + 2 } else { item };
        script.exports.push(code.at(name).into());
    }
    let after = code.closing(brace) + 1;
    if code.at(after) == "from"
        && let Some(from) = code.mention(after + 1)
    {
        let names = names_taken(code, brace);
        script.imports.push(Import { from, names });
    }
}

fn read_define(code: &Code, parenthesis: usize, script: &mut Script) {
    let Some(name) = code.string(parenthesis + 1) else {
        script.has_computed_define = true;
        return;
    };
    script.defines.push(name.into());
    let list = parenthesis + 3;
    if code.at(list) == "[" {
        let items = code.items(list).into_iter();
        let dependencies = items.filter_map(|item| code.mention(item));
        script.imports.extend(dependencies.map(whole));
    }
}
