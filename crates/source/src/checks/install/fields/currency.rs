//! The currency of a Monetary field.

use super::declared::DeclaredField;
use crate::addons::python::Literal;
use crate::checks::install::check::Check;
use crate::checks::rules;

rules! {
    /// A `Monetary` field rounds and shows its amount in the currency of another field of the same
    /// model. That is the field which `currency_field` names, or else `currency_id` or
    /// `x_currency_id`. Odoo refuses the model if there is none.
    ///
    /// # Example
    ///
    /// ```python
    /// class Book(models.Model):
    ///     _name = "library.book"
    ///     price = fields.Monetary()
    /// ```
    ///
    /// # Fix
    ///
    /// Add the field, or name an existing one in `currency_field`:
    ///
    /// ```python
    /// currency_id = fields.Many2one("res.currency")
    /// ```
    CURRENCY = Error "field-currency": "A Monetary field without a currency field.";
}

pub fn check_currency<'a>(check: &Check<'a>, declared: &DeclaredField<'_, 'a>) {
    let DeclaredField { name, model, .. } = declared;
    let field = &declared.field;
    let given = field.get("currency_field");
    let currency = match given {
        Some(Literal::Text(given)) => given,
        None if !field.is_remote() => "currency_id",
        _ => return,
    };
    if !check.field(model, currency).is_missing() {
        return;
    }
    if given.is_none() && check.optional_field(model, "x_currency_id").is_some() {
        return;
    }
    let message = format!(
        "The Monetary field `{name}` needs the currency field `{currency}`, which {} does not \
         have.",
        model.name
    );
    let hint = "Add currency_id = fields.Many2one(\"res.currency\"), or set currency_field.";
    check.report(CURRENCY, declared.at, message, hint);
}
