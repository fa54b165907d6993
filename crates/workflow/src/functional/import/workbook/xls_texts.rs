//! Measures the texts of an XLS file before it is read. The file stores each text once, and the
//! reader copies it into every cell that shows it. The layout is that of [MS-XLS] 2.4.265.

use super::xls::records;

const SHARED_TEXTS: u16 = 0x00FC;
const CONTINUATION: u16 = 0x003C;
const CELL_WITH_TEXT: u16 = 0x00FD;

/// The flags of one text.
const IS_WIDE: u8 = 0x01;
const HAS_PHONETICS: u8 = 0x04;
const HAS_FORMATS: u8 = 0x08;

/// In all cells of all sheets. `None` for a file that cannot be read, which the reader then says.
pub fn count_characters(stream: &[u8]) -> Option<usize> {
    let mut from_texts = records(stream).skip_while(|(kind, _)| *kind != SHARED_TEXTS);
    let (_, first) = from_texts.next()?;
    let continuations = from_texts.take_while(|(kind, _)| *kind == CONTINUATION);
    let mut texts = Texts {
        part: first.get(8..)?,
        later_parts: continuations.map(|(_, data)| data),
    };
    let lengths: Vec<_> = std::iter::from_fn(|| texts.next_length()).collect();

    let cells = records(stream).filter(|(kind, _)| *kind == CELL_WITH_TEXT);
    let length_of = |(_, data): (u16, &[u8])| {
        let index = u32::from_le_bytes(*data.get(6..)?.first_chunk()?);
        lengths
            .get(index as usize)
            .map(|length| usize::from(*length))
    };
    Some(cells.filter_map(length_of).sum())
}

/// The shared texts, which run on from one record into the next.
struct Texts<'a, Parts> {
    part: &'a [u8],
    later_parts: Parts,
}

impl<'a, Parts: Iterator<Item = &'a [u8]>> Texts<'a, Parts> {
    /// Moves past one text, and gives its number of characters.
    fn next_length(&mut self) -> Option<u16> {
        let length = u16::from_le_bytes(self.take()?);
        let [mut flags] = self.take()?;
        let mut trailing_bytes = 0;
        if flags & HAS_FORMATS != 0 {
            trailing_bytes += 4 * usize::from(u16::from_le_bytes(self.take()?));
        }
        if flags & HAS_PHONETICS != 0 {
            trailing_bytes += u32::from_le_bytes(self.take()?) as usize;
        }
        let mut left = usize::from(length);
        loop {
            let width = if flags & IS_WIDE == 0 { 1 } else { 2 };
            let here = left.min(self.part.len() / width);
            self.part = &self.part[here * width..];
            left -= here;
            if left == 0 {
                break;
            }
            // A text that goes on in the next record states its width again.
            self.part = &[];
            [flags] = self.take()?;
        }
        for _ in 0..trailing_bytes {
            self.take::<1>()?;
        }
        Some(length)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        while self.part.is_empty() {
            self.part = self.later_parts.next()?;
        }
        let (bytes, rest) = self.part.split_first_chunk()?;
        self.part = rest;
        Some(*bytes)
    }
}
