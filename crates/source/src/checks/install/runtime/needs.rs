//! What a method does with the rights of the user who calls it.

use std::cell::Cell;
use std::rc::Rc;

use super::site::Site;
use crate::addons::Permission;
use crate::addons::registry::Model;
use crate::addons::typing::{Code, Manner, Rights, Unit};

/// The methods that check the right to read the model, even when they find nothing.
const SEARCHES: [&str; 7] = [
    "search",
    "search_count",
    "search_read",
    "search_fetch",
    "read_group",
    "_read_group",
    "get_param",
];

pub enum Right<'a> {
    Model(Permission, Rc<Model<'a>>),
    /// To read a field, with its `groups`.
    Field {
        name: String,
        groups: &'a str,
    },
}

pub struct Need<'a> {
    pub model: Rc<Model<'a>>,
    pub method: String,
    pub right: Right<'a>,
    pub file: String,
    pub line: u32,
    /// One method may compute many fields, and stand in many views.
    pub is_reported: Cell<bool>,
}

/// Those of all the module's methods. Only a method's own lines count, not those that it calls.
#[derive(Default)]
pub struct Needs<'a> {
    all: Vec<Need<'a>>,
}

impl<'a> Needs<'a> {
    pub fn add(&mut self, site: &Site<'_, 'a>, unit: &Unit<'a, '_>) {
        let (Some((model, _)), Code::Function(function)) = (&unit.owner, unit.code) else {
            return;
        };
        for access in &unit.reading.accesses {
            if access.is_guarded || access.records.rights != Rights::Caller {
                continue;
            }
            let owner = &access.records.model;
            let name = access.name();
            let right = match access.manner {
                Manner::Call(_) if SEARCHES.contains(&name) => {
                    Right::Model(Permission::Read, Rc::clone(owner))
                }
                // Who may not create the method's own records is mostly not meant to call it.
                Manner::Call(_) if name == "create" && owner.name != model.name => {
                    Right::Model(Permission::Create, Rc::clone(owner))
                }
                Manner::Call(_) => continue,
                Manner::Read | Manner::Assign(_) => {
                    let field = site.optional_field(owner, name);
                    let Some(groups) = field.and_then(|field| field.text("groups")) else {
                        continue;
                    };
                    let name = name.to_owned();
                    Right::Field { name, groups }
                }
            };
            let at = site.at(&access.attribute.attr);
            self.all.push(Need {
                model: Rc::clone(model),
                method: function.name.to_string(),
                right,
                file: at.file.to_owned(),
                line: at.line,
                is_reported: Cell::default(),
            });
        }
    }

    pub fn of<'n>(&'n self, model: &'n str, method: &'n str) -> impl Iterator<Item = &'n Need<'a>> {
        let all = self.all.iter();
        all.filter(move |need| need.method == method && need.model.name == model)
    }
}
