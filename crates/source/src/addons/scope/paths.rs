//! Follows relational and related fields from one model to the next.

use std::rc::Rc;

use odoo_facts::changes;

use super::Scope;
use crate::addons::lookup::Lookup;
use crate::addons::registry::{Field, Model, PathEnd, PathStep};

/// So many `related` fields in a row are followed to find a comodel, which also ends a cycle.
const MAX_RELATED: usize = 8;
/// The same, to find out whether a field can be searched.
const MAX_RELATED_IN_SEARCH: usize = 4;

impl<'a> Scope<'a> {
    /// The name of the model to which a relational field leads.
    pub fn comodel_name(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> Option<&'a str> {
        self.comodel_name_within(model, field, MAX_RELATED)
    }

    pub fn comodel(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> Option<Rc<Model<'a>>> {
        self.model(self.comodel_name(model, field)?).found()
    }

    /// A related field may leave its comodel to the field at the end of its path.
    fn comodel_name_within(
        &self,
        model: &Rc<Model<'a>>,
        field: &Field<'a>,
        hops: usize,
    ) -> Option<&'a str> {
        if let Some(name) = field.text("comodel_name") {
            return Some(name);
        }
        let owner = self.owner(model, field);
        let path = field.text("related")?;
        let hops = hops.checked_sub(1)?;
        let PathEnd::Reached(steps) = self.follow_within(&owner, path, hops) else {
            return None;
        };
        let last = steps.last()?;
        self.comodel_name_within(&last.model, &last.field, hops)
    }

    /// Follows a path such as `partner_id.country_id.code`.
    pub fn follow<'p>(&self, model: &Rc<Model<'a>>, path: &'p str) -> PathEnd<'a, 'p> {
        self.follow_within(model, path, MAX_RELATED)
    }

    fn follow_within<'p>(
        &self,
        start: &Rc<Model<'a>>,
        path: &'p str,
        hops: usize,
    ) -> PathEnd<'a, 'p> {
        let mut steps: Vec<PathStep> = Vec::new();
        let mut previous_name = "";
        for name in path.split('.') {
            let model = match steps.last() {
                None => Rc::clone(start),
                Some(last) if last.field.kind().is_some() && !last.field.is_relational() => {
                    return PathEnd::NotRelational(previous_name);
                }
                Some(last) => {
                    let comodel = self.comodel_name_within(&last.model, &last.field, hops);
                    match comodel.map(|comodel| self.model(comodel)) {
                        Some(Lookup::Found(comodel)) => comodel,
                        _ => return PathEnd::Unknown,
                    }
                }
            };
            match self.field(&model, name) {
                Lookup::Found(field) => steps.push(PathStep { model, field }),
                Lookup::Missing => return PathEnd::NoField(model, name),
                Lookup::Unknown => return PathEnd::Unknown,
            }
            previous_name = name;
        }
        PathEnd::Reached(steps)
    }

    /// True only where it is certain that no domain can use the field.
    pub fn is_unsearchable(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> bool {
        self.is_unsearchable_within(model, field, MAX_RELATED_IN_SEARCH)
    }

    fn is_unsearchable_within(
        &self,
        model: &Rc<Model<'a>>,
        field: &Field<'a>,
        hops: usize,
    ) -> bool {
        let may_be_searchable = field.is_stored() != Some(false)
            || field.flag("search") != Some(false)
            || field.flag("company_dependent") != Some(false)
            || model.is_open;
        if may_be_searchable {
            return false;
        }
        let related = match field.get("related") {
            Some(related) if related.truth() != Some(false) => related,
            _ => return true,
        };
        // A related field is searched through its path.
        let Some(path) = related.text() else {
            return false;
        };
        if hops == 0 {
            return false;
        }
        match self.follow(&self.owner(model, field), path) {
            PathEnd::Reached(steps) if changes::STRICT_FIELDS.surely_has(self.version) => steps
                .iter()
                .any(|step| self.is_unsearchable_within(&step.model, &step.field, hops - 1)),
            _ => false,
        }
    }
}
