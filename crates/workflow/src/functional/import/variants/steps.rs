//! What must be made or changed in Odoo before each row of the file has its variant.

use std::collections::BTreeSet;

use odoo_client::{Command, Object};
use sdd_base::text;
use serde_json::{Value, json};

use super::file::{Choice, Product};
use super::live::{ATTRIBUTE, Live, LiveProduct, OFFER, PRODUCT, VALUE};
use super::prices::{Prices, is_same_price};
use crate::functional::change::calls;
use crate::functional::import::preparation::Preparation;

const LINE: &str = "product.template.attribute.line";

pub fn all(products: &[Product], live: &Live, context: &Object) -> Vec<Preparation> {
    let steps = Steps { live, context };
    let mut seen = BTreeSet::new();
    let mut choices: Vec<_> = products.iter().flat_map(Product::choices).collect();
    choices.retain(|choice| seen.insert(*choice));

    let mut all = Vec::from_iter(steps.new_attributes(&choices));
    all.extend(steps.new_values(&choices));
    for product in products {
        all.extend(match live.products.get(&product.name) {
            Some(existing) => steps.more_values(product, existing),
            None => Some(steps.new_product(product)),
        });
        all.extend(steps.prices(product));
    }
    all
}

fn object(values: Value) -> Object {
    match values {
        Value::Object(values) => values,
        _ => unreachable!("only objects are given"),
    }
}

fn describe(choice: &Choice) -> String {
    text::quote(&format!("{}: {}", choice.attribute, choice.value), 120)
}

fn describe_all(choices: &[&Choice]) -> String {
    text::list(choices.iter().map(|choice| describe(choice)), usize::MAX)
}

struct Steps<'a> {
    live: &'a Live,
    context: &'a Object,
}

impl Steps<'_> {
    fn new_attributes(&self, choices: &[&Choice]) -> Option<Preparation> {
        let mut names: BTreeSet<_> = choices.iter().map(|choice| &choice.attribute).collect();
        names.retain(|name| !self.live.attributes.contains_key(*name));
        if names.is_empty() {
            return None;
        }
        let records = names.iter().map(|name| object(json!({ "name": name })));
        let quoted = names.iter().map(|name| text::quote(name, 80));
        Some(Preparation {
            sentence: format!(
                "First create the attributes {}.",
                text::list(quoted, usize::MAX)
            ),
            calls: vec![calls::creation(ATTRIBUTE, records.collect(), self.context)],
        })
    }

    fn new_values(&self, choices: &[&Choice]) -> Option<Preparation> {
        let mut missing = choices.to_vec();
        missing.retain(|choice| self.live.value(choice).is_none());
        if missing.is_empty() {
            return None;
        }
        let values_of = |choice: &&Choice| {
            let attribute = self.live.attributes.get(&choice.attribute)?;
            Some(object(
                json!({ "name": choice.value, "attribute_id": attribute }),
            ))
        };
        let records: Option<Vec<_>> = missing.iter().map(values_of).collect();
        Some(Preparation {
            sentence: format!("First create the values {}.", describe_all(&missing)),
            calls: Vec::from_iter(
                records.map(|records| calls::creation(VALUE, records, self.context)),
            ),
        })
    }

    /// `None` until all of them exist.
    fn value_ids(&self, choices: &[&Choice]) -> Option<Vec<i64>> {
        choices
            .iter()
            .map(|choice| self.live.value(choice))
            .collect()
    }

    fn new_product(&self, product: &Product) -> Preparation {
        let by_attribute = product.choices_by_attribute();
        let line_of = |(attribute, choices): (&&str, &Vec<&Choice>)| {
            let members = Command::Set {
                ids: &json!(self.value_ids(choices)?),
            }
            .to_json();
            let values =
                json!({ "attribute_id": self.live.attributes[*attribute], "value_ids": [members] });
            Some(Command::Create { values: &values }.to_json())
        };
        let lines: Option<Vec<_>> = by_attribute.iter().map(line_of).collect();
        let creation = lines.map(|lines| {
            let values = object(json!({ "name": product.name, "attribute_line_ids": lines }));
            calls::creation(PRODUCT, vec![values], self.context)
        });
        let combinations = by_attribute
            .values()
            .map(Vec::len)
            .fold(1, usize::saturating_mul);
        Preparation {
            sentence: format!(
                "First create the product {}. Odoo makes a variant for each combination of its \
                 values, which are {combinations}, and the file has {}.",
                text::quote(&product.name, 120),
                product.variants.len()
            ),
            calls: Vec::from_iter(creation),
        }
    }

    fn more_values(&self, product: &Product, existing: &LiveProduct) -> Option<Preparation> {
        let mut added = Vec::new();
        let mut updates = Vec::new();
        for (attribute, mut choices) in product.choices_by_attribute() {
            choices.retain(|choice| self.live.offer(product, choice).is_none());
            if let Some(ids) = self.value_ids(&choices).filter(|ids| !ids.is_empty()) {
                let link = |id: &i64| Command::Link { id: &json!(id) }.to_json();
                let values = object(json!({ "value_ids": Vec::from_iter(ids.iter().map(link)) }));
                let line = existing.lines[&self.live.attributes[attribute]];
                updates.push(calls::update(LINE, &[line], values, self.context));
            }
            added.extend(choices);
        }
        (!added.is_empty()).then(|| Preparation {
            sentence: format!(
                "First give the product {} the values {}. Odoo adds a variant for each new \
                 combination.",
                text::quote(&product.name, 120),
                describe_all(&added)
            ),
            calls: updates,
        })
    }

    fn prices(&self, product: &Product) -> Option<Preparation> {
        let wanted = product.prices.as_ref()?;
        let mut updates = Vec::new();
        if let Some(present) = self.present_prices(product) {
            let is_so = |choices: &[Choice]| is_same_price(wanted.of(choices), present.of(choices));
            if product
                .variants
                .iter()
                .all(|variant| is_so(&variant.choices))
            {
                return None;
            }
            let id = self.live.products[&product.name].id;
            let values = object(json!({ "list_price": wanted.base }));
            updates.push(calls::update(PRODUCT, &[id], values, self.context));
            for (choice, extra) in &wanted.extras {
                let offer = self.live.offer(product, choice)?;
                if !is_same_price(offer.extra, *extra) {
                    let values = object(json!({ "price_extra": extra }));
                    updates.push(calls::update(OFFER, &[offer.id], values, self.context));
                }
            }
        }
        let mut parts = vec![wanted.base.to_string()];
        for (choice, extra) in wanted.extras.iter().filter(|(_, extra)| **extra != 0.0) {
            parts.push(format!("{extra:+} for {}", describe(choice)));
        }
        Some(Preparation {
            sentence: format!(
                "Set the sales price of {} to {}. That holds for its other variants too.",
                text::quote(&product.name, 120),
                parts.join(", ")
            ),
            calls: updates,
        })
    }

    /// `None` until the product offers all of the file's values.
    fn present_prices(&self, product: &Product) -> Option<Prices> {
        let extra_of =
            |choice: &Choice| Some((choice.clone(), self.live.offer(product, choice)?.extra));
        Some(Prices {
            base: self.live.products.get(&product.name)?.price,
            extras: product
                .choices()
                .into_iter()
                .map(extra_of)
                .collect::<Option<_>>()?,
        })
    }
}
