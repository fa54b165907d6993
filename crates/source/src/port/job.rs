//! What every pass knows: the two versions, and the models that the module sees.

use std::cell::RefCell;
use std::collections::BTreeSet;

use odoo_facts::changes::{ASSETS_IN_MANIFEST, Subject};
use odoo_facts::renames::{self, Trip};

use crate::addons::registry::Field;
use crate::addons::views::Combined;
use crate::addons::{Demo, Library, Lookup, Scope};

pub struct Job<'a> {
    pub trip: Trip,
    /// The module as it is on the disk, before the port.
    scope: Scope<'a>,
    /// Odoo's source is at hand, and is that of the version to port to.
    pub has_target_source: bool,
    /// The ids of the privileges that the port has added so far.
    pub privileges: RefCell<BTreeSet<String>>,
    /// The bundle and the path of each asset that was taken out of a template.
    pub assets: RefCell<Vec<(String, String)>>,
}

impl<'a> Job<'a> {
    pub fn new(trip: Trip, scope: Scope<'a>) -> Self {
        let base = scope.library().folder_of("base");
        let core = base.and_then(|base| Library::core_around(&base));
        Self {
            trip,
            scope,
            has_target_source: core.is_some_and(|core| core.version == trip.to),
            privileges: RefCell::default(),
            assets: RefCell::default(),
        }
    }

    pub fn module(&self) -> &'a str {
        &self.scope.module.name
    }

    /// What to tell of a name that the version to port to has given up.
    pub fn advice(&self, subject: Subject, name: &str) -> Option<String> {
        let change = self.trip.outdated(subject, name)?;
        let to = self.trip.to;
        Some(format!(
            "{name} is outdated in Odoo {to}. {}",
            change.advice
        ))
    }

    /// An XML id with its module.
    pub fn full_id(&self, id: &str) -> String {
        if id.contains('.') {
            return id.to_owned();
        }
        format!("{}.{id}", self.module())
    }

    /// The model of the record with this XML id. `Missing` if there is no such record.
    fn record_model(&self, id: &str) -> Lookup<Option<&'a str>> {
        let end = self.scope.module.steps.len();
        let target = self.scope.find_xml_id(id, end, Demo::Included);
        target.map(|target| target.model)
    }

    pub fn model_of_record(&self, id: &str) -> Option<&'a str> {
        match self.record_model(id).found() {
            Some(model) => model,
            None if id.starts_with("base.group_") => Some("res.groups"),
            None if id.starts_with("base.user_") => Some("res.users"),
            None => None,
        }
    }

    pub fn lacks_record(&self, id: &str) -> bool {
        self.has_target_source && self.record_model(id).is_missing()
    }

    /// The `name` that a data file gives a record.
    pub fn name_of_record(&self, id: &str) -> Option<&'a str> {
        let end = self.scope.module.steps.len();
        let target = self.scope.find_xml_id(id, end, Demo::Included).found()?;
        target.record?.text("name")
    }

    /// The model for an XML id such as `sale.model_sale_order`.
    pub fn model_with_id(&self, id: &str) -> Option<String> {
        let underscored = id.rsplit('.').next()?.strip_prefix("model_")?;
        let mut renamed = self.trip.renamed_fields().map(|(model, _)| model);
        let known = renamed.find(|model| model.replace('.', "_") == underscored);
        known
            .map(str::to_owned)
            .or_else(|| self.scope.model_of(underscored))
    }

    pub fn may_have_model(&self, model: &str) -> bool {
        !self.scope.model(model).is_missing()
    }

    /// Whether the module or a dependency makes a model that Odoo has given up.
    pub fn brings_back_model(&self, model: &str) -> bool {
        let definitions = self.scope.definitions(model);
        self.is_not_old_source() && definitions.iter().any(|one| !one.is_extension())
    }

    /// Whether the module or a dependency declares a field that Odoo has given up.
    pub fn brings_back_field(&self, model: &str, name: &str) -> bool {
        self.is_not_old_source() && self.field(model, name).is_some()
    }

    fn is_not_old_source(&self) -> bool {
        self.has_target_source || self.scope.library().core().is_none()
    }

    pub fn field(&self, model: &str, name: &str) -> Option<Field<'a>> {
        let model = self.scope.model(model).found()?;
        self.scope.optional_field(&model, name)
    }

    /// Whether a class of the module itself declares the field.
    pub fn declares_field(&self, model: &str, name: &str) -> bool {
        let mut definitions = self.scope.module.definitions.iter();
        definitions.any(|one| one.model == model && one.class.fields.contains_key(name))
    }

    /// Whether a model's class in the module itself has a method of this name.
    pub fn declares_method(&self, name: &str) -> bool {
        let mut definitions = self.scope.module.definitions.iter();
        definitions.any(|one| one.class.methods.contains_key(name))
    }

    /// Whether a model has a method of this name, from any module.
    pub fn has_method(&self, model: &str, name: &str) -> bool {
        let model = self.scope.model(model).found();
        model.is_some_and(|model| model.methods(name).next().is_some())
    }

    /// The function that the manifest names under a key such as `post_init_hook`.
    pub fn hook(&self, key: &str) -> Option<&'a str> {
        self.scope.module.manifest.text(key)
    }

    /// Whether the manifest will take up what a pass puts in `assets`.
    pub fn can_add_assets(&self) -> bool {
        self.trip.enters(ASSETS_IN_MANIFEST) && self.scope.module.manifest.get("assets").is_none()
    }

    /// Where a field leads. It may have its old or its new name.
    pub fn comodel(&self, model: &str, name: &str) -> Option<String> {
        let in_source = |name: &str| {
            let owner = self.scope.model(model).found()?;
            let field = self.scope.optional_field(&owner, name)?;
            self.scope.comodel_name(&owner, &field)
        };
        let new_name = self
            .trip
            .new_name(Subject::Field, &format!("{model}.{name}"));
        let comodel = in_source(name)
            .or_else(|| in_source(new_name?))
            .or_else(|| renames::usual_comodel(model, name))?;
        Some(comodel.to_owned())
    }

    /// The whole of a view from which one of the module's views inherits.
    pub fn parent_view(&self, id: &str) -> Option<Combined<'a>> {
        let module = self.scope.module;
        let heir = module
            .views
            .iter()
            .find(|view| view.new_parent() == Some(id))?;
        let parent = self.scope.view(heir.new_parent()?, heir.step)?;
        self.scope.combine(&parent, heir.step).found()
    }
}
