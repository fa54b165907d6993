//! What a JavaScript file defines, exports, imports and registers.
//!
//! It is read from tokens, which is many times faster than a syntax tree. Only `syntax` parses.

mod components;
mod modules;
pub mod names;
mod registries;
mod script;
mod syntax;
mod tokens;

pub(super) use registries::may_register;
pub use script::{Entry, Header, Import, Mention, Script, ServerCall};
pub(super) use syntax::first_fault;

use crate::addons::file::Text;

pub(super) fn scan(text: &Text) -> Script {
    let code = tokens::Code::of(text);
    let mut script = Script {
        is_unbalanced: code.is_unbalanced,
        ..Script::default()
    };
    modules::read(&code, &mut script);
    registries::read(&code, &mut script);
    components::read(&code, &mut script);
    script
}
