//! A file of JSON lines that only grows. Adding a line costs the same however long the file is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sdd_base::{AtPath, disk, refuse};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{crash, files};
use crate::error::Result;

/// Adds one record, and returns once it is on disk.
pub fn append(path: &Path, record: &impl Serialize) -> Result<()> {
    append_all(path, std::slice::from_ref(record))
}

/// Adds the records with one write, and returns once they are on disk.
pub fn append_all(path: &Path, records: &[impl Serialize]) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let mut lines = String::new();
    for record in records {
        lines += &serde_json::to_string(record).expect("a record is plain data");
        lines.push('\n');
    }
    crash::point();
    append_line(path, &lines).at("append to", path)?;
    crash::point();
    Ok(())
}

fn append_line(path: &Path, line: &str) -> io::Result<()> {
    let mut file = files::private_options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    file.lock()?;
    let is_new = file.metadata()?.len() == 0;
    // A crash may have left half a line, which must not swallow this one.
    if !is_new && !ends_with_newline(&mut file)? {
        file.write_all(b"\n")?;
    }
    file.write_all(line.as_bytes())?;
    file.sync_data()?;
    if is_new && let Some(dir) = path.parent() {
        files::sync_dir(dir);
    }
    Ok(())
}

fn ends_with_newline(file: &mut File) -> io::Result<bool> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}

/// All records, oldest first. A line that a crash cut short is passed over, because what it
/// announced was never done.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let Some(file) = disk::found(File::open(path)).at("read", path)? else {
        return Ok(Vec::new());
    };
    // On Windows a writer's lock fails a read that does not wait for it.
    file.lock_shared().at("read", path)?;
    let mut records = Vec::new();
    for (index, line) in BufReader::new(file).split(b'\n').enumerate() {
        match serde_json::from_slice(&line.at("read", path)?) {
            Ok(record) => records.push(record),
            Err(error) if error.is_eof() => {}
            Err(error) => refuse!(
                "{}:{} is damaged ({error}). Ask the person to look at it; nothing was changed.",
                path.display(),
                index + 1
            ),
        }
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_line_cut_anywhere_costs_only_itself() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("lines");
        let torn = json!({ "a": ["año", 1.5, true, null] }).to_string();
        for length in 0..torn.len() {
            std::fs::write(&path, [b"1\n", &torn.as_bytes()[..length]].concat()).unwrap();
            append(&path, &2).unwrap();
            assert_eq!(read::<Value>(&path).unwrap(), [1, 2], "{length}");
        }
    }
}
