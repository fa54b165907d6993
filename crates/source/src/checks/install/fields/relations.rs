//! Relational fields: their models, inverses and tables.

use std::rc::Rc;

use odoo_facts::changes;

use super::{At, Check, Declared, RELATION};
use crate::addons::python::Literal;
use crate::addons::registry::{Field, Model};
use crate::addons::{Definition, ModelKind};
use crate::checks::install::models::is_table_name;

impl<'a> Check<'a> {
    /// A model that copies another under a new name copies the tables of its Many2many fields too.
    pub(super) fn copied_tables(&self, definition: &Definition, model: &Model<'a>, at: At) {
        let parents = definition
            .parents
            .iter()
            .filter(|parent| **parent != model.name && model.has_table())
            .filter_map(|parent| self.model(parent).found());
        for parent in parents.filter(|parent| parent.has_table()) {
            for (name, _) in parent
                .classes
                .iter()
                .flat_map(|class| &class.fields)
                .filter(|(_, field)| field.kind == Some("many2many"))
            {
                let table = |model| {
                    self.optional_field(model, name)
                        .filter(|field| field.is_stored() == Some(true))?
                        .text("relation")
                };
                if let Some(table) = table(&parent).filter(|theirs| table(model) == Some(theirs)) {
                    let message = format!(
                        "{} inherits `{name}` from {}, with its table `{table}`.",
                        model.name, parent.name
                    );
                    self.report(
                        RELATION,
                        at,
                        message,
                        format!("Declare `{name}` again, with a `relation` of its own."),
                    );
                }
            }
        }
    }

    pub(super) fn comodel_of(
        &self,
        declared: &Declared<'_, 'a>,
        comodel: &str,
    ) -> Option<Rc<Model<'a>>> {
        let is_refused = self.is_strict()
            || (declared.own.kind == Some("one2many")
                && declared.own.get("inverse_name").is_some());
        self.need_model(
            comodel,
            declared.at.soft_unless(is_refused),
            &format!("The field `{}`", declared.name),
        )
    }

    pub(super) fn relation(&self, declared: &Declared<'_, 'a>) {
        let &Declared {
            name,
            own,
            ref field,
            model,
            at,
        } = declared;
        let refuse = |message: String, hint: &str| self.report(RELATION, at, message, hint);
        let Some(comodel) = field.get("comodel_name") else {
            return self.report(
                RELATION,
                at.soft_unless(self.is_strict()),
                format!("`{name}` names no model."),
                "Give the model's name as the first argument.",
            );
        };
        let Some(comodel) = comodel
            .text()
            .and_then(|comodel| self.comodel_of(declared, comodel))
        else {
            return;
        };
        let (ondelete, is_stored) = (field.text("ondelete"), field.is_stored() == Some(true));
        let has_column = is_stored && model.has_table();
        match own.kind {
            Some("many2one") => {
                if ondelete == Some("set null") && field.flag("required") == Some(true) {
                    refuse(
                        format!("`{name}` is required, so its ondelete cannot be \"set null\"."),
                        "Write \"restrict\" or \"cascade\".",
                    );
                }
                if ondelete == Some("restrict") && changes::is_meta_model(&comodel.name) {
                    refuse(
                        format!(
                            "`{name}` cannot restrict the deletion of {} records.",
                            comodel.name
                        ),
                        "Write ondelete=\"cascade\".",
                    );
                } else if ondelete.is_none()
                    && field.get("ondelete").is_none()
                    && !field.is_remote()
                    && field.flag("required") == Some(true)
                    && changes::is_meta_model(&comodel.name)
                    && model.kind != Some(ModelKind::Transient)
                {
                    refuse(
                        format!(
                            "`{name}` is required, so it restricts the deletion of {} records, which Odoo forbids.",
                            comodel.name
                        ),
                        "Write ondelete=\"cascade\".",
                    );
                }
                if let Some(rule) = ondelete.filter(|rule| {
                    has_column
                        && comodel.has_table()
                        && ![
                            "",
                            "cascade",
                            "restrict",
                            "set null",
                            "no action",
                            "set default",
                        ]
                        .contains(&&*rule.to_lowercase())
                }) {
                    refuse(
                        format!("`{name}` has ondelete=\"{rule}\"."),
                        "Write \"set null\", \"restrict\" or \"cascade\".",
                    );
                }
                if has_column
                    && model.kind == Some(ModelKind::Regular)
                    && comodel.kind == Some(ModelKind::Transient)
                {
                    refuse(
                        format!(
                            "`{name}` leads from a Model to the TransientModel {}.",
                            comodel.name
                        ),
                        "Put the Many2one on the transient side.",
                    );
                }
            }
            Some("one2many") => match field.get("inverse_name") {
                Some(Literal::Text(inverse)) => {
                    let inverse =
                        self.need_field(&comodel, inverse, at, &format!("The One2many `{name}`"));
                    if inverse
                        .and_then(|inverse| inverse.kind())
                        .is_some_and(|kind| {
                            !matches!(kind, "many2one" | "many2one_reference" | "integer")
                        })
                        && is_stored
                    {
                        self.report(
                            RELATION,
                            at.soft(),
                            format!("The inverse of `{name}` is no Many2one."),
                            format!(
                                "Name the Many2one that leads from {} back here.",
                                comodel.name
                            ),
                        );
                    }
                }
                None if has_column && !field.is_computed() => {
                    self.report(
                        RELATION,
                        at.soft_unless(self.is_strict()),
                        format!("The One2many `{name}` names no inverse field."),
                        "Give the Many2one of the other model as the second argument.",
                    );
                }
                _ => {}
            },
            _ => {
                if let Some(rule) = ondelete.filter(|rule| !matches!(*rule, "cascade" | "restrict"))
                {
                    refuse(
                        format!("The Many2many `{name}` has ondelete=\"{rule}\"."),
                        "Write \"cascade\" or \"restrict\".",
                    );
                }
                if is_stored && !field.is_remote() {
                    self.link_table(declared, &comodel);
                }
            }
        }
    }

    fn link_table(
        &self,
        &Declared {
            name,
            ref field,
            model,
            at,
            ..
        }: &Declared<'_, 'a>,
        comodel: &Model,
    ) {
        let refuse = |message: String| {
            self.report(
                RELATION,
                at,
                message,
                "Give it a short `relation` of its own, and `column1` and `column2`.",
            )
        };
        let (own, theirs) = (model.table(), comodel.table());
        let schema = |field: &Field<'a>| {
            let part = |key, default: String| {
                field
                    .get(key)
                    .filter(|value| value.truth() != Some(false))
                    .map_or(Some(default), |value| value.text().map(str::to_owned))
            };
            let table = format!("{}_{}_rel", (&own).min(&theirs), (&own).max(&theirs));
            Some([
                part("relation", table)?,
                part("column1", format!("{own}_id"))?,
                part("column2", format!("{theirs}_id"))?,
            ])
        };
        let Some(mine) = schema(field) else { return };
        if mine[1] == mine[2] && (model.has_table() || field.get("relation").is_none())
            || (own == theirs && field.get("relation").is_none())
        {
            refuse(format!(
                "`{name}` links {} with itself, so Odoo cannot name its table and columns.",
                model.name
            ));
        } else if !is_table_name(&mine[0]) {
            refuse(format!(
                "The table `{}` of `{name}` has over 63 characters, or a wrong one.",
                mine[0]
            ));
        } else if model.has_table() {
            let others = model.classes.iter().flat_map(|class| &class.fields).filter(
                |(other, definition)| ***other != *name && definition.kind == Some("many2many"),
            );
            let mut others =
                others.filter_map(|(other, _)| Some((other, self.optional_field(model, other)?)));
            let is_explicit = |field: &Field| field.get("relation").is_some();
            let shares = |other: &Field<'a>| {
                let is_plain = other.is_stored() == Some(true)
                    && other.flag("related") == Some(false)
                    && !other.is_remote()
                    && !other.is_open();
                is_plain
                    && other.text("comodel_name") == Some(&comodel.name)
                    && schema(other).as_ref() == Some(&mine)
                    && !(is_explicit(field) && is_explicit(other))
            };
            if let Some((other, _)) = others.find(|(_, other)| shares(other)) {
                refuse(format!(
                    "`{name}` and `{other}` use the same table `{}` and the same columns.",
                    mine[0]
                ));
            }
        }
    }
}
