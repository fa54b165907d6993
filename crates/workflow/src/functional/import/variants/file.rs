//! The products and variants that a file's rows describe.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sdd_base::{refuse, text};

use super::prices::Prices;
use crate::error::Result;
use crate::functional::import::file_records::FileRecord;
use crate::functional::import::mapping::{ATTRIBUTE_VALUES, MappedTable, Role, VARIANT_PRICES};

/// One value of one attribute, as the file first spells both.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub attribute: String,
    pub value: String,
}

pub struct Variant {
    /// Its place among the file's records.
    pub record: usize,
    pub row: usize,
    pub choices: Vec<Choice>,
}

pub struct Product {
    pub name: String,
    pub variants: Vec<Variant>,
    pub prices: Option<Prices>,
}

impl Product {
    /// In the order of the file, each once.
    pub fn choices(&self) -> Vec<&Choice> {
        let mut seen = BTreeSet::new();
        let all = self.variants.iter().flat_map(|variant| &variant.choices);
        all.filter(|choice| seen.insert(*choice)).collect()
    }

    /// The same, by attribute.
    pub fn choices_by_attribute(&self) -> BTreeMap<&str, Vec<&Choice>> {
        let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for choice in self.choices() {
            all.entry(choice.attribute.as_str())
                .or_default()
                .push(choice);
        }
        all
    }
}

/// Gives a name as it was first written, in whatever case it comes.
#[derive(Default)]
struct Spellings(HashMap<(String, String), String>);

impl Spellings {
    fn first(&mut self, scope: &str, name: &str) -> String {
        let name = name.trim();
        let key = (scope.to_owned(), name.to_lowercase());
        self.0.entry(key).or_insert_with(|| name.to_owned()).clone()
    }
}

pub fn products(table: &MappedTable, records: &[FileRecord]) -> Result<Vec<Product>> {
    let has_id = table.columns.iter().any(|column| column.role == Role::Id);
    if has_id || !table.options.key().is_empty() {
        refuse!(
            "A variant is found by its name and its {ATTRIBUTE_VALUES}. Leave out key and ids."
        );
    }
    let mut spellings = Spellings::default();
    let mut by_name: BTreeMap<String, Product> = BTreeMap::new();
    for (place, record) in records.iter().enumerate() {
        let row = record.own_row();
        let name = table.cell("name", row);
        if name.is_empty() {
            refuse!(
                "Row {} has no name of a product. Map a column to name, with fill_down if only a \
                 product's first row has it.",
                table.row_numbers[row]
            );
        }
        let product = by_name
            .entry(name.to_lowercase())
            .or_insert_with(|| Product {
                name: name.to_owned(),
                variants: Vec::new(),
                prices: None,
            });
        product.variants.push(Variant {
            record: place,
            row,
            choices: choices(table, row, &mut spellings)?,
        });
    }
    let mut products: Vec<_> = by_name.into_values().collect();
    for product in &mut products {
        require_consistent(table, product)?;
        product.prices = prices(table, product)?;
    }
    Ok(products)
}

fn choices(table: &MappedTable, row: usize, spellings: &mut Spellings) -> Result<Vec<Choice>> {
    let cell = table.cell(ATTRIBUTE_VALUES, row);
    let mut choices: Vec<Choice> = Vec::new();
    // A comma before no attribute belongs to the value, as in "Volume: 1,5 l".
    let pattern = text::regex!(r"(?:^|[,;\n])([^,;:\n]+):");
    let attributes = pattern
        .captures_iter(cell)
        .map(|found| found.extract::<1>().1[0]);
    let mut values = pattern.split(cell);
    let mut is_valid = values.next().is_none_or(str::is_empty);
    for (attribute, value) in attributes.zip(values) {
        let attribute = spellings.first("", attribute);
        let value = spellings.first(&attribute, value);
        is_valid &= !value.is_empty() && choices.iter().all(|other| other.attribute != attribute);
        choices.push(Choice { attribute, value });
    }
    if !is_valid {
        refuse!(
            "Row {}: {} does not give one value for each attribute, as \"Color: Red, Size: M\" does.",
            table.row_numbers[row],
            text::quote(cell, 80)
        );
    }
    choices.sort();
    Ok(choices)
}

/// Each variant of a product has the same attributes and other values. It also has the same in each
/// field that belongs to the product.
fn require_consistent(table: &MappedTable, product: &Product) -> Result<()> {
    let number = |variant: &Variant| table.row_numbers[variant.row];
    let attributes = |variant: &Variant| {
        Vec::from_iter(
            variant
                .choices
                .iter()
                .map(|choice| choice.attribute.clone()),
        )
    };
    let name = text::quote(&product.name, 80);
    let first = &product.variants[0];
    let mut seen = BTreeMap::new();
    for variant in &product.variants {
        if attributes(variant) != attributes(first) {
            refuse!(
                "Rows {} and {} give {name} different attributes.",
                number(first),
                number(variant)
            );
        }
        if let Some(earlier) = seen.insert(&variant.choices, number(variant)) {
            refuse!(
                "Rows {earlier} and {} are the same variant of {name}.",
                number(variant)
            );
        }
    }
    for (_, column) in table.value_columns() {
        let field = &column.target.field;
        if field.store || field.company_dependent {
            continue;
        }
        let mut cells: BTreeSet<_> = product
            .variants
            .iter()
            .map(|variant| column.values[variant.row].as_str())
            .collect();
        cells.remove("");
        if cells.len() > 1 {
            refuse!(
                "Column {} differs among the variants of {name}, and Odoo keeps one value of it for \
                 the whole product. Skip the column, or ask the person which value is right.",
                column.title()
            );
        }
    }
    Ok(())
}

fn prices(table: &MappedTable, product: &Product) -> Result<Option<Prices>> {
    let Some(column) = VARIANT_PRICES
        .iter()
        .find_map(|name| table.column_for(name))
    else {
        return Ok(None);
    };
    let priced: Vec<_> = product
        .variants
        .iter()
        .filter_map(|variant| {
            Some((
                &variant.choices[..],
                column.values[variant.row].parse().ok()?,
            ))
        })
        .collect();
    if priced.is_empty() {
        return Ok(None);
    }
    let Some(prices) = Prices::explaining(&priced) else {
        refuse!(
            "Odoo prices a variant as its product's price plus an extra for each value, and no such \
             extras give the prices of {} in column {}. Skip the column, and put the prices in a \
             pricelist.",
            text::quote(&product.name, 80),
            column.title()
        )
    };
    Ok(Some(prices))
}
