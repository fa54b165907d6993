//! The models that a module makes, for the checks on its access rights.

use ruff_python_ast::{Stmt, StmtClassDef};

use super::syntax::class_attribute;
use super::unit::Source;
use crate::addons::python::{Literal, last_name};
use crate::checks::security::file::File;

/// A model with a table that the module makes, and does not only extend.
pub struct NewModel<'a> {
    pub name: String,
    pub file: &'a File,
    pub is_transient: bool,
    /// The line of its `company_id`, if it has one.
    pub company_line: Option<u32>,
}

pub fn made_in<'a>(source: Source<'a>, body: &[Stmt]) -> Vec<NewModel<'a>> {
    if source.file.is_test {
        return Vec::new();
    }
    let classes = body.iter().filter_map(Stmt::as_class_def_stmt);
    classes.filter_map(|class| made_by(source, class)).collect()
}

fn made_by<'a>(source: Source<'a>, class: &StmtClassDef) -> Option<NewModel<'a>> {
    let name = Literal::plain(class_attribute(class, "_name")?)
        .text()?
        .to_owned();
    if let Some(parents) = class_attribute(class, "_inherit")
        && Literal::plain(parents).texts().any(|parent| parent == name)
    {
        return None;
    }
    let mut bases = class.bases().iter().map(last_name);
    let base = bases.find(|base| matches!(*base, "Model" | "TransientModel"))?;
    Some(NewModel {
        name,
        file: source.file,
        is_transient: base == "TransientModel",
        company_line: class_attribute(class, "company_id").map(|field| source.line(field)),
    })
}
