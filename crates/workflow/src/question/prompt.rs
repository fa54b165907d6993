//! The text of the host's prompt.
//!
//! DSH shows it as plain text, and may join its lines. So each risk and each item starts with a
//! sign that still sets it apart within a paragraph.

use std::fmt;

use sdd_base::text;

use super::content::Question;
use super::review::Review;
use crate::phrase::{Language, Phrase, say};

/// The characters that the risks and the lists share.
const ROOM: usize = 2000;
const MAX_ITEM_CHARS: usize = 400;
/// A list with no more items than this loses none.
const SHORT_LIST: usize = 5;

const RISK_SIGN: char = '⚠';
const ITEM_SIGN: char = '•';

/// Where the person finds what a prompt leaves out.
pub enum Whole {
    /// The prompt leaves nothing out.
    InPrompt,
    InFile(String),
    /// The file could not be written, for this reason.
    NotWritten(String),
}

impl Whole {
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::InFile(file) => Some(file),
            Self::InPrompt | Self::NotWritten(_) => None,
        }
    }
}

pub struct Prompt {
    language: Language,
    lines: Vec<String>,
    ask_line: usize,
    room: usize,
    max_item_chars: usize,
    is_cut: bool,
}

impl Prompt {
    /// It is cut only if a file has the whole.
    pub fn of(review: &Review, whole: &Whole) -> Self {
        let (mut prompt, last_line) = match whole {
            Whole::InPrompt => return Self::uncut(review),
            Whole::InFile(file) => (Self::fitted(review), say!("question.file", file)),
            Whole::NotWritten(why) => (Self::uncut(review), say!("question.no_file", why)),
        };
        prompt.lines.push(last_line.in_language(review.language));
        prompt
    }

    /// For a form that may show only its first lines. Those have the ask, and the file with the whole.
    pub fn for_form(review: &Review, whole: &Whole) -> Self {
        let Some(file) = whole.file() else {
            return Self::of(review, whole);
        };
        let pointer = match review.risks.len() {
            0 => say!("client.read_file", file),
            count => say!("client.read_risks", count, file),
        };
        let mut prompt = Self::fitted(review);
        let ask = prompt.lines.remove(prompt.ask_line);
        let heading = [ask, pointer.in_language(review.language)];
        prompt.lines.splice(..0, heading);
        prompt
    }

    fn fitted(review: &Review) -> Self {
        Self::within(review, ROOM, MAX_ITEM_CHARS)
    }

    fn uncut(review: &Review) -> Self {
        Self::within(review, usize::MAX, usize::MAX)
    }

    /// Whether a prompt has room for all of the question.
    pub(super) fn shows_all_of(review: &Review) -> bool {
        review.sections.is_empty() && !Self::fitted(review).is_cut
    }

    fn within(review: &Review, room: usize, max_item_chars: usize) -> Self {
        let mut prompt = Self {
            language: review.language,
            lines: Vec::new(),
            ask_line: 0,
            room,
            max_item_chars,
            is_cut: false,
        };
        let more_risks = |count| say!("question.more_risks", count);
        prompt.add_items(RISK_SIGN, &review.risks, more_risks);
        prompt.ask_line = prompt.lines.len();
        prompt.lines.push(review.ask.clone());
        prompt.lines.extend(review.notes.iter().cloned());
        for list in &review.lists {
            let title = say!("question.title", title = &list.title);
            prompt.lines.push(title.in_language(review.language));
            prompt.add_items(ITEM_SIGN, &list.items, |count| say!("question.more", count));
        }
        prompt
    }

    /// Adds the items that fit, and counts the rest. The first one always fits.
    fn add_items(&mut self, sign: char, items: &[String], more: fn(usize) -> Phrase) {
        for (index, item) in items.iter().enumerate() {
            let shown = text::clip(item, self.max_item_chars);
            let length = shown.chars().count();
            if items.len() > SHORT_LIST && index > 0 && length > self.room {
                let rest = more(items.len() - index).in_language(self.language);
                self.lines.push(format!("{sign} {rest}"));
                self.is_cut = true;
                return;
            }
            self.room = self.room.saturating_sub(length);
            self.is_cut |= shown != *item;
            self.lines.push(format!("{sign} {shown}"));
        }
    }
}

impl fmt::Display for Prompt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.lines.join("\n"))
    }
}

/// In English and uncut, without the attachments.
impl fmt::Display for Question {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let review = Review::of(self, Language::English, &str::to_owned);
        formatter.write_str(&Prompt::uncut(&review).to_string())
    }
}
