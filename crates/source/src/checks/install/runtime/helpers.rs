//! Values that one method of a file prepares, and another one saves.

use std::rc::Rc;

use ruff_python_ast::Expr;

use super::site::Site;
use super::strings::check_mention;
use crate::addons::registry::Model;
use crate::addons::typing::{self, Code, Manner, Reading, Unit};

#[derive(Default)]
pub struct Helpers<'a, 'e> {
    /// Each dictionary that a method returns as it is written.
    prepared: Vec<(Helper<'a, 'e>, &'e Expr)>,
    /// Each model whose `create` or `write` is given what a method returns.
    saved: Vec<(Helper<'a, 'e>, Rc<Model<'a>>)>,
}

struct Helper<'a, 'e> {
    model: Rc<Model<'a>>,
    name: &'e str,
}

impl<'a, 'e> Helpers<'a, 'e> {
    pub fn add(&mut self, unit: &Unit<'a, 'e>) {
        let reading = &unit.reading;
        if let (Some((model, _)), Code::Function(function)) = (&unit.owner, unit.code) {
            let returned = reading
                .returned
                .iter()
                .map(|value| reading.as_written(value));
            for values in returned.filter(|value| value.is_dict_expr()) {
                let helper = Helper {
                    model: Rc::clone(model),
                    name: &function.name,
                };
                self.prepared.push((helper, values));
            }
        }
        for access in reading.accesses.iter().filter(|access| !access.is_guarded) {
            if let Manner::Call(call) = access.manner
                && matches!(access.name(), "create" | "write")
                && let [Expr::Call(inner)] = &*call.arguments.args
                && let Some(source) = reading.access_at(&inner.func)
            {
                let helper = Helper {
                    model: Rc::clone(&source.records.model),
                    name: source.name(),
                };
                self.saved.push((helper, Rc::clone(&access.records.model)));
            }
        }
    }

    pub fn check(&self, site: &Site<'_, 'a>) {
        for (helper, target) in &self.saved {
            // An override may take a key out again.
            if helper.model.methods(helper.name).count() != 1 {
                continue;
            }
            for (other, values) in &self.prepared {
                if other.name == helper.name && other.model.name == helper.model.name {
                    for mention in
                        typing::mentions_in_values(site, &Reading::default(), target, values)
                    {
                        check_mention(site, &mention);
                    }
                }
            }
        }
    }
}
