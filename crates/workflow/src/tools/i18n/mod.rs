//! `odoo_i18n`: exporting a module's terms, and checking its translations.

mod check;
mod export;
mod types;

use odoo_source::translations::{self, FOLDER};
use sdd_base::{refuse, text};

use self::types::{Operation, Output, Params};
use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::tools::tool::{Tool, failed_unless};

pub struct I18n;

impl Tool for I18n {
    const NAME: &str = "odoo_i18n";
    const DESCRIPTION: &str = "A module's translations. export merges the installed module's terms \
        into its .pot and i18n/<lang>.po, keeping every translation, and activates the language if \
        needed. You fill in each msgstr, then upgrade. status counts; check lists what is \
        untranslated, broken or ignored by Odoo, and closes the spec's criterion for its \
        languages.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Status | Operation::Check => Effect::Nothing,
            // It activates the language, unless that is active already.
            Operation::Export => Effect::Odoo("odoo_i18n export".to_owned()),
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::module_folder(cx, &params.module_dir)?;
        for code in params.languages() {
            translations::require_language(&code)?;
        }
        if params.operation != Operation::Check && !params.criteria.is_empty() {
            refuse!(
                "{} proves no criterion. Pass criteria to check.",
                text::word(params.operation)
            );
        }
        foreign::ask_about_files(cx, None)?;
        let mut output = match params.operation {
            Operation::Export => export::export(cx, params, &dir)?,
            Operation::Status => check::status(cx, params, &dir)?,
            Operation::Check => check::check(cx, params, &dir)?,
        };
        output.module = params.module_name(&dir);
        output.i18n_dir = Some(dir.join(FOLDER).display().to_string());
        Ok(output)
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        Output::new(params, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok || output.operation != Operation::Export)
    }
}
