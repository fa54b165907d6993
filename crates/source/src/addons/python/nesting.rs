//! Tells from the tokens alone that code is nested far too deeply. The parser takes about a
//! kilobyte of stack for each level, so a file of brackets would exhaust the memory before it has a
//! tree.

use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_parser::{Mode, lexer};

/// Twice the limit on a tree, because a flat chain such as `a or b or c` counts here too.
const MAX_OPEN: usize = 4000;
/// The parser itself survives shorter code, so that is not read twice.
const HARMLESS_BYTES: usize = 32 << 10;

/// What waits for its operand inside one pair of brackets.
#[derive(Default)]
struct Level {
    operators: usize,
    /// A comma ends the operators, but may be one between a lambda's parameters.
    lambdas: usize,
}

/// For before parsing.
pub fn is_too_deep_to_parse(source: &str) -> bool {
    if source.len() < HARMLESS_BYTES {
        return false;
    }
    let mut lexer = lexer::lex(source, Mode::Module);
    is_too_deep(std::iter::repeat_with(|| lexer.next_token()))
}

/// For after parsing, and before anything walks the tree.
pub fn is_too_deep_to_walk(tokens: &Tokens) -> bool {
    tokens.len() > MAX_OPEN && is_too_deep(tokens.iter().map(Token::kind))
}

fn is_too_deep(mut tokens: impl Iterator<Item = TokenKind>) -> bool {
    let mut outer = Vec::new();
    let mut level = Level::default();
    // All the brackets, operators and lambdas in `outer`.
    let mut open_outside = 0;
    while open_outside + level.operators + level.lambdas <= MAX_OPEN {
        match tokens.next().unwrap_or(TokenKind::EndOfFile) {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                level.operators += 1;
                open_outside += level.operators + level.lambdas;
                outer.push(std::mem::take(&mut level));
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                if let Some(enclosing) = outer.pop() {
                    level = enclosing;
                    open_outside -= level.operators + level.lambdas;
                }
            }
            TokenKind::Comma => level.operators = 0,
            TokenKind::Newline | TokenKind::Semi => level = Level::default(),
            TokenKind::Lambda => level.lambdas += 1,
            kind if kind.is_operator() || kind.is_keyword() => level.operators += 1,
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_is_told_from_length() {
        for level in [
            "[",
            "f(",
            "-",
            "not ",
            "a.",
            "a**",
            "lambda a, b: ",
            "a if b else ",
        ] {
            assert!(is_too_deep_to_parse(&level.repeat(100_000)), "{level}");
        }
        for flat in ["x = -1\n", "(1, -2),", "'text' ", "# [\n", "f(lambda: 1);"] {
            assert!(!is_too_deep_to_parse(&flat.repeat(100_000)), "{flat}");
        }
    }
}
