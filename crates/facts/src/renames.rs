//! The part of the version table that only a port reads, and the questions that a port asks.
//!
//! A name stands either here or in [`CHANGES`]. The checks take a name in `CHANGES` for missing
//! outside its versions. A name here may linger as deprecated, or be brought back by an addon.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::changes::Subject::{Argument, Field, Markup, Member, Method, Model, Name, Value, XmlId};
use crate::changes::{CHANGES, Change, SAVEPOINT_CASE, Subject, Versions};
use crate::changes::{between, row, since, until};

/// The chatter is written as `<chatter/>`.
pub const CHATTER_TAG: Versions = since(18);
/// A module's `index.html` may start with an XML declaration. Later, that stops the install.
pub const DECLARED_DESCRIPTIONS: Versions = until(18);
/// `search` takes `count`.
pub const SEARCH_COUNTS: Versions = until(16);
/// `safe_eval` takes one `context`, where it took globals, locals and `nocopy`.
pub const SAFE_EVAL_CONTEXT: Versions = since(19);
/// `_search` is called with keywords that it did not have, such as `active_test`.
pub const SEARCH_TAKES_OPTIONS: Versions = since(19);
/// The version that Odoo gives a module whose manifest has none.
pub const DEFAULT_MODULE_VERSION: &str = "1.0";

/// A new name that ends in `.*` is the module in which the name is now.
#[rustfmt::skip]
pub const RENAMES: &[Change] = &[
    row(Markup, "t-name=kanban-menu", until(18),
        "Name the template `menu`.").to("menu"),
    row(Markup, "kanban_image", until(18),
        "Write <field name=\"image_128\" widget=\"image\"/>."),
    row(Markup, "kanban_color kanban_getcolor kanban_getcolorname", until(18),
        "Set highlight_color=\"color\" on <kanban>."),

    row(Method, "_cr", until(18), "Write env.cr.").to("env.cr"),
    row(Method, "_uid", until(18), "Write env.uid.").to("env.uid"),
    row(Method, "_context", until(18), "Write env.context.").to("env.context"),
    row(Method, "get_xml_id", until(16), "Call get_external_id.").to("get_external_id"),
    row(Method, "clear_caches", until(16),
        "Call env.registry.clear_cache.").to("env.registry.clear_all_caches"),
    row(Method, "user_has_groups", until(17),
        "Call env.user.has_groups.").to("env.user.has_groups"),
    row(Method, "_filter_access_rules _filter_access_rules_python", until(17),
        "Call _filtered_access, or override _check_access.").to("_filtered_access"),
    row(Method, "_check_m2m_recursion", until(17),
        "Call _has_cycle, whose result is the opposite."),
    row(Method, "flush", until(15),
        "Call flush_model, flush_recordset or env.flush_all."),
    row(Method, "invalidate_cache refresh", until(15),
        "Call invalidate_model, invalidate_recordset or env.invalidate_all."),

    row(Method, "ir.mail_server.connect fetchmail.server.connect", until(18),
        "Write _connect__.").to("_connect__"),
    row(Method, "ir.mail_server.build_email", until(18),
        "Write _build_email__.").to("_build_email__"),
    row(Method, "ir.mail_server._prepare_email_message", until(18),
        "Write _prepare_email_message__.").to("_prepare_email_message__"),
    row(Method, "ir.mail_server._smtp_login", until(18),
        "Write _smtp_login__.").to("_smtp_login__"),
    row(Method, "fetchmail.server._imap_login", until(18),
        "Write _imap_login__.").to("_imap_login__"),
    row(Method, "res.partner._commercial_sync_to_children", until(18),
        "Write _commercial_sync_to_descendants.").to("_commercial_sync_to_descendants"),
    row(Method, "discuss.channel.create_group", until(18),
        "Write _create_group.").to("_create_group"),
    row(Method, "ir.http.get_translations_for_webclient", until(18),
        "Write _get_translations_for_webclient.").to("_get_translations_for_webclient"),
    row(Method, "ir.ui.view._postprocess_tag_tree", until(17),
        "Write _postprocess_tag_list.").to("_postprocess_tag_list"),

    row(Member, "_get_default_tree_view", until(17),
        "Write _get_default_list_view."),
    row(Member, "read_group", until(18),
        "Use _read_group, which gives tuples. The web client calls formatted_read_group."),
    row(Member, "_where_calc _apply_ir_rules", until(18),
        "Use _search, which takes `bypass_access`."),
    row(Member, "_setup_base _setup_fields _setup_complete _prepare_setup _build_model _add_field",
        until(18),
        "Models are set up by the functions of odoo.orm.model_classes."),
    row(Member, "_patch_method _revert_method", until(16),
        "Set the attribute on the model's class, or in a test call self.patch."),
    row(Member, "fields_get_keys", until(16),
        "Use _fields."),

    row(Argument, "search(args) search_count(args) _search(args)", until(15),
        "Write `domain`.").to("domain"),
    row(Argument, "name_search(args)", until(18),
        "Write `domain`.").to("domain"),
    row(Argument, "default_get(fields_list)", until(18),
        "Write `fields`.").to("fields"),
    row(Argument, "search(count) _search(count)", SEARCH_COUNTS,
        "Remove it. Counting is done by search_count."),
    row(Argument, "_search(access_rights_uid)", until(17),
        "Remove it, and pass on **kwargs."),

    row(Name, "odoo.tests.common.SavepointCase odoo.tests.SavepointCase", SAVEPOINT_CASE,
        "Use TransactionCase.").to("odoo.tests.TransactionCase"),
    row(Name, "odoo.tests.common.HttpSavepointCase odoo.tests.HttpSavepointCase", SAVEPOINT_CASE,
        "Use HttpCase.").to("odoo.tests.HttpCase"),
    row(Name, "odoo.tests.common.Form", until(17),
        "Import it from odoo.tests.").to("odoo.tests.*"),
    row(Name, "odoo.models.api odoo.models.fields odoo.models.tools odoo.models._ \
         odoo.models.SUPERUSER_ID odoo.models.Command",
        until(18),
        "Import it from odoo.").to("odoo.*"),
    row(Name, "odoo.models.UserError odoo.models.ValidationError odoo.models.AccessError",
        until(18),
        "Import it from odoo.exceptions.").to("odoo.exceptions.*"),
    row(Name, "odoo.fields.date odoo.fields.datetime", until(18),
        "Import it from datetime.").to("datetime.*"),
    row(Name, "odoo.osv.expression", until(18),
        "It still works, with a warning. Use odoo.fields.Domain, which is not a list."),
    row(Name, "odoo.tools.lazy_property odoo.tools.func.lazy_property", until(18),
        "Use functools.cached_property."),
    row(Name,
        "odoo.tools.image_data_uri odoo.tools.image_to_base64 odoo.tools.base64_to_image \
         odoo.tools.binary_to_image odoo.tools.ImageProcess odoo.tools.is_image_size_above \
         odoo.tools.image_guess_size_from_field_name odoo.tools.hex_to_rgb odoo.tools.rgb_to_hex \
         odoo.tools.average_dominant_color odoo.tools.get_lightness odoo.tools.get_saturation",
        until(17),
        "Import it from odoo.tools.image.").to("odoo.tools.image.*"),
    row(Name, "odoo.tools.image_process", until(18),
        "Import it from odoo.tools.image.").to("odoo.tools.image.*"),
    row(Name,
        "odoo.tools.email_split_and_format odoo.tools.email_split_tuples odoo.tools.email_re \
         odoo.tools.email_escape_char odoo.tools.append_content_to_html odoo.tools.html_keep_url \
         odoo.tools.prepend_html_content odoo.tools.decode_message_header odoo.tools.validate_url \
         odoo.tools.generate_tracking_message_id odoo.tools.html_to_inner_content \
         odoo.tools.url_domain_extract odoo.tools.mail_header_msgid_re",
        until(17),
        "Import it from odoo.tools.mail.").to("odoo.tools.mail.*"),
    row(Name,
        "odoo.tools.table_exists odoo.tools.column_exists odoo.tools.create_column \
         odoo.tools.rename_column odoo.tools.convert_column odoo.tools.table_columns \
         odoo.tools.table_kind odoo.tools.add_constraint odoo.tools.drop_constraint \
         odoo.tools.constraint_definition odoo.tools.drop_index odoo.tools.set_not_null \
         odoo.tools.drop_not_null odoo.tools.existing_tables",
        until(17),
        "Import it from odoo.tools.sql.").to("odoo.tools.sql.*"),
    row(Name, "odoo.tools.create_unique_index", until(18),
        "Import it from odoo.tools.sql.").to("odoo.tools.sql.*"),
    row(Name, "odoo.tools.start_of odoo.tools.end_of odoo.tools.subtract", until(17),
        "Import it from odoo.tools.date_utils.").to("odoo.tools.date_utils.*"),
    row(Name,
        "odoo.tools.date_range odoo.tools.get_month odoo.tools.get_quarter \
         odoo.tools.get_quarter_number odoo.tools.get_fiscal_year odoo.tools.get_timedelta",
        until(18),
        "Import it from odoo.tools.date_utils.").to("odoo.tools.date_utils.*"),
    row(Name,
        "odoo.tools.find_pg_tool odoo.tools.exec_pg_environ odoo.tools.scan_languages \
         odoo.tools.flatten odoo.tools.get_diff odoo.tools.format_decimalized_number",
        until(17),
        "Import it from odoo.tools.misc.").to("odoo.tools.misc.*"),
    row(Name, "odoo.tools.check_barcode_encoding", until(18),
        "Import it from odoo.tools.barcode.").to("odoo.tools.barcode.*"),
    row(Name, "odoo.tools.date_utils.json_default", until(17),
        "Import it from odoo.tools.").to("odoo.tools.*"),
    row(Name,
        "odoo.addons.http_routing.models.ir_http.slug \
         odoo.addons.http_routing.models.ir_http.unslug \
         odoo.addons.http_routing.models.ir_http.slugify",
        until(17),
        "Call _slug, _unslug or _slugify on env['ir.http']."),
    row(Name, "odoo.addons.website.tools.MockRequest", until(18),
        "Import it from odoo.addons.http_routing.tests.common.")
        .to("odoo.addons.http_routing.tests.common.*"),
    row(Name, "odoo.addons.base.models.res_users.Users", until(18),
        "Write ResUsers.").to("odoo.addons.base.models.res_users.ResUsers"),
    row(Name, "odoo.addons.base.models.res_partner.Partner", until(18),
        "Write ResPartner.").to("odoo.addons.base.models.res_partner.ResPartner"),
    row(Name,
        "odoo.addons.base.models.res_users.name_boolean_group \
         odoo.addons.base.models.res_users.name_selection_groups \
         odoo.addons.base.models.res_users.is_reified_group",
        until(18),
        "A user has no field for each group. Use group_ids."),

    row(Model, "stock.location.route", until(15), "Write stock.route.").to("stock.route"),
    row(Model, "payment.acquirer", until(15), "Write payment.provider.").to("payment.provider"),
    row(Model, "mail.channel.member", between(16, 16),
        "Write discuss.channel.member.").to("discuss.channel.member"),
    row(Model, "mail.wizard.invite", until(18), "Use mail.followers.edit."),
    row(Model, "mail.resend.message mail.resend.partner", until(18), "Odoo has no such wizard."),
    row(Model, "account.account.type", until(15), "Use the selection account_type."),
    row(Model, "account.analytic.tag", until(15), "Use analytic_distribution."),
    row(Model, "hr.employee.base", until(18), "Extend hr.employee and hr.employee.public."),

    row(Field, "ir.cron.groups_id", until(18), "Write group_ids.").to("group_ids"),
    row(Field, "res.groups.trans_implied_ids", until(18),
        "Use all_implied_ids, which holds the group itself too."),
    row(Field, "ir.filters.user_id", until(18), "Use user_ids, a Many2many."),
    row(Field, "res.company.mobile res.users.mobile crm.lead.mobile", until(18), "Write phone."),
    row(Field, "product.supplierinfo.name", until(15), "Write partner_id.").to("partner_id"),
    row(Field, "product.supplierinfo.product_uom", until(18),
        "Write product_uom_id.").to("product_uom_id"),
    row(Field, "product.product.detailed_type", between(15, 17), "Write type.").to("type"),
    row(Field, "product.product.uom_po_id", until(18),
        "The purchase unit is on the vendor's price line."),
    row(Field, "uom.uom.category_id uom.uom.uom_type uom.uom.factor_inv", until(18),
        "Units form a tree through relative_uom_id and relative_factor."),
    row(Field, "purchase.order.notes", until(18), "Write note.").to("note"),
    row(Field, "sale.order.line.route_id", until(18), "Use route_ids, a Many2many."),
    row(Field, "stock.picking.move_lines", until(15), "Write move_ids.").to("move_ids"),
    row(Field, "stock.picking.move_ids_without_package", until(18),
        "Write move_ids.").to("move_ids"),
    row(Field, "stock.picking.move_line_ids_without_package", until(18),
        "Write move_line_ids.").to("move_line_ids"),
    row(Field, "stock.move.quantity_done stock.move.line.qty_done", until(16),
        "Use quantity, and set picked."),
    row(Field, "stock.move.name", until(18), "Remove it, or write description_picking."),
    row(Field, "mrp.production.date_planned_start", until(16), "Use date_start."),
    row(Field, "mrp.production.date_planned_finished", until(16), "Use date_finished."),
    row(Field, "account.move.payment_id", until(17),
        "Write origin_payment_id.").to("origin_payment_id"),
    row(Field, "account.move.reversal_move_id", until(17),
        "Write reversal_move_ids.").to("reversal_move_ids"),
    row(Field, "account.account.company_id", until(17), "Use company_ids, a Many2many."),
    row(Field, "account.account.deprecated", until(18), "Use active, which is the opposite."),
    row(Field, "account.account.user_type_id", until(15), "Use the selection account_type."),
    row(Field, "project.project.analytic_account_id", until(17),
        "Write account_id.").to("account_id"),
    row(Field, "project.task.planned_hours", until(16),
        "Write allocated_hours.").to("allocated_hours"),
    row(Field, "project.task.user_id", until(14), "Use user_ids, a Many2many."),
    row(Field, "crm.lead.lost_reason", until(15), "Write lost_reason_id.").to("lost_reason_id"),
    row(Field, "hr.employee.address_home_id", until(16),
        "Use work_contact_id, or the private_ fields of the employee."),
    row(Field, "mail.template.report_template mail.template.report_name", until(16),
        "Use report_template_ids, a Many2many. The report names the file."),

    row(Value, "res.partner.type=private", until(16), "Write other."),

    row(XmlId, "product.decimal_product_uom", until(18),
        "Write uom.decimal_product_uom.").to("uom.decimal_product_uom"),
    row(XmlId, "product.group_sale_pricelist", until(17),
        "Write product.group_product_pricelist.").to("product.group_product_pricelist"),
    row(XmlId, "product.cat_expense", until(18),
        "Write product.product_category_expenses.").to("product.product_category_expenses"),
    row(XmlId, "product.product_category_all", until(18),
        "Categories have no common root. Use product.product_category_goods, or make one."),
    row(XmlId, "base.module_category_inventory base.module_category_manufacturing", until(18),
        "Write base.module_category_supply_chain.").to("base.module_category_supply_chain"),
    row(XmlId, "base.default_user", until(18),
        "New users get the groups that base.default_user_group implies."),
];

/// The precision of quantities: its old name, the versions that have that, and its new name.
pub const UNIT_PRECISION: (&str, Versions, &str) =
    ("Product Unit of Measure", until(18), "Product Unit");

/// The categories whose groups were not offered on a user's form, and so need no privilege.
pub const HIDDEN_CATEGORIES: [&str; 2] = [
    "base.module_category_hidden",
    "base.module_category_usability",
];

/// The ways to write a filter's `default_period` before and with `RELATIVE_PERIODS`.
pub const PERIODS: [(&str, &str); 6] = [
    ("this_month", "month"),
    ("last_month", "month-1"),
    ("antepenultimate_month", "month-2"),
    ("this_year", "year"),
    ("last_year", "year-1"),
    ("antepenultimate_year", "year-2"),
];

/// These old fields held implied memberships too. The fields that took their place do not, so a
/// read needs another one.
pub fn name_for_reading(old_field: &str) -> Option<&'static str> {
    match old_field {
        "res.users.groups_id" => Some("all_group_ids"),
        "res.groups.users" => Some("all_user_ids"),
        _ => None,
    }
}

/// Where a much used field leads, for when Odoo's own source is not at hand.
pub fn usual_comodel(model: &str, field: &str) -> Option<&'static str> {
    Some(match (model, field) {
        (_, "create_uid" | "write_uid") => "res.users",
        ("res.partner" | "res.company", "user_ids") | ("res.groups", "users") => "res.users",
        ("res.users", "groups_id") | ("res.groups", "implied_ids") => "res.groups",
        ("res.users" | "res.company" | "sale.order", "partner_id") => "res.partner",
        ("sale.order", "order_line") => "sale.order.line",
        ("purchase.order", "order_line") => "purchase.order.line",
        ("product.template" | "product.product", "seller_ids") => "product.supplierinfo",
        ("product.product", "product_tmpl_id") => "product.template",
        ("ir.actions.act_window", "view_ids") => "ir.actions.act_window.view",
        _ => return None,
    })
}

fn all_rows() -> impl Iterator<Item = &'static Change> {
    CHANGES.iter().chain(RENAMES)
}

/// The rows of both tables under each of their names.
static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Change>>> = LazyLock::new(|| {
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for change in all_rows() {
        for name in change.names.split_whitespace() {
            index.entry(name).or_default().push(change);
        }
    }
    index
});

/// The way from the version for which a module was written to the one that it is ported to.
#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub from: u32,
    pub to: u32,
}

impl Trip {
    /// Whether something holds at the end.
    pub fn has(self, versions: Versions) -> bool {
        versions.has(self.to)
    }

    /// Whether something holds on the way, and no longer at the end.
    pub fn leaves(self, versions: Versions) -> bool {
        !self.has(versions) && (self.from..self.to).any(|version| versions.has(version))
    }

    /// Whether something holds at the end, and did not at the start.
    pub fn enters(self, versions: Versions) -> bool {
        self.has(versions) && !versions.has(self.from)
    }

    /// The row of a name that only earlier versions than the last have.
    pub fn outdated(self, subject: Subject, name: &str) -> Option<&'static Change> {
        let mut rows = BY_NAME.get(name)?.iter().copied();
        let change = rows.find(|change| change.subject == subject)?;
        let from_the_start = Self { from: 0, ..self };
        from_the_start.leaves(change.versions).then_some(change)
    }

    /// What to write for an outdated name, if the name is all that changed.
    pub fn new_name(self, subject: Subject, name: &str) -> Option<&'static str> {
        let change = self.outdated(subject, name)?;
        // If such a name was gone at the start already, an addon must have brought it back.
        let is_addons_to_give = matches!(subject, Field | Model | XmlId | Subject::Module);
        if is_addons_to_give && !self.leaves(change.versions) {
            return None;
        }
        change.new_name
    }

    /// Each field that is renamed on the way, as its model and its old name.
    pub fn renamed_fields(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        all_rows()
            .filter(move |change| change.subject == Field && self.leaves(change.versions))
            .filter(|change| change.new_name.is_some())
            .flat_map(|change| change.names.split_whitespace())
            .filter_map(|name| name.rsplit_once('.'))
    }

    /// A model whose method of this name is renamed, and the new name.
    pub fn renamed_method(self, name: &str) -> Option<(&'static str, &'static str)> {
        let rows = RENAMES.iter().filter(|change| change.subject == Method);
        rows.filter(|change| self.leaves(change.versions))
            .find_map(|change| {
                let mut names = change
                    .names
                    .split_whitespace()
                    .filter_map(|one| one.rsplit_once('.'));
                let (model, _) = names.find(|(_, method)| *method == name)?;
                Some((model, change.new_name?))
            })
    }

    /// Each model that is renamed on the way, as its old and its new name.
    pub fn renamed_models(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        all_rows()
            .filter(move |change| change.subject == Model && self.leaves(change.versions))
            .filter_map(|change| Some((change.names, change.new_name?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_stands_in_one_row() {
        for (name, rows) in BY_NAME.iter() {
            for (index, change) in rows.iter().enumerate() {
                let mut earlier = rows[..index].iter();
                assert!(earlier.all(|row| row.subject != change.subject), "{name}");
            }
        }
    }

    #[test]
    fn a_field_is_renamed_only_on_a_trip_past_its_last_version() {
        let renamed = |from, to| Trip { from, to }.new_name(Field, "stock.picking.move_lines");
        assert_eq!(renamed(14, 15), None);
        assert_eq!(renamed(14, 19), Some("move_ids"));
        assert_eq!(renamed(17, 19), None);
    }
}
