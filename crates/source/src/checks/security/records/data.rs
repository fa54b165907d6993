//! The records of all of a module's data files.

use std::sync::Arc;

use sdd_base::text::regex;

use crate::addons::data::{Content, DataFile, Record, Step};
use crate::checks::security::file::File;
use crate::checks::security::python::Script;

/// Every XML and CSV file of a module outside its tests, whether the manifest lists it or not.
pub struct Data<'a> {
    module: &'a str,
    files: Vec<ParsedFile<'a>>,
}

struct ParsedFile<'a> {
    source: &'a File,
    data: DataFile,
    steps: Vec<Step>,
}

impl<'a> Data<'a> {
    pub fn new(module: &'a str, contents: Vec<(&'a File, Content)>) -> Self {
        let mut files = Vec::new();
        for (source, content) in contents {
            let data = DataFile {
                path: source.path.clone(),
                is_demo: regex!(r"(^|[/_])demo([/_.]|$)").is_match(&source.path),
                content: Some(Arc::new(content)),
            };
            let steps = data.steps(module, 0);
            files.push(ParsedFile {
                source,
                data,
                steps,
            });
        }
        Self { module, files }
    }

    /// Each record, with the file that it is in.
    pub fn records(&self) -> impl Iterator<Item = (&'a File, Record<'_>)> {
        let steps = self.files.iter().flat_map(|file| {
            file.steps.iter().map(|step| {
                let record = Record {
                    module: self.module,
                    file: &file.data,
                    step,
                };
                (file.source, record)
            })
        });
        steps.filter(|(_, record)| record.tag() == "record")
    }

    /// The record rules that a database without demo data has.
    pub fn production_rules(&self) -> Vec<Record<'_>> {
        self.records()
            .map(|(_, record)| record)
            .filter(|record| matches!(record.model(), "ir.rule" | "ir.access"))
            .filter(|record| !record.file.is_demo)
            .collect()
    }

    /// The Python of server actions and crons.
    pub fn scripts(&self) -> Vec<Script<'a>> {
        let mut scripts = Vec::new();
        for (file, record) in self.records() {
            if matches!(record.model(), "ir.actions.server" | "ir.cron")
                && let Some(field) = record.value("code")
                && let Some(code) = record.text("code")
            {
                scripts.push(Script::new(file, field.line, code));
            }
        }
        scripts
    }
}
