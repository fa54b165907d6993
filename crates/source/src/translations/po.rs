//! The PO format. An entry keeps the lines that it was read from, so that writing it changes nothing.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashMap;
use sdd_base::text::{
    regex, {self},
};

use crate::addons::file::Broken;

const MAX_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub line: u32,
    /// Whole lines, each with its `#`.
    pub comments: Vec<String>,
    /// The lines from `msgctxt` or `msgid` on, without `#~`.
    pub body: Vec<String>,
    pub context: Option<String>,
    pub id: String,
    pub plural: Option<String>,
    pub translations: Vec<String>,
    pub is_obsolete: bool,
}

impl Entry {
    /// The text of its comments of one kind, such as `#:`.
    pub fn marked<'e>(&'e self, mark: &'e str) -> impl Iterator<Item = &'e str> {
        self.comments
            .iter()
            .filter_map(move |comment| comment.strip_prefix(mark))
            .map(str::trim)
    }

    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.marked("#,")
            .flat_map(|flags| flags.split(','))
            .map(str::trim)
    }

    pub fn is_fuzzy(&self) -> bool {
        self.flags().any(|flag| flag == "fuzzy")
    }

    pub fn is_blank(&self) -> bool {
        self.translations.iter().all(|text| text.trim().is_empty())
    }

    pub fn is_translated(&self) -> bool {
        !self.is_fuzzy() && self.translations.iter().all(|text| !text.trim().is_empty())
    }

    pub fn key(&self) -> (Option<&str>, &str) {
        (self.context.as_deref(), &self.id)
    }

    pub fn clear(&mut self) {
        self.body.truncate(
            self.body
                .iter()
                .take_while(|line| !line.starts_with("msgstr"))
                .count(),
        );
        self.body.push("msgstr \"\"".to_owned());
        self.translations = vec![String::new()];
    }

    /// The string that a line without a keyword continues.
    fn open_string(&mut self) -> &mut String {
        match (
            self.translations.last_mut(),
            &mut self.plural,
            &mut self.context,
        ) {
            (Some(last), ..) | (_, Some(last), _) => last,
            (.., Some(context)) if !self.body.iter().any(|line| line.starts_with("msgid")) => {
                context
            }
            _ => &mut self.id,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub header: Option<Entry>,
    pub entries: Vec<Entry>,
    /// Comments after the last entry.
    pub tail: Vec<String>,
    pub is_crlf: bool,
}

fn unquoted(quoted: &str) -> Option<String> {
    let (mut text, mut rest) = (
        String::new(),
        quoted.strip_prefix('"')?.strip_suffix('"')?.chars(),
    );
    while let Some(c) = rest.next() {
        match c {
            '"' => return None,
            '\\' => match rest.next()? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                'r' => text.push('\r'),
                plain @ ('"' | '\\') => text.push(plain),
                other @ ('a' | 'b' | 'f' | 'v' | 'x' | '0'..='7') => text.extend(['\\', other]),
                _ => return None,
            },
            _ => text.push(c),
        }
    }
    Some(text)
}

impl Catalog {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>, Broken> {
        let unreadable = |error| Broken::refused(0, format!("it cannot be read: {error}"));
        match sdd_base::disk::found(fs::metadata(path)).map_err(unreadable)? {
            None => Ok(None),
            Some(file) if file.is_file() && file.len() <= MAX_BYTES => {
                Self::parse(&fs::read(path).map_err(unreadable)?).map(Some)
            }
            Some(_) => Err(Broken::refused(
                0,
                format!("it is no ordinary file of at most {} MiB", MAX_BYTES >> 20),
            )),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Broken> {
        let (content, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let (mut catalog, mut entry) = (
            Self {
                is_crlf: content.contains("\r\n"),
                ..Self::default()
            },
            Entry::default(),
        );
        for (number, whole) in
            (1..).zip(content.split(if content.contains('\n') { '\n' } else { '\r' }))
        {
            let refuse = |why: &str| Err(Broken::refused(number, why));
            if is_malformed && whole.contains(char::REPLACEMENT_CHARACTER) {
                return refuse("it is not saved as UTF-8");
            }
            let hidden = whole
                .trim()
                .strip_prefix("#~")
                .filter(|rest| !rest.starts_with('|'));
            let line = hidden.unwrap_or(whole).trim();
            let (keyword, quoted) = line.split_at(
                line.find('"')
                    .filter(|_| !line.starts_with('#'))
                    .unwrap_or(0),
            );
            let keyword = keyword.trim_end();
            if !entry.translations.is_empty()
                && (line.starts_with('#') || matches!(keyword, "msgctxt" | "msgid"))
            {
                catalog.entries.push(std::mem::take(&mut entry));
            }
            if line.is_empty() {
                continue;
            } else if line.starts_with('#') {
                entry.comments.push(line.to_owned());
                continue;
            }
            let Some(text) = unquoted(quoted) else {
                return refuse(
                    "this line has no string in double quotes in which each \" and \\ is escaped",
                );
            };
            let has_id = entry.body.iter().any(|line| line.starts_with("msgid"));
            match keyword {
                "" if !entry.body.is_empty() => entry.open_string().push_str(&text),
                "msgctxt" if entry.body.is_empty() => entry.context = Some(text),
                "msgid" if !has_id => {
                    (entry.id, entry.line, entry.is_obsolete) = (text, number, hidden.is_some())
                }
                "msgid" | "msgctxt" => return refuse("the entry above has no msgstr"),
                "msgid_plural" if has_id && entry.translations.is_empty() => {
                    entry.plural = Some(text)
                }
                "msgstr" if has_id && entry.plural.is_none() && entry.translations.is_empty() => {
                    entry.translations.push(text)
                }
                _ if entry.plural.is_some()
                    && keyword == format!("msgstr[{}]", entry.translations.len()) =>
                {
                    entry.translations.push(text)
                }
                _ => return refuse(&format!("{} cannot stand here", text::quote(line, 60))),
            }
            entry.body.push(line.to_owned());
        }
        match (entry.body.is_empty(), entry.translations.is_empty()) {
            (true, _) => catalog.tail = entry.comments,
            (_, true) => return Err(Broken::refused(entry.line, "the last entry has no msgstr")),
            _ => catalog.entries.push(entry),
        }
        let mut seen = FxHashMap::default();
        for entry in catalog.live() {
            if let Some(first) = seen.insert(entry.key(), entry.line) {
                return Err(Broken::refused(
                    entry.line,
                    format!("this msgid is also at line {first}"),
                ));
            }
        }
        let header = catalog
            .entries
            .iter()
            .position(|entry| entry.key() == (None, "") && !entry.is_obsolete);
        catalog.header = header.map(|at| catalog.entries.remove(at));
        Ok(catalog)
    }

    pub fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_obsolete)
    }

    /// The header's fields, in order.
    pub fn fields(&self) -> Vec<(&str, &str)> {
        let lines = self
            .header
            .iter()
            .flat_map(|header| &header.translations)
            .flat_map(|text| text.lines());
        lines
            .filter_map(|line| line.split_once(':'))
            .map(|(name, value)| (name.trim(), value.trim()))
            .collect()
    }

    pub fn set_header(&mut self, comments: Vec<String>, fields: &[(&str, &str)]) {
        let lines: Vec<_> = fields
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        let quoted = lines
            .iter()
            .map(|line| format!("\"{}\\n\"", regex!(r#"["\\]"#).replace_all(line, r"\$0")));
        let body = ["msgid \"\"", "msgstr \"\""]
            .map(str::to_owned)
            .into_iter()
            .chain(quoted)
            .collect();
        self.header = Some(Entry {
            comments,
            body,
            translations: vec![lines.join("\n") + "\n"],
            ..Entry::default()
        });
    }

    pub fn text(&self) -> String {
        let lines_of = |entry: &Entry| {
            let body = entry
                .body
                .iter()
                .map(|line| format!("{}{line}\n", if entry.is_obsolete { "#~ " } else { "" }));
            entry
                .comments
                .iter()
                .map(|comment| format!("{comment}\n"))
                .chain(body)
                .collect::<String>()
        };
        let tail = (!self.tail.is_empty()).then(|| self.tail.join("\n") + "\n");
        let text = self
            .header
            .iter()
            .chain(&self.entries)
            .map(lines_of)
            .chain(tail)
            .collect::<Vec<_>>()
            .join("\n");
        if self.is_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }
}
