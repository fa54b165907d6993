//! Reads the lines of a PO file into entries.

use std::mem;

use sdd_base::text::quote;

use super::entry::Entry;
use crate::addons::file::Broken;

pub struct Parsed {
    /// The header too.
    pub entries: Vec<Entry>,
    /// Comments after the last entry.
    pub tail: Vec<String>,
    pub is_crlf: bool,
}

pub fn parse(bytes: &[u8]) -> Result<Parsed, Broken> {
    let (content, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let line_end = if content.contains('\n') { '\n' } else { '\r' };
    let mut entries = Vec::new();
    let mut entry = Entry::default();
    for (number, written) in (1..).zip(content.split(line_end)) {
        if is_malformed && written.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Broken::refused(number, "it is not saved as UTF-8"));
        }
        let line = Line::new(number, written);
        if line.text.is_empty() {
            continue;
        }
        if !entry.translations.is_empty() && line.can_start_entry() {
            entries.push(mem::take(&mut entry));
        }
        add_line(&mut entry, &line).map_err(|why| Broken::refused(number, why))?;
    }

    let mut tail = Vec::new();
    if entry.body.is_empty() {
        tail = entry.comments;
    } else if entry.translations.is_empty() {
        return Err(Broken::refused(entry.line, "the last entry has no msgstr"));
    } else {
        entries.push(entry);
    }
    Ok(Parsed {
        entries,
        tail,
        is_crlf: content.contains("\r\n"),
    })
}

struct Line<'a> {
    number: u32,
    /// Trimmed, and without `#~`.
    text: &'a str,
    is_obsolete: bool,
    /// What stands before the first quote, such as `msgid`. It is empty if the line continues a
    /// string.
    keyword: &'a str,
    /// The rest of `text`.
    quoted: &'a str,
}

impl<'a> Line<'a> {
    fn new(number: u32, written: &'a str) -> Self {
        // `#~|` starts a comment of an obsolete entry, and stays as it is.
        let hidden = written
            .trim()
            .strip_prefix("#~")
            .filter(|rest| !rest.starts_with('|'));
        let text = hidden.unwrap_or(written).trim();
        let (keyword, quoted) = text.split_at(text.find('"').unwrap_or(0));
        Self {
            number,
            text,
            is_obsolete: hidden.is_some(),
            keyword: keyword.trim_end(),
            quoted,
        }
    }

    fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }

    fn can_start_entry(&self) -> bool {
        self.is_comment() || matches!(self.keyword, "msgctxt" | "msgid")
    }
}

/// The error says why the line cannot be a part of this entry.
fn add_line(entry: &mut Entry, line: &Line) -> Result<(), String> {
    if line.is_comment() {
        entry.comments.push(line.text.to_owned());
        return Ok(());
    }
    let text = unquote(line.quoted)
        .ok_or("this line has no string in double quotes in which each \" and \\ is escaped")?;
    let has_id = has_id(entry);
    let awaits_translation = has_id && entry.translations.is_empty();
    match line.keyword {
        "" if !entry.body.is_empty() => last_string(entry).push_str(&text),
        "msgctxt" if entry.body.is_empty() => entry.context = Some(text),
        "msgid" if !has_id => {
            entry.id = text;
            entry.line = line.number;
            entry.is_obsolete = line.is_obsolete;
        }
        "msgid" | "msgctxt" => return Err("the entry above has no msgstr".to_owned()),
        "msgid_plural" if awaits_translation => entry.plural = Some(text),
        "msgstr" if awaits_translation && entry.plural.is_none() => entry.translations.push(text),
        keyword if is_next_plural_form(entry, keyword) => entry.translations.push(text),
        _ => return Err(format!("{} cannot stand here", quote(line.text, 60))),
    }
    entry.body.push(line.text.to_owned());
    Ok(())
}

fn has_id(entry: &Entry) -> bool {
    entry.body.iter().any(|line| line.starts_with("msgid"))
}

fn is_next_plural_form(entry: &Entry, keyword: &str) -> bool {
    entry.plural.is_some() && keyword == format!("msgstr[{}]", entry.translations.len())
}

/// The string that a line without a keyword continues.
fn last_string(entry: &mut Entry) -> &mut String {
    let has_id = has_id(entry);
    if let Some(last) = entry.translations.last_mut().or(entry.plural.as_mut()) {
        return last;
    }
    match &mut entry.context {
        Some(context) if !has_id => context,
        _ => &mut entry.id,
    }
}

/// The text of a string in double quotes. `None` if it is not one.
fn unquote(quoted: &str) -> Option<String> {
    let mut rest = quoted.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(c) = rest.next() {
        match c {
            '"' => return None,
            '\\' => match rest.next()? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                'r' => text.push('\r'),
                plain @ ('"' | '\\') => text.push(plain),
                // gettext allows these too. They stay as they are written.
                other @ ('a' | 'b' | 'f' | 'v' | 'x' | '0'..='7') => text.extend(['\\', other]),
                _ => return None,
            },
            _ => text.push(c),
        }
    }
    Some(text)
}
