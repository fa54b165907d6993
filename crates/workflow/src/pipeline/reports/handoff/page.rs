//! A page that may leave this machine. Each line is cleaned as it is added.

use std::path::Path;

use regex::Captures;
use sdd_base::regex;

use crate::context::Context;
use crate::pipeline::documents::page::{literal, section};

pub struct Page<'a> {
    cx: &'a Context<'a>,
    pub markdown: String,
}

impl<'a> Page<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let markdown = String::new();
        Self { cx, markdown }
    }

    /// The text without secrets, without this machine's folders, and without a server's address and
    /// login. It comes before any escaping, which would disguise them.
    fn clean(&self, text: &str) -> String {
        let project = &self.cx.project;
        let mut text = self.cx.redactor.known(text).into_owned();
        for root in [&project.root, &project.typed_root] {
            let inside = root.join("").display().to_string();
            if root.parent().is_some() {
                text = text.replace(&inside, "");
            }
        }
        let target = regex!(r"url=\S+ db=(.*?) user=.*? environment=(\w+)");
        let text = target.replace_all(&text, "the database $1 ($2)");
        without_folders(&self.cx.redactor.for_record(&text))
    }

    /// Someone's text, as Markdown that shows it literally.
    pub fn literal(&self, text: &str) -> String {
        literal(&self.clean(text))
    }

    /// A block of the plugin's own Markdown.
    pub fn add(&mut self, markdown: &str) {
        self.markdown += &format!("\n{markdown}\n");
    }

    pub fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = lines.into_iter().map(|line| self.clean(&line)).collect();
        section(&mut self.markdown, title, lines);
    }

    /// Nothing is added without lines.
    pub fn list(&mut self, lines: impl IntoIterator<Item = String>) {
        let items = lines.into_iter();
        let items: Vec<_> = items
            .map(|line| format!("- {}", self.literal(&line)))
            .collect();
        if !items.is_empty() {
            self.add(&items.join("\n"));
        }
    }

    /// A quotation, so that someone's words cannot pass for one of the plugin's sections.
    pub fn quote(&mut self, text: &str) {
        let text = self.clean(text);
        let quoted = |line| format!("> {}", literal(line)).trim_end().to_owned();
        let lines: Vec<_> = text.trim().lines().map(quoted).collect();
        self.add(&lines.join("\n"));
    }
}

/// Shortens each path on this machine to its last name. A route such as `/my/orders` stays.
fn without_folders(text: &str) -> String {
    let path = regex!(r#"(^|[\s"'(\[=,])(~|[A-Za-z]:|/[\w.-]+)((?:[/\\][^/\\\s"',;)\]]+)+)"#);
    let shortened = path.replace_all(text, |found: &Captures| {
        let (whole, [before, start, rest]) = found.extract();
        if start.starts_with('/') && !Path::new(start).is_dir() {
            return whole.to_owned();
        }
        let name = rest.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{before}…/{name}")
    });
    shortened.into_owned()
}
