//! Python or XPath that stands in an attribute or in an element's text.

use ruff_python_ast::{Expr, Stmt};
use sdd_base::regex;

use crate::addons::file::Text;
use crate::addons::python;
use crate::port::edits::{Edits, Span};

/// The code with XML's escapes undone, and the way back to the file's positions.
pub struct Embedded {
    pub code: String,
    /// For each byte of `code`, and for its end.
    offsets: Vec<usize>,
}

impl Embedded {
    pub fn at(source: &str, span: Span) -> Self {
        let mut code = String::new();
        let mut offsets = Vec::new();
        let mut at = span.start;
        let mut end = span.start;
        let mut is_raw = false;
        while let Some(first) = source[at..span.end].chars().next() {
            let rest = &source[at..span.end];
            let marker = if is_raw { "]]>" } else { "<![CDATA[" };
            if rest.starts_with(marker) {
                is_raw = !is_raw;
                at += marker.len();
                continue;
            }
            let entity = entity_at(rest).filter(|_| !is_raw);
            let (character, length) = entity.unwrap_or((first, first.len_utf8()));
            if !code.is_empty() || !character.is_whitespace() {
                code.push(character);
                offsets.resize(code.len(), at);
            }
            at += length;
            end = at;
        }
        offsets.push(end);
        Self { code, offsets }
    }

    /// Runs a pass on the code. What it writes must need no escape.
    pub fn edit(&self, edits: &mut Edits, pass: impl FnOnce(&mut Edits)) {
        let mut inner = Edits::new(&self.code);
        pass(&mut inner);
        edits.absorb(inner, |at| self.offsets[at]);
    }

    /// The code as statements. An expression may run over several lines.
    pub fn statements(&self) -> Option<Vec<Stmt>> {
        // Odoo puts a number in the place of `%(xml_id)d`. A name of that length keeps positions.
        let reference = regex!(r"%\([\w.]+\)[ds]");
        let code = reference.replace_all(&self.code, |found: &regex::Captures| {
            "_".repeat(found[0].len())
        });
        let on_one_line = code.replace(['\r', '\n'], " ");
        let parsed = python::tree(&Text::new(code.into_owned()))
            .or_else(|_| python::tree(&Text::new(on_one_line)));
        Some(parsed.ok()?.into_suite().into_iter().collect())
    }

    pub fn expression(&self) -> Option<Expr> {
        let [Stmt::Expr(only)] = <[Stmt; 1]>::try_from(self.statements()?).ok()? else {
            return None;
        };
        Some(*only.value)
    }
}

/// The character for which the start of `text` stands, and how long that start is.
fn entity_at(text: &str) -> Option<(char, usize)> {
    let (name, _) = text.strip_prefix('&')?.split_once(';')?;
    let character = match name {
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        "quot" => '"',
        "apos" => '\'',
        _ => match name.strip_prefix("#x") {
            Some(hex) => char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
            None => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
        },
    };
    Some((character, name.len() + 2))
}
