//! The instance's modules, from the rows of `ir.module.module`.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::live::{id_in, text_in};
use crate::addons::place::Place;

pub(super) const COLUMNS: [&str; 2] = ["name", "state"];
/// Of `ir.module.module.dependency`.
pub(super) const DEPENDENCY_COLUMNS: [&str; 2] = ["name", "module_id"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Also while it waits for an upgrade.
    Installed,
    NotInstalled,
    Uninstallable,
}

impl State {
    fn named(state: &str) -> Self {
        match state {
            "installed" | "to upgrade" => Self::Installed,
            "uninstallable" => Self::Uninstallable,
            _ => Self::NotInstalled,
        }
    }
}

pub(super) struct RemoteModule {
    state: State,
    depends: Vec<String>,
}

impl RemoteModule {
    pub fn is_installed(&self) -> bool {
        self.state == State::Installed
    }

    pub fn place(&self) -> Place {
        match self.state {
            State::Uninstallable => Place::Absent,
            State::Installed | State::NotInstalled => Place::Instance {
                depends: self.depends.clone(),
                is_installed: self.is_installed(),
            },
        }
    }
}

pub(super) fn by_name(rows: &[Value], dependencies: &[Value]) -> FxHashMap<String, RemoteModule> {
    let mut depends_by_id: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for row in dependencies {
        let depends = depends_by_id.entry(id_in(row, "module_id")).or_default();
        depends.push(text_in(row, "name").to_owned());
    }
    let entry = |row: &Value| {
        let depends = depends_by_id.remove(&row["id"].as_i64());
        let module = RemoteModule {
            state: State::named(text_in(row, "state")),
            depends: depends.unwrap_or_default(),
        };
        (text_in(row, "name").to_owned(), module)
    };
    rows.iter().map(entry).collect()
}
