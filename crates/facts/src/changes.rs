//! What differs between Odoo's versions for the author of a module, from 14 to 20.
//!
//! A difference in behaviour is a constant of the type [`Versions`]. A name that only some versions
//! have is a row of [`CHANGES`]. What differs for a client of the server is in [`crate::Version`].
//!
//! All of it was compared with the source of 14 and of 16 to 19. Where it is not confirmed, as
//! [`Versions::is_confirmed_for`] tells, a check may warn and must not block.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use sdd_base::regex;

/// The first version that the checks know.
pub const OLDEST: u32 = 14;
/// The last version that the checks know.
pub const NEWEST: u32 = 20;
/// What is assumed when nothing names a version.
pub const CURRENT: u32 = 19;
/// The last version whose source was read.
pub const LAST_READ: u32 = 19;
/// An earlier version of whose source only some files were read.
pub const PARTLY_READ: u32 = 15;

/// The major version in what people type for one: `19`, `19.0`, `v19`, `Odoo 19`, `saas~19.1+e`.
/// `None` unless it is from [`OLDEST`] to [`NEWEST`].
pub fn parse_major(typed: &str) -> Option<u32> {
    let spelling = regex!(r"(?i)^\s*(?:odoo\s*|v|saas[~-])?(\d\d)(?:\.\d+)*(?:[+-]\w+|e)?\s*$");
    let major = spelling.captures(typed)?[1].parse().ok()?;
    (OLDEST..=NEWEST).contains(&major).then_some(major)
}

/// The major versions of which something holds. Both ends are included, and one may be open.
#[derive(Clone, Copy, Debug)]
pub struct Versions {
    first: u32,
    last: u32,
}

const OPEN_START: u32 = 0;
const OPEN_END: u32 = u32::MAX;

impl Versions {
    pub const fn has(self, version: u32) -> bool {
        self.first <= version && version <= self.last
    }

    /// Whether the answer of [`Self::has`] is certain. For the version that was only partly read it
    /// is, if the versions on both sides agree.
    pub const fn is_confirmed_for(self, version: u32) -> bool {
        match version {
            PARTLY_READ => self.has(version - 1) == self.has(version + 1),
            _ => version <= LAST_READ,
        }
    }

    pub const fn surely_has(self, version: u32) -> bool {
        self.has(version) && self.is_confirmed_for(version)
    }

    pub const fn surely_lacks(self, version: u32) -> bool {
        !self.has(version) && self.is_confirmed_for(version)
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { first, last } = *self;
        if first == OPEN_START {
            write!(f, "up to Odoo {last}")
        } else if last == OPEN_END {
            write!(f, "from Odoo {first} on")
        } else if first == last {
            write!(f, "in Odoo {first}")
        } else {
            write!(f, "in Odoo {first} to {last}")
        }
    }
}

pub const fn between(first: u32, last: u32) -> Versions {
    Versions { first, last }
}

pub const fn since(first: u32) -> Versions {
    between(first, OPEN_END)
}

pub const fn until(last: u32) -> Versions {
    between(OPEN_START, last)
}

/// A class without `_name` takes it from its own name.
pub const NAME_FROM_CLASS: Versions = since(19);
/// `models.Constraint` and its like, in place of `_sql_constraints`.
pub const CONSTRAINT_OBJECTS: Versions = since(19);
/// The column of a field whose type changes is cast. Earlier, it was put aside under another name.
pub const COLUMNS_ARE_CAST: Versions = since(16);
/// A translated field's column holds all its languages, as JSON.
pub const TRANSLATIONS_IN_COLUMNS: Versions = since(16);
/// The values of a company-dependent field are rows of `ir.property`.
pub const PROPERTY_TABLE: Versions = until(17);
/// A migration folder such as `1.0.1` is a version of the module. Earlier, it needed the series.
pub const THREE_PART_MIGRATIONS: Versions = since(17);
/// Every model has the field `__last_update`.
pub const LAST_UPDATE: Versions = until(16);
/// Mistakes in field definitions that older versions pass over are refused.
pub const STRICT_FIELDS: Versions = since(19);
/// `attrs` and `states` in views. Later, `invisible` and the like hold Python expressions.
pub const ATTRS: Versions = until(16);
/// A field that a modifier, a domain or a context uses must itself be in the view.
pub const USED_FIELDS_IN_VIEW: Versions = until(17);
/// An extension view may not carry groups.
pub const NO_GROUPS_ON_EXTENSIONS: Versions = since(16);
/// A route's type is spelled `jsonrpc`, where it was `json`.
pub const JSONRPC_ROUTES: Versions = since(19);
/// The domain of a record rule is tried when the rule is saved.
pub const RULES_ARE_TRIED: Versions = since(15);
/// `active_id` and its like may stand in a view's expressions.
pub const ACTIVE_ID_IN_VIEWS: Versions = until(17);
/// `<report>` and `<act_window>`. Later versions pass over them.
pub const SHORTCUT_TAGS: Versions = until(16);
/// `create` is given a list even under `@api.model`.
pub const CREATE_TAKES_LIST: Versions = since(19);
/// The web client's views are OWL components.
pub const OWL_VIEWS: Versions = since(16);
/// A client template must say `owl="1"` to be read by Owl.
pub const OWL_DIRECTIVE: Versions = between(14, 16);
/// The test class `SavepointCase`.
pub const SAVEPOINT_CASE: Versions = until(16);
/// A translation for code is loaded only if a comment says `odoo-python` or `odoo-javascript`.
pub const CODE_TERMS_NEED_COMMENT: Versions = since(18);
/// The manifest's hooks take `env`, where they took a cursor.
pub const HOOKS_TAKE_ENV: Versions = since(17);
/// The manifest's version must start with the series, or leave it out.
pub const STRICT_MANIFEST_VERSION: Versions = since(17);
/// Assets are listed in the manifest, where they were added to a template.
pub const ASSETS_IN_MANIFEST: Versions = since(15);
/// A script is a module only if its first line says `@odoo-module`.
pub const MODULE_HEADER: Versions = until(17);
/// The old widgets are gone from the backend, and each page starts from one bundle.
pub const ONE_WEB_CLIENT: Versions = since(17);
/// A patch calls the method that it replaces with `super`, where it used `this._super`.
pub const NATIVE_SUPER_IN_PATCHES: Versions = since(17);
/// The component of a field is given the prop `value`.
pub const VALUE_PROP_OF_FIELDS: Versions = until(16);
/// In `t-inherit`, `addon.Name` also stands for a template of that addon that is named only `Name`.
pub const PARENTS_BY_ADDON: Versions = until(17);
/// A bundle takes a template that has `t-extend` and no name.
pub const T_EXTEND: Versions = until(17);
/// A second Owl template of one name is an error.
pub const UNIQUE_TEMPLATE_NAMES: Versions = since(18);
/// The services that became plain exports, each with the versions that lack it and what to write.
pub const FORMER_SERVICES: [(&str, Versions, &str); 4] = [
    (
        "rpc",
        since(18),
        "Import `rpc` from \"@web/core/network/rpc\", and call it.",
    ),
    ("user", since(18), "Import `user` from \"@web/core/user\"."),
    (
        "router",
        since(18),
        "Import `router` from \"@web/core/browser/router\".",
    ),
    (
        "company",
        since(19),
        "Import `user` from \"@web/core/user\", and read `user.activeCompany`.",
    ),
];
/// `auth='bearer'` routes need `bearer_scope`.
pub const BEARER_SCOPE: Versions = since(20);
/// `ir.access` in place of `ir.model.access` and `ir.rule`.
pub const IR_ACCESS: Versions = since(20);
/// `@route` refuses a type that no dispatcher has.
pub const ROUTE_TYPES_ARE_CHECKED: Versions = since(16);
/// A field's `index` names a type of index, where it was only true or false.
pub const INDEX_TYPES: Versions = since(16);
/// In a data file, a `<field>` may hold the `<record>` elements of a One2many.
pub const NESTED_RECORDS: Versions = since(16);
/// The `eval` of a data file is given `Command`.
pub const COMMAND_IN_EVAL: Versions = since(15);
/// Mail templates use QWeb and `{{ … }}`, where they used `${…}`.
pub const QWEB_MAIL_TEMPLATES: Versions = since(15);
/// A mail template is rendered for a record when it is saved.
pub const MAIL_TEMPLATES_ARE_TRIED: Versions = since(19);
/// The attributes of a view that only some versions translate, separated by blanks.
pub const TRANSLATED_LABELS: [(&str, Versions); 3] = [
    ("add-label data-tooltip", since(16)),
    ("label", since(17)),
    ("confirm-label confirm-title cancel-label", since(19)),
];
/// A list with `multi_edit` counts as editable, so the domains of its fields are checked.
pub const MULTI_EDIT_IS_EDITING: Versions = since(16);
/// A filter's `default_period` is written as `month-1`, where it was `last_month`.
pub const RELATIVE_PERIODS: Versions = since(18);
/// A button with a type and no name is refused.
pub const BUTTONS_NEED_NAME: Versions = until(18);
/// A migration script's function must name its parameters `cr` and `version`.
pub const MIGRATE_NAMES_ARE_CHECKED: Versions = since(18);
/// `_read_group` gives tuples, where it gave dictionaries.
pub const GROUPS_ARE_TUPLES: Versions = since(17);
/// An Owl template's `t-foreach` needs a `t-key`.
pub const LOOPS_NEED_KEY: Versions = since(16);
/// The `editable` of a list inside a form is checked, as that of a whole list view always is.
pub const EMBEDDED_EDITABLE_IS_CHECKED: Versions = since(18);
/// An `<attribute>` is refused if it has an attribute that Odoo does not read, or if it adds to a
/// condition with a separator other than `and` and `or`.
pub const STRICT_ATTRIBUTE_SPECS: Versions = since(18);
/// A view may not use `data-tooltip` and its like, `__comp__`, or most `t-` directives.
pub const NO_OWL_IN_VIEWS: Versions = since(17);
/// Some releases of this version read `<asset>`, and some do not.
pub const ASSET_TAG_IS_UNCERTAIN: Versions = between(18, 18);
/// A CSV file whose lines end in CR alone cannot be read.
pub const CSV_NEEDS_LINE_FEEDS: Versions = since(18);
/// A field's `search` method is given `in` and `not in`, where it was given `=` and `!=`.
pub const SEARCH_METHODS_GET_IN: Versions = since(19);
/// A later release of these versions than the one that was read may have more of the next schemas.
pub const SCHEMAS_MAY_GROW: Versions = between(15, 18);

/// The kind of thing that a name in [`CHANGES`] stands for.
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
    /// An argument of a field, or one of a method as `method(argument)`.
    Argument,
    /// A tag as `<tag>`, an attribute as `tag@name` or `@name`, a template as `t-name=name`.
    Markup,
    ManifestKey,
    /// What a script can import from `@odoo/owl`.
    OwlExport,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::XmlId => f.write_str("XML id"),
            Self::ManifestKey => f.write_str("manifest key"),
            Self::OwlExport => f.write_str("export of Owl"),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// Names that only some versions of Odoo have. The checks give its advice when a module uses one of
/// them in another version, and `docs/rules.md` lists every row.
pub struct Change {
    pub subject: Subject,
    /// Separated by blanks.
    pub names: &'static str,
    /// The versions in which the names are the ones to write.
    pub versions: Versions,
    /// The later versions in which they still work.
    pub deprecated: Option<Versions>,
    /// What to write in the other versions.
    pub advice: &'static str,
    /// What a port writes in their place, if the name is all that changed.
    pub new_name: Option<&'static str>,
}

impl Change {
    pub(crate) const fn to(mut self, new_name: &'static str) -> Self {
        self.new_name = Some(new_name);
        self
    }

    const fn deprecated(mut self, versions: Versions) -> Self {
        self.deprecated = Some(versions);
        self
    }

    /// The versions that have the names, deprecated or not.
    pub fn existing(&self) -> Versions {
        let latest = self.deprecated.unwrap_or(self.versions);
        between(self.versions.first, latest.last)
    }

    /// What to tell the author of a module for a version without the names.
    pub fn explain(&self) -> String {
        format!("It exists only {}. {}", self.existing(), self.advice)
    }
}

pub(crate) const fn row(
    subject: Subject,
    names: &'static str,
    versions: Versions,
    advice: &'static str,
) -> Change {
    Change {
        subject,
        names,
        versions,
        deprecated: None,
        advice,
        new_name: None,
    }
}

use Subject::{
    Argument, Field, ManifestKey, Markup, Member, Method, Model, Module, Name, OwlExport, Value,
    XmlId,
};

#[rustfmt::skip]
pub const CHANGES: &[Change] = &[
    row(Markup, "@attrs @states", ATTRS,
        "Write the condition as Python: invisible=\"state != 'draft'\"."),
    row(Markup, "<tree>", until(17),
        "Write <list>, in xpaths too.").to("list"),
    row(Markup, "<list>", since(18),
        "Write <tree>, in xpaths too."),
    row(Markup, "<chatter>", since(18),
        "Write <div class=\"oe_chatter\"> with the message fields."),
    row(Markup, "<report> <act_window>", SHORTCUT_TAGS,
        "Write a <record> of ir.actions.report or ir.actions.act_window."),
    row(Markup, "<asset>", since(19),
        "List the file under `assets` in the manifest."),
    row(Markup, "group@expand group@string", until(18),
        "In a search view, write a plain <group>."),
    row(Markup, "t-name=kanban-box", until(18),
        "Name the template `card`.").to("card"),
    row(Markup, "kanban_image()", until(18),
        "Write <field name=\"image_128\" widget=\"image\"/>."),
    row(Markup, "t-name=card", since(18),
        "Name the template `kanban-box`."),
    row(Markup, "@t-esc @t-raw", until(19),
        "Write t-out, and give it Markup for HTML."),
    row(Markup, "@class=fa @icon=fa", until(19),
        "Name a Material Symbol: class=\"oi\" data-icon=\"check\"."),

    row(OwlExport, "useState", until(19),
        "Owl 3 has `proxy`. In its templates, write `this.` before a member of the component."),

    row(ManifestKey, "qweb", until(14),
        "List the templates in a bundle under `assets`."),
    row(ManifestKey, "assets", ASSETS_IN_MANIFEST,
        "Extend the bundle's template, such as web.assets_backend, in XML."),

    row(Member, "_sql_constraints", until(18),
        "Write `_name_unique = models.Constraint('unique(name)', 'Message')`."),
    row(Member, "name_get", until(16),
        "Override `_compute_display_name`."),
    row(Member, "_name_search", until(17),
        "Override `_search_display_name`, or set `_rec_names_search`."),
    row(Member, "fields_view_get _fields_view_get", until(15),
        "Override `get_view` or `_get_view`."),
    row(Member, "_constraints", until(13),
        "Write a method with @api.constrains."),
    row(Member, "__last_update", LAST_UPDATE,
        "Use `write_date`."),

    row(Argument, "states", ATTRS,
        "Put the condition in the view: readonly=\"state != 'draft'\"."),
    row(Argument, "track_visibility", until(18),
        "Write tracking=True."),
    row(Argument, "digits_compute select oldname", until(12),
        "Write `digits` or `index`; rename a column in a migration script."),
    row(Argument, "group_operator", until(17),
        "Write `aggregator`.").to("aggregator").deprecated(since(18)),
    row(Argument, "auto_join", until(18),
        "Write `bypass_search_access`.").to("bypass_search_access"),

    row(Argument, "message_post(subtype)", until(13),
        "Write `subtype_xmlid`."),

    row(Method, "name_get", until(17),
        "Read `display_name`."),
    row(Method, "fields_view_get", until(16),
        "Write `get_view`."),
    row(Method, "check_access_rule", until(17),
        "Call check_access, or override _check_access.")
        .to("check_access").deprecated(between(18, 19)),
    row(Method, "check_access_rights", until(17),
        "Call check_access or has_access, or override _check_access.")
        .deprecated(between(18, 19)),
    row(Method, "_check_recursion", until(17),
        "Call _has_cycle, whose result is the opposite.").deprecated(between(18, 19)),
    row(Method, "toggle_active", until(18),
        "Call action_archive or action_unarchive.").deprecated(between(19, 19)),

    row(Name, "odoo.api.multi odoo.api.one odoo.api.cr odoo.api.model_cr", until(12),
        "Remove the decorator, and loop over `self`."),
    row(Name, "odoo.http.request.jsonrequest", until(15),
        "Write `request.get_json_data()`."),
    row(Name, "odoo.api.ondelete", since(15),
        "Override `unlink`."),
    row(Name, "odoo.fields.Json odoo.fields.Properties odoo.fields.PropertiesDefinition", since(16),
        "Keep JSON in a Text field."),
    row(Name, "odoo.api.returns", until(18),
        "Remove the decorator."),
    row(Name, "odoo.registry", until(18),
        "Write `from odoo.modules.registry import Registry`.")
        .to("odoo.modules.registry.Registry"),
    row(Name, "odoo.exceptions.Warning odoo.exceptions.except_orm", until(16),
        "Raise UserError.").to("odoo.exceptions.UserError"),
    row(Name,
        "odoo.modules.get_module_resource odoo.modules.module.get_module_resource \
         odoo.modules.get_resource_path odoo.modules.module.get_resource_path",
        until(18),
        "Write `odoo.tools.file_path('module/path')`.").to("odoo.tools.file_path"),
    row(Name, "odoo.models.NewId", until(18),
        "Write `odoo.api.NewId`.").to("odoo.api.NewId"),
    row(Name, "odoo.fields.first", until(18),
        "Write `records[:1]`."),
    row(Name, "odoo.fields.Command odoo.Command", since(15),
        "Write tuples such as (0, 0, values)."),
    row(Name, "odoo.fields.Domain", since(19),
        "Use `odoo.osv.expression`."),
    row(Name, "odoo.models.Constraint odoo.models.Index odoo.models.UniqueIndex", since(19),
        "Write `_sql_constraints`."),
    row(Name, "odoo.tools.SQL", since(17),
        "Pass parameters to `cr.execute`."),

    row(Model, "ir.model.access ir.rule", until(19),
        "Write security/ir.access.csv, with the columns id, name, model_id, group_id/id, \
         operation and domain."),
    row(Model, "ir.access", IR_ACCESS,
        "Write security/ir.model.access.csv, and ir.rule records."),
    row(Model, "ai.topic", between(19, 19),
        "From 20 on it is ai.skill."),
    row(Model, "ir.translation", until(15),
        "Use `update_field_translations`, or a .po file."),
    row(Model, "ir.property", until(17),
        "Write the company-dependent field, or an ir.default."),
    row(Model, "ir.asset", ASSETS_IN_MANIFEST,
        "Extend the bundle's template in XML."),
    row(Model, "res.groups.privilege", since(19),
        "Give the group a category_id."),
    row(Model, "res.partner.title", until(18),
        "Define the model in your module, or depend on one that does."),
    row(Model, "uom.category", until(18),
        "Units form a tree through relative_uom_id."),
    row(Model, "procurement.group", until(18),
        "Use stock.reference, and stock.rule to run procurements."),
    row(Model, "product.packaging", until(18),
        "Packagings are units: use uom.uom."),
    row(Model, "stock.valuation.layer", until(18),
        "The value is on stock.move."),
    row(Model, "stock.quant.package", until(18),
        "Write stock.package.").to("stock.package"),
    row(Model, "stock.production.lot", until(15),
        "Write stock.lot.").to("stock.lot"),
    row(Model, "hr.contract", until(18),
        "Write hr.version."),
    row(Model, "mail.channel", until(16),
        "Write discuss.channel.").to("discuss.channel"),

    row(Field,
        "res.users.groups_id ir.ui.view.groups_id ir.ui.menu.groups_id \
         ir.actions.act_window.groups_id ir.actions.server.groups_id \
         ir.actions.report.groups_id",
        until(18),
        "Write group_ids.").to("group_ids"),
    row(Field,
        "res.users.group_ids ir.ui.view.group_ids ir.ui.menu.group_ids \
         ir.actions.act_window.group_ids ir.actions.server.group_ids \
         ir.actions.report.group_ids",
        since(19),
        "Write groups_id."),
    row(Field, "res.groups.category_id", until(18),
        "Write privilege_id, a res.groups.privilege that has the category."),
    row(Field, "res.groups.privilege_id", since(19),
        "Write category_id."),
    row(Field, "res.groups.users", until(18),
        "Write user_ids.").to("user_ids"),
    row(Field, "res.groups.user_ids", since(19),
        "Write users."),
    row(Field, "ir.cron.numbercall ir.cron.doall", until(17),
        "Remove it: a cron repeats until it is archived."),
    row(Field, "ir.actions.act_window.view_type", until(12),
        "Remove it."),
    row(Field, "res.partner.mobile", until(18),
        "Write phone."),
    row(Field, "res.partner.title", until(18),
        "Define the field in your module, or depend on one that does."),
    row(Field, "sale.order.line.product_uom purchase.order.line.product_uom", until(18),
        "Write product_uom_id.").to("product_uom_id"),
    row(Field, "sale.order.line.tax_id purchase.order.line.taxes_id", until(18),
        "Write tax_ids.").to("tax_ids"),
    row(Field, "product.template.uom_po_id", until(18),
        "The purchase unit is on the vendor's price line."),
    row(Field, "product.template.detailed_type", between(15, 17),
        "Write type.").to("type"),

    row(Value, "ir.actions.act_window.target=inline", until(18),
        "Write current.").to("current"),
    row(Value, "ir.ui.view.type=tree ir.actions.act_window.view.view_mode=tree", until(17),
        "Write list.").to("list"),
    row(Value, "ir.ui.view.type=list ir.actions.act_window.view.view_mode=list", since(18),
        "Write tree."),
    row(Value, "product.template.type=product product.product.type=product", until(17),
        "Write consu, and set is_storable."),

    row(XmlId,
        "web.assets_backend web.assets_frontend web.assets_common web.assets_tests",
        until(14),
        "List the files in that bundle under `assets` in the manifest."),

    row(Module, "web_editor", until(18),
        "Depend on html_editor or html_builder."),
    row(Module, "hr_contract", until(18),
        "Depend on hr.").to("hr"),
    row(Module, "fetchmail", until(15),
        "Depend on mail.").to("mail"),
    row(Module, "web_kanban_gauge", until(16),
        "Depend on web.").to("web"),
    row(Module, "decimal_precision", until(12),
        "Give the field digits=\"Product Price\"."),
    row(Module, "note", until(16),
        "Depend on project_todo."),
];

/// The rows of [`CHANGES`] under each of their names. One name can have rows of several subjects.
static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Change>>> = LazyLock::new(|| {
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for change in CHANGES {
        for name in change.names.split_whitespace() {
            index.entry(name).or_default().push(change);
        }
    }
    index
});

fn row_of(subject: Subject, name: &str) -> Option<&'static Change> {
    let mut rows = BY_NAME.get(name)?.iter().copied();
    rows.find(|change| change.subject == subject)
}

/// The row of a name that this version does not have.
pub fn missing(subject: Subject, name: &str, version: u32) -> Option<&'static Change> {
    row_of(subject, name).filter(|change| !change.existing().has(version))
}

/// The row of a name that this version has, and has deprecated.
pub fn deprecated(subject: Subject, name: &str, version: u32) -> Option<&'static Change> {
    row_of(subject, name).filter(|change| change.deprecated.is_some_and(|some| some.has(version)))
}

/// What to write in place of a name that this version does not have.
pub fn instead(subject: Subject, name: &str, version: u32) -> Option<String> {
    missing(subject, name, version).map(Change::explain)
}

/// Whether every model has the method, for when Odoo's own source is not at hand.
pub fn is_base_method(name: &str) -> bool {
    let names = "action_archive action_unarchive toggle_active copy create write unlink read \
        search exists ensure_one get_formview_action get_access_action update";
    names.split_whitespace().any(|known| known == name)
}

/// Whether a record has the name although no class of Odoo assigns it.
pub fn is_set_on_every_model(name: &str) -> bool {
    let names = "env pool _ids _prefetch_ids _fields _log_access _original_module _inherit_module \
        _inherit_children _inherits_children _field_definitions _table_object_definitions";
    name.contains("__") || names.split_whitespace().any(|known| known == name)
}

/// Whether Odoo or its web client may give every model the name, for when their source is not at
/// hand.
pub fn may_be_of_orm(name: &str) -> bool {
    regex!(
        r"(?x)^(_|(web|search|read|formatted|get|with|check|flush|invalidate|fields|name|copy|load
            |user|export|clear|is|has|lock|try|update|message|mail|filtered|onchange|view)(_|$))
        |^(browse|concat|default_get|fetch|grouped|ids|init|mapped|modified|new|recompute|refresh
            |sorted|sudo|union)$"
    )
    .is_match(name)
        || is_base_method(name)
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
    regex!(
        r"(?x)^odoo(\.(_|SUPERUSER_ID|tools
        |api(\.(model|model_create_multi|depends|depends_context|constrains|onchange|autovacuum
            |Environment))?
        |models(\.(Abstract|Transient|Base)?Model)?
        |fields(\.(Char|Text|Html|Boolean|Integer|Float|Monetary|Date|Datetime|Binary|Image
            |Selection|Reference|Many2one|One2many|Many2many)(\.\w+)?)?
        |exceptions(\.(UserError|ValidationError|AccessError|AccessDenied|MissingError
            |RedirectWarning))?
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

    #[test]
    fn a_deprecated_name_is_not_missing() {
        let state = |version| {
            let is_deprecated = deprecated(Method, "_check_recursion", version).is_some();
            let is_missing = missing(Method, "_check_recursion", version).is_some();
            (is_deprecated, is_missing)
        };
        assert_eq!(state(17), (false, false));
        assert_eq!(state(18), (true, false));
        assert_eq!(state(20), (false, true));
    }

    #[test]
    fn nothing_is_confirmed_for_20_nor_a_step_beside_15() {
        for change in CHANGES {
            assert!(!change.existing().is_confirmed_for(20), "{}", change.names);
        }
        for step in [until(14), until(15), since(15), since(16)] {
            assert!(!step.is_confirmed_for(15), "{step}");
            assert!(step.is_confirmed_for(14) && step.is_confirmed_for(16));
        }
        assert!(since(17).surely_lacks(15));
    }
}
