mod changes;
mod present;

use odoo_client::condition::Condition;
use odoo_client::reads::{
    Generic, Query, Reading, {self},
};
use odoo_client::{Client, Object, domain, xml_ids};
use schemars::JsonSchema;
use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::present::present;
use super::foreign;
use crate::context::Context;
use crate::data::Sent;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::claim::Claim;
use crate::pipeline::evidence::Check;
use crate::project::audit::Outcome;
use crate::tools::tool::{Tool, field};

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
    /// In place of ids, such as base.view_partner_form.
    xml_id: Option<String>,
    /// For create and write: an object. For many new records, a list of them.
    values: Option<Value>,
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
    /// Needed for every method that is not a read.
    #[serde(default)]
    confirm_destructive: bool,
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
    const DESCRIPTION: &str = "Call an Odoo model. Reads: search_read, read, search, search_count, read_group, fields_get, name_search, \
        default_get; with xml_id, ref resolves it and get_combined_arch (ir.ui.view) gives a view with its inheritance applied. create, \
        write and unlink need the model in executeAllowlist, and sdd_checkpoint can undo them. Any other public method runs with no undo. \
        After INDETERMINATE, look before sending again. A postcondition with criteria is recorded as evidence.";
    const TEXT: &str = "reason";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let method = arguments.text("method")?;
        // A method that cannot be called is refused by `run`, which says why.
        if reads::is_read(&method) || !reads::is_callable(&method) {
            return Some(Effect::Nothing);
        }
        let model = arguments.text_or_empty("model");
        Some(Effect::Odoo(format!("{model}.{method}")))
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let (mut query, generic) = check(params)?;
        let is_read = reads::is_read(&params.method);
        if is_read && params.criteria.is_empty() {
            foreign::settle_access(cx)
        } else {
            foreign::settle(cx, None)
        }?;
        if params.model == odoo_client::companion::MODEL {
            refuse!(
                "The companion addon is called only by odoo_module, odoo_tests and odoo_errors."
            );
        }
        if !is_read {
            changes::check(cx, params)?;
        }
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
                refuse!(
                    "Precondition not met: expected {condition}, found {}. The call was not sent.",
                    seen.found
                );
            }
        }
        let named = params
            .xml_id
            .as_ref()
            .map(|xml_id| xml_ids::resolve(&client, xml_id, &params.context))
            .transpose()?;
        let ids = match &named {
            Some((model, id)) if *model != params.model && params.method != "ref" => {
                refuse!(
                    "That XML id names {model} {id}, not a record of {}.",
                    params.model
                )
            }
            Some((_, id)) => vec![*id],
            None => params.ids.clone(),
        };
        query.ids = &ids;
        let reading = match (generic, named) {
            (_, Some((model, id))) if params.method == "ref" => {
                json!({ "model": model, "id": id }).into()
            }
            (Some(method), _) => {
                reads::generic(&client, method, &query, &params.args, &params.kwargs)?
            }
            _ if is_read => reads::named(&client, &params.method, &query)?,
            _ => match changes::send(cx, &client, params, &ids)? {
                Sent::Done { result, notes } => Reading {
                    value: result,
                    total: None,
                    notes,
                },
                Sent::Unknown(why) => return Ok(indeterminate(params, &why)),
            },
        };
        let mut output = present(params, query.offset, reading);
        check_postcondition(cx, &client, params, claim, &mut output, is_read)?;
        Ok(output)
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        match error {
            Error::Odoo(failure) => Output {
                reason: format!("SERVER ERROR in {}.{}", params.model, params.method),
                result: cx.redactor.suspected(&failure.to_string()),
                ..Output::default()
            },
            other => Output {
                denied: true,
                reason: other.to_string(),
                ..Output::default()
            },
        }
    }

    fn outcome(output: &Output) -> Outcome {
        crate::tools::tool::failed_unless(
            !["POSTCONDITION", "INDETERMINATE"]
                .iter()
                .any(|word| output.reason.starts_with(word)),
        )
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

fn indeterminate(params: &Params, why: &str) -> Output {
    let reason = format!(
        "INDETERMINATE: {}.{} may or may not have run, or may still be running. {why} It is journaled as unknown. Do not send it again: \
         read the records first.",
        params.model, params.method
    );
    Output {
        reason,
        ..Output::default()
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
    let (offset, limit) = (
        whole("offset", params.offset)?.unwrap_or(0),
        whole("limit", params.limit)?,
    );
    if !regex!(r"^\w+(\.\w+)*$").is_match(&params.model) {
        refuse!(
            "{} is not a model's technical name, such as sale.order.",
            text::quote(&params.model, 80)
        );
    }
    if !reads::is_callable(method) {
        refuse!(
            "{} cannot be called: Odoo offers only public methods, in lower case.",
            text::quote(method, 80)
        );
    }
    let has_positionals = !params.args.is_empty() || !params.kwargs.is_empty();
    let generic = reads::GENERIC
        .iter()
        .find(|generic| generic.name == method)
        .filter(|_| has_positionals || !reads::NAMED.contains(&method));
    let takes: &[&str] = match (generic, method) {
        (
            Some(Generic {
                on_records: true, ..
            }),
            _,
        ) => &["ids", "xml_id", "args", "kwargs"],
        (Some(_), _) => &["args", "kwargs"],
        (None, "read") => &["ids", "xml_id", "fields"],
        (None, "ref") => &["xml_id"],
        (None, "get_combined_arch" | "unlink") => &["ids", "xml_id"],
        (None, "create") => &["values"],
        (None, "write") => &["ids", "xml_id", "values"],
        (None, "search") => &["domain", "order"],
        (None, "search_read") => &["domain", "fields", "order"],
        (None, "read_group") => &["domain", "fields", "groupby", "order"],
        (None, "fields_get") => &["fields", "attributes"],
        (None, "search_count") => &["domain"],
        (None, _) => &["ids", "xml_id", "args", "kwargs"],
    };
    let domain = params.domain.as_deref().unwrap_or_default();
    let given = [
        ("domain", !domain.is_empty()),
        ("ids", !params.ids.is_empty()),
        ("xml_id", params.xml_id.is_some()),
        ("values", params.values.is_some()),
        ("fields", !params.fields.is_empty()),
        ("groupby", !params.groupby.is_empty()),
        ("attributes", !params.attributes.is_empty()),
        ("order", params.order.is_some()),
        ("args", !params.args.is_empty()),
        ("kwargs", !params.kwargs.is_empty()),
    ];
    // A filter that is silently dropped would give an answer to another question.
    if let Some((name, _)) = given
        .iter()
        .find(|(name, is_given)| *is_given && !takes.contains(name))
    {
        refuse!(
            "{method} does not take {name} here. It takes {}.",
            takes.join(", ")
        );
    }
    let named = params.ids.len() + usize::from(params.xml_id.is_some());
    match method {
        _ if params.xml_id.is_some() && named > 1 => refuse!("Give ids or xml_id, not both."),
        "ref" if named == 0 => refuse!("ref needs xml_id."),
        "get_combined_arch" if named != 1 || params.model != "ir.ui.view" => {
            refuse!("get_combined_arch takes model ir.ui.view and one view, by xml_id or ids.")
        }
        "read" | "write" | "unlink" if named == 0 => {
            refuse!("{method} needs ids or xml_id. To find records, use search_read with a domain.")
        }
        _ => {}
    }
    if params.kwargs.contains_key("context") || params.kwargs.contains_key("ids") {
        refuse!("context and ids are parameters of their own, and do not go inside kwargs.");
    }
    domain::check(domain)?;
    params
        .precondition
        .iter()
        .chain(&params.postcondition)
        .try_for_each(Condition::check)?;
    if !params.criteria.is_empty() && params.postcondition.is_none() {
        refuse!("criteria need a postcondition: it is the check that is recorded.");
    }
    let Params {
        model,
        ids,
        fields,
        groupby,
        attributes,
        context,
        ..
    } = params;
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
    is_read: bool,
) -> Result<()> {
    let Some(condition) = &params.postcondition else {
        return Ok(());
    };
    let seen = match condition.evaluate(client, &params.model, &params.context) {
        Ok(seen) => seen,
        Err(fault) if is_read => {
            let why = format!("The postcondition could not be checked: {fault}");
            return Err(fault.explained(why).into());
        }
        Err(fault) => {
            output.reason = format!(
                "POSTCONDITION NOT CHECKED: {fault}\nThe call itself went through: {}",
                output.reason
            );
            return Ok(());
        }
    };
    output.reason = match (seen.holds, is_read) {
        (true, _) => format!("{}\nPostcondition met: {condition}.", output.reason),
        (false, true) => format!(
            "POSTCONDITION NOT MET: expected {condition}, found {}.",
            seen.found
        ),
        (false, false) => format!(
            "POSTCONDITION NOT MET: expected {condition}, found {}.\nThe call itself went through: {}",
            seen.found, output.reason
        ),
    };
    output
        .reason
        .extend(claim.map(|claim| format!("\n{}", claim.record(cx, Some(client), seen.holds))));
    Ok(())
}
