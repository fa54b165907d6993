//! `__manifest__.py`.

use std::path::Path;
use std::sync::Arc;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::MANIFEST;
use super::cache::Reader;
use super::file::{Broken, Language, Text};
use super::python::{
    Literal, {self},
};

pub struct Manifest {
    pub broken: Option<Broken>,
    value: Literal,
    /// The line of each string in it.
    lines: Vec<(Box<str>, u32)>,
}

impl Manifest {
    pub fn read(reader: &Reader, dir: &Path) -> Option<Arc<Self>> {
        let path = dir.join(MANIFEST);
        reader.file(&path, "manifest", || {
            let parsed = Text::read(&path, Language::Other).and_then(|text| Self::parse(&text));
            parsed.unwrap_or_else(|broken| Self {
                broken: Some(broken),
                value: Literal::Unknown,
                lines: Vec::new(),
            })
        })
    }

    fn parse(text: &Text) -> Result<Self, Broken> {
        Text::require_size(text.content.len() as u64, Language::Python)?;
        let indent = text.content.len() - text.content.trim_start_matches([' ', '\t']).len();
        let text = Text {
            has_bom: text.has_bom,
            ..Text::new(text.content[indent..].to_owned())
        };
        let parsed = python::tree(&text)?;
        let dict = match parsed.suite().as_slice() {
            [Stmt::Expr(only)] if only.value.is_dict_expr() => &*only.value,
            _ => {
                return Err(Broken::refused(
                    1,
                    "it must hold one dictionary and nothing else",
                ));
            }
        };
        let bom = text
            .has_bom
            .then(|| Broken::refused(1, "it starts with a byte order mark (BOM)"));
        let (mut lines, mut broken) = (Vec::new(), bom);
        python::each_in(dict, |expr| match expr {
            Expr::StringLiteral(string) if string.range().len() < 300.into() => {
                lines.push((string.value.to_str().into(), text.line(expr.start())));
            }
            Expr::Dict(_) | Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::UnaryOp(_) => {}
            _ if expr.is_literal_expr() => {}
            _ => {
                let code = sdd_base::text::quote(&text.content[expr.range()], 60);
                broken.get_or_insert(Broken::refused(
                    text.line(expr.start()),
                    format!("{code} is not a plain literal"),
                ));
            }
        });
        Ok(Self {
            broken,
            value: Literal::plain(dict),
            lines,
        })
    }

    /// False if not even its keys could be read.
    pub fn is_readable(&self) -> bool {
        self.value.is_known()
    }

    pub fn get(&self, key: &str) -> Option<&Literal> {
        self.value.get(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.value.pairs().iter().filter_map(|(key, _)| key.text())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).into_iter().flat_map(Literal::texts)
    }

    /// Where a key or a value first stands.
    pub fn line_of(&self, string: &str) -> u32 {
        self.lines
            .iter()
            .find(|(own, _)| **own == *string)
            .map_or(1, |(_, line)| *line)
    }

    pub fn is_installable(&self) -> bool {
        self.get("installable").and_then(Literal::truth) != Some(false)
    }

    /// The modules whose presence installs this one. `None` if it never installs by itself, or only in some countries.
    pub fn triggers(&self) -> Option<Vec<&str>> {
        let given = self
            .get("auto_install")
            .filter(|_| self.is_installable() && self.list("countries").next().is_none())?;
        match given.items() {
            Some(_) => Some(given.texts().collect()),
            None => (given.truth() == Some(true)).then(|| self.list("depends").collect()),
        }
    }

    /// The Odoo series with which the version starts, as in `17.0.1.0.0`.
    pub fn series(&self) -> Option<u32> {
        let parts: Vec<_> = self.text("version")?.split('.').collect();
        (parts.len() >= 4).then(|| parts[0].parse().ok()).flatten()
    }
}
