//! Which groups a user has, and which models those may use.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashMap;

use super::Scope;
use crate::addons::data::Record;

/// The group of every employee.
pub const INTERNAL_USER: &str = "base.group_user";

#[derive(Clone, Copy)]
pub enum Permission {
    Read,
    Create,
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Create => "create",
        })
    }
}

/// The groups and the access rights in the source of the loaded modules, without demo data.
#[derive(Default)]
pub struct Rights<'a> {
    /// The groups that each group implies.
    implied: FxHashMap<Cow<'a, str>, Vec<Cow<'a, str>>>,
    /// By the model's name with underscores.
    grants: FxHashMap<String, Vec<Record<'a>>>,
    /// The groups that some access right names.
    granted: BTreeSet<Cow<'a, str>>,
    /// Some access right names its model in a way that cannot be followed.
    has_unknown_grant: bool,
}

impl<'a> Scope<'a> {
    pub fn rights(&self) -> Rights<'a> {
        let mut rights = Rights::default();
        for module in self.modules() {
            for record in module.rights() {
                match record.model() {
                    "res.groups" => rights.add_group(record),
                    _ => rights.add_grant(record),
                }
            }
        }
        rights
    }
}

impl<'a> Rights<'a> {
    fn add_group(&mut self, record: Record<'a>) {
        let Some(id) = record.step.id.as_deref() else {
            return;
        };
        let implied = self.implied.entry(id.into()).or_default();
        implied.extend(record.references("implied_ids"));
        for other in record.references("implied_by_ids") {
            self.implied.entry(other).or_default().push(id.into());
        }
    }

    fn add_grant(&mut self, record: Record<'a>) {
        self.granted.extend(record.reference("group_id"));
        let id = record.reference("model_id");
        match id.as_deref().and_then(|id| id.split_once(".model_")) {
            Some((_, model)) => self
                .grants
                .entry(model.to_owned())
                .or_default()
                .push(record),
            None => self.has_unknown_grant |= record.value("model_id").is_some(),
        }
    }

    /// All the groups of an employee who is given these. `None` if one of them is not in source.
    pub fn groups_of<'g>(&'g self, given: &[&'g str]) -> Option<BTreeSet<&'g str>> {
        let mut all = BTreeSet::new();
        let mut waiting = [given, &[INTERNAL_USER]].concat();
        while let Some(group) = waiting.pop() {
            match self.implied.get(group) {
                Some(implied) if all.insert(group) => {
                    waiting.extend(implied.iter().map(|id| &**id));
                }
                Some(_) => {}
                None if group == INTERNAL_USER => drop(all.insert(group)),
                None => return None,
            }
        }
        Some(all)
    }

    pub fn is_granted_something(&self, group: &str) -> bool {
        self.granted.contains(group)
    }

    /// The answer holds only for a model that is made in source.
    pub fn allows(&self, groups: &BTreeSet<&str>, permission: Permission, model: &str) -> bool {
        let allows = |grant: &Record| {
            let group = grant.reference("group_id");
            grant.flag(&format!("perm_{permission}")) == Some(true)
                && group.as_deref().is_none_or(|group| groups.contains(group))
        };
        let grants = self.grants.get(&model.replace('.', "_"));
        self.has_unknown_grant || grants.into_iter().flatten().any(allows)
    }
}
