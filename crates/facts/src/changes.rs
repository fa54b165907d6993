//! What differs between Odoo's versions for the author of a module, from 14 to 20.

use std::fmt;

pub const OLDEST: u32 = 14;
pub const NEWEST: u32 = 20;
/// What is assumed when nothing names a version.
pub const CURRENT: u32 = 19;

/// The major version in what people type for one: `19`, `19.0`, `v19`, `Odoo 19`, `saas~19.1+e`.
/// `None` unless it is from [`OLDEST`] to [`NEWEST`].
pub fn parse_major(typed: &str) -> Option<u32> {
    let spelling =
        sdd_base::regex!(r"(?i)^\s*(?:odoo\s*|v|saas[~-])?(\d\d)(?:\.\d+)*(?:[+-]\w+|e)?\s*$");
    let major = spelling.captures(typed)?[1].parse().ok()?;
    (OLDEST..=NEWEST).contains(&major).then_some(major)
}

/// The first and the last version of which something holds.
#[derive(Clone, Copy, Debug)]
pub struct Versions(u32, u32);

impl Versions {
    pub const fn has(self, version: u32) -> bool {
        self.0 <= version && version <= self.1
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self(0, last) => write!(f, "up to Odoo {last}"),
            Self(first, u32::MAX) => write!(f, "from Odoo {first} on"),
            Self(first, last) if first == last => write!(f, "in Odoo {first}"),
            Self(first, last) => write!(f, "in Odoo {first} to {last}"),
        }
    }
}

pub const fn since(first: u32) -> Versions {
    Versions(first, u32::MAX)
}

pub const fn until(last: u32) -> Versions {
    Versions(0, last)
}

/// A class without `_name` takes it from its own name.
pub const NAME_FROM_CLASS: Versions = since(19);
/// A record with another module's id is refused unless that id exists.
pub const FOREIGN_IDS_MUST_EXIST: Versions = since(19);
pub const LAST_UPDATE: Versions = until(16);
/// Mistakes in field definitions that older versions pass over are refused.
pub const STRICT_FIELDS: Versions = since(19);
/// `attrs` and `states` in views. Later, `invisible` and the like hold Python expressions.
pub const ATTRS: Versions = until(16);
/// A field that a modifier, a domain or a context uses must itself be in the view.
pub const USED_FIELDS_IN_VIEW: Versions = until(17);
/// An extension view may not carry groups.
pub const NO_GROUPS_ON_EXTENSIONS: Versions = since(16);
pub const JSONRPC_ROUTES: Versions = since(19);
/// The domain of a record rule is tried when the rule is saved.
pub const RULES_ARE_TRIED: Versions = since(16);
/// `active_id` and its like may stand in a view's expressions.
pub const ACTIVE_ID_IN_VIEWS: Versions = until(17);
/// `<report>` and `<act_window>`. Later versions pass over them.
pub const SHORTCUT_TAGS: Versions = until(16);
/// `create` is given a list even under `@api.model`.
pub const CREATE_TAKES_LIST: Versions = since(19);
pub const OWL_VIEWS: Versions = since(16);
pub const HOOKS_TAKE_ENV: Versions = since(17);
/// The manifest's version must start with the series, or leave it out.
pub const STRICT_MANIFEST_VERSION: Versions = since(17);
pub const ASSETS_IN_MANIFEST: Versions = since(15);
/// `auth='bearer'` routes need `bearer_scope`.
pub const BEARER_SCOPE: Versions = since(20);
/// `ir.access` in place of `ir.model.access` and `ir.rule`.
pub const IR_ACCESS: Versions = since(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Module,
    Model,
    /// As `model.field`.
    Field,
    Method,
    XmlId,
    /// A dotted path in Python.
    Name,
    /// Of a selection, as `model.field=value`.
    Value,
    /// An attribute or a method of a model's class that Odoo reads.
    Member,
    /// An argument of a field.
    Argument,
    /// A tag as `<tag>`, an attribute as `tag@name` or `@name`, a template as `t-name=name`.
    Markup,
    ManifestKey,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::XmlId => f.write_str("XML id"),
            Self::ManifestKey => f.write_str("manifest key"),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// Names separated by blanks, the versions that have them, and what to write in the others.
pub struct Change(
    pub Subject,
    pub &'static str,
    pub Versions,
    pub &'static str,
);

use Subject::{Argument, Field, ManifestKey, Markup, Member, Model, Module, Name, Value, XmlId};

#[rustfmt::skip]
pub const CHANGES: &[Change] = &[
    Change(Markup, "@attrs @states", ATTRS, "Write the condition as Python: invisible=\"state != 'draft'\"."),
    Change(Markup, "<tree>", until(17), "Write <list>, in xpaths too."),
    Change(Markup, "<list>", since(18), "Write <tree>, in xpaths too."),
    Change(Markup, "<chatter>", since(18), "Write <div class=\"oe_chatter\"> with the message fields."),
    Change(Markup, "<report> <act_window>", SHORTCUT_TAGS, "Write a <record> of ir.actions.report or ir.actions.act_window."),
    Change(Markup, "<asset>", since(19), "List the file under `assets` in the manifest."),
    Change(Markup, "group@expand group@string", until(18), "In a search view, write a plain <group>."),
    Change(Markup, "t-name=kanban-box", until(18), "Name the template `card`."),
    Change(Markup, "t-name=card", since(18), "Name the template `kanban-box`."),
    Change(ManifestKey, "qweb", until(14), "List the templates in a bundle under `assets`."),
    Change(ManifestKey, "assets", ASSETS_IN_MANIFEST, "Extend the bundle's template, such as web.assets_backend, in XML."),
    Change(Member, "_sql_constraints", until(18), "Write `_name_unique = models.Constraint('unique(name)', 'Message')`."),
    Change(Member, "name_get", until(16), "Override `_compute_display_name`."),
    Change(Member, "_name_search", until(17), "Override `_search_display_name`, or set `_rec_names_search`."),
    Change(Member, "fields_view_get _fields_view_get", until(15), "Override `get_view` or `_get_view`."),
    Change(Member, "_constraints", until(13), "Write a method with @api.constrains."),
    Change(Argument, "states", ATTRS, "Put the condition in the view: readonly=\"state != 'draft'\"."),
    Change(Argument, "track_visibility", until(12), "Write tracking=True."),
    Change(Argument, "digits_compute select oldname", until(12), "Write `digits` or `index`; rename a column in a migration script."),
    Change(Argument, "group_operator", until(17), "Write `aggregator`."),
    Change(Argument, "auto_join", until(18), "Write `bypass_search_access`."),
    Change(Name, "odoo.api.multi odoo.api.one odoo.api.cr odoo.api.model_cr", until(12), "Remove the decorator, and loop over `self`."),
    Change(Name, "odoo.api.ondelete", since(15), "Override `unlink`."),
    Change(Name, "odoo.fields.Json odoo.fields.Properties odoo.fields.PropertiesDefinition", since(16), "Keep JSON in a Text field."),
    Change(Name, "odoo.api.returns", until(18), "Remove the decorator."),
    Change(Name, "odoo.registry", until(18), "Write `from odoo.modules.registry import Registry`."),
    Change(Name, "odoo.exceptions.Warning odoo.exceptions.except_orm", until(16), "Raise UserError."),
    Change(Name, "odoo.modules.get_module_resource odoo.modules.module.get_module_resource odoo.modules.get_resource_path \
        odoo.modules.module.get_resource_path", until(18), "Write `odoo.tools.file_path('module/path')`."),
    Change(Name, "odoo.models.NewId", until(18), "Write `odoo.api.NewId`."),
    Change(Name, "odoo.fields.first", until(18), "Write `records[:1]`."),
    Change(Name, "odoo.fields.Command odoo.Command", since(15), "Write tuples such as (0, 0, values)."),
    Change(Name, "odoo.fields.Domain", since(19), "Use `odoo.osv.expression`."),
    Change(Name, "odoo.models.Constraint odoo.models.Index odoo.models.UniqueIndex", since(19), "Write `_sql_constraints`."),
    Change(Name, "odoo.tools.SQL", since(17), "Pass parameters to `cr.execute`."),
    Change(Model, "ir.model.access ir.rule", until(19), "Write security/ir.access.csv, with the columns id, name, model_id, group_id/id, operation and domain."),
    Change(Model, "ir.access", IR_ACCESS, "Write security/ir.model.access.csv, and ir.rule records."),
    Change(Model, "ai.topic", Versions(19, 19), "From 20 on it is ai.skill."),
    Change(Model, "ir.translation", until(15), "Use `update_field_translations`, or a .po file."),
    Change(Model, "ir.property", until(17), "Write the company-dependent field, or an ir.default."),
    Change(Model, "ir.asset", ASSETS_IN_MANIFEST, "Extend the bundle's template in XML."),
    Change(Model, "res.groups.privilege", since(19), "Give the group a category_id."),
    Change(Model, "res.partner.title", until(18), "Define the model in your module, or depend on one that does."),
    Change(Model, "uom.category", until(18), "Units form a tree through relative_uom_id."),
    Change(Model, "procurement.group", until(18), "Use stock.reference, and stock.rule to run procurements."),
    Change(Model, "product.packaging", until(18), "Packagings are units: use uom.uom."),
    Change(Model, "stock.valuation.layer", until(18), "The value is on stock.move."),
    Change(Model, "stock.quant.package", until(18), "Write stock.package."),
    Change(Model, "stock.production.lot", until(15), "Write stock.lot."),
    Change(Model, "hr.contract", until(18), "Write hr.version."),
    Change(Model, "mail.channel", until(16), "Write discuss.channel."),
    Change(Field, "res.users.groups_id ir.ui.view.groups_id ir.ui.menu.groups_id ir.actions.act_window.groups_id \
        ir.actions.server.groups_id ir.actions.report.groups_id", until(18), "Write group_ids."),
    Change(Field, "res.users.group_ids ir.ui.view.group_ids ir.ui.menu.group_ids ir.actions.act_window.group_ids \
        ir.actions.server.group_ids ir.actions.report.group_ids", since(19), "Write groups_id."),
    Change(Field, "res.groups.category_id", until(18), "Write privilege_id, a res.groups.privilege that has the category."),
    Change(Field, "res.groups.privilege_id", since(19), "Write category_id."),
    Change(Field, "res.groups.users", until(18), "Write user_ids."),
    Change(Field, "res.groups.user_ids", since(19), "Write users."),
    Change(Field, "ir.cron.numbercall ir.cron.doall", until(17), "Remove it: a cron repeats until it is archived."),
    Change(Field, "ir.actions.act_window.view_type", until(12), "Remove it."),
    Change(Field, "res.partner.mobile", until(18), "Write phone."),
    Change(Field, "res.partner.title", until(18), "Define the field in your module, or depend on one that does."),
    Change(Field, "sale.order.line.product_uom purchase.order.line.product_uom", until(18), "Write product_uom_id."),
    Change(Field, "sale.order.line.tax_id purchase.order.line.taxes_id", until(18), "Write tax_ids."),
    Change(Field, "product.template.uom_po_id", until(18), "The purchase unit is on the vendor's price line."),
    Change(Field, "product.template.detailed_type", Versions(15, 17), "Write type."),
    Change(Value, "ir.actions.act_window.target=inline", until(18), "Write current."),
    Change(Value, "ir.ui.view.type=tree ir.actions.act_window.view.view_mode=tree", until(17), "Write list."),
    Change(Value, "ir.ui.view.type=list ir.actions.act_window.view.view_mode=list", since(18), "Write tree."),
    Change(Value, "product.template.type=product product.product.type=product", until(17), "Write consu, and set is_storable."),
    Change(XmlId, "web.assets_backend web.assets_frontend web.assets_common web.assets_tests", until(14), "List the files in that bundle under `assets` in the manifest."),
    Change(Module, "web_editor", until(18), "Depend on html_editor or html_builder."),
    Change(Module, "hr_contract", until(18), "Depend on hr."),
    Change(Module, "fetchmail", until(15), "Depend on mail."),
    Change(Module, "web_kanban_gauge", until(16), "Depend on web."),
    Change(Module, "decimal_precision", until(12), "Give the field digits=\"Product Price\"."),
    Change(Module, "note", until(16), "Depend on project_todo."),
];

fn change(subject: Subject, name: &str) -> Option<&'static Change> {
    type Index = rustc_hash::FxHashMap<&'static str, Vec<&'static Change>>;
    static BY_NAME: std::sync::LazyLock<Index> = std::sync::LazyLock::new(|| {
        let mut index = Index::default();
        for change in CHANGES {
            change
                .1
                .split_whitespace()
                .for_each(|name| index.entry(name).or_default().push(change));
        }
        index
    });
    BY_NAME
        .get(name)?
        .iter()
        .copied()
        .find(|change| change.0 == subject)
}

/// What to write in place of a name that this version is known not to have.
pub fn instead(subject: Subject, name: &str, version: u32) -> Option<String> {
    let Change(_, _, versions, advice) =
        change(subject, name).filter(|change| !change.2.has(version))?;
    Some(format!("It exists only {versions}. {advice}"))
}

/// Whether every model has the method, for when Odoo's own source is not at hand.
pub fn is_base_method(name: &str) -> bool {
    let names = "action_archive action_unarchive toggle_active copy create write unlink read search exists ensure_one \
        get_formview_action get_access_action update";
    names.split_whitespace().any(|known| known == name)
}

/// The models that describe the registry, whose records an uninstall must be free to delete.
pub fn is_meta_model(name: &str) -> bool {
    let parts = [
        "",
        ".data",
        ".fields",
        ".fields.selection",
        ".relation",
        ".constraint",
    ];
    name == "ir.module.module"
        || name
            .strip_prefix("ir.model")
            .is_some_and(|rest| parts.contains(&rest))
}

/// Whether every version has this Python name, for when Odoo's own source is not at hand.
pub fn is_lasting_name(path: &str) -> bool {
    sdd_base::text::regex!(
        r"(?x)^odoo(\.(_|SUPERUSER_ID|tools
        |api(\.(model|model_create_multi|depends|depends_context|constrains|onchange|autovacuum|Environment))?
        |models(\.(Abstract|Transient|Base)?Model)?
        |fields(\.(Char|Text|Html|Boolean|Integer|Float|Monetary|Date|Datetime|Binary|Image|Selection|Reference|Many2one|One2many|Many2many)(\.\w+)?)?
        |exceptions(\.(UserError|ValidationError|AccessError|AccessDenied|MissingError|RedirectWarning))?
        |http(\.(Controller|route|request(\..*)?))?))?$"
    )
    .is_match(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_is_given_only_outside_the_versions_that_have_a_name() {
        assert_eq!(instead(Field, "ir.ui.menu.groups_id", 18), None);
        assert_eq!(
            instead(Field, "ir.ui.menu.groups_id", 19).unwrap(),
            "It exists only up to Odoo 18. Write group_ids."
        );
        assert_eq!(
            instead(Field, "ir.ui.menu.group_ids", 18).unwrap(),
            "It exists only from Odoo 19 on. Write groups_id."
        );
        assert_eq!(instead(Model, "ir.ui.menu.groups_id", 19), None);
    }
}
