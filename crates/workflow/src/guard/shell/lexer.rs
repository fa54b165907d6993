//! Splits a POSIX shell script into simple commands, in one pass and without recursion.
//!
//! It runs on the host's thread on whatever a model wrote, so it must end on every input. The
//! tokenizer of `brush-parser` 0.4 allocates without bound on some unfinished here-documents.

use std::iter::Peekable;
use std::str::Chars;

/// One program with its words and redirections. Pipes and lists only separate commands.
#[derive(Debug, Default, PartialEq)]
pub struct Command {
    /// Without their quotes.
    pub words: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The text of its here-documents.
    pub documents: Vec<String>,
    /// The scripts inside `$(...)` and backticks.
    pub substitutions: Vec<String>,
    /// The brackets of subshells that stand between the command before and this one.
    pub brackets: Vec<Bracket>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bracket {
    Open,
    Close,
}

/// What the word that is being read will be.
#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Word,
    Input,
    Output,
    Delimiter,
    Text,
}

struct Lexer<'a> {
    rest: Peekable<Chars<'a>>,
    done: Vec<Command>,
    command: Command,
    word: Option<String>,
    role: Role,
    /// Here-documents that start on the next line: the command's index, and the delimiter.
    awaited: Vec<(usize, String)>,
}

pub fn commands(script: &str) -> Vec<Command> {
    let mut lexer = Lexer {
        rest: script.chars().peekable(),
        done: Vec::new(),
        command: Command::default(),
        word: None,
        role: Role::Word,
        awaited: Vec::new(),
    };
    while let Some(next) = lexer.rest.next() {
        lexer.take(next);
    }
    lexer.end_command();
    lexer.done
}

impl Lexer<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.rest.next_if_eq(&wanted).is_some()
    }

    fn until(&mut self, end: char) -> String {
        self.rest.by_ref().take_while(|next| *next != end).collect()
    }

    fn until_closing_bracket(&mut self) -> String {
        let mut text = String::new();
        let mut depth = 0;
        for next in self.rest.by_ref() {
            match next {
                ')' if depth == 0 => break,
                ')' => depth -= 1,
                '(' => depth += 1,
                _ => {}
            }
            text.push(next);
        }
        text
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        while self.rest.next_if(|next| is_skipped(*next)).is_some() {}
    }

    fn take(&mut self, next: char) {
        match next {
            ' ' | '\t' | '\r' => self.end_word(),
            '#' if self.word.is_none() => self.skip_while(|next| next != '\n'),
            '\n' => {
                self.end_command();
                self.read_documents();
            }
            '&' if self.rest.peek() == Some(&'>') => self.end_word(),
            ';' | '&' | '|' => self.end_command(),
            '(' => self.bracket(Bracket::Open),
            ')' => self.bracket(Bracket::Close),
            '<' | '>' => self.redirect(next),
            '\'' => {
                let text = self.until('\'');
                self.word.get_or_insert_default().push_str(&text);
            }
            '"' => {
                self.word.get_or_insert_default();
                while let Some(inner) = self.rest.next().filter(|inner| *inner != '"') {
                    self.expand(inner);
                }
            }
            other => self.expand(other),
        }
    }

    fn bracket(&mut self, bracket: Bracket) {
        self.end_command();
        self.command.brackets.push(bracket);
    }

    /// What means the same inside double quotes and outside them.
    fn expand(&mut self, next: char) {
        let script = match next {
            '\\' => {
                if let Some(escaped) = self.rest.next().filter(|escaped| *escaped != '\n') {
                    self.word.get_or_insert_default().push(escaped);
                }
                return;
            }
            '`' => self.until('`'),
            '$' if self.eat('(') => self.until_closing_bracket(),
            plain => return self.word.get_or_insert_default().push(plain),
        };
        // What it expands to is unknown, and must not leave a word that looks like another path.
        self.word
            .get_or_insert_default()
            .push_str(if script == "pwd" { "$PWD" } else { "$_" });
        self.command.substitutions.push(script);
    }

    fn redirect(&mut self, arrow: char) {
        // Digits right before it are a file descriptor.
        self.word
            .take_if(|word| word.chars().all(|digit| digit.is_ascii_digit()));
        self.end_word();
        self.role = if arrow == '>' || self.eat('>') {
            self.skip_while(|next| matches!(next, '>' | '|' | '&'));
            Role::Output
        } else if !self.eat('<') {
            self.eat('&');
            Role::Input
        } else if self.eat('<') {
            Role::Text
        } else {
            self.eat('-');
            Role::Delimiter
        };
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match std::mem::take(&mut self.role) {
            Role::Word => self.command.words.push(word),
            Role::Input => self.command.inputs.push(word),
            Role::Output => self.command.outputs.push(word),
            Role::Text => self.command.documents.push(word),
            Role::Delimiter => self.awaited.push((self.done.len(), word)),
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.role = Role::Word;
        if self.command != Command::default() {
            self.done.push(std::mem::take(&mut self.command));
        }
    }

    fn read_documents(&mut self) {
        for (index, delimiter) in std::mem::take(&mut self.awaited) {
            let mut document = String::new();
            while self.rest.peek().is_some() {
                let line = self.until('\n');
                if line.trim() == delimiter {
                    break;
                }
                document += &line;
                document.push('\n');
            }
            if let Some(command) = self.done.get_mut(index) {
                command.documents.push(document);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_words_redirections_documents_and_substitutions_apart() {
        let found =
            commands("a 'b c'\"d\"\\ e 2>>f <<-'E' | g \"$(h (i))\" <j # k\nl; m\n\tE\nn&>o");
        let strings = |texts: &[&str]| {
            texts
                .iter()
                .map(|text| (*text).to_owned())
                .collect::<Vec<_>>()
        };
        let expected = [
            Command {
                words: strings(&["a", "b cd e"]),
                outputs: strings(&["f"]),
                documents: strings(&["l; m\n"]),
                ..Command::default()
            },
            Command {
                words: strings(&["g", "$_"]),
                inputs: strings(&["j"]),
                substitutions: strings(&["h (i)"]),
                ..Command::default()
            },
            Command {
                words: strings(&["n"]),
                outputs: strings(&["o"]),
                ..Command::default()
            },
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn fuzz_shell_commands() {
        sdd_base::fuzz::run(
            &["cd 'a b' && cat <<EOF >x 2>&1\n$(ls \"$p\")\nEOF\necho `id` | tee \\\n y; # z"],
            |script| {
                assert!(commands(script).len() <= script.len());
            },
        );
    }
}
