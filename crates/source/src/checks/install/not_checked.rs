//! The one finding that says what the other rules could not confirm.

use sdd_base::text;

use super::check::{At, Check};
use crate::addons::MANIFEST;
use crate::checks::rules;

rules! {
    /// The checker confirms a model, a field or an XML id from the source of the module that has
    /// it, or from a granted instance on which that module is installed. If it has neither, it does
    /// not guess: it lists the names here, and any of them may still stop the install. The packages
    /// under `external_dependencies` are always listed, because only the server knows them.
    ///
    /// # Example
    ///
    /// Neither the source of `sale` nor an instance is at hand:
    ///
    /// ```python
    /// class SaleOrder(models.Model):
    ///     _inherit = "sale.order"
    /// ```
    ///
    /// # Fix
    ///
    /// Give Odoo's source. For the `odoo-sdd` command that is `--odoo`. In the plugin, set
    /// `communityRepoPath`, and `enterpriseRepoPath` if you need it, or grant an instance. For
    /// what remains, install the module on a test database.
    pub NOT_CHECKED = Info "not-checked":
        "Names that neither source nor the instance could confirm.";
}

pub fn report_open_questions(check: &Check) {
    let questions = check.unanswered();
    let unread: Vec<_> = check.unread().collect();
    if questions.is_empty() && unread.is_empty() {
        return;
    }
    let what = if questions.is_empty() {
        "what it takes from its dependencies".to_owned()
    } else {
        text::list(&questions, 8)
    };
    let at = At::new(MANIFEST, 1);
    if unread.is_empty() {
        let hint = "Only an install shows these. Odoo's source in communityRepoPath answers more \
                    than an instance does.";
        check.report(NOT_CHECKED, at, format!("Not checked: {what}."), hint);
    } else {
        let modules = text::list(unread, 6);
        let message = format!(
            "Not checked: {what}. There is no source of {modules}, nor an instance that has it \
             installed."
        );
        let hint = "Set communityRepoPath (and enterpriseRepoPath) with odoo_config, or have the \
                    person grant an instance.";
        check.report(NOT_CHECKED, at, message, hint);
    }
}
