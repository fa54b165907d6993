//! The hidden rows and the uncalculated formulas of a sheet of an XLSX file.

use std::io::{self, BufRead, BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::archive::{attribute, unreadable};
use super::layout::{Layout, Position};
use crate::error::Result;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// For the sheet at this place.
pub fn layout(bytes: &[u8], sheet: usize) -> Result<Layout> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let book = read_part(&mut archive, "workbook.xml")?;
    let book = roxmltree::Document::parse(&book).map_err(unreadable)?;
    let links = read_part(&mut archive, "workbook.xml.rels")?;
    let links = roxmltree::Document::parse(&links).map_err(unreadable)?;
    let path =
        path_of_sheet(&book, &links, sheet).ok_or_else(|| unreadable("a sheet is missing"))?;

    let mut walk = Walk {
        has_made_up_results: book
            .descendants()
            .any(|node| node.attribute("fullCalcOnLoad").is_some_and(is_true)),
        ..Walk::default()
    };
    let index = find_part(&mut archive, path.trim_start_matches(['/', '.']))?;
    walk.through(BufReader::new(archive.by_index(index).map_err(unreadable)?))?;
    Ok(walk.layout)
}

fn is_true(flag: &str) -> bool {
    matches!(flag, "1" | "true")
}

fn path_of_sheet<'a>(
    book: &roxmltree::Document,
    links: &'a roxmltree::Document,
    place: usize,
) -> Option<&'a str> {
    let mut sheets = book
        .descendants()
        .filter(|node| node.tag_name().name() == "sheet");
    let id = sheets
        .nth(place)?
        .attributes()
        .find(|found| found.name() == "id")?;
    let mut all = links.descendants();
    all.find(|link| link.attribute("Id") == Some(id.value()))?
        .attribute("Target")
}

/// The index of the part whose path has this end.
fn find_part(archive: &mut Archive, end: &str) -> Result<usize> {
    let end = format!("/{}", end.to_lowercase());
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(unreadable)?;
        let name = String::from_utf8_lossy(part.name_raw()).replace('\\', "/");
        if format!("/{name}").to_lowercase().ends_with(&end) {
            return Ok(index);
        }
    }
    Err(unreadable(format!("it has no {end}")))
}

fn read_part(archive: &mut Archive, name: &str) -> Result<String> {
    let index = find_part(archive, name)?;
    io::read_to_string(archive.by_index(index).map_err(unreadable)?).map_err(unreadable)
}

/// The cell that is being read.
#[derive(Default)]
struct OpenCell {
    is_text: bool,
    has_formula: bool,
    is_in_result: bool,
    result: String,
}

#[derive(Default)]
struct Walk {
    layout: Layout,
    /// A program that cannot calculate writes 0 for each result, and asks the spreadsheet to
    /// calculate them all.
    has_made_up_results: bool,
    position: Position,
    cell: OpenCell,
}

impl Walk {
    fn through(&mut self, sheet: impl BufRead) -> Result<()> {
        let mut reader = quick_xml::Reader::from_reader(sheet);
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(unreadable)? {
                Event::Start(element) => self.enter(&element),
                Event::Text(text) if self.cell.is_in_result => self.cell.result += &text,
                Event::End(element) => self.leave(element.local_name().as_ref()),
                Event::Eof => return Ok(()),
                _ => {}
            }
            buffer.clear();
        }
    }

    fn enter(&mut self, element: &BytesStart) {
        match element.local_name().as_ref() {
            "row" => {
                let number = attribute(element, "r").and_then(|text| text.parse::<u32>().ok());
                let row = number.map_or(self.position.row, |number| {
                    number.saturating_sub(1) as usize
                });
                self.position = Position { row, column: 0 };
                if attribute(element, "hidden").is_some_and(|flag| is_true(&flag)) {
                    self.layout.hidden_rows.push(row..row + 1);
                }
            }
            "c" => {
                if let Some(name) = attribute(element, "r") {
                    self.position.column = column_of(&name);
                }
                self.cell = OpenCell {
                    is_text: attribute(element, "t").is_some_and(|kind| kind != "n"),
                    ..OpenCell::default()
                };
            }
            "f" => self.cell.has_formula = true,
            "v" => self.cell.is_in_result = self.cell.has_formula,
            _ => {}
        }
    }

    fn leave(&mut self, name: &str) {
        match name {
            "row" => self.position.row += 1,
            "c" => {
                let result = self.cell.result.as_str();
                let is_made_up = self.has_made_up_results && result == "0";
                if self.cell.has_formula && !self.cell.is_text && (result.is_empty() || is_made_up)
                {
                    self.layout.uncalculated.push(self.position);
                }
                self.position.column += 1;
            }
            "v" => self.cell.is_in_result = false,
            _ => {}
        }
    }
}

/// The column of a cell such as `AB12`, counted from 0.
fn column_of(name: &str) -> usize {
    let mut number = 0;
    for letter in name.bytes().take_while(u8::is_ascii_alphabetic).take(4) {
        number = number * 26 + usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    }
    number.saturating_sub(1)
}
