//! The layout of a sheet of an XLS file. The records are those of [MS-XLS] 2.4.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::rc::Rc;

use encoding_rs::{UTF_16LE, WINDOWS_1252};

use super::layout::{Layout, Look, Position};

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const SEVERAL_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const SHORT_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BEGIN: u16 = 0x0809;

const ROW_IS_HIDDEN: u16 = 0x0020;
const TEXT_IS_WIDE: u8 = 0x01;

/// The stream that holds all records. `None` for a file from before Excel 97, or a broken one.
pub fn stream(file: &[u8]) -> Option<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
    let mut stream = Vec::new();
    let workbook = container.open_stream("/Workbook").ok()?;
    workbook
        .take(file.len() as u64)
        .read_to_end(&mut stream)
        .ok()?;
    Some(stream)
}

/// Each record's kind and data.
pub fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, rest) = stream.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        stream = rest;
        Some((u16::from_le_bytes(*kind), data))
    })
}

fn word_at(data: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*data.get(offset..)?.first_chunk()?))
}

/// The records that hold for all sheets, of one kind.
fn shared(stream: &[u8], wanted: u16) -> impl Iterator<Item = &[u8]> {
    let all = records(stream).take_while(|(kind, _)| *kind != END);
    all.filter_map(move |(kind, data)| (kind == wanted).then_some(data))
}

/// The formats and hidden rows of the sheet at this place. `None` if its records are broken.
pub fn layout(stream: &[u8], sheet: usize) -> Option<Layout> {
    let looks = looks_of_styles(stream);
    let start = u32::from_le_bytes(*shared(stream, SHEET).nth(sheet)?.first_chunk()?);
    let mut layout = Layout::default();
    // A chart in the sheet has a beginning and an end of its own.
    let mut depth = 0;
    for (kind, data) in records(stream.get(start as usize..)?) {
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => break,
            END => depth -= 1,
            _ if depth > 1 => {}
            ROW if word_at(data, 12)? & ROW_IS_HIDDEN != 0 => {
                let row = usize::from(word_at(data, 0)?);
                layout.hidden_rows.push(row..row + 1);
            }
            NUMBER | SHORT_NUMBER | FORMULA => note_looks(&mut layout, &looks, data, 1)?,
            SEVERAL_NUMBERS => {
                note_looks(&mut layout, &looks, data, data.len().saturating_sub(6) / 6)?;
            }
            _ => {}
        }
    }
    layout.hidden_rows.sort_by_key(|rows| rows.start);
    Some(layout)
}

/// A record of `count` cells side by side has its row, its first column, and six bytes for each cell
/// that start with its style.
fn note_looks(
    layout: &mut Layout,
    looks: &[Option<Rc<Look>>],
    data: &[u8],
    count: usize,
) -> Option<()> {
    let row = usize::from(word_at(data, 0)?);
    let first_column = usize::from(word_at(data, 2)?);
    for step in 0..count {
        let style = usize::from(word_at(data, 4 + 6 * step)?);
        if let Some(Some(look)) = looks.get(style) {
            let column = first_column + step;
            layout
                .looks
                .insert(Position { row, column }, Rc::clone(look));
        }
    }
    Some(())
}

fn looks_of_styles(stream: &[u8]) -> Vec<Option<Rc<Look>>> {
    let codes: HashMap<_, _> = shared(stream, FORMAT).filter_map(format_code).collect();
    let look_of = |style: &[u8]| {
        let id = word_at(style, 2)?;
        let code = codes.get(&id).map(String::as_str);
        Look::of_format(id.into(), code).map(Rc::new)
    };
    shared(stream, STYLE).map(look_of).collect()
}

/// The id and the code in a record of a format.
fn format_code(data: &[u8]) -> Option<(u16, String)> {
    let (flags, letters) = data.get(4..)?.split_first()?;
    let encoding = if flags & TEXT_IS_WIDE == 0 {
        WINDOWS_1252
    } else {
        UTF_16LE
    };
    let (code, _) = encoding.decode_without_bom_handling(letters);
    Some((word_at(data, 0)?, code.into_owned()))
}
