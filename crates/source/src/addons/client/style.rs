//! The variables and mixins that an SCSS file defines and uses.

use memchr::{memchr, memmem};
use rustc_hash::FxHashSet;

use crate::addons::file::Text;

/// A variable as `$name` or a mixin as `@name`. Sass takes `_` for `-`, so it has only `-`.
pub type Name = Box<str>;

/// A use of a name that the file has not defined by then.
pub struct Need {
    pub name: Name,
    pub line: u32,
    /// It stands in a mixin or a function, so it is looked up only when that is called.
    pub is_deferred: bool,
}

#[derive(Default)]
pub struct Style {
    /// What later files can use.
    pub defined: Vec<Name>,
    /// The first need of each name.
    pub needs: Vec<Need>,
    /// The Sass files of its `@import`s, as they are written.
    pub imports: Vec<Box<str>>,
}

impl Style {
    pub(super) fn scan(text: &Text) -> Self {
        let mut scanner = Scanner {
            text,
            style: Self::default(),
            known: FxHashSet::default(),
            blocks: Vec::new(),
        };
        scanner.read_tests();
        scanner.read_all();
        scanner.style
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    /// A mixin or a function.
    Callable,
    /// `@if` and its like.
    Control,
    Rule,
}

struct Scanner<'a> {
    text: &'a Text,
    style: Style,
    /// Every name that was defined or needed so far. A local one stays in it after its block.
    known: FxHashSet<Name>,
    blocks: Vec<Block>,
}

impl Scanner<'_> {
    /// Cuts the file into statements, and into the heads of blocks.
    fn read_all(&mut self) {
        let code = without_inert_text(&self.text.content);
        let mut start = 0;
        let mut interpolations = 0_usize;
        for (at, sign) in code.match_indices(['{', '}', ';']) {
            match sign {
                "{" if code[..at].ends_with('#') => interpolations += 1,
                "}" if interpolations > 0 => interpolations -= 1,
                _ => {
                    let statement = code[start..at].trim_start();
                    let block = self.read_statement(statement, at - statement.len());
                    match sign {
                        "{" => self.blocks.push(block),
                        "}" => drop(self.blocks.pop()),
                        _ => {}
                    }
                    start = at + 1;
                }
            }
        }
        let last = code[start..].trim_start();
        self.read_statement(last, code.len() - last.len());
    }

    /// Gives the kind of block that the statement would open.
    fn read_statement(&mut self, statement: &str, offset: usize) -> Block {
        let keyword = statement.strip_prefix('@').map_or("", leading_name);
        let subject = statement.get(keyword.len() + 1..).unwrap_or_default();
        let subject = leading_name(subject.trim_start());
        match keyword {
            "mixin" | "function" => {
                if keyword == "mixin" {
                    self.define(name('@', subject));
                }
                self.bind_variables(statement);
                return Block::Callable;
            }
            "import" => self.read_import(offset, statement.len()),
            "include" => {
                self.need(name('@', subject), offset);
                let parameters = statement.split_once(" using");
                self.bind_variables(parameters.unwrap_or_default().1);
            }
            "each" | "for" => {
                let head = statement
                    .split_once(" in")
                    .or(statement.split_once(" from"));
                self.bind_variables(head.unwrap_or_default().0);
            }
            _ => {}
        }
        self.read_variables(statement, offset);
        match keyword {
            "if" | "else" | "each" | "for" | "while" => Block::Control,
            _ => Block::Rule,
        }
    }

    /// A name for which the file asks, as in `variable-exists(name)`, may be absent.
    fn read_tests(&mut self) {
        for (at, call) in self.text.content.match_indices("-exists(") {
            let argument = &self.text.content[at + call.len()..];
            let tested = leading_name(argument.trim_start_matches(['"', '\'', ' ', '$']));
            self.known.extend([name('$', tested), name('@', tested)]);
        }
    }

    fn read_import(&mut self, offset: usize, length: usize) {
        let written = self.text.content.get(offset..offset + length);
        let written = written.unwrap_or_default();
        if written.contains("url(") {
            return;
        }
        for path in written.split(['"', '\'']).skip(1).step_by(2) {
            if !path.contains("//") && !path.ends_with(".css") {
                self.style.imports.push(path.into());
            }
        }
    }

    fn bind_variables(&mut self, code: &str) {
        for after in code.split('$').skip(1) {
            self.known.insert(name('$', leading_name(after)));
        }
    }

    fn read_variables(&mut self, statement: &str, offset: usize) {
        let mut assigned = None;
        for (at, _) in statement.match_indices('$') {
            let variable = leading_name(&statement[at + 1..]);
            let after = statement[at + 1 + variable.len()..].trim_start();
            // Anywhere but at the start, a colon makes it the name of an argument.
            if !after.starts_with(':') {
                self.need(name('$', variable), offset + at);
            } else if at == 0 {
                assigned = Some(name('$', variable));
            }
        }
        let Some(assigned) = assigned else {
            return;
        };
        let is_top_level = self.blocks.iter().all(|block| *block == Block::Control);
        if is_top_level || statement.contains("!global") {
            self.define(assigned);
        } else {
            self.known.insert(assigned);
        }
    }

    fn define(&mut self, name: Name) {
        self.known.insert(name.clone());
        self.style.defined.push(name);
    }

    fn need(&mut self, name: Name, offset: usize) {
        let is_sign_alone = name.len() == 1;
        if !is_sign_alone && self.known.insert(name.clone()) {
            self.style.needs.push(Need {
                name,
                line: self.text.line(offset),
                is_deferred: self.blocks.contains(&Block::Callable),
            });
        }
    }
}

fn name(sign: char, written: &str) -> Name {
    let mut name = String::with_capacity(written.len() + 1);
    name.push(sign);
    name.extend(
        written
            .chars()
            .map(|one| if one == '_' { '-' } else { one }),
    );
    name.into()
}

fn leading_name(code: &str) -> &str {
    let end = code.find(|one: char| !one.is_alphanumeric() && one != '-' && one != '_');
    code[..end.unwrap_or(code.len())].trim_end_matches('-')
}

/// The source with blanks for its comments, and for what its strings and addresses hold beside
/// their interpolations. Each offset stays the same.
fn without_inert_text(source: &str) -> String {
    let bytes = source.as_bytes();
    let mut code = bytes.to_vec();
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at..];
        let length = match rest {
            [b'/', b'/', ..] => memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', inner @ ..] => memmem::find(inner, b"*/").map_or(rest.len(), |n| n + 4),
            [b'\\', _, ..] => 2,
            [quote @ (b'"' | b'\''), ..] => {
                at += 1 + blank_until(&mut code[at + 1..], *quote);
                continue;
            }
            [b'u', b'r', b'l', b'(', first, ..] if !b"\"'$ \n".contains(first) => {
                at += 4 + blank_until(&mut code[at + 4..], b')');
                continue;
            }
            _ => {
                at += 1;
                continue;
            }
        };
        code[at..at + length].fill(b' ');
        at += length;
    }
    // An escape may have cut a character in two.
    for byte in code.iter_mut().filter(|byte| !byte.is_ascii()) {
        *byte = b'x';
    }
    String::from_utf8(code).unwrap_or_default()
}

/// Blanks all but interpolations up to the `end`, and gives the length with that end.
fn blank_until(code: &mut [u8], end: u8) -> usize {
    let mut at = 0;
    while at < code.len() && code[at] != end {
        match code[at..] {
            [b'#', b'{', ..] => at += memchr(b'}', &code[at..]).map_or(2, |length| length + 1),
            [b'\\', _, ..] => {
                code[at..at + 2].fill(b' ');
                at += 2;
            }
            _ => {
                code[at] = b' ';
                at += 1;
            }
        }
    }
    at + 1
}
