//! A module's manual in OCA's layout: fragments in `readme/`, compiled into `README.rst` and the Apps page.

pub mod build;
mod html;
mod rst;
pub mod scaffold;

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sdd_base::text::regex;

use crate::addons::file::{Broken, Language, Text};

/// What still needs an author carries this.
pub const SCAFFOLD: &str = "odoo-sdd:scaffold";
pub const INDEX: &str = "static/description/index.html";
pub const NEWS: &str = "readme/newsfragments";
const MAX_FRAGMENT_BYTES: u64 = 1 << 20;

/// The fragments that a module should have, each with the kind of writing that it is.
pub const EXPECTED: [(&str, &str); 7] = [
    ("DESCRIPTION", "Reference"),
    ("CONTEXT", "Explanation"),
    ("INSTALL", "How-to"),
    ("CONFIGURE", "How-to"),
    ("USAGE", "How-to"),
    ("ROADMAP", "Explanation"),
    ("CONTRIBUTORS", "Reference"),
];

pub struct Fragment {
    /// From the module's folder.
    pub path: String,
    /// With LF line ends.
    pub text: Result<String, Broken>,
}

impl Fragment {
    pub fn find(module: &Path, name: &str) -> Option<Self> {
        let path = ["md", "rst"]
            .iter()
            .map(|suffix| format!("readme/{name}.{suffix}"))
            .find(|path| module.join(path).exists())?;
        let text = match module.join(&path).metadata() {
            Ok(file) if file.len() > MAX_FRAGMENT_BYTES => Err(Broken::skipped("it is over 1 MiB")),
            _ => Text::read(&module.join(&path), Language::Other)
                .map(|text| text.content.replace("\r\n", "\n")),
        };
        Some(Self { path, text })
    }

    pub fn is_rst(&self) -> bool {
        self.path.ends_with(".rst")
    }

    pub fn is_scaffold(&self) -> bool {
        self.text.as_ref().is_ok_and(|text| text.contains(SCAFFOLD))
    }
}

/// Markdown without its comments, in which all other HTML is text.
fn events(markdown: &str) -> Vec<Event<'_>> {
    let (mut events, mut block) = (Vec::new(), String::new());
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES) {
        match event {
            Event::Start(Tag::HtmlBlock) => {}
            Event::Html(html) => block += &html,
            Event::End(TagEnd::HtmlBlock) => {
                let text = regex!(r"(?s)<!--.*?(-->|\z)")
                    .replace_all(&std::mem::take(&mut block), "")
                    .trim()
                    .to_owned();
                if !text.is_empty() {
                    events.extend([
                        Event::Start(Tag::Paragraph),
                        Event::Text(text.into()),
                        Event::End(TagEnd::Paragraph),
                    ]);
                }
            }
            Event::InlineHtml(html) => {
                events.extend((!html.starts_with("<!--")).then_some(Event::Text(html)))
            }
            other => events.push(other),
        }
    }
    events
}

pub fn is_remote(url: &str) -> bool {
    regex!(r"(?i)^(https?://|mailto:)").is_match(url)
}

/// The file of the module that a fragment's link means. People write it from `readme/`, the module or a folder above.
pub fn local_file(module: &Path, url: &str) -> Option<String> {
    let path =
        percent_encoding::percent_decode_str(url.split(['?', '#']).next()?).decode_utf8_lossy();
    let below = path.rfind("/static/").map(|at| path[at + 1..].to_owned());
    let candidates = [
        format!("readme/{path}"),
        path.trim_start_matches('/').to_owned(),
    ]
    .into_iter()
    .chain(below);
    let mut inside = candidates.filter_map(|path| {
        sdd_base::disk::relative(Path::new(path.trim_start_matches("readme/../")))
    });
    inside.find(|path| module.join(path).is_file())
}

/// Any text as Markdown that shows it literally.
fn literal(text: &str) -> String {
    let escaped = regex!(r"[\\`*\[\]<>|&#]|\b_|_\b|^[-+=~]")
        .replace_all(&sdd_base::text::one_line(text), r"\$0")
        .into_owned();
    regex!(r"^(\d+)([.)] )")
        .replace(&escaped, r"$1\$2")
        .into_owned()
}

/// One part of the prose that ships, which is in English and Spanish.
fn prose(language: &str, part: &str) -> &'static str {
    let all = if language == "es" {
        include_str!("../../../../resources/manual/es.md")
    } else {
        include_str!("../../../../resources/manual/en.md")
    };
    all.split("=== ")
        .find_map(|one| one.strip_prefix(part))
        .unwrap_or_default()
        .trim()
}
