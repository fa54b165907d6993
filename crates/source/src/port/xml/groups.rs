//! Gives a group a privilege in the place of its category.

use odoo_facts::changes::Subject;
use odoo_facts::renames::HIDDEN_CATEGORIES;
use roxmltree::Node;

use super::markup;
use crate::port::edits::{Edits, insertion};
use crate::port::job::Job;

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    if job
        .trip
        .outdated(Subject::Field, "res.groups.category_id")
        .is_none()
    {
        return;
    }
    for record in markup::with_tag(root, "record") {
        if record.attribute("model") == Some("res.groups")
            && let Some(field) = markup::field(record, "category_id")
            && let Some(category) = field.attribute("ref")
            && markup::field(record, "privilege_id").is_none()
        {
            port_group(job, record, field, category, edits);
        }
    }
}

fn port_group(job: &Job, group: Node, field: Node, category: &str, edits: &mut Edits) {
    let full_id = job.full_id(category);
    if HIDDEN_CATEGORIES.contains(&full_id.as_str()) {
        let removal = edits.removal(field.range());
        edits.rewrite(
            vec![removal],
            "category_id removed: the group needs no privilege",
        );
        return;
    }
    let (Some(name), Some(reference)) = (
        markup::value_span(field, "name"),
        markup::value_span(field, "ref"),
    ) else {
        return;
    };
    let subject = full_id.rsplit('.').next().unwrap_or_default();
    let subject = subject
        .trim_start_matches("module_")
        .trim_start_matches("category_");
    let id = format!("res_groups_privilege_{subject}");
    let mut parts = vec![(name, "privilege_id".to_owned()), (reference, id.clone())];
    if job.privileges.borrow_mut().insert(id.clone()) {
        let start = group.range().start;
        let step = markup::step_in(group, edits);
        let label = job
            .name_of_record(&full_id)
            .map_or_else(|| label_of(subject), str::to_owned);
        let mut lines = vec![
            format!("<record id=\"{id}\" model=\"res.groups.privilege\">"),
            format!(
                "{step}<field name=\"name\">{}</field>",
                markup::escaped(&label)
            ),
        ];
        let is_renamed = job.trip.new_name(Subject::XmlId, &full_id).is_some();
        if is_renamed || !job.lacks_record(&full_id) {
            let category = markup::attribute("ref", category);
            lines.push(format!("{step}<field name=\"category_id\" {category}/>"));
        }
        lines.push("</record>".to_owned());
        let gap = markup::gap_before(start, edits);
        parts.push(insertion(start, lines.join(&gap) + &gap));
    } else if markup::field(group, "implied_ids").is_none() {
        let advice = "A user's form offers one group of each privilege. If this group is given \
            beside the others, make a privilege for it.";
        edits.leave(field.range().start, advice);
    }
    edits.rewrite(
        parts,
        format!("category_id → privilege_id, with the record {id}"),
    );
}

/// `Sales Teams` for `sales_teams`.
fn label_of(subject: &str) -> String {
    let capitalized = subject.split('_').map(|word| {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters).collect::<String>()
    });
    capitalized.collect::<Vec<_>>().join(" ")
}
