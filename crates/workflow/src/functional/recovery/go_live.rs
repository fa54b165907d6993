//! What a set-up often forgets, and what no criterion asks for. These are warnings, and fail nothing.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::{Fault, Object};
use sdd_base::text;
use serde_json::{Value, json};

use crate::data::image::Images;
use crate::functional::change::companies::{COMPANY_FIELD, COMPANY_MODEL};
use crate::functional::change::compare::as_text;
use crate::functional::run::Run;
use crate::functional::work::Work;

const PRICELIST: &str = "product.pricelist";
const CURRENCY: &str = "currency_id";
/// The names that Odoo gives the first company.
const PLACEHOLDERS: [&str; 2] = ["My Company", "YourCompany"];

/// About the companies that the spec's batches have worked in or created.
pub fn warnings(work: &Work, run: &Run) -> Result<Vec<String>, Fault> {
    let mut ids: BTreeSet<i64> = BTreeSet::new();
    for record in run
        .ops
        .iter()
        .filter(|record| record.is_on(work.target()) && record.is_in_effect())
    {
        ids.extend(&record.companies);
        if record.model == COMPANY_MODEL {
            ids.extend(&record.ids);
        }
    }
    let images = Images::in_one_language(&work.client, &Object::new());
    let domain = if ids.is_empty() {
        json!([])
    } else {
        json!([["id", "in", ids]])
    };
    let fields = [
        "name",
        "country_id",
        CURRENCY,
        "chart_template",
        "chart_template_id",
    ];
    let companies = read_if_possible(&images, COMPANY_MODEL, domain, &fields)?;
    let mut warnings: Vec<_> = companies.values().flat_map(about_company).collect();

    let domain = json!([["active", "=", true]]);
    let pricelists = read_if_possible(
        &images,
        PRICELIST,
        domain,
        &["name", CURRENCY, COMPANY_FIELD],
    )?;
    for pricelist in pricelists.values() {
        let owner = pricelist[COMPANY_FIELD].as_i64();
        let users: Vec<_> = companies
            .iter()
            .filter(|(id, _)| owner.is_none_or(|owner| owner == **id))
            .map(|(_, company)| company)
            .collect();
        if let Some(company) = users.first()
            && users
                .iter()
                .all(|company| company[CURRENCY] != pricelist[CURRENCY])
        {
            warnings.push(format!(
                "The pricelist {} is in {}, and the company {} counts in {}.",
                name_of(pricelist),
                currency_of(&images, pricelist)?,
                name_of(company),
                currency_of(&images, company)?
            ));
        }
    }
    Ok(warnings)
}

/// Empty if the app is not installed, or this user may not look.
fn read_if_possible(
    images: &Images,
    model: &str,
    domain: Value,
    fields: &[&str],
) -> Result<BTreeMap<i64, Object>, Fault> {
    let ids = images.search(model, domain, None);
    match ids.and_then(|ids| images.read_many(model, &ids, fields)) {
        Err(Fault::Raised(_)) => Ok(BTreeMap::new()),
        rows => rows,
    }
}

fn name_of(row: &Object) -> String {
    text::quote(&as_text(&row["name"]), 80)
}

fn currency_of(images: &Images, row: &Object) -> Result<String, Fault> {
    let ids = Vec::from_iter(row[CURRENCY].as_i64());
    Ok(text::list(
        images.display_names("res.currency", &ids)?.values(),
        1,
    ))
}

fn about_company(company: &Object) -> Vec<String> {
    let is_empty = |field: &str| company.get(field).is_some_and(|value| *value == false);
    let mut gaps = Vec::new();
    if PLACEHOLDERS.iter().any(|name| company["name"] == *name) {
        gaps.push("still has Odoo's default name");
    }
    if is_empty("country_id") {
        gaps.push("has no country");
    }
    // Only a database with Invoicing has one of these fields.
    if is_empty("chart_template") || is_empty("chart_template_id") {
        gaps.push("has no chart of accounts");
    }
    gaps.iter()
        .map(|gap| format!("The company {} {gap}.", name_of(company)))
        .collect()
}
