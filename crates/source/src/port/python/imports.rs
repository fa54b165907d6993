//! Ports `from odoo… import …` where a name has moved.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Alias, Stmt, StmtImportFrom};

use super::outside_names::{self, Imported, is_same_name};
use super::syntax::{is_assigned, span, statements, uses_of};
use crate::port::edits::{Edit, Edits, insertion};
use crate::port::job::Job;

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    let imported = Imported::by(suite);
    let imports = statements(suite)
        .into_iter()
        .filter_map(Stmt::as_import_from_stmt);
    for import in imports.filter(|import| import.level == 0) {
        let Some(package) = import.module.as_deref() else {
            continue;
        };
        let mut moves = Vec::new();
        for alias in &import.names {
            let path = format!("{package}.{}", alias.name);
            let Some((module, name)) = outside_names::moved(job, &path) else {
                if let Some(advice) = job.advice(Subject::Name, &path) {
                    edits.leave(span(alias).start, advice);
                }
                continue;
            };
            let mut one = Move::of(alias, module, name, suite, &imported);
            let stays = is_same_name(&format!("{package}.{name}"), &format!("{module}.{name}"));
            if let Some(clause) = one.clause.take_if(|_| stays) {
                one.renamed_uses.insert(0, (span(alias), clause));
                edits.rewrite(one.renamed_uses, one.words);
            } else {
                moves.push(one);
            }
        }
        if !moves.is_empty() {
            port_import(import, moves, edits);
        }
    }
}

/// What becomes of one imported name.
struct Move<'t> {
    alias: &'t Alias,
    module: &'t str,
    /// What stands after `import`. `None` if the file imports the new name already.
    clause: Option<String>,
    renamed_uses: Vec<Edit>,
    words: String,
}

impl<'t> Move<'t> {
    fn of(
        alias: &'t Alias,
        module: &'t str,
        new: &str,
        suite: &[Stmt],
        imported: &Imported,
    ) -> Self {
        let old = alias.name.as_str();
        let path = format!("{module}.{new}");
        let is_imported = imported
            .get(new)
            .is_some_and(|own| is_same_name(own, &path));
        let is_free = imported.get(new).is_none() && !outside_names::is_taken(suite, new);
        let can_rename = (is_imported || is_free) && !is_rebound(suite, old);
        let mut clause = Some(new.to_owned());
        let mut renamed_uses = Vec::new();
        if let Some(own_name) = &alias.asname {
            clause = clause.map(|plain| format!("{plain} as {own_name}"));
        } else if new != old && can_rename {
            clause = clause.filter(|_| !is_imported);
            let uses = uses_of(suite, old).into_iter();
            renamed_uses.extend(uses.map(|used| (span(used), new.to_owned())));
        } else if new != old {
            clause = clause.map(|plain| format!("{plain} as {old}"));
        }
        Self {
            alias,
            module,
            clause,
            renamed_uses,
            words: format!("{old} → {path}"),
        }
    }
}

/// Whether the name also stands for something else than what is imported.
fn is_rebound(suite: &[Stmt], name: &str) -> bool {
    let mut functions = statements(suite)
        .into_iter()
        .filter_map(Stmt::as_function_def_stmt);
    is_assigned(suite, name) || functions.any(|function| function.parameters.includes(name))
}

fn port_import(import: &StmtImportFrom, moves: Vec<Move>, edits: &mut Edits) {
    let whole = span(import);
    let line_break = format!("\n{}", edits.indent(whole.start));
    let added: Vec<_> = moves
        .iter()
        .filter_map(|one| {
            Some(format!(
                "from {} import {}",
                one.module,
                one.clause.as_ref()?
            ))
        })
        .collect();
    let mut parts = Vec::new();
    if moves.len() < import.names.len() {
        parts.extend(alias_removals(import, &moves, edits));
        let lines: String = added
            .iter()
            .flat_map(|one| [&line_break, one])
            .cloned()
            .collect();
        parts.push(insertion(edits.line_end(whole.end), lines));
    } else if added.is_empty() {
        parts.push(edits.removal(whole));
    } else {
        parts.push((whole, added.join(&line_break)));
    }
    let words: Vec<_> = moves.iter().map(|one| one.words.clone()).collect();
    parts.extend(moves.into_iter().flat_map(|one| one.renamed_uses));
    edits.rewrite(parts, words.join(", "));
}

/// Names that stand side by side are taken out as one, so that no comma is left over.
fn alias_removals(import: &StmtImportFrom, moves: &[Move], edits: &Edits) -> Vec<Edit> {
    let is_moved = |alias: &Alias| moves.iter().any(|one| one.alias == alias);
    let runs = import
        .names
        .chunk_by(|one, next| is_moved(one) == is_moved(next));
    runs.filter(|run| is_moved(&run[0]))
        .map(|run| edits.item_removal(span(&run[0]).start..span(&run[run.len() - 1]).end))
        .collect()
}
