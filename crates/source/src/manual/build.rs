//! Compiling the fragments. A generated file carries the digest of its own text, so an edit by hand shows.

use std::path::Path;

use sdd_base::digest::Digest;
use sdd_base::text::regex;
use sdd_base::{Refusal, refuse};

use super::{Fragment, INDEX, SCAFFOLD, html, literal, prose, rst};
use crate::addons::Module;
use crate::addons::file::{Language, Text};

pub const README: &str = "README.rst";
const MARK: &str = "odoo-sdd:generated";
/// In OCA's order, each with the number of its title.
const PARTS: [(&str, Option<usize>); 10] = [
    ("DESCRIPTION", None),
    ("CONTEXT", Some(0)),
    ("INSTALL", Some(1)),
    ("CONFIGURE", Some(2)),
    ("USAGE", Some(3)),
    ("DEVELOP", Some(10)),
    ("ROADMAP", Some(4)),
    ("HISTORY", Some(5)),
    ("CONTRIBUTORS", Some(6)),
    ("CREDITS", Some(7)),
];

pub(super) struct Section {
    pub title: &'static str,
    pub text: String,
    pub is_rst: bool,
}

pub enum Standing {
    Absent,
    /// With the language in which it was built.
    Generated(String),
    Authored,
}

fn signed(language: &str, is_scaffold: bool, body: &str, [open, close]: [&str; 2]) -> String {
    let unfinished = if is_scaffold {
        format!(" {SCAFFOLD}")
    } else {
        String::new()
    };
    let digest = &Digest::of(body).to_string()[..16];
    format!(
        "{open} {MARK} {language} {digest}{unfinished} Edit readme/, then run odoo_docs build.{close}\n{body}"
    )
}

pub fn standing(path: &Path) -> Standing {
    if path.symlink_metadata().is_err() {
        return Standing::Absent;
    }
    let text = Text::read(path, Language::Other)
        .map(|text| text.content.replace("\r\n", "\n"))
        .unwrap_or_default();
    match regex!(r"(?s)\A\S+ odoo-sdd:generated (\w+) (\w{16}) [^\n]*\n(.*)").captures(&text) {
        Some(found) if Digest::of(&found[3]).to_string().starts_with(&found[2]) => {
            Standing::Generated(found[1].to_owned())
        }
        _ => Standing::Authored,
    }
}

/// Each file's path and text.
pub fn compile(module: &Module, language: &str) -> Result<[(&'static str, String); 2], Refusal> {
    let (titles, manifest): (Vec<_>, _) = (
        prose(language, "TITLES").split('|').collect(),
        &module.manifest,
    );
    let facts = [(8, "version"), (9, "license"), (11, "author")].map(|(title, key)| {
        manifest
            .text(key)
            .map(|value| format!("{} {}", titles[title], literal(value)))
    });
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let (mut sections, mut is_scaffold) = (
        vec![Section {
            title: "",
            text: facts,
            is_rst: false,
        }],
        false,
    );
    for (fragment, title) in PARTS
        .iter()
        .filter_map(|(name, title)| Some((Fragment::find(&module.dir, name)?, title)))
    {
        is_scaffold |= fragment.is_scaffold();
        let (title, is_rst) = (title.map_or("", |at| titles[at]), fragment.is_rst());
        match fragment.text {
            Ok(text) if super::events(&text).is_empty() => {}
            Ok(text) => sections.push(Section {
                title,
                text,
                is_rst,
            }),
            Err(broken) => {
                refuse!(
                    "{}:{} cannot be read: {}. Nothing was built.",
                    fragment.path,
                    broken.line,
                    broken.why
                )
            }
        }
    }
    let name = sdd_base::text::one_line(
        manifest
            .text("name")
            .filter(|name| !name.trim().is_empty())
            .unwrap_or(&module.name),
    );
    Ok([
        (
            README,
            signed(
                language,
                is_scaffold,
                &rst::document(&module.dir, &name, &sections),
                ["..", ""],
            ),
        ),
        (
            INDEX,
            signed(
                language,
                is_scaffold,
                &html::page(&module.dir, &name, language, &sections),
                ["<!--", " -->"],
            ),
        ),
    ])
}
