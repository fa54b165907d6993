//! `odoo_validate`: checks, explains and ports modules, from their source.

mod check;
mod inspect;
mod port;
mod types;

use std::path::Path;

use self::types::{Operation, Output, Params};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::tools::tool::Tool;

pub struct Validate;

impl Tool for Validate {
    const NAME: &str = "odoo_validate";
    const DESCRIPTION: &str = "Read modules beside Odoo's source or the granted instance. check \
        (default): ERROR means that Odoo refuses the module, or that a new model has no access \
        rights; WARN, that it breaks in use. Run it before each install. inspect: who defines, \
        overrides and uses a name. port: make the mechanical changes up to odoo_version.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let is_left_out = || {
            arguments
                .whole()
                .is_some_and(|all| all["operation"].is_null())
        };
        let operation = arguments
            .choice("operation")
            .or_else(|| is_left_out().then(Operation::default))?;
        Some(match operation {
            Operation::Check | Operation::Inspect => Effect::Nothing,
            Operation::Port => {
                let module = arguments.text_or_empty("module_dir");
                Effect::Source(format!("odoo_validate port in {module}"))
            }
        })
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        match params.operation {
            Operation::Check => check::run(cx, params),
            Operation::Inspect => inspect::run(cx, params),
            Operation::Port => port::run(cx, params),
        }
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        Output {
            refused: Some(true),
            ..Output::without_verdict(cx, Path::new(&params.module_dir), error.to_string())
        }
    }
}
