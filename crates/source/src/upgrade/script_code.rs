//! What a migration script appears to do, from its strings. It errs towards "nothing", because a
//! script that counts as keeping data spares the question to the person.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use sdd_base::regex;

use crate::addons::file::Text;
use crate::addons::python;

/// What a script is to keep.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Field {
        model: &'a str,
        name: &'a str,
    },
    Choice {
        model: &'a str,
        field: &'a str,
        value: &'a str,
    },
    /// The rows of a model, or of the table of a Many2many.
    Table(&'a str),
    /// By its XML id without the module.
    Record(&'a str),
}

/// Strings that belong together: the arguments of one call, a tuple, or one entry of a dictionary.
/// Comments and docstrings are in none.
struct Group {
    /// Each statement of SQL by itself.
    queries: Vec<String>,
    /// The strings that are no SQL.
    words: Vec<String>,
}

#[derive(Default)]
pub struct Code {
    groups: Vec<Group>,
    /// It calls a function such as openupgradelib's `rename_fields`, which takes names.
    has_helper: bool,
    writes_records: bool,
}

impl Code {
    pub fn of(text: &Text) -> Self {
        let mut code = Self::default();
        let Ok(tree) = python::tree(text) else {
            return code;
        };
        let docstrings = docstrings_in(tree.suite());
        let strings_of = |parts: &mut dyn Iterator<Item = &Expr>| {
            Group::of(parts.flat_map(|part| strings_in(text, part)))
        };
        python::each_in_body(tree.suite(), |expr| match expr {
            Expr::Call(call) => {
                let name = python::last_name(&call.func);
                code.has_helper |=
                    regex!(r"^(rename|copy|map|move|merge|convert|change)_|_to_").is_match(name);
                code.writes_records |= matches!(name, "write" | "create");
                let group = strings_of(&mut call.arguments.args.iter());
                // The tuples among a helper's arguments are groups of their own.
                let is_plain = |part: &&Expr| part.is_string_literal_expr();
                code.groups.push(if group.queries.is_empty() {
                    strings_of(&mut call.arguments.args.iter().filter(is_plain))
                } else {
                    group
                });
            }
            Expr::Tuple(tuple) if tuple.elts.iter().all(|item| !item.is_tuple_expr()) => {
                code.groups.push(strings_of(&mut tuple.elts.iter()));
            }
            Expr::Dict(dict) => {
                let entries = dict
                    .items
                    .iter()
                    .map(|item| strings_of(&mut item.key.iter().chain([&item.value])));
                code.groups.extend(entries);
            }
            Expr::StringLiteral(_) | Expr::FString(_) if !docstrings.contains(&expr.range()) => {
                code.groups.push(strings_of(&mut [expr].into_iter()));
            }
            _ => {}
        });
        code
    }

    pub fn names(&self, name: &str) -> bool {
        self.groups.iter().any(|group| group.names(name))
    }

    pub fn keeps(&self, subject: Subject) -> bool {
        self.groups.iter().any(|group| match subject {
            Subject::Field { model, name } => self.moves_field(group, model, name),
            Subject::Choice {
                model,
                field,
                value,
            } => self.rewrites_choice(group, model, field, value),
            Subject::Table(model) => self.moves_table(group, model),
            Subject::Record(name) => {
                let only_carries = group.queries.iter().all(|query| self.carries(query));
                (self.has_helper || self.writes()) && group.names(name) && only_carries
            }
        })
    }

    fn writes(&self) -> bool {
        self.writes_records || self.groups.iter().any(Group::changes_rows)
    }

    fn rewrites_choice(&self, group: &Group, model: &str, field: &str, value: &str) -> bool {
        if self.moves_field(group, model, field) && group.names(value) {
            return true;
        }
        // openupgradelib's `map_values` takes the pairs of values as tuples of their own.
        let is_mapped = self.has_helper && group.has_word(field);
        is_mapped && self.names(value) && self.names(&table_of(model))
    }

    fn moves_table(&self, group: &Group, model: &str) -> bool {
        let table = table_of(model);
        let read = regex!(r#"(?i)\b(?:from|join)\s+"?(\w+)"#);
        let renamed = regex!(r#"(?i)(\w+)"?\s+rename\s+to\b"#);
        let takes_rows = |query: &String| {
            let mut sources = read
                .captures_iter(query)
                .chain(renamed.captures_iter(query));
            self.carries(query) && sources.any(|found| found[1] == table)
        };
        let is_given_to_helper = self.has_helper && group.words.len() > 1 && group.has_model(model);
        is_given_to_helper || group.queries.iter().any(takes_rows)
    }

    fn moves_field(&self, group: &Group, model: &str, name: &str) -> bool {
        let table = table_of(model);
        // A column that only picks the rows is not carried anywhere.
        let is_carried = |query: &String| {
            let before_condition = regex!(r"(?i)\bwhere\b")
                .split(query)
                .next()
                .unwrap_or_default();
            self.carries(query) && has_word(query, &table) && has_word(before_condition, name)
        };
        let takes_names = self.has_helper || group.changes_rows();
        group.queries.iter().any(is_carried)
            || (takes_names && group.has_model(model) && group.has_word(name))
    }

    /// Whether the query takes values somewhere. A `SELECT` does so if the script writes at all.
    fn carries(&self, query: &str) -> bool {
        is_change(query) || (self.writes() && regex!(r"(?i)^\W*(select|with)\s").is_match(query))
    }
}

impl Group {
    fn of(strings: impl Iterator<Item = String>) -> Self {
        let is_sql = |string: &String| {
            regex!(r"(?i)^\W*(alter|update|insert|create|select|with|delete|drop)\s")
                .is_match(string)
        };
        let (queries, words): (Vec<_>, Vec<_>) = strings.partition(is_sql);
        let queries = queries
            .iter()
            .flat_map(|queries| queries.split(';'))
            .map(str::to_owned)
            .collect();
        Self { queries, words }
    }

    fn changes_rows(&self) -> bool {
        self.queries.iter().any(|query| is_change(query))
    }

    fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    fn has_model(&self, model: &str) -> bool {
        self.has_word(model) || self.has_word(&table_of(model))
    }

    fn names(&self, name: &str) -> bool {
        self.queries
            .iter()
            .chain(&self.words)
            .any(|string| has_word(string, name))
    }
}

fn is_change(query: &str) -> bool {
    regex!(r"(?is)\b(rename\s|update\s.+\sset\s|insert\s+into\s|create\s+table\s)").is_match(query)
}

fn table_of(model: &str) -> String {
    model.replace('.', "_")
}

fn strings_in(text: &Text, expr: &Expr) -> Vec<String> {
    let mut strings = Vec::new();
    python::each_in(expr, |part| match part {
        Expr::StringLiteral(string) => strings.push(string.value.to_str().to_owned()),
        Expr::FString(_) => strings.push(
            text.content[part.range()]
                .trim_start_matches(['f', 'r', 'F', 'R'])
                .to_owned(),
        ),
        _ => {}
    });
    strings
}

fn docstrings_in(body: &[Stmt]) -> Vec<TextRange> {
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

    fn keeps(subject: Subject, lines: &[&str]) -> bool {
        let text = Text::new(format!(
            "def migrate(cr, version):\n    {}\n",
            lines.join("\n    ")
        ));
        Code::of(&text).keeps(subject)
    }

    #[test]
    fn a_script_keeps_a_field_only_if_it_moves_its_values() {
        let isbn = Subject::Field {
            model: "x.book",
            name: "isbn",
        };
        let keeping: [&[&str]; 6] = [
            &[r#"cr.execute('ALTER TABLE "x_book" RENAME COLUMN "isbn" TO "code"')"#],
            &[r#"cr.execute("UPDATE x_book\nSET code = isbn_moved0")"#],
            &[
                r#"query = "UPDATE x_book SET code = isbn""#,
                "cr.execute(query)",
            ],
            &[r#"openupgrade.rename_fields(env, [("x.book", "x_book", "isbn", "code")])"#],
            &[r#"rename_columns(cr, {"x_book": [("isbn", "code")]})"#],
            &[
                r#"cr.execute("SELECT id, isbn FROM x_book")"#,
                "books.write(cr.dictfetchone())",
            ],
        ];
        for lines in keeping {
            assert!(keeps(isbn, lines), "{lines:?}");
        }
        let losing: [&[&str]; 9] = [
            &[r#"cr.execute("ALTER TABLE x_book DROP COLUMN isbn")"#],
            &["pass  # UPDATE x_book SET code = isbn"],
            &[r#""""Update x_book and set code from isbn, later.""""#],
            &[r#"cr.execute("UPDATE x_book SET code = isbn13")"#],
            &[r#"cr.execute("UPDATE x_book SET known = true WHERE isbn IS NOT NULL")"#],
            &[r#"cr.execute("UPDATE x_book SET name = ''; ALTER TABLE x_book DROP isbn")"#],
            &[r#"cr.execute("SELECT isbn FROM x_book")"#],
            &[
                r#"cr.execute("UPDATE x_shelf SET code = isbn")"#,
                r#"cr.execute("UPDATE x_book SET a = 1")"#,
            ],
            &[r#"rename_fields(env, [("x.shelf", "isbn", "code"), ("x.book", "a", "b")])"#],
        ];
        for lines in losing {
            assert!(!keeps(isbn, lines), "{lines:?}");
        }
    }

    #[test]
    fn a_script_keeps_a_table_only_if_it_reads_or_renames_it() {
        let books = Subject::Table("x.book");
        assert!(keeps(
            books,
            &[r#"cr.execute("ALTER TABLE x_book RENAME TO x_title")"#]
        ));
        assert!(keeps(
            books,
            &[r#"cr.execute("INSERT INTO x_title SELECT * FROM x_book")"#]
        ));
        assert!(keeps(
            books,
            &[r#"rename_models(cr, [("x.book", "x.title")])"#]
        ));
        assert!(!keeps(
            books,
            &[r#"cr.execute("UPDATE x_book SET name = ''")"#]
        ));
        let dropping = [
            r#"cr.execute("UPDATE x_shelf SET a = 1")"#,
            r#"for name in ["x_book"]: cr.execute("DROP TABLE %s" % name)"#,
        ];
        assert!(!keeps(books, &dropping));
    }
}
