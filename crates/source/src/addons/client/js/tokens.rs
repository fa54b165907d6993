//! JavaScript as a row of words, strings and signs, without its comments.

use memchr::{memchr, memmem};

use super::script::Mention;
use crate::addons::file::Text;

/// After these words a `/` starts a regular expression.
const BEFORE_VALUE: [&str; 11] = [
    "return", "typeof", "case", "in", "of", "void", "delete", "else", "yield", "await", "throw",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string whose whole value is written out.
    String,
    /// One character.
    Sign,
    /// A regular expression, or a piece of a template string with values in it.
    Other,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    /// For an opening bracket, the index of the one that closes it.
    closing: u32,
}

/// The tokens of a file. They are asked for by index, and one past the end is empty.
pub struct Code<'a> {
    pub text: &'a Text,
    tokens: Vec<Token>,
    pub is_unbalanced: bool,
}

impl<'a> Code<'a> {
    pub fn of(text: &'a Text) -> Self {
        let mut lexer = Lexer {
            source: &text.content,
            tokens: Vec::with_capacity(text.content.len() / 6),
            open: Vec::new(),
            is_unbalanced: false,
        };
        lexer.read_all();
        Self {
            text,
            is_unbalanced: lexer.is_unbalanced || !lexer.open.is_empty(),
            tokens: lexer.tokens,
        }
    }

    /// The token as it is written. A string has its quotes.
    pub fn at(&self, index: usize) -> &'a str {
        let Some(token) = self.tokens.get(index) else {
            return "";
        };
        let range = token.start as usize..token.end as usize;
        self.text.content.get(range).unwrap_or_default()
    }

    /// The token that stands `distance` before this one.
    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |at| self.at(at))
    }

    /// Each word with its index.
    pub fn words(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let indexes = (0..self.tokens.len()).filter(|index| self.is_word(*index));
        indexes.map(|index| (index, self.at(index)))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.kind(index) == Some(Kind::Word)
    }

    fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// Whether these tokens stand here, one after the other.
    pub fn has(&self, index: usize, row: &[&str]) -> bool {
        (index..)
            .zip(row)
            .all(|(at, wanted)| self.at(at) == *wanted)
    }

    /// The value of a string that is not the start of a longer expression.
    pub fn string(&self, index: usize) -> Option<&'a str> {
        if self.kind(index)? != Kind::String || matches!(self.at(index + 1), "+" | "." | "?") {
            return None;
        }
        let quoted = self.at(index);
        quoted.get(1..quoted.len().checked_sub(1)?)
    }

    /// [`Self::string`] with its line.
    pub fn mention(&self, index: usize) -> Option<Mention> {
        Some(self.named(self.string(index)?, index))
    }

    pub fn named(&self, name: &str, index: usize) -> Mention {
        Mention {
            name: name.into(),
            line: self.line(index),
        }
    }

    /// The index of the bracket that closes this one. For any other token, its own index.
    pub fn closing(&self, index: usize) -> usize {
        let token = self.tokens.get(index);
        token.map_or(index, |token| token.closing as usize)
    }

    /// The index at which each item starts, in the list that this bracket opens.
    pub fn items(&self, bracket: usize) -> Vec<usize> {
        let mut starts = Vec::new();
        let mut index = bracket + 1;
        while index < self.closing(bracket) {
            if index == bracket + 1 || self.before(index, 1) == "," {
                starts.push(index);
            }
            index = self.closing(index) + 1;
        }
        starts
    }

    pub fn line(&self, index: usize) -> u32 {
        let token = self.tokens.get(index);
        token.map_or(1, |token| self.text.line(token.start as usize))
    }
}

struct Lexer<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    /// The brackets that are open, each with its token. The `${` of a template string is a `$`.
    open: Vec<(u8, usize)>,
    is_unbalanced: bool,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// Each method that reads takes the offset at which to start, and gives the one at which to go on.
impl Lexer<'_> {
    fn read_all(&mut self) {
        let bytes = self.source.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            at = match byte {
                b' ' | b'\n' | b'\t' | b'\r' => at + 1,
                b'"' | b'\'' => self.read_string(at),
                b'`' => self.read_template(at),
                b'/' => self.read_slash(at),
                b'(' | b'[' | b'{' => {
                    self.open.push((byte, self.tokens.len()));
                    self.push(Kind::Sign, at, at + 1)
                }
                b')' => self.read_closing(at, b'('),
                b']' => self.read_closing(at, b'['),
                b'}' => self.read_closing(at, b'{'),
                _ if is_in_word(byte) => {
                    let length = bytes[at..].iter().take_while(|one| is_in_word(**one));
                    self.push(Kind::Word, at, at + length.count())
                }
                _ => self.push(Kind::Sign, at, at + 1),
            };
        }
    }

    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        self.tokens.push(Token {
            kind,
            start: start as u32,
            end: end as u32,
            closing: self.tokens.len() as u32,
        });
        end
    }

    fn read_closing(&mut self, at: usize, opening: u8) -> usize {
        match self.open.pop() {
            Some((b'$', _)) if opening == b'{' => return self.read_template(at),
            Some((found, token)) if found == opening => {
                self.tokens[token].closing = self.tokens.len() as u32;
            }
            _ => self.is_unbalanced = true,
        }
        self.push(Kind::Sign, at, at + 1)
    }

    fn read_string(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let mut at = start + 1;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' if bytes.get(at + 1) == Some(&b'\r') => at += 3,
                b'\\' => at += 2,
                b'\n' => break,
                _ if byte == bytes[start] => return self.push(Kind::String, start, at + 1),
                _ => at += 1,
            }
        }
        self.is_unbalanced = true;
        at
    }

    /// From a backtick, or from the `}` after a value, to the next value or the end.
    fn read_template(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let mut at = start + 1;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' => at += 2,
                b'`' if bytes[start] == b'`' => return self.push(Kind::String, start, at + 1),
                b'`' => return self.push(Kind::Other, start, at + 1),
                b'$' if bytes.get(at + 1) == Some(&b'{') => {
                    self.open.push((b'$', self.tokens.len()));
                    return self.push(Kind::Other, start, at + 2);
                }
                _ => at += 1,
            }
        }
        self.is_unbalanced = true;
        at
    }

    fn read_slash(&mut self, at: usize) -> usize {
        let bytes = self.source.as_bytes();
        match bytes.get(at + 1) {
            Some(b'/') => memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length),
            Some(b'*') => {
                let length = memmem::find(&bytes[at + 2..], b"*/");
                self.is_unbalanced |= length.is_none();
                length.map_or(bytes.len(), |length| at + length + 4)
            }
            _ if self.expects_value() => self.read_pattern(at),
            _ => self.push(Kind::Sign, at, at + 1),
        }
    }

    fn expects_value(&self) -> bool {
        let Some(last) = self.tokens.last() else {
            return true;
        };
        let written = &self.source[last.start as usize..last.end as usize];
        match last.kind {
            Kind::Word => BEFORE_VALUE.contains(&written),
            Kind::Sign => {
                let before = &self.source[..last.end as usize];
                !matches!(written, ")" | "]") && !before.ends_with("++") && !before.ends_with("--")
            }
            Kind::Other => written.ends_with("${"),
            Kind::String => false,
        }
    }

    fn read_pattern(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let mut is_in_class = false;
        let mut at = start + 1;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' => at += 1,
                b'[' => is_in_class = true,
                b']' => is_in_class = false,
                b'/' if !is_in_class => return self.push(Kind::Other, start, at + 1),
                b'\n' => break,
                _ => {}
            }
            at += 1;
        }
        self.is_unbalanced = true;
        at
    }
}
