//! Rows that may not be records: hidden ones, totals and footers. The user decides on each.

use sdd_base::text::{self, regex};

use super::cell::{Cell, Row};
use super::options::{Options, RowKind, Rows};

const ROWS_NAMED: usize = 10;
const TOTAL: &str =
    r"(grand |gran )?total(s|es|e)?( g[eé]n[eé]ral)?|totaal|sum(me|a)?|gesamt(summe)?|合计|总计";

/// Tells the kinds of a table's rows.
pub struct Judge<'a> {
    options: &'a Options,
    /// How many cells a record usually fills.
    usual_count: usize,
}

impl<'a> Judge<'a> {
    pub fn of(rows: &[Row], options: &'a Options) -> Self {
        let mut counts: Vec<_> = rows.iter().map(Row::count_filled).collect();
        counts.sort_unstable();
        Self {
            options,
            usual_count: counts.get(counts.len() / 2).copied().unwrap_or_default(),
        }
    }

    /// A row's own number counts before its kind.
    pub fn is_skipped(&self, row: &Row) -> bool {
        let Options {
            skip_rows,
            keep_rows,
            ..
        } = self.options;
        let number = Rows::Number(row.number);
        let is_kind_skipped = self
            .kinds(row)
            .any(|kind| is_among(Rows::OfKind(kind), skip_rows.as_deref()));
        is_among(number, skip_rows.as_deref())
            || (is_kind_skipped && !is_among(number, keep_rows.as_deref()))
    }

    /// A sentence for each kind of row on which the user has not decided.
    pub fn doubts(&self, rows: &[Row]) -> Vec<String> {
        let mut doubts = Vec::new();
        for (kind, what) in [
            (RowKind::Hidden, "Hidden in the spreadsheet"),
            (RowKind::Totals, "A total or a footer, by its look"),
        ] {
            let undecided: Vec<_> = rows
                .iter()
                .filter(|row| self.kinds(row).any(|own| own == kind) && !self.is_kept(row, kind))
                .map(|row| {
                    format!(
                        "row {} ({})",
                        row.number,
                        text::quote(&first_words(row), 40)
                    )
                })
                .collect();
            if !undecided.is_empty() {
                doubts.push(format!(
                    "{what}: {}. Put \"{}\", or row numbers, in options.skip_rows to leave such rows \
                     out, or in options.keep_rows if they are records.",
                    text::list(undecided, ROWS_NAMED),
                    text::word(kind)
                ));
            }
        }
        doubts
    }

    fn is_kept(&self, row: &Row, kind: RowKind) -> bool {
        let kept = self.options.keep_rows.as_deref();
        is_among(Rows::Number(row.number), kept)
            || is_among(Rows::OfKind(kind), kept)
            || self.options.last_row == Some(row.number)
    }

    fn kinds(&self, row: &Row) -> impl Iterator<Item = RowKind> {
        let hidden = row.is_hidden.then_some(RowKind::Hidden);
        let total = self.looks_like_total(row).then_some(RowKind::Totals);
        hidden.into_iter().chain(total)
    }

    pub fn looks_like_total(&self, row: &Row) -> bool {
        let words = first_words(row);
        let is_certain = regex!(&format!(
            r"(?i)^(({TOTAL})\W*(\d+\W*)?$|(sub-? ?total|sous-total|zwischensumme)|小计)"
        ));
        // "Total Energies" may be a customer, whose row is then as full as the others.
        let is_likely = regex!(&format!(
            r"(?i)^(({TOTAL})\b|(page|p[aá]gina|p[aá]g\.|seite) *\d)|\b({TOTAL})$"
        ));
        let is_sparse = row.count_filled() < self.usual_count;
        words.is_empty() || is_certain.is_match(&words) || (is_sparse && is_likely.is_match(&words))
    }
}

fn is_among(rows: Rows, list: Option<&[Rows]>) -> bool {
    list.is_some_and(|list| list.contains(&rows))
}

/// The first cell that has a letter or a digit. Empty if there is none.
fn first_words(row: &Row) -> String {
    let mut texts = row.cells.iter().map(Cell::text);
    texts
        .find(|text| text.contains(char::is_alphanumeric))
        .unwrap_or_default()
}
