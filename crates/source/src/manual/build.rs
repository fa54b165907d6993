//! Compiling the fragments. A generated file carries the digest of its own text, so an edit by hand
//! shows.

use std::path::Path;

use sdd_base::digest::Digest;
use sdd_base::text::{one_line, regex};
use sdd_base::{Refusal, refuse};

use super::fragment::{Fragment, SCAFFOLD};
use super::prose::Title;
use super::section::Section;
use super::{html, markdown, rst};
use crate::addons::Module;
use crate::addons::file::{Language, Text};

pub const README: &str = "README.rst";
/// The module's page in Odoo's Apps.
pub const INDEX: &str = "static/description/index.html";
const MARK: &str = "odoo-sdd:generated";
const DIGEST_CHARS: usize = 16;

/// The fragments in OCA's order, each with its title.
const PARTS: [(&str, Option<Title>); 10] = [
    ("DESCRIPTION", None),
    ("CONTEXT", Some(Title::Context)),
    ("INSTALL", Some(Title::Install)),
    ("CONFIGURE", Some(Title::Configure)),
    ("USAGE", Some(Title::Usage)),
    ("DEVELOP", Some(Title::Develop)),
    ("ROADMAP", Some(Title::Roadmap)),
    ("HISTORY", Some(Title::History)),
    ("CONTRIBUTORS", Some(Title::Contributors)),
    ("CREDITS", Some(Title::Credits)),
];

/// The keys of the manifest that stand under the module's name, each with its label.
const MANIFEST_FACTS: [(&str, Title); 3] = [
    ("version", Title::Version),
    ("license", Title::License),
    ("author", Title::Author),
];

/// Whose a built file is. A build must not write over what a person has made.
pub enum Standing {
    Absent,
    /// It is as a build left it. With the language in which it was built.
    Generated(String),
    /// Someone has written or edited it.
    Authored,
}

pub fn standing(path: &Path) -> Standing {
    if path.symlink_metadata().is_err() {
        return Standing::Absent;
    }
    let Ok(text) = Text::read(path, Language::Other) else {
        return Standing::Authored;
    };
    let text = text.content.replace("\r\n", "\n");
    let signed = regex!(r"(?s)\A\S+ odoo-sdd:generated (\w+) (\w{16}) [^\n]*\n(.*)");
    let Some(found) = signed.captures(&text) else {
        return Standing::Authored;
    };
    let (_, [language, digest, body]) = found.extract();
    if Digest::of(body).to_string().starts_with(digest) {
        Standing::Generated(language.to_owned())
    } else {
        Standing::Authored
    }
}

/// A file as a build would write it.
pub struct BuiltFile {
    /// From the module's folder.
    pub path: &'static str,
    pub text: String,
}

/// Makes the text of each built file. Nothing is written.
pub fn compile(module: &Module, language: &str) -> Result<[BuiltFile; 2], Refusal> {
    let manual = Manual::read(module, language)?;
    let name = display_name(module);
    let readme = rst::document(&module.dir, &name, &manual.sections);
    let page = html::page(&module.dir, &name, language, &manual.sections);
    Ok([
        BuiltFile {
            path: README,
            text: format!(".. {}\n{readme}", manual.signature(&readme)),
        },
        BuiltFile {
            path: INDEX,
            text: format!("<!-- {} -->\n{page}", manual.signature(&page)),
        },
    ])
}

/// All that a module's fragments say.
struct Manual<'a> {
    language: &'a str,
    sections: Vec<Section>,
    /// Some fragment still needs an author.
    is_scaffold: bool,
}

impl<'a> Manual<'a> {
    fn read(module: &Module, language: &'a str) -> Result<Self, Refusal> {
        let mut manual = Self {
            language,
            sections: vec![manifest_section(module, language)],
            is_scaffold: false,
        };
        for (name, title) in PARTS {
            if let Some(fragment) = Fragment::find(&module.dir, name) {
                manual.add(fragment, title)?;
            }
        }
        Ok(manual)
    }

    fn add(&mut self, fragment: Fragment, title: Option<Title>) -> Result<(), Refusal> {
        if fragment.is_scaffold() {
            self.is_scaffold = true;
        }
        let is_rst = fragment.is_rst();
        let text = match fragment.text {
            Ok(text) => text,
            Err(broken) => refuse!(
                "{}:{} cannot be read: {}. Nothing was built.",
                fragment.path,
                broken.line,
                broken.why
            ),
        };
        let has_content = !markdown::events(&text).is_empty();
        if has_content {
            let title = title.map(|title| title.text(self.language));
            self.sections.push(Section {
                title,
                text,
                is_rst,
            });
        }
        Ok(())
    }

    /// The comment in the first line of a built file, which [`standing`] reads.
    fn signature(&self, body: &str) -> String {
        let language = self.language;
        let digest = &Digest::of(body).to_string()[..DIGEST_CHARS];
        let unfinished = if self.is_scaffold {
            format!(" {SCAFFOLD}")
        } else {
            String::new()
        };
        format!("{MARK} {language} {digest}{unfinished} Edit readme/, then run odoo_docs build.")
    }
}

fn manifest_section(module: &Module, language: &str) -> Section {
    let mut facts = Vec::new();
    for (key, label) in MANIFEST_FACTS {
        if let Some(value) = module.manifest.text(key) {
            facts.push(format!(
                "{} {}",
                label.text(language),
                markdown::literal(value)
            ));
        }
    }
    Section {
        title: None,
        text: facts.join(" · "),
        is_rst: false,
    }
}

fn display_name(module: &Module) -> String {
    match module.manifest.text("name") {
        Some(name) if !name.trim().is_empty() => one_line(name),
        _ => one_line(&module.name),
    }
}
