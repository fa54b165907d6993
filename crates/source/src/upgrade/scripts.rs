//! A module's migration scripts: which of them Odoo will run, and what they deal with.

use std::path::Path;

use odoo_facts::changes;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use sdd_base::{disk, regex};

use super::effect::{Effect, Kind, Weight};
use super::version::ModuleVersion;
use crate::addons::file::{Language, Text};
use crate::addons::{Module, python};

const FOLDERS: [&str; 2] = ["migrations", "upgrades"];
const STAGES: [&str; 3] = ["pre-", "post-", "end-"];
/// The scripts in this folder run whenever the version rises.
const ANY_VERSION: &str = "0.0.0";

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Runs,
    /// The database is beyond its version.
    Old,
    /// The database has its very version, so it was either run or added too late.
    AtInstalledVersion,
    AboveManifest,
    Misnamed,
    /// This Odoo takes a folder such as `1.0.1` for a version of Odoo 1.0.
    LacksSeries,
}

struct Script {
    /// From the module's folder.
    path: String,
    is_pre: bool,
    fate: Fate,
    code: Code,
}

pub struct Scripts {
    module: String,
    installed: ModuleVersion,
    in_manifest: ModuleVersion,
    all: Vec<Script>,
}

impl Scripts {
    pub fn of(module: &Module, installed: &str, odoo_version: u32) -> Self {
        let installed = ModuleVersion::installed(installed);
        let mut scripts = Self {
            module: module.name.clone(),
            in_manifest: installed.in_same_series(module.manifest.text("version").unwrap_or("1.0")),
            installed,
            all: Vec::new(),
        };
        let names_in = |path: &str| disk::names_in(&module.dir.join(path)).unwrap_or_default();
        for folder in FOLDERS {
            for version in names_in(folder) {
                let fate = scripts.fate_of_folder(&version, odoo_version);
                for file in names_in(&format!("{folder}/{version}")) {
                    if file.ends_with(".py") && file != "__init__.py" && version != "tests" {
                        let path = format!("{folder}/{version}/{file}");
                        scripts
                            .all
                            .push(Script::read(&module.dir, path, &file, fate));
                    }
                }
            }
        }
        scripts
    }

    fn fate_of_folder(&self, name: &str, odoo_version: u32) -> Fate {
        let (installed, in_manifest) = (self.installed.key(), self.in_manifest.key());
        if name == ANY_VERSION {
            return if installed < in_manifest {
                Fate::Runs
            } else {
                Fate::Old
            };
        }
        let version = match name.split('.').count() {
            3 if !changes::THREE_PART_MIGRATIONS.has(odoo_version) => return Fate::LacksSeries,
            ..=3 => self.installed.in_same_series(name),
            _ => ModuleVersion::installed(name),
        };
        match version.key() {
            key if key < installed => Fate::Old,
            key if key == installed => Fate::AtInstalledVersion,
            key if key > in_manifest => Fate::AboveManifest,
            _ => Fate::Runs,
        }
    }

    fn running(&self) -> impl Iterator<Item = &Script> {
        self.all.iter().filter(|script| script.fate == Fate::Runs)
    }

    /// The path of a script that will run, names the model, and moves what has all these names.
    pub fn moving(&self, model: &str, names: &[&str]) -> Option<String> {
        let script = self
            .running()
            .find(|script| script.code.moves(model, names))?;
        Some(script.path.clone())
    }

    /// The same for a view, which must be dealt with before the module's data is loaded.
    pub fn clearing_view(&self, name: &str) -> Option<String> {
        let mut early = self.running().filter(|script| script.is_pre);
        let script = early.find(|script| script.code.names(name))?;
        Some(script.path.clone())
    }

    pub fn effects(&self) -> Vec<Effect> {
        self.all
            .iter()
            .filter_map(|script| self.effect_of(script))
            .collect()
    }

    fn effect_of(&self, script: &Script) -> Option<Effect> {
        let Self {
            installed,
            in_manifest,
            ..
        } = self;
        let path = &script.path;
        let skipped = |why: String| {
            let words = format!("The script {path} will NOT run, because {why}.");
            Effect::new(&self.module, Kind::ScriptSkipped, path, words)
        };
        Some(match script.fate {
            Fate::Old => return None,
            Fate::Runs => {
                let words = format!("The script {path} will run.");
                Effect::new(&self.module, Kind::ScriptRuns, path, words)
            }
            Fate::AtInstalledVersion => {
                skipped(format!("the database is at {installed} already")).weighing(Weight::Note)
            }
            Fate::AboveManifest => skipped(format!("the manifest's version is only {in_manifest}")),
            Fate::Misnamed => {
                skipped("its name does not start with pre-, post- or end-".to_owned())
            }
            Fate::LacksSeries => skipped(format!(
                "this Odoo needs its series in the folder's name, as in {in_manifest}"
            )),
        })
    }
}

impl Script {
    fn read(dir: &Path, path: String, file: &str, fate_of_folder: Fate) -> Self {
        let has_stage = STAGES.iter().any(|stage| file.starts_with(stage));
        let fate = match fate_of_folder {
            Fate::Runs if !has_stage => Fate::Misnamed,
            fate => fate,
        };
        let code = match fate {
            Fate::Runs => {
                Text::read(&dir.join(&path), Language::Python).map(|text| Code::of(&text))
            }
            _ => Ok(Code::default()),
        };
        // A script that cannot be read deals with nothing.
        Self {
            is_pre: file.starts_with("pre-"),
            code: code.unwrap_or_default(),
            path,
            fate,
        }
    }
}

/// The strings of a script and the names that it calls. Comments and docstrings are not among them.
#[derive(Default)]
struct Code {
    strings: Vec<String>,
    calls: Vec<String>,
}

impl Code {
    fn of(text: &Text) -> Self {
        let mut code = Self::default();
        let Ok(tree) = python::tree(text) else {
            return code;
        };
        let docstrings = docstrings_in(tree.suite());
        python::each_in_body(tree.suite(), |expr| match expr {
            Expr::StringLiteral(string) if !docstrings.contains(&string.range()) => {
                code.strings.push(string.value.to_str().to_owned());
            }
            Expr::FString(_) => code.strings.push(text.content[expr.range()].to_owned()),
            Expr::Call(call) => code.calls.push(python::last_name(&call.func).to_owned()),
            _ => {}
        });
        code
    }

    fn names(&self, name: &str) -> bool {
        self.strings.iter().any(|string| has_word(string, name))
    }

    /// A script that only drops, deletes or logs a thing does not keep its values.
    fn moves(&self, model: &str, names: &[&str]) -> bool {
        let is_moving_sql = |string: &String| {
            regex!(r"(?is)\b(rename\s|update\s.+\sset\s|insert\s+into\s|create\s+table\s)")
                .is_match(string)
        };
        let is_query = |string: &String| regex!(r"(?is)\bselect\s.+\sfrom\s").is_match(string);
        let is_moving_call = |name: &String| {
            regex!(r"^(rename|copy|map|move|merge|convert|change)_|_to_|^(write|create)$")
                .is_match(name)
        };
        let moves = self.strings.iter().any(is_moving_sql) || self.calls.iter().any(is_moving_call);
        // A name that is a string of its own is an argument of such a call or query.
        let carries = |string: &&String| {
            is_moving_sql(string) || is_query(string) || !string.contains(char::is_whitespace)
        };
        let is_moved = |name: &&str| {
            self.strings
                .iter()
                .filter(carries)
                .any(|string| has_word(string, name))
        };
        let names_model =
            model.is_empty() || self.names(model) || self.names(&model.replace('.', "_"));
        moves && names_model && names.iter().all(is_moved)
    }
}

fn docstrings_in(body: &[ruff_python_ast::Stmt]) -> Vec<ruff_text_size::TextRange> {
    let functions = body.iter().filter_map(|stmt| stmt.as_function_def_stmt());
    let statements = body
        .iter()
        .chain(functions.flat_map(|function| &function.body));
    statements
        .filter_map(|stmt| Some(stmt.as_expr_stmt()?.value.range()))
        .collect()
}

/// Older versions of Odoo put a column aside under the name `<name>_moved0`.
fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| {
        let after = &text[at + word.len()..];
        !text[..at].ends_with(is_in_word)
            && (!after.starts_with(is_in_word) || after.starts_with("_moved"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keeps_isbn(body: &str) -> bool {
        let text = Text::new(format!("def migrate(cr, version):\n    {body}\n"));
        Code::of(&text).moves("x.book", &["isbn"])
    }

    #[test]
    fn a_script_keeps_a_field_only_if_it_moves_its_values() {
        for body in [
            r#"cr.execute('ALTER TABLE "x_book" RENAME COLUMN "isbn" TO "code"')"#,
            r#"cr.execute("UPDATE x_book\nSET code = isbn_moved0")"#,
            r#"openupgrade.rename_fields(env, [("x.book", "x_book", "isbn", "code")])"#,
            r#"cr.execute("SELECT id, isbn FROM x_book"); books.write({"code": cr.fetchone()})"#,
        ] {
            assert!(keeps_isbn(body), "{body}");
        }
        for body in [
            r#"cr.execute("ALTER TABLE x_book DROP COLUMN isbn")"#,
            r#"pass  # UPDATE x_book SET code = isbn"#,
            r#""""Rename isbn of x_book later.""""#,
            r#"cr.execute("UPDATE x_book SET code = isbn13")"#,
            r#"cr.execute("UPDATE x_shelf SET code = isbn")"#,
            r#"cr.execute("UPDATE x_book SET name = ''"); cr.execute("ALTER TABLE x_book DROP isbn")"#,
        ] {
            assert!(!keeps_isbn(body), "{body}");
        }
    }
}
