//! A report as text, in each format that `--format` offers.

mod github;
mod json;
mod sarif;
mod summary;
mod text;

use crate::arguments::Format;
use crate::report::Report;

pub fn render(report: &Report, format: Format) -> String {
    match format {
        Format::Text => text::render(report),
        Format::Json => format!("{:#}\n", json::render(report)),
        Format::Sarif => format!("{:#}\n", sarif::render(report)),
        Format::Github => github::render(report),
    }
}
