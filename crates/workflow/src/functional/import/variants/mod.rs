//! A file with one row for each variant of a product, such as `Apron | Color: Red, Size: M`.
//!
//! Odoo makes variants by itself, from the attributes of their product. So the attributes, their
//! values and the products are prepared first, and each row then updates the variant that Odoo has
//! made for it. `file` reads the rows, `live` reads Odoo, and `steps` is what lies between them.

mod file;
mod live;
mod prices;
mod steps;

use odoo_client::Object;

use self::file::Product;
use self::live::Live;
use super::file_records::FileRecord;
use super::mapping::{ATTRIBUTE_VALUES, MappedTable};
use super::preparation::Preparation;
use crate::data::image::Images;
use crate::error::Result;

pub struct Variants {
    products: Vec<Product>,
    live: Live,
}

impl Variants {
    /// `None` for a file of any other kind.
    pub fn of(
        images: &Images,
        table: &MappedTable,
        records: &[FileRecord],
    ) -> Result<Option<Self>> {
        if table.column_for(ATTRIBUTE_VALUES).is_none() {
            return Ok(None);
        }
        let products = file::products(table, records)?;
        let live = Live::read(images, &products)?;
        Ok(Some(Self { products, live }))
    }

    /// For each record of the file, its variant if Odoo has it.
    pub fn existing_ids(&self) -> Vec<Option<i64>> {
        let mut found = Vec::new();
        for product in &self.products {
            for variant in &product.variants {
                found.push((variant.record, self.live.variant(product, variant)));
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }

    pub fn preparations(&self, context: &Object) -> Vec<Preparation> {
        steps::all(&self.products, &self.live, context)
    }
}
