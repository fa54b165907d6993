//! A selection's values, and those that `selection_add` brings.

use super::{Check, Declared, SELECTION};
use crate::addons::python::Literal;
use crate::addons::registry::{Field, Model};

impl<'a> Check<'a> {
    pub(super) fn selection(
        &self,
        &Declared {
            name,
            own,
            ref field,
            model,
            at,
        }: &Declared<'_, 'a>,
    ) {
        let refuse = |why: &str, hint: &str| {
            self.report(
                SELECTION,
                at,
                format!("The selection `{name}` {why}."),
                hint,
            )
        };
        let pairs = |key| own.get(key).and_then(Literal::items).unwrap_or_default();
        if pairs("selection")
            .iter()
            .any(|pair| pair.is_known() && pair.items().is_none_or(|parts| parts.len() != 2))
        {
            return refuse(
                "has an entry that is no pair",
                "Write [(\"key\", \"Label\"), …].",
            );
        }
        let keys = |key| pairs(key).iter().filter_map(|pair| pair.items()?.first());
        if keys("selection")
            .chain(keys("selection_add"))
            .any(|key| key.is_known() && key.text().is_none())
        {
            return refuse("has a key that is no string", "Put each key in quotes.");
        }
        let earlier = field
            .definitions
            .iter()
            .skip_while(|definition| !std::ptr::eq(**definition, own))
            .skip(1);
        let earlier = Field {
            definitions: earlier.copied().collect(),
            delegated_to: None,
        };
        let Some(added) = own.get("selection_add") else {
            if field.get("selection").is_none()
                && field.get("selection_add").is_none()
                && !self.is_delegated(model, name)
            {
                refuse(
                    "has no values",
                    "Give the list of (key, label) pairs as the first argument.",
                );
            }
            return;
        };
        match field.get("selection") {
            None if self.is_delegated(model, name) => return,
            None => {
                return refuse(
                    "has `selection_add`, and there is no field to add to",
                    "Write `selection`, or depend on the module that defines the field.",
                );
            }
            Some(Literal::Text(_) | Literal::Lambda) => {
                return refuse(
                    "gets its values from a method, so `selection_add` cannot extend it",
                    "Override that method.",
                );
            }
            Some(_) => {}
        }
        let (Some(old), Some(_)) = (
            Some(&earlier)
                .filter(|earlier| !earlier.definitions.is_empty())
                .and_then(Field::selection),
            added.items(),
        ) else {
            return;
        };
        if let Some(key) = pairs("selection_add")
            .iter()
            .filter_map(|pair| {
                if let [key] = pair.items()? {
                    key.text()
                } else {
                    None
                }
            })
            .find(|key| !old.contains(key))
        {
            return refuse(
                &format!("adds \"{key}\" without a label"),
                "Write (\"key\", \"Label\").",
            );
        }
        let policies = own.get("ondelete").unwrap_or(&Literal::None);
        for key in keys("selection_add")
            .filter_map(Literal::text)
            .filter(|key| !old.contains(key) && policies.is_known())
        {
            match policies.get(key).map_or(Some("set null"), Literal::text) {
                Some("set null") if field.flag("required") == Some(true) => {
                    refuse(
                        &format!(
                            "is required, so the new value \"{key}\" needs an ondelete policy"
                        ),
                        &format!("Add ondelete={{\"{key}\": \"set default\"}}, or \"cascade\"."),
                    );
                }
                Some("set default") if field.get("default").is_none() && !field.is_remote() => {
                    refuse(
                        "has the policy \"set default\" and no default",
                        "Give it a default, or write \"cascade\".",
                    )
                }
                Some("set null" | "set default" | "cascade") | None => {}
                Some(policy)
                    if policy.strip_prefix("set ").is_some_and(|value| {
                        field.selection().is_none_or(|all| all.contains(&value))
                    }) => {}
                Some(policy) => refuse(
                    &format!("has the ondelete policy \"{policy}\""),
                    "Write \"set null\", \"set default\", \"set <value>\" or \"cascade\".",
                ),
            }
        }
    }

    fn is_delegated(&self, model: &Model<'a>, name: &str) -> bool {
        model.delegates.iter().any(|(parent, _)| {
            self.model(parent)
                .found()
                .is_none_or(|parent| !self.field(&parent, name).is_missing())
        })
    }
}
