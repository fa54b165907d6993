//! The final checks in words for a person.

use super::{Item, NOT_TRIED, Summary};
use crate::phrase::{Phrase, say};
use crate::pipeline::spec::final_checks::CheckState;
use crate::project::config::FinalCheck;
use crate::question::{Row, Table, Tone};

const LINE_CHARS: usize = 300;

fn name_of(check: FinalCheck) -> Phrase {
    match check {
        FinalCheck::Code => say!("closing.check.code"),
        FinalCheck::Tests => say!("closing.check.tests"),
        FinalCheck::Smoke => say!("closing.check.smoke"),
        FinalCheck::Source => say!("closing.check.source"),
        FinalCheck::Lines => say!("closing.check.lines"),
    }
}

impl Item {
    /// Such as `shop, all tests`.
    pub fn name(&self) -> Phrase {
        let check = name_of(self.check);
        say!("closing.check.name", module = &self.module, check)
    }

    /// The steps that it has left out.
    pub fn untried(&self) -> Vec<&str> {
        let lines = self.result.lines.iter();
        lines
            .filter_map(|line| line.strip_prefix(NOT_TRIED))
            .collect()
    }

    fn first_lines(&self, limit: usize) -> Phrase {
        let lines = self.result.lines.iter();
        Phrase::list(lines.map(|line| Phrase::quote(line, LINE_CHARS)), limit)
    }
}

impl Summary {
    /// A sentence for each check that failed, with the most telling of its lines.
    pub fn failures(&self) -> Vec<Phrase> {
        let sentence = |item: &Item| {
            say!(
                "closing.failed",
                name = item.name(),
                lines = item.first_lines(1)
            )
        };
        self.failed().into_iter().map(sentence).collect()
    }

    /// Sentences on what did not run, ran in part, or is switched off.
    pub fn gaps(&self) -> Vec<Phrase> {
        // Several checks often lack the same thing, such as the companion.
        let mut by_reason: Vec<(Phrase, Vec<Phrase>)> = Vec::new();
        for item in self.unfinished() {
            let reason = item.first_lines(1);
            match by_reason.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, names)) => names.push(item.name()),
                None => by_reason.push((reason, vec![item.name()])),
            }
        }
        let mut gaps = Vec::new();
        for (reason, names) in by_reason {
            let names = Phrase::clauses(names);
            gaps.push(say!("closing.not_checked", names, reason));
        }
        if !self.switched_off.is_empty() {
            let names = Phrase::clauses(self.switched_off.iter().copied().map(name_of));
            gaps.push(say!("closing.switched_off", names));
        }
        gaps
    }

    /// Each line of the checks that have no verdict, and something to tell.
    pub fn remarks(&self) -> Vec<Phrase> {
        let mut remarks = Vec::new();
        for item in self.in_states(&[CheckState::Noted]) {
            for line in &item.result.lines {
                let words = Phrase::quote(line, usize::MAX);
                remarks.push(say!("spec.passage", title = &item.module, words));
            }
        }
        remarks
    }

    /// One line for each module, with the checks that it passed.
    pub fn passes(&self) -> Vec<Phrase> {
        let passed: Vec<_> = self.in_states(&[CheckState::Passed]).collect();
        let name = |item: &&Item| match item.untried().len() {
            0 => name_of(item.check),
            count => say!("closing.check.in_part", check = name_of(item.check), count),
        };
        let line = |items: &[&Item]| {
            let words = Phrase::clauses(items.iter().map(name));
            say!("spec.passage", title = &items[0].module, words)
        };
        let by_module = passed.chunk_by(|one, next| one.module == next.module);
        by_module.map(line).collect()
    }

    /// Every line of every check, the worst first.
    pub fn table(&self) -> Table {
        let mut rows = Vec::new();
        for (state, tone, outcome) in [
            (CheckState::Failed, Tone::Bad, say!("closing.state.failed")),
            (
                CheckState::NotRun,
                Tone::Doubtful,
                say!("closing.state.not_run"),
            ),
            (
                CheckState::Partial,
                Tone::Doubtful,
                say!("closing.state.partial"),
            ),
            (CheckState::Noted, Tone::Plain, say!("closing.state.noted")),
            (CheckState::Passed, Tone::Good, say!("closing.state.passed")),
        ] {
            for item in self.in_states(&[state]) {
                let details = Phrase::sentences(&item.result.lines);
                let cells = vec![item.name(), outcome.clone(), details];
                rows.push(Row { tone, cells });
            }
        }
        Table {
            title: say!("closing.final_checks"),
            columns: vec![
                say!("closing.column.check"),
                say!("closing.column.result"),
                say!("closing.column.details"),
            ],
            rows,
        }
    }
}
