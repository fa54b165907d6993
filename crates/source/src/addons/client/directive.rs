//! What a module says about bundles, in its manifest and in `ir.asset` records.

use crate::addons::data::Record;
use crate::addons::manifest::Manifest;
use crate::addons::python::Literal;
use crate::addons::xml::Element;

/// The sequence of a record that gives none. The manifests are applied just before it.
const DEFAULT_SEQUENCE: i64 = 16;

/// What is done with the path. A target is a file that the bundle must already have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    Append,
    Prepend,
    Before(&'a str),
    After(&'a str),
    Replace(&'a str),
    Remove,
    /// The path is the name of another bundle.
    Include,
}

impl<'a> Action<'a> {
    fn named(name: &str, target: Option<&'a str>) -> Option<Self> {
        Some(match name {
            "append" => Self::Append,
            "prepend" => Self::Prepend,
            "before" => Self::Before(target?),
            "after" => Self::After(target?),
            "replace" => Self::Replace(target?),
            "remove" => Self::Remove,
            "include" => Self::Include,
            _ => return None,
        })
    }
}

/// One step in the making of a bundle.
#[derive(Clone, Copy)]
pub struct Directive<'a> {
    pub module: &'a str,
    pub bundle: &'a str,
    pub(super) action: Action<'a>,
    /// It may have wildcards.
    pub path: &'a str,
    /// `None` in a manifest.
    pub record: Option<Record<'a>>,
}

impl<'a> Directive<'a> {
    /// Without the malformed entries.
    pub(super) fn in_manifest(module: &'a str, manifest: &'a Manifest) -> Vec<Self> {
        let mut directives = Vec::new();
        for (bundle, entries) in manifest.get("assets").map_or(&[][..], Literal::pairs) {
            for entry in entries.items().unwrap_or_default() {
                let parts: Vec<_> = entry.texts().collect();
                let (action, path) = match parts[..] {
                    [path] => (Some(Action::Append), path),
                    [name, path] => (Action::named(name, None), path),
                    [name, target, path] => (Action::named(name, Some(target)), path),
                    _ => continue,
                };
                if let (Some(bundle), Some(action)) = (bundle.text(), action) {
                    directives.push(Self {
                        module,
                        bundle,
                        action,
                        path,
                        record: None,
                    });
                }
            }
        }
        directives
    }

    /// Of a record of `ir.asset`. `None` unless it is active and whole.
    pub(super) fn in_record(record: Record<'a>) -> Option<Self> {
        if record.file.is_demo || !is_active(record) {
            return None;
        }
        let bundle = child(record, "bundle");
        let name = bundle.and_then(|bundle| bundle.get("directive"));
        let name = name.or(text(record, "directive")).unwrap_or("append");
        Some(Self {
            module: record.module,
            bundle: bundle.map(Element::text).or(text(record, "bundle"))?,
            action: Action::named(name, text(record, "target"))?,
            path: child(record, "path")
                .map(Element::text)
                .or(text(record, "path"))?,
            record: Some(record),
        })
    }

    /// Odoo applies the directives of a bundle in the order of this key.
    pub(super) fn turn(&self) -> (i64, bool) {
        let given = self.record.and_then(|record| text(record, "sequence"));
        let sequence = given.and_then(|text| text.trim().parse().ok());
        (sequence.unwrap_or(DEFAULT_SEQUENCE), self.record.is_some())
    }

    pub(super) fn adds_files(&self) -> bool {
        !matches!(self.action, Action::Remove | Action::Include)
    }

    /// The path that the bundle must already have.
    pub fn target(&self) -> Option<&'a str> {
        match self.action {
            Action::Before(target) | Action::After(target) | Action::Replace(target) => {
                Some(target)
            }
            Action::Remove => Some(self.path),
            Action::Append | Action::Prepend | Action::Include => None,
        }
    }
}

fn is_active(record: Record) -> bool {
    let attribute = record.element().and_then(|element| element.get("active"));
    attribute != Some("False") && record.flag("active") != Some(false)
}

/// An `<asset>` has elements of its own for the bundle and the path.
fn child<'a>(record: Record<'a>, tag: &str) -> Option<Element<'a>> {
    record.element()?.children().find(|one| one.tag() == tag)
}

/// The text of a field, also of one in an `<asset>`.
fn text<'a>(record: Record<'a>, field: &str) -> Option<&'a str> {
    let given = record
        .element()?
        .children()
        .find(|one| one.get("name") == Some(field))?;
    let code = given.get("eval").map(|code| code.trim_matches(['"', '\'']));
    Some(code.unwrap_or(given.text()))
}
