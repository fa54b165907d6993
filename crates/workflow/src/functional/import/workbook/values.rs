//! From the reader's values to cells.

use calamine::{Data, ExcelDateTime};
use jiff::civil::DateTime;
use ssfmt::FormatOptions;

use super::layout::Look;
use crate::functional::import::cell::Cell;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

pub fn cell_with_look(data: Data, look: Option<&Look>, options: &FormatOptions) -> Cell {
    let number = match &data {
        Data::Int(number) => Some(*number as f64),
        Data::Float(number) => Some(*number),
        Data::DateTime(time) => Some(time.as_f64()),
        _ => None,
    };
    let cell = to_cell(data);
    match (look, number) {
        _ if matches!(cell, Cell::Error(_)) => cell,
        (Some(Look::Text(shown)), _) => cell.shown_as(shown),
        (Some(Look::PercentText(shown)), _) => cell.shown_as_percent(shown),
        (Some(Look::Format(format)), Some(number)) if format.is_percentage() => {
            cell.shown_as_percent(&format.format(number, options))
        }
        (Some(Look::Format(format)), Some(number)) => {
            cell.shown_as(&format.format(number, options))
        }
        _ => cell,
    }
}

fn to_cell(data: Data) -> Cell {
    match data {
        Data::Int(number) => Cell::Number(number as f64),
        Data::Float(number) => Cell::Number(number),
        // A workbook counts in days, so less than one is a time without a date.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => time_cell(time),
        Data::DateTime(time) => date_cell(time),
        Data::DateTimeIso(text) => text.parse().map_or(Cell::Text(text), Cell::Moment),
        Data::Error(error) => Cell::Error(error.to_string()),
        other => Cell::Text(other.to_string().replace("\r\n", "\n")),
    }
}

fn time_cell(time: ExcelDateTime) -> Cell {
    let all_seconds = (time.as_f64() * SECONDS_IN_A_DAY).round() as i64;
    let hours = all_seconds / 3600;
    let minutes = all_seconds / 60 % 60;
    let seconds = all_seconds % 60;
    Cell::Text(format!("{hours:02}:{minutes:02}:{seconds:02}"))
}

fn date_cell(time: ExcelDateTime) -> Cell {
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let moment = DateTime::new(
        year as i16,
        month as i8,
        day as i8,
        hour as i8,
        minute as i8,
        second as i8,
        0,
    );
    match moment {
        Ok(moment) => Cell::Moment(moment),
        Err(_) => Cell::Error("an impossible date".to_owned()),
    }
}
