use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Tool, field, page, review};
use crate::context::Context;
use crate::error::{Error, Result, refuse};
use crate::odoo::condition::Condition;
use crate::odoo::reads::{self, Generic, Query, Reading};
use crate::odoo::{Client, Object, domain};
use crate::pipeline::evidence::{Check, Claim};
use crate::project::audit::Outcome;
use crate::text::{self, regex};

/// The host copies a result several times on its one thread.
const MAX_RESULT_CHARS: usize = 500_000;

pub struct Execute;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    model: String,
    method: String,
    /// Such as [["state","=","sale"]].
    domain: Option<Vec<Value>>,
    #[serde(default)]
    ids: Vec<i64>,
    values: Option<Object>,
    /// For read_group, aggregates such as amount_total:sum.
    #[serde(default)]
    fields: Vec<String>,
    #[serde(default)]
    groupby: Vec<String>,
    /// For fields_get.
    #[serde(default)]
    attributes: Vec<String>,
    order: Option<String>,
    /// Default 10 for search_read; 0 for all.
    limit: Option<f64>,
    offset: Option<f64>,
    /// For other methods: the arguments after the ids.
    #[serde(default)]
    args: Vec<Value>,
    #[serde(default)]
    kwargs: Object,
    /// Such as lang, allowed_company_ids, active_test.
    #[serde(default)]
    context: Object,
    /// Counted on the same model first; the call is sent only if it holds.
    precondition: Option<Condition>,
    /// Counted on the same model afterwards.
    postcondition: Option<Condition>,
    /// Ids of rpc-layer criteria that the postcondition checks, such as AC1.
    #[serde(default)]
    criteria: Vec<String>,
    #[expect(dead_code, reason = "accepted on reads, as callers send it with every method")]
    confirm_destructive: Option<bool>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Output {
    denied: bool,
    reason: String,
    /// Compact JSON.
    result: String,
    /// How many rows match, on all pages.
    total: Option<u64>,
    /// What the model is shown in place of a long result.
    shown: Option<String>,
}

impl Tool for Execute {
    const NAME: &str = "odoo_execute";
    const DESCRIPTION: &str = "Read from Odoo: search_read, read, search, search_count, read_group, fields_get, name_search, default_get. \
        With a postcondition and criteria, the outcome is recorded as evidence. Methods that change data are refused.";
    const TEXT: &str = "reason";
    type Params = Params;
    type Output = Output;

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let (query, generic) = check(params)?;
        review::settle(cx, None)?;
        let check = |condition: &Condition| Check::Postcondition {
            model: params.model.clone(),
            condition: condition.clone(),
            context: params.context.clone(),
        };
        let claim = params
            .postcondition
            .as_ref()
            .map(|condition| Claim::prepare(cx, &params.criteria, check(condition)))
            .transpose()?
            .flatten();
        let client = cx.client()?;
        if let Some(condition) = &params.precondition {
            let seen = condition.evaluate(&client, &params.model, &params.context)?;
            if !seen.holds {
                refuse!("Precondition not met: expected {condition}, found {}. The call was not sent.", seen.found);
            }
        }
        let reading = match generic {
            Some(method) => reads::generic(&client, method, &query, &params.args, &params.kwargs)?,
            None => reads::named(&client, &params.method, &query)?,
        };
        let mut output = present(params, query.offset, reading);
        check_postcondition(cx, &client, params, claim, &mut output)?;
        Ok(output)
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        match error {
            Error::Odoo(text) => Output {
                reason: format!("SERVER ERROR in {}.{}", params.model, params.method),
                result: cx.redactor.suspected(text),
                ..Output::default()
            },
            other => Output { denied: true, reason: other.to_string(), ..Output::default() },
        }
    }

    fn outcome(output: &Output) -> Outcome {
        super::failed_unless(!output.reason.starts_with("POSTCONDITION NOT MET"))
    }

    fn text(result: &Value) -> String {
        match result["denied"].as_bool() {
            Some(true) => format!("[DENIED] {}", field(result, "reason")),
            _ => format!(
                "{}\n\n{}",
                field(result, "reason"),
                result["shown"].as_str().unwrap_or(field(result, "result"))
            ),
        }
    }
}

fn whole(name: &str, number: Option<f64>) -> Result<Option<u64>> {
    match number {
        Some(number) if number < 0.0 || number.fract() != 0.0 || number > f64::from(i32::MAX) => {
            refuse!("{name} must be a whole number from 0 on.")
        }
        _ => Ok(number.map(|number| number as u64)),
    }
}

/// Everything that can be checked without the server.
fn check(params: &Params) -> Result<(Query<'_>, Option<&'static Generic>)> {
    let method = params.method.as_str();
    let (offset, limit) = (whole("offset", params.offset)?.unwrap_or(0), whole("limit", params.limit)?);
    if !regex!(r"^\w+(\.\w+)*$").is_match(&params.model) {
        refuse!("{} is not a model's technical name, such as sale.order.", text::quote(&params.model, 80));
    }
    if !reads::is_callable(method) {
        refuse!("{} cannot be called: Odoo offers only public methods, in lower case.", text::quote(method, 80));
    }
    if !reads::is_read(method) {
        refuse!(
            "{method} may change data, and this release of the plugin only reads. Put the change in a module's data files, or ask the person to make it."
        );
    }
    let has_positionals = !params.args.is_empty() || !params.kwargs.is_empty();
    let generic = reads::GENERIC
        .iter()
        .find(|generic| generic.name == method)
        .filter(|_| has_positionals || !reads::NAMED.contains(&method));
    let takes: &[&str] = match (generic, method) {
        (Some(Generic { on_records: true, .. }), _) => &["ids", "args", "kwargs"],
        (Some(_), _) => &["args", "kwargs"],
        (None, "read") => &["ids", "fields"],
        (None, "search") => &["domain", "order"],
        (None, "search_read") => &["domain", "fields", "order"],
        (None, "read_group") => &["domain", "fields", "groupby", "order"],
        (None, "fields_get") => &["fields", "attributes"],
        (None, _) => &["domain"],
    };
    let domain = params.domain.as_deref().unwrap_or_default();
    let given = [
        ("domain", !domain.is_empty()),
        ("ids", !params.ids.is_empty()),
        ("values", params.values.is_some()),
        ("fields", !params.fields.is_empty()),
        ("groupby", !params.groupby.is_empty()),
        ("attributes", !params.attributes.is_empty()),
        ("order", params.order.is_some()),
        ("args", !params.args.is_empty()),
        ("kwargs", !params.kwargs.is_empty()),
    ];
    // A filter that is silently dropped would give an answer to another question.
    if let Some((name, _)) = given.iter().find(|(name, is_given)| *is_given && !takes.contains(name)) {
        refuse!("{method} does not take {name} here. It takes {}.", takes.join(", "));
    }
    if method == "read" && params.ids.is_empty() {
        refuse!("read needs ids. To find records, use search_read with a domain.");
    }
    if params.kwargs.contains_key("context") {
        refuse!("Pass the context as context, not inside kwargs.");
    }
    domain::check(domain)?;
    params.precondition.iter().chain(&params.postcondition).try_for_each(Condition::check)?;
    if !params.criteria.is_empty() && params.postcondition.is_none() {
        refuse!("criteria need a postcondition: it is the check that is recorded.");
    }
    let Params { model, ids, fields, groupby, attributes, context, .. } = params;
    Ok((
        Query {
            model,
            domain,
            ids,
            fields,
            groupby,
            attributes,
            order: params.order.as_deref(),
            limit,
            offset,
            context,
        },
        generic,
    ))
}

fn check_postcondition(
    cx: &Context,
    client: &Client,
    params: &Params,
    claim: Option<Claim>,
    output: &mut Output,
) -> Result<()> {
    let Some(condition) = &params.postcondition else { return Ok(()) };
    let seen = condition
        .evaluate(client, &params.model, &params.context)
        .map_err(|fault| Error::Odoo(format!("The postcondition could not be checked: {fault}")))?;
    output.reason = match seen.holds {
        true => format!("{}\nPostcondition met: {condition}.", output.reason),
        false => format!("POSTCONDITION NOT MET: expected {condition}, found {}.", seen.found),
    };
    output.reason.extend(claim.map(|claim| format!("\n{}", claim.record(cx, client.target(), seen.holds))));
    Ok(())
}

fn present(params: &Params, offset: u64, Reading { mut value, total, mut notes }: Reading) -> Output {
    let mut reason = format!("{}.{} OK", params.model, params.method);
    let mut result = value.to_string();
    if let Some(rows) = value.as_array_mut().filter(|_| result.len() > MAX_RESULT_CHARS) {
        rows.truncate(page::fitting(rows.iter().map(Value::to_string), MAX_RESULT_CHARS).len().max(1));
        notes.push(format!("The rows are too big for one result, which holds the first {}.", rows.len()));
        result = value.to_string();
    }
    if let (Some(total), Some(rows)) = (total, value.as_array()) {
        let end = offset + rows.len() as u64;
        reason += &format!(": {} of {total}", text::count(rows.len(), "row"));
        notes.extend((end < total).then(|| format!("More rows exist: call again with offset={end}.")));
    }
    reason.extend(notes.iter().map(|note| format!("\n- {note}")));
    let shown = (result.chars().count() > page::BUDGET).then(|| shorten(params, offset, &value));
    Output { denied: false, reason, result, total, shown }
}

fn shorten(params: &Params, offset: u64, value: &Value) -> String {
    let (rows, what): (Box<dyn Iterator<Item = String>>, _) = match value {
        Value::Object(fields) if params.method == "fields_get" => {
            (Box::new(fields.iter().skip(offset as usize).map(field_line)), "fields")
        }
        Value::Array(rows) => (Box::new(rows.iter().map(Value::to_string)), "rows"),
        other => {
            return format!(
                "{}\n[TRUNCATED: the value's result is whole.]",
                text::clip(&page::abridge(other).to_string(), page::BUDGET)
            );
        }
    };
    let all = value
        .as_array()
        .map(Vec::len)
        .or(value.as_object().map(|fields| fields.len().saturating_sub(offset as usize)))
        .unwrap_or(0);
    let rows = page::fitting(rows, page::BUDGET);
    let pages = matches!(params.method.as_str(), "search" | "search_read" | "read_group" | "fields_get");
    let rest = |shown: usize| {
        if pages { format!("call again with offset={}", offset + shown as u64) } else { "ask for fewer ids".to_owned() }
    };
    match (rows.len(), value.get(0)) {
        (0, Some(first)) => {
            let others = if all > 1 { format!(" For the other rows, {}.", rest(1)) } else { String::new() };
            format!(
                "{}\n[TRUNCATED: the first row alone is too big, so its long values are cut. Name fewer fields.{others}]",
                text::clip(&page::abridge(first).to_string(), page::BUDGET)
            )
        }
        (shown, _) if shown == all => rows.join("\n"),
        (shown, _) => format!(
            "{}\n[TRUNCATED: {shown} of these {all} {what} are shown. For the rest, {}, or name fewer fields.]",
            rows.join("\n"),
            rest(shown)
        ),
    }
}

/// `partner_id many2one(res.partner) "Customer" required`.
fn field_line((name, field): (&String, &Value)) -> String {
    let mut line = name.clone();
    line.extend(field["type"].as_str().map(|kind| format!(" {kind}")));
    line.extend(field["relation"].as_str().map(|model| format!("({model})")));
    let keys =
        |options: &Vec<Value>| text::list(options.iter().map(|option| option[0].to_string().replace('"', "")), 12);
    line.extend(field["selection"].as_array().map(|options| format!("({})", keys(options))));
    // A label that only repeats the name is not worth its space.
    let plain_name = name.trim_end_matches("_ids").trim_end_matches("_id").replace('_', " ");
    line.extend(
        field["string"]
            .as_str()
            .filter(|label| !label.eq_ignore_ascii_case(&plain_name))
            .map(|label| format!(" \"{label}\"")),
    );
    for (key, value) in field
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !matches!(key.as_str(), "type" | "relation" | "selection" | "string"))
    {
        match value {
            Value::Bool(false) | Value::Null => {}
            Value::Bool(true) => line += &format!(" {key}"),
            other => line += &format!(" {key}={}", text::clip(&other.to_string(), 200)),
        }
    }
    line
}
