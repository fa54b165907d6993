//! The fragments in `readme/`.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use sdd_base::text::{quote, regex};

use super::rules::{HEADING, IMAGE, IMAGE_ALT, MISSING, PLACEHOLDER, SCAFFOLDED};
use crate::addons::file::Text;
use crate::checks::{Finding, Severity};
use crate::manual::{self, Fragment, SCAFFOLD};

/// A module needs these. The others are there only if there is something to say.
const REQUIRED: [&str; 2] = ["DESCRIPTION", "CONTRIBUTORS"];

struct Image {
    offset: usize,
    url: String,
    has_text: bool,
}

/// Checks the fragment of this name, such as `USAGE`.
pub fn check(dir: &Path, name: &str, findings: &mut Vec<Finding>) {
    let Some(fragment) = Fragment::find(dir, name) else {
        findings.push(missing(name));
        return;
    };
    let path = &fragment.path;
    let text = match &fragment.text {
        Ok(text) => Text::new(text.clone()),
        Err(broken) => {
            let message = format!("It cannot be read: {}.", broken.why);
            findings.push(Finding::new(
                PLACEHOLDER,
                path,
                broken.line,
                message,
                "Repair it.",
            ));
            return;
        }
    };
    findings.extend(check_is_written(name, path, &text));
    let images = if fragment.is_rst() {
        rst_images(&text.content)
    } else {
        check_headings(path, &text, findings);
        markdown_images(&text.content)
    };
    for image in images {
        let line = text.line(image.offset);
        if !image.has_text {
            let message = "This image has no text.";
            findings.push(Finding::new(
                IMAGE_ALT,
                path,
                line,
                message,
                "Say what it shows.",
            ));
        }
        if !manual::is_remote(&image.url) && manual::local_file(dir, &image.url).is_none() {
            let message = format!("There is no image {}.", quote(&image.url, 120));
            let hint = "Put it in static/description, and write ../static/description/<name>.";
            findings.push(Finding::new(IMAGE, path, line, message, hint));
        }
    }
}

fn missing(name: &str) -> Finding {
    let path = format!("readme/{name}.md");
    let message = format!("There is no {name} fragment.");
    if REQUIRED.contains(&name) {
        return Finding::new(MISSING, &path, 0, message, "operation=scaffold starts it.");
    }
    let hint = "Write it if there is something to say.";
    Finding::new(MISSING, &path, 0, message, hint).at_most(Severity::Warn)
}

fn check_is_written(name: &str, path: &str, text: &Text) -> Option<Finding> {
    if let Some(offset) = text.content.find(SCAFFOLD) {
        let message = "It still needs an author.";
        let hint = "Write it, and remove the marker.";
        return Some(Finding::new(
            SCAFFOLDED,
            path,
            text.line(offset),
            message,
            hint,
        ));
    }
    if !is_placeholder(&text.content) {
        return None;
    }
    let hint = if REQUIRED.contains(&name) {
        "Write it."
    } else {
        "Write it, or delete the file."
    };
    Some(Finding::new(PLACEHOLDER, path, 1, "It says nothing.", hint))
}

/// Whether it has nothing but comments, punctuation and words such as TODO.
pub fn is_placeholder(text: &str) -> bool {
    regex!(r"(?is)\A(<!--.*?-->|\b(todo|tbd|fixme|xxx)\b|\W)*\z").is_match(text)
}

fn check_headings(path: &str, markdown: &Text, findings: &mut Vec<Finding>) {
    for (event, span) in Parser::new(&markdown.content).into_offset_iter() {
        if let Event::Start(Tag::Heading { level, .. }) = event
            && level == HeadingLevel::H1
        {
            let message = "This is a first-level heading.";
            let hint = "Start at ##: the README has the title.";
            findings.push(Finding::new(
                HEADING,
                path,
                markdown.line(span.start),
                message,
                hint,
            ));
        }
    }
}

fn rst_images(rst: &str) -> Vec<Image> {
    let directive = regex!(r"\.\. (?:\|.*\| )?(?:image|figure):: *(\S+)((?:\n +:.*)*)");
    let images = directive.captures_iter(rst).map(|found| {
        let (_, [url, options]) = found.extract();
        Image {
            offset: found.get_match().start(),
            url: url.to_owned(),
            has_text: options.contains(":alt:"),
        }
    });
    images.collect()
}

fn markdown_images(markdown: &str) -> Vec<Image> {
    let mut images = Vec::new();
    let mut events = Parser::new(markdown).into_offset_iter().peekable();
    while let Some((event, span)) = events.next() {
        if let Event::Start(Tag::Image { dest_url, .. }) = event
            && let Some((inside, _)) = events.peek()
        {
            images.push(Image {
                offset: span.start,
                url: dest_url.to_string(),
                has_text: *inside != Event::End(TagEnd::Image),
            });
        }
    }
    images
}
