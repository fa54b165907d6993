//! Import statements, with relative names made absolute.

use ruff_python_ast::{Alias, Stmt};

use super::name::Name;

/// Whether a statement stands under a condition or a `try`, so that a failure may be foreseen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Unguarded,
    Guarded,
}

/// One name of an import statement.
#[derive(Clone, Debug)]
pub struct Import {
    pub line: u32,
    /// Absolute.
    pub module: String,
    /// What a `from` takes out of it, which may be `*`.
    pub name: Option<String>,
    /// Under a condition or a `try`, so a failure may be foreseen.
    pub is_guarded: bool,
}

/// An import with the name that it gives to the file.
pub struct BoundImport {
    pub import: Import,
    /// `a` for `import a.b`, and `c` for `from a import b as c`.
    pub local_name: String,
    /// The dotted path for which `local_name` stands.
    pub path: String,
}

impl Import {
    /// The imports of one statement of the file `own`. Empty for a statement of another kind.
    pub fn in_statement(stmt: &Stmt, own: Name, line: u32, guard: Guard) -> Vec<BoundImport> {
        match stmt {
            Stmt::Import(plain) => {
                let aliases = plain.names.iter();
                aliases.map(|alias| whole(alias, line, guard)).collect()
            }
            Stmt::ImportFrom(from) => {
                let module = own.absolute(from.level, from.module.as_deref());
                let aliases = from.names.iter();
                aliases
                    .map(|alias| member(&module, alias, line, guard))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// `import module`
fn whole(alias: &Alias, line: u32, guard: Guard) -> BoundImport {
    let module = alias.name.as_str();
    // Without `as`, the file gets only the top package.
    let path = match alias.asname {
        Some(_) => module,
        None => module.split('.').next().unwrap_or_default(),
    };
    BoundImport {
        import: Import {
            line,
            module: module.to_owned(),
            name: None,
            is_guarded: guard == Guard::Guarded,
        },
        local_name: alias.asname.as_deref().unwrap_or(path).to_owned(),
        path: path.to_owned(),
    }
}

/// `from module import member`
fn member(module: &str, alias: &Alias, line: u32, guard: Guard) -> BoundImport {
    let name = alias.name.as_str();
    BoundImport {
        import: Import {
            line,
            module: module.to_owned(),
            name: Some(name.to_owned()),
            is_guarded: guard == Guard::Guarded,
        },
        local_name: alias.asname.as_deref().unwrap_or(name).to_owned(),
        path: format!("{module}.{name}"),
    }
}
