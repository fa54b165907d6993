//! Everything about the parameters that can be checked without the server.

use odoo_client::domain;
use odoo_client::reads::{self, Generic, Query};
use sdd_base::refuse;
use sdd_base::text::{self, regex};

use super::params::Params;
use crate::error::Result;

/// Parameters that fit their method, in the form that a read takes.
pub struct Checked<'a> {
    /// Its ids are those that were given, so an XML id is yet to be resolved.
    pub query: Query<'a>,
    /// The read method, if it is one that is called with `args` and `kwargs`.
    pub generic: Option<&'static Generic>,
}

pub fn parameters(params: &Params) -> Result<Checked<'_>> {
    let query = Query {
        offset: whole_number("offset", params.offset)?.unwrap_or(0),
        limit: whole_number("limit", params.limit)?,
        model: &params.model,
        domain: params.domain.as_deref().unwrap_or_default(),
        ids: params.ids(),
        fields: &params.fields,
        groupby: &params.groupby,
        attributes: &params.attributes,
        order: params.order.as_deref(),
        context: &params.context,
    };
    check_names(params)?;
    let generic = generic_read(params);
    refuse_unused(params, generic)?;
    check_records(params)?;
    check_trial(params)?;
    check_export(params)?;
    if params.kwargs.contains_key("context") || params.kwargs.contains_key("ids") {
        refuse!("context and ids are parameters of their own, and do not go inside kwargs.");
    }
    domain::check(query.domain)?;
    check_conditions(params)?;
    Ok(Checked { query, generic })
}

fn whole_number(name: &str, number: Option<f64>) -> Result<Option<u64>> {
    let Some(number) = number else {
        return Ok(None);
    };
    if number < 0.0 || number.fract() != 0.0 || number > f64::from(i32::MAX) {
        refuse!("{name} must be a whole number from 0 on.");
    }
    Ok(Some(number as u64))
}

fn check_names(params: &Params) -> Result<()> {
    if !regex!(r"^\w+(\.\w+)*$").is_match(&params.model) {
        refuse!(
            "{} is not a model's technical name, such as sale.order.",
            text::quote(&params.model, 80)
        );
    }
    if !reads::is_callable(&params.method) {
        refuse!(
            "{} cannot be called: Odoo offers only public methods, in lower case.",
            text::quote(&params.method, 80)
        );
    }
    Ok(())
}

/// A read such as `search` can be called either way. It is generic only if it is given arguments.
fn generic_read(params: &Params) -> Option<&'static Generic> {
    let method = params.method.as_str();
    let has_arguments = !params.args.is_empty() || !params.kwargs.is_empty();
    if reads::NAMED.contains(&method) && !has_arguments {
        return None;
    }
    reads::GENERIC.iter().find(|generic| generic.name == method)
}

/// A filter that is silently dropped would give an answer to another question.
fn refuse_unused(params: &Params, generic: Option<&Generic>) -> Result<()> {
    let method = &params.method;
    let taken = parameters_taken(method, generic);
    let given = [
        ("domain", params.has_domain()),
        ("ids", !params.ids().is_empty()),
        ("xml_id", params.xml_id.is_some()),
        ("values", params.values.is_some()),
        ("fields", !params.fields.is_empty()),
        ("groupby", !params.groupby.is_empty()),
        ("attributes", !params.attributes.is_empty()),
        ("order", params.order.is_some()),
        ("limit", params.limit.is_some_and(|limit| limit > 0.0)),
        ("offset", params.offset.is_some_and(|offset| offset > 0.0)),
        (
            "code",
            params.code.as_ref().is_some_and(|code| !code.is_empty()),
        ),
        ("args", !params.args.is_empty()),
        ("kwargs", !params.kwargs.is_empty()),
    ];
    for (name, is_given) in given {
        if is_given && !taken.contains(&name) {
            refuse!(
                "{method} does not take {name} here. It takes {}. Nothing was sent.",
                taken.join(", ")
            );
        }
    }
    Ok(())
}

fn parameters_taken(method: &str, generic: Option<&Generic>) -> &'static [&'static str] {
    match generic {
        Some(generic) if generic.on_records => &["ids", "xml_id", "args", "kwargs"],
        Some(_) => &["args", "kwargs"],
        None => match method {
            "read" => &["ids", "xml_id", "fields"],
            "ref" => &["xml_id"],
            "try" => &["ids", "xml_id", "code"],
            "get_combined_arch" => &["ids", "xml_id", "offset"],
            "unlink" => &["ids", "xml_id", "domain"],
            "create" => &["values"],
            "write" => &["ids", "xml_id", "domain", "values"],
            "search" => &["domain", "order", "limit", "offset"],
            "search_read" => &["domain", "fields", "order", "limit", "offset"],
            "read_group" => &["domain", "fields", "groupby", "order", "limit", "offset"],
            "fields_get" => &["fields", "attributes", "offset"],
            "search_count" => &["domain"],
            _ => &["ids", "xml_id", "args", "kwargs"],
        },
    }
}

/// Checks that the call names as many records as its method needs.
fn check_records(params: &Params) -> Result<()> {
    let count = match params.xml_id {
        Some(_) if !params.ids().is_empty() => refuse!("Give ids or xml_id, not both."),
        Some(_) => 1,
        None => params.ids().len(),
    };
    let method = params.method.as_str();
    match method {
        "ref" if count == 0 => refuse!("ref needs xml_id."),
        "get_combined_arch" if count != 1 || params.model != "ir.ui.view" => {
            refuse!("get_combined_arch takes model ir.ui.view and one view, by xml_id or ids.")
        }
        "write" | "unlink" if params.has_domain() == (count > 0) => {
            refuse!("{method} needs ids or xml_id, or else a domain that is not empty.")
        }
        "read" if count == 0 => {
            refuse!("{method} needs ids or xml_id. To find records, use search_read with a domain.")
        }
        _ => Ok(()),
    }
}

fn check_trial(params: &Params) -> Result<()> {
    let is_trial = params.is_trial();
    if is_trial
        && params
            .code
            .as_ref()
            .is_none_or(|code| code.trim().is_empty())
    {
        refuse!("try needs code, such as: result = records.mapped('name')");
    }
    if params.login().is_some() && !is_trial && !params.is_read() {
        refuse!(
            "as_user is for reads and for try. To see what {} does for that user, call it in try.",
            params.method
        );
    }
    let has_condition = params.precondition.is_some() || params.postcondition.is_some();
    if has_condition && (is_trial || params.login().is_some()) {
        refuse!(
            "try and as_user take no precondition or postcondition, and so prove no criterion. Write a test for that."
        );
    }
    Ok(())
}

fn check_export(params: &Params) -> Result<()> {
    let gives_rows = matches!(
        params.method.as_str(),
        "search_read" | "read" | "read_group"
    );
    if params.export_path().is_some() && (!gives_rows || generic_read(params).is_some()) {
        refuse!("export_to is for search_read, read and read_group, without args or kwargs.");
    }
    Ok(())
}

fn check_conditions(params: &Params) -> Result<()> {
    if let Some(precondition) = &params.precondition {
        precondition.check()?;
    }
    if let Some(postcondition) = &params.postcondition {
        postcondition.check()?;
    } else if !params.criteria.is_empty() {
        refuse!("criteria need a postcondition: it is the check that is recorded.");
    }
    Ok(())
}
