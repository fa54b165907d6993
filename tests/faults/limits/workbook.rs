//! Writes the smallest XLSX file that holds some cells.

const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// A workbook whose rows each have a number in one column, such as `A` or `ALL`.
pub fn with_column(column: &str, rows: usize) -> Vec<u8> {
    let mut cells = String::new();
    for row in 1..=rows {
        cells += &format!(r#"<row r="{row}"><c r="{column}{row}"><v>{row}</v></c></row>"#);
    }
    let sheet = format!("<worksheet><sheetData>{cells}</sheetData></worksheet>");
    let sheets = r#"<sheets><sheet name="Tags" sheetId="1" r:id="one"/></sheets>"#;
    let workbook = format!(r#"<workbook xmlns:r="{SCHEMA}">{sheets}</workbook>"#);
    zip(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", workbook),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", sheet),
    ])
}

fn link(kind: &str, target: &str) -> String {
    let link = format!(r#"<Relationship Id="one" Type="{SCHEMA}/{kind}" Target="{target}"/>"#);
    format!("<Relationships>{link}</Relationships>")
}

/// An archive of these files, without compression.
fn zip(files: &[(&str, String)]) -> Vec<u8> {
    let mut archive = Vec::new();
    let mut directory = Vec::new();
    for (name, content) in files {
        let header = header(name, content);
        directory.extend(b"PK\x01\x02\x14\0");
        directory.extend(&header);
        // It has no comment and no attributes.
        directory.extend([0; 10]);
        directory.extend((archive.len() as u32).to_le_bytes());
        directory.extend(name.bytes());

        archive.extend(b"PK\x03\x04");
        archive.extend(&header);
        archive.extend(name.bytes());
        archive.extend(content.bytes());
    }
    let start = archive.len() as u32;
    let count = (files.len() as u16).to_le_bytes();
    archive.extend(&directory);
    archive.extend(b"PK\x05\x06\0\0\0\0");
    archive.extend(count.repeat(2));
    archive.extend((directory.len() as u32).to_le_bytes());
    archive.extend(start.to_le_bytes());
    archive.extend([0; 2]);
    archive
}

/// The fields that a file has both before its content and in the archive's directory.
fn header(name: &str, content: &str) -> Vec<u8> {
    // Version 2.0, no flags, no compression, and the first of January 1980.
    let mut header = b"\x14\0\0\0\0\0\0\0\x21\0".to_vec();
    header.extend(crc32(content).to_le_bytes());
    header.extend((content.len() as u32).to_le_bytes().repeat(2));
    header.extend((name.len() as u16).to_le_bytes());
    header.extend([0; 2]);
    header
}

fn crc32(content: &str) -> u32 {
    let mut crc = u32::MAX;
    for byte in content.bytes() {
        crc ^= u32::from(byte);
        for _ in 0..8 {
            crc = (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
        }
    }
    !crc
}
