//! Models with their inheritance applied, as Odoo's registry would have them.

use std::rc::Rc;
use std::sync::LazyLock;

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::regex;

use super::file::Text;
use super::python::{
    Class, Depth, FieldDefinition, Function, Literal, Name, {self},
};
use super::{Definition, Lookup, ModelKind, Scope};

/// Inheritance and related paths are followed this far, which also ends a cycle.
const MAX_HOPS: usize = 24;

/// The fields that Odoo adds by itself: to every model, to those that log access, and up to version 16.
static AUTOMATIC: LazyLock<python::File> = LazyLock::new(|| {
    let source = "from odoo import fields\n\
        class Every:\n id = fields.Id()\n display_name = fields.Char(compute=..., search=True)\n\
        class Logged:\n create_uid = fields.Many2one('res.users')\n create_date = fields.Datetime()\n \
        write_uid = fields.Many2one('res.users')\n write_date = fields.Datetime()\n\
        class Old:\n __last_update = fields.Datetime(compute=...)\n";
    python::File::parse(
        Ok(Text::new(source.to_owned())),
        Name {
            dotted: "automatic",
            is_package: false,
        },
        Depth::Outline,
    )
});

pub struct Model<'a> {
    pub name: String,
    pub kind: Option<ModelKind>,
    /// In the order in which Python looks up a member.
    pub classes: Vec<&'a Class>,
    /// Its `_inherits`: each model with the field that links to it.
    pub delegates: Vec<(&'a str, &'a str)>,
    /// The class that makes it, where that is in source.
    pub origin: Option<&'a Definition>,
    /// Some of it is read from the instance, which shows no methods and no class attributes.
    pub is_remote: bool,
    /// It may have members that cannot be seen.
    pub is_open: bool,
    has_foreign_base: bool,
}

impl<'a> Model<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a Literal> {
        self.classes.iter().find_map(|class| class.attribute(name))
    }

    /// Every definition of a method, the one that is called first.
    pub fn methods<'m>(
        &'m self,
        name: &'m str,
    ) -> impl Iterator<Item = (&'a Class, &'a Function)> + 'm {
        self.classes
            .iter()
            .filter_map(move |class| Some((*class, class.methods.get(name)?)))
    }

    pub fn has_table(&self) -> bool {
        self.kind != Some(ModelKind::Abstract) && self.storage_flag("_auto") != Some(false)
    }

    /// `models.Model` stands before an abstract parent in Python's order, so that parent's flags do not count.
    fn storage_flag(&self, name: &str) -> Option<bool> {
        let is_concrete = |class: &&&Class| {
            !class
                .bases
                .iter()
                .any(|base| base.ends_with("AbstractModel"))
        };
        self.classes
            .iter()
            .filter(is_concrete)
            .find_map(|class| class.attribute(name))?
            .truth()
    }

    pub fn table(&self) -> String {
        let own = |class: &&&Class| {
            [class.attribute("_name"), class.attribute("_inherit")]
                .into_iter()
                .flatten()
                .next()
                .is_some_and(|name| name.texts().any(|name| name == self.name))
        };
        let given = self
            .classes
            .iter()
            .filter(own)
            .find_map(|class| class.attribute("_table")?.text());
        given.map_or_else(|| self.name.replace('.', "_"), str::to_owned)
    }
}

#[derive(Clone)]
pub struct Field<'a> {
    /// The last definition first, back to where the type changed.
    pub definitions: Vec<&'a FieldDefinition>,
    /// It belongs to a model of `_inherits`, which is named.
    pub delegated_to: Option<&'a str>,
}

impl<'a> Field<'a> {
    pub fn kind(&self) -> Option<&'static str> {
        self.definitions[0].kind
    }

    pub fn is_relational(&self) -> bool {
        matches!(self.kind(), Some("many2one" | "one2many" | "many2many"))
    }

    pub fn is_open(&self) -> bool {
        self.definitions.iter().any(|definition| definition.is_open)
    }

    pub fn is_remote(&self) -> bool {
        self.definitions
            .iter()
            .any(|definition| definition.line == 0)
    }

    pub fn get(&self, name: &str) -> Option<&'a Literal> {
        self.definitions
            .iter()
            .find_map(|definition| definition.get(name))
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.text()
    }

    /// Whether an argument is true. `None` if that cannot be told.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name)
            .map_or((!self.is_open()).then_some(false), Literal::truth)
    }

    pub fn is_computed(&self) -> bool {
        self.flag("compute") != Some(false) || self.flag("related") != Some(false)
    }

    pub fn is_stored(&self) -> Option<bool> {
        match self.get("store") {
            Some(store) => store.truth(),
            None if self.is_open() => None,
            None => Some(!self.is_computed()),
        }
    }

    /// The values of a selection, where they are a fixed list.
    pub fn selection(&self) -> Option<Vec<&'a str>> {
        let mut values = Vec::new();
        if self.kind() != Some("selection") || self.is_open() || self.flag("related") != Some(false)
        {
            return None;
        }
        for definition in &self.definitions {
            for list in ["selection_add", "selection"]
                .iter()
                .filter_map(|name| definition.get(name))
            {
                for pair in list.items()? {
                    values.push(pair.items()?.first()?.text()?);
                }
            }
            if definition.get("selection").is_some() {
                return Some(values);
            }
        }
        None
    }
}

/// Where a dotted path of fields ends.
pub enum PathEnd<'a, 'p> {
    /// With the model of each field.
    Reached(Vec<(Rc<Model<'a>>, Field<'a>)>),
    NoField(Rc<Model<'a>>, &'p str),
    /// This field leads to no model, and the path goes on.
    NotRelational(&'p str),
    Unknown,
}

impl<'a> Scope<'a> {
    pub fn model(&self, name: &str) -> Lookup<Rc<Model<'a>>> {
        if let Some(known) = self.models.borrow().get(name) {
            return known.clone();
        }
        // Ends a cycle of parents.
        self.models
            .borrow_mut()
            .insert(name.to_owned(), Lookup::Unknown);
        let model = self.assemble(name).map(Rc::new);
        self.models
            .borrow_mut()
            .insert(name.to_owned(), model.clone());
        model
    }

    /// The classes in source that make or extend a model, in load order.
    pub fn definitions(&self, name: &str) -> Vec<&'a Definition> {
        self.loaded(self.world.definitions.get(name))
            .into_iter()
            .map(|(_, definition)| definition)
            .collect()
    }

    /// Whether a module other than this one has the model.
    pub fn is_in_dependencies(&self, name: &str) -> Lookup<()> {
        let makes = |(rank, definition): &(usize, &Definition)| {
            *rank != self.rank && !definition.is_extension()
        };
        if name == "base"
            || self
                .loaded(self.world.definitions.get(name))
                .iter()
                .any(makes)
        {
            return Lookup::Found(());
        }
        match self.remote_model(name) {
            Lookup::Found(_) => Lookup::Found(()),
            Lookup::Missing if self.sees_all_models(name) => Lookup::Missing,
            _ => self.unknown(Subject::Model, name),
        }
    }

    fn sees_all_models(&self, name: &str) -> bool {
        // Models named `x_...` are made in the web client or by data.
        self.unread.is_empty()
            && !name.starts_with("x_")
            && !self.modules().any(|module| module.lacks_code)
    }

    fn remote_model(&self, name: &str) -> Lookup<&'a super::instance::RemoteModel> {
        match self.instance().map(|instance| instance.model(name)) {
            Some(Lookup::Found(model)) if self.sees_owner(&model.owners) => Lookup::Found(model),
            Some(Lookup::Unknown) => Lookup::Unknown,
            _ => Lookup::Missing,
        }
    }

    fn sees_owner(&self, owners: &[String]) -> bool {
        owners.is_empty()
            || owners
                .iter()
                .any(|owner| self.remote.contains(owner.as_str()))
    }

    fn assemble(&self, name: &str) -> Lookup<Model<'a>> {
        let mut own = self.loaded(self.world.definitions.get(name));
        // A class that does not inherit its own name starts the model afresh.
        let start = own
            .iter()
            .rposition(|(_, definition)| !definition.is_extension());
        own.drain(..start.unwrap_or(0));
        let is_own = start.is_some() && own[0].0 == self.rank;
        let remote = if is_own {
            Lookup::Missing
        } else {
            self.remote_model(name)
        };
        if own.is_empty() && !remote.is_found() {
            return if remote.is_missing() && self.sees_all_models(name) {
                Lookup::Missing
            } else {
                self.unknown(Subject::Model, name)
            };
        }
        let origin = start.map(|_| own[0].1);
        // A module that cannot be read may extend the model, unless it is loaded before the one that makes it.
        let is_unread = !self.unread.is_empty()
            && start.is_none_or(|_| {
                let earlier = self.world.closure([own[0].0]);
                self.unread.iter().any(|rank| !earlier[*rank])
            });
        let mut model = Model {
            name: name.to_owned(),
            kind: origin.map_or(remote.found().and_then(|remote| remote.kind), |origin| {
                origin.kind
            }),
            classes: remote
                .found()
                .map(|remote| &remote.class)
                .into_iter()
                .collect(),
            delegates: Vec::new(),
            origin,
            is_remote: remote.is_found(),
            is_open: is_unread
                || matches!(remote, Lookup::Unknown)
                || (origin.is_none() && !remote.is_found()),
            has_foreign_base: false,
        };
        own.iter()
            .for_each(|(_, definition)| self.extend(&mut model, definition));
        if name != "base" {
            let base = self.definitions("base");
            let base: Vec<_> = base
                .iter()
                .rev()
                .map(|definition| &*definition.class)
                .collect();
            model
                .classes
                .retain(|class| !base.iter().any(|own| std::ptr::eq(*own, *class)));
            model.classes.extend(base);
        }
        for class in &model.classes {
            let pairs = class.attribute("_inherits").map_or(&[][..], Literal::pairs);
            model.delegates.extend(
                pairs
                    .iter()
                    .filter_map(|(parent, link)| Some((parent.text()?, link.text()?))),
            );
            let links = class
                .fields
                .iter()
                .filter(|(_, field)| field.get("delegate").and_then(Literal::truth) == Some(true));
            model.delegates.extend(
                links.filter_map(|(link, field)| {
                    Some((field.get("comodel_name")?.text()?, &**link))
                }),
            );
            model.is_open |= class.is_open
                || ["_add_magic_fields", "_setup_base", "_add_inherited_fields"]
                    .iter()
                    .any(|hook| class.methods.contains_key(*hook));
        }
        model.delegates.sort_unstable();
        model.delegates.dedup();
        Lookup::Found(model)
    }

    fn extend(&self, model: &mut Model<'a>, definition: &'a Definition) {
        let mut classes = vec![&*definition.class];
        classes.extend(definition.bases.iter().map(|base| &**base));
        model.has_foreign_base |= definition.has_foreign_base;
        model.is_open |= definition.kind.is_none();
        let mut has_other_parent = false;
        for parent in definition
            .parents
            .iter()
            .filter(|parent| *parent != "base" || model.name == "base")
        {
            if *parent == model.name {
                classes.append(&mut model.classes);
                continue;
            }
            has_other_parent = true;
            match self.model(parent) {
                Lookup::Found(parent) => {
                    classes.extend(&parent.classes);
                    if (model.kind, parent.kind)
                        == (Some(ModelKind::Regular), Some(ModelKind::Transient))
                    {
                        model.kind = parent.kind;
                    }
                    model.is_open |= parent.is_open;
                    model.is_remote |= parent.is_remote;
                    model.has_foreign_base |= parent.has_foreign_base;
                }
                // A missing parent is reported once, not with each of its fields.
                _ => model.is_open = true,
            }
        }
        classes.append(&mut model.classes);
        if has_other_parent {
            // As in Python's order, a class that is reached twice stands where it is reached last.
            let mut seen = rustc_hash::FxHashSet::default();
            classes.reverse();
            classes.retain(|class| seen.insert(std::ptr::from_ref(*class)));
            classes.reverse();
        }
        model.classes = classes;
    }

    pub fn field(&self, model: &Model<'a>, name: &str) -> Lookup<Field<'a>> {
        match self.field_within(model, name, MAX_HOPS) {
            Lookup::Unknown => self.unknown(Subject::Field, &format!("{}.{name}", model.name)),
            answer => answer,
        }
    }

    /// For a field that a model may well not have.
    pub fn optional_field(&self, model: &Model<'a>, name: &str) -> Option<Field<'a>> {
        self.field_within(model, name, MAX_HOPS).found()
    }

    fn automatic(&self, model: &Model) -> impl Iterator<Item = &'static Class> {
        let logs = || {
            model
                .storage_flag("_log_access")
                .unwrap_or(model.has_table())
        };
        let wanted = [
            true,
            model.origin.is_some() && logs(),
            changes::LAST_UPDATE.has(self.version),
        ];
        AUTOMATIC
            .classes
            .iter()
            .zip(wanted)
            .filter(|(_, is_wanted)| *is_wanted)
            .map(|(class, _)| &**class)
    }

    fn field_within(&self, model: &Model<'a>, name: &str, hops: usize) -> Lookup<Field<'a>> {
        let all = model
            .classes
            .iter()
            .filter_map(|class| class.fields.get(name));
        let mut definitions: Vec<_> = all
            .filter(|definition| self.sees_owner(&definition.owners))
            .collect();
        if definitions.is_empty() {
            definitions.extend(
                self.automatic(model)
                    .find_map(|class| class.fields.get(name)),
            );
        }
        if let Some(kind) = definitions.first().map(|last| last.kind) {
            let is_other = |definition: &&FieldDefinition| {
                kind.is_some() && definition.kind.is_some() && definition.kind != kind
            };
            definitions.truncate(definitions.iter().position(is_other).unwrap_or(usize::MAX));
            return Lookup::Found(Field {
                definitions,
                delegated_to: None,
            });
        }
        // Fields named `x_...` are made in the web client or by data.
        let mut is_certain =
            !model.is_open && hops > 0 && (model.is_remote || !name.starts_with("x_"));
        for (parent, _) in model.delegates.iter().filter(|_| hops > 0) {
            match self.model(parent).found().map_or(Lookup::Unknown, |found| {
                self.field_within(&found, name, hops / 2)
            }) {
                Lookup::Found(field) => {
                    return Lookup::Found(Field {
                        delegated_to: Some(parent),
                        ..field
                    });
                }
                Lookup::Unknown => is_certain = false,
                Lookup::Missing => {}
            }
        }
        let is_made_by_data = || {
            let mut fields = self
                .modules()
                .flat_map(|module| module.records())
                .filter(|(_, record)| record.model() == "ir.model.fields");
            name.starts_with("x_") && fields.any(|(_, record)| record.text("name") == Some(name))
        };
        if is_certain && !is_made_by_data() {
            Lookup::Missing
        } else {
            Lookup::Unknown
        }
    }

    pub fn field_names(&self, model: &Model<'a>) -> Vec<&'a str> {
        let parents: Vec<_> = model
            .delegates
            .iter()
            .filter_map(|(parent, _)| self.model(parent).found())
            .collect();
        let classes = model
            .classes
            .iter()
            .chain(parents.iter().flat_map(|parent| &parent.classes));
        let fields = classes
            .flat_map(|class| &class.fields)
            .filter(|(_, field)| self.sees_owner(&field.owners));
        let mut names: Vec<_> = fields.map(|(name, _)| &**name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn model_names(&self) -> Vec<&'a str> {
        self.modules()
            .flat_map(|module| &module.definitions)
            .map(|definition| definition.model.as_str())
            .collect()
    }

    /// A method, or `Found(None)` for a member that is none of the addons' own.
    pub fn method(&self, model: &Model<'a>, name: &str) -> Lookup<Option<&'a Function>> {
        if let Some((_, method)) = model.methods(name).next() {
            return Lookup::Found(Some(method));
        }
        if model.attribute(name).is_some()
            || model.classes.iter().any(|class| {
                class
                    .fields
                    .get(name)
                    .is_some_and(|field| field.kind.is_none())
            })
        {
            return Lookup::Found(None);
        }
        let in_core = ["odoo.orm.models", "odoo.models"]
            .iter()
            .find_map(|module| {
                let file = self.library().package(module).found()??;
                let class = file
                    .classes
                    .iter()
                    .find(|class| class.name == "BaseModel")?;
                Some(class.methods.contains_key(name) || class.attributes.contains_key(name))
            });
        if in_core.unwrap_or_else(|| changes::is_base_method(name)) {
            return Lookup::Found(None);
        }
        if model.is_open || model.is_remote || model.has_foreign_base || self.is_patched_in(name) {
            return self.unknown(Subject::Method, &format!("{}.{name}", model.name));
        }
        Lookup::Missing
    }

    /// `Class.name = function`, on a class that may be another file's.
    fn is_patched_in(&self, name: &str) -> bool {
        let assignment = format!(".{name} = ");
        let is_on_class = |before: &str| {
            regex!(r"\b[A-Z]\w*$").is_match(before.rsplit('\n').next().unwrap_or_default())
        };
        let mut sources = self
            .modules()
            .flat_map(|module| &module.scripts)
            .map(|script| &script.file.text.content);
        sources.any(|source| {
            source.contains(&assignment)
                && source
                    .match_indices(&assignment)
                    .any(|(at, _)| is_on_class(&source[..at]))
        })
    }

    /// The name of the model to which a relational field leads.
    pub fn comodel_name(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> Option<&'a str> {
        self.through_related(model, field, MAX_HOPS, &|field| field.text("comodel_name"))
    }

    pub fn comodel(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> Option<Rc<Model<'a>>> {
        self.model(self.comodel_name(model, field)?).found()
    }

    /// The model on which a field is declared.
    pub fn owner(&self, model: &Rc<Model<'a>>, field: &Field) -> Rc<Model<'a>> {
        field
            .delegated_to
            .and_then(|parent| self.model(parent).found())
            .unwrap_or_else(|| Rc::clone(model))
    }

    fn through_related<T>(
        &self,
        model: &Rc<Model<'a>>,
        field: &Field<'a>,
        hops: usize,
        read: &dyn Fn(&Field<'a>) -> Option<T>,
    ) -> Option<T> {
        read(field).or_else(|| {
            match self.walk(
                &self.owner(model, field),
                field.text("related")?,
                hops.checked_sub(3)?,
            ) {
                PathEnd::Reached(steps) => steps
                    .last()
                    .and_then(|(model, field)| self.through_related(model, field, hops - 3, read)),
                _ => None,
            }
        })
    }

    pub fn follow<'p>(&self, model: &Rc<Model<'a>>, path: &'p str) -> PathEnd<'a, 'p> {
        self.walk(model, path, MAX_HOPS)
    }

    fn walk<'p>(&self, model: &Rc<Model<'a>>, path: &'p str, hops: usize) -> PathEnd<'a, 'p> {
        let (mut steps, mut previous): (Vec<(Rc<Model>, Field)>, _) = (Vec::new(), "");
        for name in path.split('.') {
            let model = match steps.last() {
                None => Rc::clone(model),
                Some((_, field)) if field.kind().is_some() && !field.is_relational() => {
                    return PathEnd::NotRelational(previous);
                }
                Some((model, field)) => {
                    let comodel = self
                        .through_related(model, field, hops, &|field| field.text("comodel_name"));
                    let Some(comodel) = comodel.and_then(|name| self.model(name).found()) else {
                        return PathEnd::Unknown;
                    };
                    comodel
                }
            };
            match self.field(&model, name) {
                Lookup::Found(field) => steps.push((model, field)),
                Lookup::Missing => return PathEnd::NoField(model, name),
                Lookup::Unknown => return PathEnd::Unknown,
            }
            previous = name;
        }
        PathEnd::Reached(steps)
    }

    /// True only where it is certain that no domain can use the field.
    pub fn is_unsearchable(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> bool {
        self.is_unsearchable_within(model, field, 4)
    }

    fn is_unsearchable_within(
        &self,
        model: &Rc<Model<'a>>,
        field: &Field<'a>,
        hops: usize,
    ) -> bool {
        if field.is_stored() != Some(false)
            || field.flag("search") != Some(false)
            || field.flag("company_dependent") != Some(false)
            || model.is_open
        {
            return false;
        }
        match field
            .get("related")
            .filter(|path| path.truth() != Some(false))
        {
            None => true,
            Some(path) => {
                match path
                    .text()
                    .filter(|_| hops > 0)
                    .map(|path| self.follow(&self.owner(model, field), path))
                {
                    Some(PathEnd::Reached(steps)) if changes::STRICT_FIELDS.has(self.version) => {
                        steps.iter().any(|(model, field)| {
                            self.is_unsearchable_within(model, field, hops - 1)
                        })
                    }
                    _ => false,
                }
            }
        }
    }
}
