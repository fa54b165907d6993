//! The browser's half: values that become HTML or code, within one file.

mod script;
mod sinks;
mod syntax;
mod trust;

use sdd_base::text::regex;
use tree_sitter::{Node, Parser, Tree};

use self::script::Script;
use self::syntax::descendants;
use super::file::File;
use crate::addons::file::Broken;
use crate::checks::Finding;

pub fn scan(file: &File) -> Vec<Finding> {
    if !is_worth_parsing(file) {
        return Vec::new();
    }
    let tree = parse(&file.text.content);
    let root = tree.root_node();
    let script = Script::new(file, root);
    let mut findings = Vec::new();
    for node in descendants(root).filter(Node::is_named) {
        findings.extend(sinks::check(&script, node));
    }
    if let Some(error) = first_syntax_error(root) {
        let why = "it has a syntax error, and only the code around that was read";
        let broken = Broken::refused(script.line(error), why);
        findings.push(Finding::not_read(&file.path, &broken));
    }
    findings
}

/// Parsing is the slow part, and many files have no word that any rule looks for.
fn is_worth_parsing(file: &File) -> bool {
    let words = if file.is_test {
        regex!(r"_live_|AKIA|ghp_|PRIVATE KEY")
    } else {
        regex!(concat!(
            r"(?i)html|markup|eval|new Function|document\.write|srcdoc|location|debugger",
            r#"|\$\(|append\(|set(Timeout|Interval)\(\s*["'`]"#,
            r#"|(pass\w*|pwd|secret|token|key|authorization)["']?\s*[:=]\s*["'`]"#,
            r"|Bearer |_live_|AKIA|PRIVATE KEY",
        ))
    };
    words.is_match(&file.text.content)
}

fn parse(code: &str) -> Tree {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_javascript::LANGUAGE.into())
        .expect("the grammar fits the library");
    parser
        .parse(code, None)
        .expect("nothing cancels the parser")
}

fn first_syntax_error(root: Node<'_>) -> Option<Node<'_>> {
    if !root.has_error() {
        return None;
    }
    descendants(root).find(|node| node.is_error() || node.is_missing())
}
