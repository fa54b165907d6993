//! The layout of a sheet of an ODS file, whose size `archive` has checked.

use std::io::{BufRead, BufReader, Cursor};
use std::rc::Rc;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::archive::{ODS_CONTENT, attribute, count_in, unreadable};
use super::layout::{Layout, Look, Merge, Position};
use crate::error::Result;

/// For the sheet at this place.
pub fn layout(bytes: &[u8], sheet: usize) -> Result<Layout> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let content = archive.by_name(ODS_CONTENT).map_err(unreadable)?;
    let mut walk = Walk::default();
    walk.through(BufReader::new(content), sheet)?;
    Ok(walk.layout)
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
    /// It is blank, or a text, and so has no other form.
    #[default]
    Plain,
    Value,
    Percent,
    Uncalculated,
}

#[derive(Default)]
struct OpenCell {
    content: Content,
    repeats: usize,
    shown: String,
    is_in_comment: bool,
}

#[derive(Default)]
struct Walk {
    layout: Layout,
    position: Position,
    row_repeats: usize,
    cell: OpenCell,
}

impl Walk {
    fn through(&mut self, content: impl BufRead, wanted_sheet: usize) -> Result<()> {
        let mut reader = quick_xml::Reader::from_reader(content);
        reader.config_mut().expand_empty_elements = true;
        let mut sheets_passed = 0;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(unreadable)? {
                Event::Eof => return Ok(()),
                Event::End(element) if element.name().0 == "table:table" => sheets_passed += 1,
                _ if sheets_passed != wanted_sheet => {}
                Event::Start(element) => self.enter(&element),
                Event::End(element) => self.leave(element.name().0),
                Event::Text(text) => self.show(&text),
                Event::GeneralRef(name) => {
                    self.show(resolve_predefined_entity(&name).unwrap_or(""));
                }
                _ => {}
            }
            buffer.clear();
        }
    }

    fn show(&mut self, text: &str) {
        if self.cell.content != Content::Plain && !self.cell.is_in_comment {
            self.cell.shown += text;
        }
    }

    fn enter(&mut self, element: &BytesStart) {
        match element.name().0 {
            "table:table-row" => {
                self.row_repeats = count_in(element, "table:number-rows-repeated");
                if attribute(element, "table:visibility").is_some_and(|how| how != "visible") {
                    let first = self.position.row;
                    let rows = first..first.saturating_add(self.row_repeats);
                    self.layout.hidden_rows.push(rows);
                }
            }
            "table:table-cell" | "table:covered-table-cell" => self.enter_cell(element),
            "office:annotation" => self.cell.is_in_comment = true,
            "text:s" => self.show(" "),
            _ => {}
        }
    }

    fn enter_cell(&mut self, element: &BytesStart) {
        let has_formula = attribute(element, "table:formula").is_some();
        let content = match attribute(element, "office:value-type").as_deref() {
            Some("percentage") => Content::Percent,
            Some("float" | "currency" | "date" | "time") => Content::Value,
            None if has_formula => Content::Uncalculated,
            _ => Content::Plain,
        };
        self.cell = OpenCell {
            content,
            repeats: count_in(element, "table:number-columns-repeated"),
            ..OpenCell::default()
        };
        let height = count_in(element, "table:number-rows-spanned");
        if height > 1 {
            let first = self.position;
            self.layout.merges.push(Merge { first, height });
        }
    }

    fn leave(&mut self, name: &str) {
        match name {
            "table:table-row" => {
                let row = self.position.row.saturating_add(self.row_repeats);
                self.position = Position { row, column: 0 };
            }
            "table:table-cell" | "table:covered-table-cell" => self.leave_cell(),
            "office:annotation" => self.cell.is_in_comment = false,
            // A formula whose result is an empty text has no type, but it has this paragraph.
            "text:p" if self.cell.content == Content::Uncalculated => {
                self.cell.content = Content::Plain;
            }
            _ => {}
        }
    }

    fn leave_cell(&mut self) {
        let cell = std::mem::take(&mut self.cell);
        match cell.content {
            Content::Plain => {}
            Content::Uncalculated => self.layout.uncalculated.push(self.position),
            Content::Value => self.note_look(Look::Text(cell.shown), cell.repeats),
            Content::Percent => self.note_look(Look::PercentText(cell.shown), cell.repeats),
        }
        self.position.column = self.position.column.saturating_add(cell.repeats);
    }

    fn note_look(&mut self, look: Look, repeats: usize) {
        let look = Rc::new(look);
        for row in (self.position.row..).take(self.row_repeats) {
            for column in (self.position.column..).take(repeats) {
                self.layout
                    .looks
                    .insert(Position { row, column }, Rc::clone(&look));
            }
        }
    }
}
