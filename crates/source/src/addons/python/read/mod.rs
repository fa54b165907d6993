//! Turns the text of a Python file into a [`File`].

mod builtins;
mod class;
mod function;
mod outline;
mod scopes;
mod uses;

use std::sync::Arc;

use super::file::File;
use super::name::Name;
use super::syntax::{parse_leniently, syntax_error};
use crate::addons::depth::Depth;
use crate::addons::file::{Broken, Text};

pub fn parse_file(text: Result<Text, Broken>, name: Name, depth: Depth) -> File {
    let mut file = File::default();
    match text {
        Ok(text) => file.text = Arc::new(text),
        Err(broken) => {
            file.broken = Some(broken);
            return file;
        }
    }
    let parsed = match parse_leniently(&file.text.content) {
        Ok(parsed) => parsed,
        Err(broken) => {
            file.broken = Some(broken);
            return file;
        }
    };
    file.broken = syntax_error(&parsed, &file.text);
    // The parser recovers from an error, so that one typo does not hide the file's models from
    // its neighbours.
    outline::read(&mut file, parsed.suite(), name);
    if depth == Depth::Full && file.broken.is_none() {
        match uses::read(&file, &parsed, name) {
            Ok(uses) => file.uses = uses,
            Err(broken) => file.broken = Some(broken),
        }
    }
    file
}
