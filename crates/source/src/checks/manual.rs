//! A module's documentation, by OCA's conventions.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use sdd_base::disk;
use sdd_base::text::{
    regex, {self},
};

use super::{Finding, Severity, rules};
use crate::addons::file::{Language, Text};
use crate::addons::{MANIFEST, Module};
use crate::manual::build::{
    Standing, {self},
};
use crate::manual::{
    EXPECTED, Fragment, INDEX, NEWS, SCAFFOLD, scaffold, {self},
};

rules! {
    pub NO_MANIFEST = Error "docs-manifest-missing": "The folder has no manifest that can be read.";
    MISSING = Error "docs-fragment-missing": "No `DESCRIPTION` or `CONTRIBUTORS` in `readme/`. Any other fragment is a WARN.";
    PLACEHOLDER = Error "docs-fragment-placeholder": "A fragment that is empty, unreadable, or only a comment or a TODO.";
    pub SCAFFOLDED = Warn "docs-fragment-scaffolded": "A fragment or a page that still has the scaffold's marker. It is not approved.";
    HEADING = Warn "docs-fragment-h1": "A first-level heading in a fragment.";
    IMAGE_ALT = Warn "docs-fragment-image-alt": "An image in a fragment without a text.";
    IMAGE = Error "docs-fragment-image-missing": "An image that is not in the module.";
    VERSION = Error "docs-version-scheme": "A version that is not five numbers.";
    SUMMARY = Warn "docs-manifest-summary": "No `summary` in the manifest.";
    pub CHANGELOG = Error "docs-changelog-missing": "A bug fix, or a change to a released module, without an entry of its own.";
    NEWS_TYPE = Warn "docs-changelog-type": "A news fragment of a type that towncrier does not know.";
    NO_INDEX = Warn "docs-index-missing": "No `static/description/index.html`.";
    DARK = Warn "docs-index-dark-mode": "A page without `oe_dark`.";
    INDEX_ALT = Warn "docs-index-alt": "An image on the page without `alt`.";
    OUTDATED = Warn "docs-build-outdated": "A built file that is older than its fragments.";
    DIAGRAM = Warn "docs-erd-missing": "New models, and no Mermaid `erDiagram` in `CONTEXT`.";
    XPATH = Warn "docs-xpath-uncommented": "An `<xpath>` with no comment on its line or the two above.";
    OWL = Warn "docs-owl-directive": "An inheriting client template without `owl=\"1\"`, in Odoo 14 to 16.";
    DOCSTRING = Warn "docs-docstring-google": "A public method of a model, other than an override, without a docstring.";
}

const NEWS_TYPES: [&str; 9] = [
    "feature", "bugfix", "doc", "removal", "misc", "security", "breaking", "rst", "md",
];

/// What is known of the change that is being documented.
pub struct Occasion<'a> {
    pub is_bug: bool,
    pub is_new_module: bool,
    /// The text of one of the module's files or folders before the change, which is empty if it was not there. `None` without a spec.
    pub before: Option<&'a dyn Fn(&str) -> String>,
}

fn read(dir: &Path, path: &str) -> Option<Text> {
    Text::read(&dir.join(path), Language::Other).ok()
}

fn is_placeholder(text: &str) -> bool {
    regex!(r"(?is)\A(<!--.*?-->|\b(todo|tbd|fixme|xxx)\b|\W)*\z").is_match(text)
}

/// Each image with its offset, its address and whether it has a text.
fn images(fragment: &Fragment, text: &str) -> Vec<(usize, String, bool)> {
    if fragment.is_rst() {
        let directives =
            regex!(r"\.\. (?:\|.*\| )?(?:image|figure):: *(\S+)((?:\n +:.*)*)").captures_iter(text);
        return directives
            .filter_map(|found| {
                Some((
                    found.get(0)?.start(),
                    found[1].to_owned(),
                    found[2].contains(":alt:"),
                ))
            })
            .collect();
    }
    let events: Vec<_> = Parser::new(text).into_offset_iter().collect();
    let image = |pair: &[(Event, std::ops::Range<usize>)]| match &pair[0] {
        (Event::Start(Tag::Image { dest_url, .. }), span) => Some((
            span.start,
            dest_url.to_string(),
            pair[1].0 != Event::End(TagEnd::Image),
        )),
        _ => None,
    };
    events.windows(2).filter_map(image).collect()
}

fn fragment(dir: &Path, name: &str, found: &mut Vec<Finding>) {
    let is_needed = matches!(name, "DESCRIPTION" | "CONTRIBUTORS");
    let weigh = |finding: Finding| Finding {
        severity: if is_needed {
            Severity::Error
        } else {
            Severity::Warn
        },
        ..finding
    };
    let Some(fragment) = Fragment::find(dir, name) else {
        let hint = if is_needed {
            "operation=scaffold starts it."
        } else {
            "Write it if there is something to say."
        };
        return found.push(weigh(Finding::new(
            MISSING,
            &format!("readme/{name}.md"),
            0,
            format!("There is no {name} fragment."),
            hint,
        )));
    };
    let mut report = |rule, line, message: String, hint: &str| {
        found.push(Finding::new(rule, &fragment.path, line, message, hint))
    };
    let text = match &fragment.text {
        Ok(text) => Text::new(text.clone()),
        Err(broken) => {
            return report(
                PLACEHOLDER,
                broken.line,
                format!("It cannot be read: {}.", broken.why),
                "Repair it.",
            );
        }
    };
    if let Some(at) = text.content.find(SCAFFOLD) {
        report(
            SCAFFOLDED,
            text.line(at),
            "It still needs an author.".to_owned(),
            "Write it, and remove the marker.",
        );
    } else if is_placeholder(&text.content) {
        report(
            PLACEHOLDER,
            1,
            "It says nothing.".to_owned(),
            if is_needed {
                "Write it."
            } else {
                "Write it, or delete the file."
            },
        );
    }
    for (event, span) in Parser::new(&text.content)
        .into_offset_iter()
        .filter(|_| !fragment.is_rst())
    {
        if let Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }) = event
        {
            report(
                HEADING,
                text.line(span.start),
                "This is a first-level heading.".to_owned(),
                "Start at ##: the README has the title.",
            );
        }
    }
    for (at, url, has_text) in images(&fragment, &text.content) {
        if !has_text {
            report(
                IMAGE_ALT,
                text.line(at),
                "This image has no text.".to_owned(),
                "Say what it shows.",
            );
        }
        if !manual::is_remote(&url) && manual::local_file(dir, &url).is_none() {
            report(
                IMAGE,
                text.line(at),
                format!("There is no image {}.", text::quote(&url, 120)),
                "Put it in static/description, and write ../static/description/<name>.",
            );
        }
    }
}

fn version(module: &Module) -> Option<[u64; 5]> {
    module
        .manifest
        .text("version")?
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

fn changelog(module: &Module, occasion: &Occasion, found: &mut Vec<Finding>) {
    let (dir, text_of) = (&module.dir, |path: &str| {
        read(&module.dir, path)
            .map(|text| text.content)
            .unwrap_or_default()
    });
    let names = disk::names_in(&dir.join(NEWS)).unwrap_or_default();
    let news: Vec<_> = names
        .iter()
        .filter(|name| !name.starts_with('.') && *name != "TEMPFILE.rst")
        .map(|name| format!("{NEWS}/{name}"))
        .collect();
    for path in news.iter().filter(|path| {
        !path
            .rsplit('.')
            .take(2)
            .any(|part| NEWS_TYPES.contains(&part))
    }) {
        found.push(Finding::new(
            NEWS_TYPE,
            path,
            0,
            "Its name gives no known type.",
            format!("End it in one of: {}.", NEWS_TYPES.join(", ")),
        ));
    }
    let histories: Vec<_> = ["readme/HISTORY.md", "readme/HISTORY.rst", "HISTORY.rst"]
        .into_iter()
        .filter(|path| dir.join(path).is_file())
        .collect();
    // The first version is x.y.1.0.0, and a module with a short version counts in the same way.
    let last: Vec<u64> = module
        .manifest
        .text("version")
        .unwrap_or_default()
        .split('.')
        .filter_map(|part| part.parse().ok())
        .collect();
    let own = &last[if last.len() > 3 { 2 } else { 0 }..];
    let is_released = own > &[1, 0, 0][..];
    let is_due =
        !occasion.is_new_module && (occasion.is_bug || is_released || !histories.is_empty());
    let has_entry = match occasion.before {
        Some(before) => news
            .iter()
            .map(String::as_str)
            .chain(histories)
            .any(|path| {
                let (old, now) = (
                    before(if path.starts_with(NEWS) { NEWS } else { path }),
                    text_of(path),
                );
                let is_heading = |line: &str| regex!(r"^\s*(#+ |\d+\.\d+\.)").is_match(line);
                now.lines().any(|line| {
                    !is_placeholder(line)
                        && !is_heading(line)
                        && !old.lines().any(|known| known.trim() == line.trim())
                })
            }),
        None => {
            let names_version = |path: &&str| {
                module
                    .manifest
                    .text("version")
                    .is_some_and(|version| text_of(path).contains(version))
            };
            news.iter().any(|path| !is_placeholder(&text_of(path)))
                || histories.iter().any(names_version)
        }
    };
    if is_due && !has_entry {
        let hint = format!(
            "Say what changed for users, in a new file {NEWS}/+<name>.{}.",
            if occasion.is_bug { "bugfix" } else { "feature" }
        );
        found.push(Finding::new(
            CHANGELOG,
            NEWS,
            0,
            "This change has no changelog entry of its own.",
            hint,
        ));
    }
}

fn built(module: &Module, found: &mut Vec<Finding>) {
    for path in [build::README, INDEX] {
        if let Standing::Generated(language) = build::standing(&module.dir.join(path))
            && let Ok(files) = build::compile(module, &language)
            && let Some(text) = read(&module.dir, path)
            && !files.contains(&(path, text.content.replace("\r\n", "\n")))
        {
            found.push(Finding::new(
                OUTDATED,
                path,
                1,
                "The fragments or the manifest have changed since it was built.",
                "Run operation=build.",
            ));
        }
    }
    if read(&module.dir, build::README).is_some_and(|readme| readme.content.contains(SCAFFOLD)) {
        found.push(Finding::new(
            SCAFFOLDED,
            build::README,
            1,
            "It was built from a scaffold.",
            "Write the fragments, then run operation=build.",
        ));
    }
    let Some(page) = read(&module.dir, INDEX) else {
        return found.push(Finding::new(
            NO_INDEX,
            INDEX,
            0,
            "The module has no page for Odoo's Apps.",
            "Run operation=build.",
        ));
    };
    if let Some(at) = page.content.find(SCAFFOLD) {
        found.push(Finding::new(
            SCAFFOLDED,
            INDEX,
            page.line(at),
            "The page is a scaffold.",
            "Write the fragments, then run operation=build.",
        ));
    }
    if !page.content.contains("oe_dark") {
        found.push(Finding::new(
            DARK,
            INDEX,
            1,
            "The page has no `oe_dark` section.",
            "Check that it can be read in dark mode.",
        ));
    }
    for image in regex!(r"(?i)<img\b[^>]*>")
        .find_iter(&page.content)
        .filter(|image| !regex!(r"(?i)\salt\s*=").is_match(image.as_str()))
    {
        found.push(Finding::new(
            INDEX_ALT,
            INDEX,
            page.line(image.start()),
            "This image has no `alt`.",
            "Say what it shows.",
        ));
    }
}

fn source(module: &Module, found: &mut Vec<Finding>) {
    let has_diagram = Fragment::find(&module.dir, "CONTEXT")
        .is_some_and(|context| context.text.is_ok_and(|text| text.contains("erDiagram")));
    if !has_diagram && scaffold::new_models(module).next().is_some() {
        found.push(Finding::new(
            DIAGRAM,
            "readme/CONTEXT.md",
            0,
            "The new models have no diagram.",
            "Add a Mermaid erDiagram. operation=scaffold draws one in a new CONTEXT.md.",
        ));
    }
    for definition in &module.definitions {
        for (name, method) in definition
            .class
            .methods
            .iter()
            .filter(|(name, method)| !name.starts_with('_') && !method.has_docstring)
        {
            if !definition.class.source_of(method).contains("super(") {
                let path = &module.scripts[definition.file].path;
                found.push(Finding::new(
                    DOCSTRING,
                    path,
                    method.line,
                    format!("The public method {name} has no docstring."),
                    "Say what it does and returns.",
                ));
            }
        }
    }
    let paths = crate::addons::files_of(&module.dir, &|folder| {
        !matches!(folder, "static/lib" | "tests")
    });
    for (path, text) in paths
        .iter()
        .filter(|path| path.ends_with(".xml"))
        .filter_map(|path| Some((path, read(&module.dir, path)?)))
    {
        for tag in
            regex!(r"(?s)<!--.*?-->|<xpath\b|<t\s[^>]*\bt-inherit=[^>]*>").find_iter(&text.content)
        {
            let line = text.line(tag.start());
            let is_explained = || {
                (line.saturating_sub(2).max(1)..=line)
                    .any(|near| regex!("<!--|-->").is_match(text.on_line(near)))
            };
            let needs_owl = || {
                path.starts_with("static/")
                    && matches!(module.manifest.series(), Some(14..=16))
                    && regex!(r"\st-(on-\w+|props|slot|component)\b").is_match(&text.content)
            };
            if tag.as_str() == "<xpath" && !is_explained() {
                found.push(Finding::new(
                    XPATH,
                    path,
                    line,
                    "This xpath has no comment.",
                    "Say why the view is changed here.",
                ));
            } else if tag.as_str().starts_with("<t")
                && !tag.as_str().contains("owl=")
                && needs_owl()
            {
                found.push(Finding::new(
                    OWL,
                    path,
                    line,
                    "This template looks like Owl's, and does not say so.",
                    "Add owl=\"1\".",
                ));
            }
        }
    }
}

pub fn check(module: &Module, occasion: &Occasion) -> Vec<Finding> {
    let (manifest, mut found) = (&module.manifest, Vec::new());
    EXPECTED
        .iter()
        .for_each(|(name, _)| fragment(&module.dir, name, &mut found));
    if version(module).is_none() {
        let message = format!(
            "The version is {}.",
            manifest
                .text("version")
                .map_or("missing".to_owned(), |version| text::quote(version, 40))
        );
        found.push(Finding::new(
            VERSION,
            MANIFEST,
            manifest.line_of("version"),
            message,
            "Write Odoo's series and three numbers, as 19.0.1.0.0.",
        ));
    }
    if manifest
        .text("summary")
        .is_none_or(|summary| summary.trim().is_empty())
    {
        found.push(Finding::new(
            SUMMARY,
            MANIFEST,
            1,
            "There is no summary.",
            "Add one line that says what the module does.",
        ));
    }
    changelog(module, occasion, &mut found);
    built(module, &mut found);
    source(module, &mut found);
    if let Some(before) = occasion.before.filter(|_| !occasion.is_new_module) {
        found
            .iter_mut()
            .filter(|finding| is_blocking(finding) && is_older(finding, &module.dir, before))
            .for_each(|finding| {
                finding.severity = Severity::Info;
                finding.message += " That is older than this change.";
            });
    }
    found.sort();
    found
}

/// A change owes its changelog entry and what it touched, not the manual that the module never had.
fn is_older(finding: &Finding, dir: &Path, before: &dyn Fn(&str) -> String) -> bool {
    let is_untouched = |path: &str| {
        before(path) == String::from_utf8_lossy(&std::fs::read(dir.join(path)).unwrap_or_default())
    };
    match finding.rule {
        rule if rule == CHANGELOG.id => false,
        rule if rule == VERSION.id => {
            !regex!(r#"['"]version['"]\s*:\s*['"]\d+(\.\d+){4}['"]"#).is_match(&before(MANIFEST))
        }
        rule if rule == IMAGE.id
            && regex!(r#"([^/"]+)""#)
                .captures_iter(&finding.message)
                .any(|name| !before(&format!("static/description/{}", &name[1])).is_empty()) =>
        {
            false
        }
        _ => is_untouched(&finding.file) && is_untouched(&finding.file.replace(".md", ".rst")),
    }
}

/// Whether it keeps the documentation from being approved.
pub fn is_blocking(finding: &Finding) -> bool {
    finding.is_error() || (finding.rule == SCAFFOLDED.id && finding.severity == Severity::Warn)
}
