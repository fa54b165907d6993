//! How a question names the Odoo that it is about.

use odoo_client::{Stage, Target};

use crate::phrase::{Phrase, say};
use crate::question::Question;

/// A question that names the target after `ask`. Production is its first risk.
pub fn about(target: &Target, ask: Phrase) -> Question {
    let mut question = Question::new(ask);
    let db = Phrase::quote(&target.db, 200);
    match target.declared {
        Some(Stage::Production) => question.risk(say!("target.is_production", db)),
        None => question.risk(say!("target.is_undeclared", db)),
        Some(Stage::Dev | Stage::Staging) => {}
    }
    question.note(place(target));
    question
}

/// A sentence with the target's database, address, login and environment.
pub fn place(target: &Target) -> Phrase {
    let environment = match target.declared {
        Some(Stage::Dev) => say!("target.dev"),
        Some(Stage::Staging) => say!("target.staging"),
        Some(Stage::Production) => say!("target.production"),
        None => say!("target.undeclared"),
    };
    say!(
        "target.place",
        db = Phrase::quote(&target.db, 200),
        environment,
        url = &target.url,
        user = Phrase::quote(&target.username, 200)
    )
}
