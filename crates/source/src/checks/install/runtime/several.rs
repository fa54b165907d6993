//! Several records, used as if they were one.

use odoo_facts::FieldKind;

use super::site::Site;
use crate::addons::registry::Field;
use crate::addons::typing::{Access, Count, Manner};
use crate::checks::rules;

rules! {
    /// A field that is no relation can be read from one record only. With more, Odoo raises
    /// "Expected singleton". Such code works in a form and in a test with one line, and fails in a
    /// list or with two lines. This rule reports such a read from a One2many or Many2many, and from
    /// `self` in a compute method, in a constraint, or inside a loop over `self`.
    ///
    /// # Example
    ///
    /// ```python
    /// for order in self:
    ///     order.total = order.line_ids.amount
    /// ```
    ///
    /// # Fix
    ///
    /// Loop over the records, or use `mapped`: `sum(order.line_ids.mapped("amount"))`. If there is
    /// never more than one, say so with `ensure_one()` or `[:1]`.
    SEVERAL = Warn "several-records": "A field is read from several records as if from one.";
}

pub fn check_single_value(site: &Site, access: &Access, field: &Field) {
    let is_single_value = field
        .kind()
        .is_some_and(|kind| !FieldKind::is_relational(kind));
    if access.records.count != Count::Several
        || !matches!(access.manner, Manner::Read)
        || !is_single_value
        || site.knows_counts
    {
        return;
    }
    let records = site.source(&*access.attribute.value);
    let name = access.name();
    let message =
        format!("`{records}` can be several records, and `{name}` is read as if from one.");
    let hint = if access.records.is_self {
        format!("Loop with `for record in {records}`, and read record.{name}.")
    } else {
        format!("Loop over them, write mapped(\"{name}\"), or take the first with [:1].")
    };
    site.report(SEVERAL, site.at(&access.attribute.attr), message, hint);
}
