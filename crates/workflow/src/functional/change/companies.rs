//! The companies that a step runs in.

use odoo_client::Object;
use serde_json::Value;

use crate::data::image::Images;

pub const COMPANY_MODEL: &str = "res.company";
/// The field that ties a record to a company.
pub const COMPANY_FIELD: &str = "company_id";
/// The key in a call's context for the companies. The first of them is the active one.
pub const ALLOWED_COMPANIES: &str = "allowed_company_ids";

/// Whether `company_id` keeps a record of this model inside that company. A user's company is
/// only the one that they start in.
pub fn is_bound_to_company(model: &str) -> bool {
    model != "res.users"
}

/// Images under a step's context, without the companies that the batch has yet to create.
pub fn images_under<'a>(images: &Images<'a>, context: &Object) -> Images<'a> {
    let mut context = context.clone();
    if let Some(Value::Array(companies)) = context.get_mut(ALLOWED_COMPANIES) {
        // A stand-in id is negative.
        companies.retain(Value::is_u64);
    }
    Images::in_one_language(images.client, &context).knowing(images)
}
