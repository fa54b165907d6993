//! The text inside a Markdown block, as reStructuredText.

use std::mem;
use std::path::Path;

use pulldown_cmark::{Event, LinkType, Tag};
use regex::Captures;
use sdd_base::text::{one_line, regex};

use super::text::{ESCAPED_BLANK, escaped};
use crate::manual::links::{is_remote, local_file};

/// A piece of a line.
enum Span {
    Text(String),
    /// It counts as markup only between blanks or punctuation.
    Markup(String),
}

impl Span {
    /// Empty markup is not allowed.
    fn between(mark: &str, text: &str) -> Self {
        if text.is_empty() {
            return Self::Text(String::new());
        }
        Self::Markup(format!("{mark}{text}{mark}"))
    }
}

/// Reads the events of one fragment from first to last, and converts those that are inline.
pub struct Reader<'a> {
    module: &'a Path,
    /// Those that have not been read yet.
    events: &'a [Event<'a>],
    /// An image cannot stand inside a line, so its directive waits for the end of the paragraph.
    images: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Path, events: &'a [Event<'a>]) -> Self {
        Self {
            module,
            events,
            images: Vec::new(),
        }
    }

    pub fn next_event(&mut self) -> Option<&'a Event<'a>> {
        self.events.split_off_first()
    }

    /// The directives of the images that have been read since the last call.
    pub fn take_images(&mut self) -> Vec<String> {
        mem::take(&mut self.images)
    }

    /// The bare text up to the end of the element that has just started. Inline markup cannot nest.
    pub fn bare_text(&mut self) -> String {
        let mut text = String::new();
        let mut depth = 1;
        while depth > 0
            && let Some(event) = self.next_event()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(part) | Event::Code(part) => text += part,
                _ => text.push(' '),
            }
        }
        text
    }

    /// The same on one line, and escaped.
    pub fn bare_line(&mut self) -> String {
        escaped(&one_line(&self.bare_text()))
    }

    /// Converts the inline events that come next into one line. It is empty if there are none.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        let mut follows_markup = false;
        while self.events.first().is_some_and(is_inline)
            && let Some(event) = self.next_event()
        {
            let span = self.span(event);
            let is_markup = matches!(span, Span::Markup(_));
            let (Span::Text(part) | Span::Markup(part)) = span;
            let touches_before = is_markup && line.ends_with(|c| c != ' ');
            let touches_after = follows_markup && part.starts_with(|c| !" .,;:!?)".contains(c));
            if touches_before || touches_after {
                line += ESCAPED_BLANK;
            }
            line += &part;
            follows_markup = is_markup || (follows_markup && part.is_empty());
        }
        // A paragraph that ends in `::` would announce a literal block.
        regex!("::$").replace(&one_line(&line), r":\:").into_owned()
    }

    fn span(&mut self, event: &Event) -> Span {
        match event {
            Event::Text(text) => Span::Text(escaped(text)),
            Event::Code(code) if code.contains('`') => Span::Text(escaped(code)),
            Event::Code(code) => Span::between("``", &one_line(code)),
            Event::FootnoteReference(label) => Span::Text(format!("[{}]", escaped(label))),
            // Only one of the two can stay, and the link matters more.
            Event::Start(Tag::Emphasis | Tag::Strong) if self.has_link_ahead() => {
                let inside = self.line();
                // This is the end of the emphasis.
                self.next_event();
                Span::Markup(inside)
            }
            Event::Start(Tag::Emphasis) => Span::between("*", &self.bare_line()),
            Event::Start(Tag::Strong) => Span::between("**", &self.bare_line()),
            Event::Start(Tag::Link {
                link_type: LinkType::Email | LinkType::Autolink,
                ..
            }) => Span::Text(format!("<{}>", escaped(&self.bare_text()))),
            Event::Start(Tag::Link { dest_url, .. }) => self.link(dest_url),
            Event::Start(Tag::Image { dest_url, .. }) => self.image(dest_url),
            _ => Span::Text(" ".to_owned()),
        }
    }

    /// Whether a link starts directly inside the element that has just started.
    fn has_link_ahead(&self) -> bool {
        for event in self.events {
            match event {
                Event::Start(Tag::Link { .. }) => return true,
                Event::End(_) | Event::Start(Tag::Emphasis | Tag::Strong) => return false,
                _ => {}
            }
        }
        false
    }

    fn link(&mut self, url: &str) -> Span {
        let text = self.bare_line();
        let Some(address) = self.address(url) else {
            return Span::Text(text);
        };
        if text.is_empty() {
            return Span::Markup(format!("`<{address}>`__"));
        }
        Span::Markup(format!("`{} <{address}>`__", text.replace('<', r"\<")))
    }

    fn image(&mut self, url: &str) -> Span {
        let alt = one_line(&self.bare_text());
        let Some(address) = self.address(url) else {
            return Span::Text(escaped(&alt));
        };
        let mut directive = format!(".. image:: {address}");
        if !alt.is_empty() {
            directive += &format!("\n   :alt: {alt}");
        }
        self.images.push(directive);
        Span::Text(String::new())
    }

    /// `None` if it is neither on the web nor a file of the module.
    fn address(&self, url: &str) -> Option<String> {
        let address = if is_remote(url) {
            url.to_owned()
        } else {
            local_file(self.module, url)?
        };
        let ends_or_breaks_link = regex!(r"[\s`<>\\]|_$");
        let encoded = ends_or_breaks_link.replace_all(&address, |found: &Captures| {
            found[0]
                .bytes()
                .map(|byte| format!("%{byte:02X}"))
                .collect::<String>()
        });
        Some(encoded.into_owned())
    }
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(
                tag,
                Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }
            )
        }
        Event::End(_) | Event::Rule => false,
        _ => true,
    }
}
