//! What Odoo has of a file's attributes, values, products and variants.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::Object;
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::file::{Choice, Product, Variant};
use crate::data::image::{Images, ids_in};
use crate::error::Result;
use crate::functional::change::compare::as_text;
use crate::functional::import::mapping::VARIANT_MODEL;
use crate::functional::import::names::{self, Link};

pub const ATTRIBUTE: &str = "product.attribute";
pub const VALUE: &str = "product.attribute.value";
pub const PRODUCT: &str = "product.template";
/// A value as one product offers it, with its extra price.
pub const OFFER: &str = "product.template.attribute.value";

pub struct Offer {
    pub id: i64,
    pub extra: f64,
}

#[derive(Default)]
pub struct LiveProduct {
    pub id: i64,
    pub price: f64,
    /// The product's line for each attribute.
    pub lines: BTreeMap<i64, i64>,
    /// By the id of the value.
    pub offers: BTreeMap<i64, Offer>,
    /// By their offers, in order.
    variants: HashMap<Vec<i64>, i64>,
}

pub struct Live {
    pub attributes: HashMap<String, i64>,
    /// By their attribute and their name in lower case.
    values: HashMap<(i64, String), i64>,
    pub products: HashMap<String, LiveProduct>,
}

fn id_in(row: &Object, field: &str) -> i64 {
    row[field].as_i64().unwrap_or_default()
}

impl Live {
    pub fn read(images: &Images, products: &[Product]) -> Result<Self> {
        let choices = products.iter().flat_map(Product::choices);
        let attributes = find(
            images,
            ATTRIBUTE,
            &choices.map(|choice| choice.attribute.as_str()).collect(),
        )?;
        let ids: Vec<Value> = attributes.values().map(|id| json!(id)).collect();
        let mut values = HashMap::new();
        for (id, row) in
            images.read_matching(VALUE, "attribute_id", &ids, &["attribute_id", "name"])?
        {
            values.insert(
                (
                    id_in(&row, "attribute_id"),
                    as_text(&row["name"]).to_lowercase(),
                ),
                id,
            );
        }
        let live = Self {
            attributes,
            values,
            products: read_products(images, products)?,
        };
        for product in products {
            live.require_same_attributes(product)?;
        }
        Ok(live)
    }

    pub fn value(&self, choice: &Choice) -> Option<i64> {
        let attribute = *self.attributes.get(&choice.attribute)?;
        self.values
            .get(&(attribute, choice.value.to_lowercase()))
            .copied()
    }

    pub fn offer(&self, product: &Product, choice: &Choice) -> Option<&Offer> {
        self.products
            .get(&product.name)?
            .offers
            .get(&self.value(choice)?)
    }

    pub fn variant(&self, product: &Product, variant: &Variant) -> Option<i64> {
        let offers = variant
            .choices
            .iter()
            .map(|choice| Some(self.offer(product, choice)?.id));
        let mut offers: Vec<_> = offers.collect::<Option<_>>()?;
        offers.sort_unstable();
        self.products
            .get(&product.name)?
            .variants
            .get(&offers)
            .copied()
    }

    fn require_same_attributes(&self, product: &Product) -> Result<()> {
        let Some(live) = self.products.get(&product.name) else {
            return Ok(());
        };
        let wanted = product.choices_by_attribute();
        let has = |name: &&str| {
            self.attributes
                .get(*name)
                .is_some_and(|id| live.lines.contains_key(id))
        };
        if wanted.len() != live.lines.len() || !wanted.keys().all(has) {
            refuse!(
                "The product {} exists with other attributes than the file's ({}). Changing those \
                 makes Odoo replace its variants, so leave that to the person, or skip its rows.",
                text::quote(&product.name, 80),
                text::list(wanted.keys(), 10)
            );
        }
        Ok(())
    }
}

/// The id of each name that a record has.
fn find(images: &Images, model: &str, wanted: &BTreeSet<&str>) -> Result<HashMap<String, i64>> {
    let mut ids = HashMap::new();
    for (name, link) in names::find(images, model, wanted)? {
        if let Link::Several(all) | Link::Archived(all) = &link {
            refuse!(
                "{} is archived, or the name of several records of {model}: {}. Ask the person \
                 which is meant, and give it a name of its own.",
                text::quote(&name, 80),
                names::describe(images, model, all)?
            );
        }
        ids.extend(link.id().map(|id| (name, id)));
    }
    Ok(ids)
}

fn read_products(images: &Images, products: &[Product]) -> Result<HashMap<String, LiveProduct>> {
    const OWNER: &str = "product_tmpl_id";
    const OFFERS: &str = "product_template_attribute_value_ids";
    let names = find(
        images,
        PRODUCT,
        &products
            .iter()
            .map(|product| product.name.as_str())
            .collect(),
    )?;
    let ids: Vec<Value> = names.values().map(|id| json!(id)).collect();
    let mut by_id = HashMap::new();
    for (id, row) in images.read_matching(PRODUCT, "id", &ids, &["list_price"])? {
        let price = row["list_price"].as_f64().unwrap_or_default();
        by_id.insert(
            id,
            LiveProduct {
                id,
                price,
                ..LiveProduct::default()
            },
        );
    }
    let fields = [
        OWNER,
        "attribute_id",
        "attribute_line_id",
        "product_attribute_value_id",
        "price_extra",
        "ptav_active",
    ];
    for (id, row) in images.read_matching(OFFER, OWNER, &ids, &fields)? {
        if let Some(product) = by_id
            .get_mut(&id_in(&row, OWNER))
            .filter(|_| row["ptav_active"] == true)
        {
            let extra = row["price_extra"].as_f64().unwrap_or_default();
            product.lines.insert(
                id_in(&row, "attribute_id"),
                id_in(&row, "attribute_line_id"),
            );
            product.offers.insert(
                id_in(&row, "product_attribute_value_id"),
                Offer { id, extra },
            );
        }
    }
    for (id, row) in images.read_matching(VARIANT_MODEL, OWNER, &ids, &[OWNER, OFFERS])? {
        if let Some(product) = by_id.get_mut(&id_in(&row, OWNER)) {
            product.variants.insert(ids_in(&row[OFFERS]), id);
        }
    }
    Ok(names
        .into_iter()
        .filter_map(|(name, id)| Some((name, by_id.remove(&id)?)))
        .collect())
}
