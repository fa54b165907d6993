//! `__manifest__.py`.

use std::path::Path;
use std::sync::Arc;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use sdd_base::text::quote;

use super::cache::{ReadAs, Reader};
use super::file::{Broken, Language, Text};
use super::folders::MANIFEST;
use super::python::{self, Literal};

/// A string of this size is a description, and nobody asks for its line.
const LONG_STRING_BYTES: u32 = 300;

/// A module's manifest, as far as it can be read.
///
/// Odoo takes only plain literals. A manifest with anything else in it is `broken`, but its other
/// keys can still be read, so that one fault does not hide the module's dependencies and data.
pub struct Manifest {
    pub broken: Option<Broken>,
    value: Literal,
    /// Each string in it, with its line.
    strings: Vec<(Box<str>, u32)>,
}

impl Manifest {
    /// `None` if the folder has no manifest.
    pub fn read(reader: &Reader, dir: &Path) -> Option<Arc<Self>> {
        let path = dir.join(MANIFEST);
        reader.file(&path, ReadAs::Manifest, || {
            Text::read(&path, Language::Other)
                .and_then(|text| Self::parse(&text))
                .unwrap_or_else(Self::unreadable)
        })
    }

    fn unreadable(broken: Broken) -> Self {
        Self {
            broken: Some(broken),
            value: Literal::Unknown,
            strings: Vec::new(),
        }
    }

    fn parse(file: &Text) -> Result<Self, Broken> {
        Text::require_size(file.content.len() as u64, Language::Python)?;
        let unindented = file.content.trim_start_matches([' ', '\t']);
        let text = Text::new(unindented.to_owned());
        let parsed = python::tree(&text)?;
        let dict = match parsed.suite().as_slice() {
            [Stmt::Expr(only)] if only.value.is_dict_expr() => &*only.value,
            _ => {
                let why = "it must hold one dictionary and nothing else";
                return Err(Broken::refused(1, why));
            }
        };

        let mut broken = None;
        if file.has_bom {
            broken = Some(Broken::refused(1, "it starts with a byte order mark (BOM)"));
        }
        let mut strings = Vec::new();
        python::each_in(dict, |expr| {
            if let Expr::StringLiteral(string) = expr
                && string.range().len() < LONG_STRING_BYTES.into()
            {
                strings.push((string.value.to_str().into(), text.line(expr.start())));
            }
            if broken.is_none() && !is_plain(expr) {
                let code = quote(&text.content[expr.range()], 60);
                let why = format!("{code} is not a plain literal");
                broken = Some(Broken::refused(text.line(expr.start()), why));
            }
        });
        Ok(Self {
            broken,
            value: Literal::plain(dict),
            strings,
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
        let found = self.strings.iter().find(|(own, _)| **own == *string);
        found.map_or(1, |(_, line)| *line)
    }

    pub fn is_installable(&self) -> bool {
        self.get("installable").and_then(Literal::truth) != Some(false)
    }

    /// The modules whose presence installs this one. `None` if it never installs by itself, or
    /// only in some countries.
    pub fn triggers(&self) -> Option<Vec<&str>> {
        let auto_install = self.get("auto_install")?;
        if !self.is_installable() || self.list("countries").next().is_some() {
            return None;
        }
        if auto_install.items().is_some() {
            Some(auto_install.texts().collect())
        } else if auto_install.truth() == Some(true) {
            Some(self.list("depends").collect())
        } else {
            None
        }
    }

    /// The Odoo series with which the version starts, as in `17.0.1.0.0`.
    pub fn series(&self) -> Option<u32> {
        let parts: Vec<_> = self.text("version")?.split('.').collect();
        if parts.len() < 4 {
            return None;
        }
        parts[0].parse().ok()
    }

    /// Whether a level of its `category` has this name in an XML id. `Sales/Point of Sale` has the
    /// levels `sales` and `sales_point_of_sale`.
    pub(super) fn has_category(&self, wanted: &str) -> bool {
        let category = self.text("category").unwrap_or("Uncategorized");
        let path = category
            .to_lowercase()
            .replace('&', "and")
            .replace(' ', "_");
        let parents = path.match_indices('/').map(|(at, _)| &path[..at]);
        let mut levels = parents.chain([path.as_str()]);
        levels.any(|level| level.replace('/', "_") == wanted)
    }
}

/// Whether an expression may stand in a manifest. What is inside it is judged by itself.
fn is_plain(expr: &Expr) -> bool {
    match expr {
        Expr::Dict(_) | Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::UnaryOp(_) => true,
        _ => expr.is_literal_expr(),
    }
}
