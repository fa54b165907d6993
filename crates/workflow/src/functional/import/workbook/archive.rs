//! Measures an XLSX or ODS file before it is read. Both are zip archives, in which a few kilobytes
//! can stand for gigabytes, and the reader keeps whole parts in memory.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use sdd_base::{refuse, text};
use zip::ZipArchive;

use crate::error::{Error, Result, refusal};
use crate::functional::import::cell::{MAX_CELLS, MAX_TEXT_BYTES, too_big};

/// Of all the parts that are read.
const MAX_UNPACKED_BYTES: usize = 256 << 20;
/// Of a part that the reader keeps whole, such as the shared texts. A sheet is read cell by cell.
const MAX_KEPT_BYTES: usize = 64 << 20;
const MAX_KEPT_TAGS: usize = 8_000_000;
/// From one tag to the next. A cell holds 32,767 characters.
const MAX_RUN_BYTES: usize = 4 << 20;
/// The rows of an ODS file, blank ones too, each repeated one counted once.
const MAX_STORED_ROWS: usize = 2_000_000;
pub const ODS_CONTENT: &str = "content.xml";

pub enum Format {
    Xlsx,
    Ods,
}

/// Refuses a file that would take too much memory to read.
pub fn check(bytes: &[u8]) -> Result<Format> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        if !name.ends_with(".xml") && !name.ends_with(".rels") {
            continue;
        }
        let is_sheet = name == ODS_CONTENT || name.contains("worksheets");
        let room = MAX_UNPACKED_BYTES - unpacked;
        let limit = if is_sheet {
            room
        } else {
            room.min(MAX_KEPT_BYTES)
        };
        let size = measure(part, limit).map_err(unreadable)?;
        let has_too_many_tags = !is_sheet && size.tags > MAX_KEPT_TAGS;
        if size.bytes > limit || size.longest_run > MAX_RUN_BYTES || has_too_many_tags {
            refuse!(
                "The workbook is too big once it is unpacked, in its part {}. Copy the sheet to \
                 import into a new file, or split it.",
                text::quote(&name, 100)
            );
        }
        unpacked += size.bytes;
    }
    let Ok(content) = archive.by_name(ODS_CONTENT) else {
        return Ok(Format::Xlsx);
    };
    check_ods_sheets(BufReader::new(content))?;
    Ok(Format::Ods)
}

#[derive(Default)]
struct Size {
    bytes: usize,
    tags: usize,
    longest_run: usize,
}

/// It stops soon after a limit. The sizes that the archive states may be false.
fn measure(mut part: impl Read, limit: usize) -> io::Result<Size> {
    let mut size = Size::default();
    let mut buffer = vec![0; 64 << 10];
    let mut run = 0;
    while size.bytes <= limit && size.longest_run <= MAX_RUN_BYTES {
        let length = part.read(&mut buffer)?;
        if length == 0 {
            break;
        }
        let tags = memchr::memchr_iter(b'<', &buffer[..length]).count();
        run = if tags == 0 { run + length } else { 0 };
        size.longest_run = size.longest_run.max(run);
        size.bytes += length;
        size.tags += tags;
    }
    Ok(size)
}

/// An ODS file says "this cell, so many times", and the reader makes each of them. It reads every
/// sheet, up to its last filled row and column.
fn check_ods_sheets(content: impl BufRead) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let mut extent = Extent::default();
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(element) => extent.enter(&element),
            Event::Text(text) => extent.add_text(text.len()),
            Event::Eof => return Ok(()),
            _ => {}
        }
        if extent.is_too_big() {
            return Err(too_big());
        }
        buffer.clear();
    }
}

/// How far the cells of an ODS file reach, so far. No sum can overflow.
#[derive(Default)]
struct Extent {
    cells_of_earlier_sheets: usize,
    text_bytes: usize,
    stored_rows: usize,
    /// The rows and columns of this sheet, up to the last cell that is filled.
    filled_rows: usize,
    filled_columns: usize,
    /// Where the present row and the present cell end.
    row_end: usize,
    column_end: usize,
    row_repeats: usize,
    /// How many cells the present one stands for. Zero if it is blank.
    copies: usize,
}

impl Extent {
    fn enter(&mut self, element: &BytesStart) {
        match element.name().0 {
            "table:table" => {
                self.cells_of_earlier_sheets = self.cells();
                self.filled_rows = 0;
                self.filled_columns = 0;
                self.row_end = 0;
            }
            "table:table-row" => {
                self.stored_rows += 1;
                self.row_repeats = count_in(element, "table:number-rows-repeated");
                self.row_end = self.row_end.saturating_add(self.row_repeats);
                self.column_end = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => self.enter_cell(element),
            "text:s" => self.add_text(count_in(element, "text:c")),
            _ => {}
        }
    }

    fn enter_cell(&mut self, cell: &BytesStart) {
        let repeats = count_in(cell, "table:number-columns-repeated");
        self.column_end = self.column_end.saturating_add(repeats);
        let mut names = cell.attributes().flatten().map(|attribute| attribute.key.0);
        if !names.any(|name| name.starts_with("office:") || name == "table:formula") {
            self.copies = 0;
            return;
        }
        self.copies = repeats.saturating_mul(self.row_repeats);
        self.filled_rows = self.row_end;
        self.filled_columns = self.filled_columns.max(self.column_end);
        for attribute in cell.attributes().flatten() {
            if matches!(attribute.key.0, "office:string-value" | "table:formula") {
                self.add_text(attribute.value.len());
            }
        }
    }

    fn add_text(&mut self, bytes: usize) {
        self.text_bytes = self
            .text_bytes
            .saturating_add(bytes.saturating_mul(self.copies));
    }

    fn cells(&self) -> usize {
        let own = self.filled_rows.saturating_mul(self.filled_columns);
        self.cells_of_earlier_sheets.saturating_add(own)
    }

    fn is_too_big(&self) -> bool {
        self.cells() > MAX_CELLS
            || self.text_bytes > MAX_TEXT_BYTES
            || self.stored_rows > MAX_STORED_ROWS
    }
}

/// The number in an attribute that says how often something stands. One if there is none.
pub fn count_in(element: &BytesStart, name: &str) -> usize {
    let count = attribute(element, name).and_then(|text| text.parse().ok());
    count.unwrap_or(1).max(1)
}

pub fn attribute<'a>(element: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    Some(element.try_get_attribute(name).ok()??.value)
}

pub fn unreadable(error: impl ToString) -> Error {
    refusal!(
        "The file is no workbook that can be read ({}). It may have a password, or be text under \
         another name. Save it again as XLSX or CSV.",
        text::clip(&error.to_string(), 200)
    )
}
