//! Explains a model, a field, a method or an XML id from the source.
//!
//! The answer is for one set of modules: those that are asked about, the one that makes the thing,
//! and all that they depend on. Other modules that touch it are only named.

mod answer;
mod member;
mod model;
mod places;
mod record;
mod uses;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use odoo_facts::changes::{self, CURRENT, Subject};
use sdd_base::text::{self, did_you_mean, quote};
use sdd_base::{Refusal, refuse};

pub use self::answer::Answer;
use self::places::Places;
use crate::addons::manifest::Manifest;
use crate::addons::registry::Model;
use crate::addons::{self, Library, Scope, World};
use crate::checks::surroundings::Surroundings;

pub struct Question<'a> {
    /// `sale.order`, `sale.order.state` or `sale.view_order_form`.
    pub name: &'a str,
    /// The modules at or under this folder count as installed, except Odoo's own.
    pub dir: &'a Path,
    /// The names of more modules that do.
    pub also: &'a [String],
}

/// What a name stands for.
#[derive(Clone, Copy)]
enum Thing<'n> {
    Model(&'n str),
    Member { model: &'n str, name: &'n str },
    XmlId { module: &'n str },
}

pub fn inspect(surroundings: &Surroundings, question: &Question) -> Result<Answer, Refusal> {
    // A file or a folder inside a module stands for that module.
    let module = question.dir.ancestors().find(|dir| addons::is_module(dir));
    let dir = module.unwrap_or(question.dir);
    let is_module = module.is_some();
    let under = addons::modules_under(dir).map(|folder| dir.join(folder).components().collect());
    let mut modules: Vec<PathBuf> = under.collect();
    let neighbours = dir.parent().filter(|_| is_module);
    let path = surroundings.search_path(&modules, neighbours);
    let open = |version| {
        Library::new(
            surroundings.cache,
            version,
            &path.own,
            path.searched.clone(),
            None,
        )
    };
    let base = open(CURRENT).folder_of("base");
    let core = base.as_deref().and_then(Library::core_around);
    let series = || Manifest::read(&surroundings.cache.reader(), modules.first()?)?.series();
    let version = core
        .map(|core| core.version)
        .or_else(|| addons::on_workers(series));
    let library = open(version.unwrap_or(CURRENT));
    let is_odoos = |dir: &PathBuf| dir.parent().is_some_and(|folder| library.is_odoos(folder));
    modules.retain(|dir| is_module || !is_odoos(dir));
    addons::on_workers(|| answer(&library, question, &modules))
}

fn answer(library: &Library, question: &Question, modules: &[PathBuf]) -> Result<Answer, Refusal> {
    let name = question.name.trim();
    let thing = thing_named(library, name)?;
    let mut wanted: Vec<_> = modules.iter().map(|dir| addons::name_of(dir, "")).collect();
    for module in question.also {
        if !library.names().contains(module) {
            let near = did_you_mean(module, library.names());
            refuse!(
                "There is no source of the module {}.{near}",
                quote(module, 80)
            );
        }
        wanted.push(module.clone());
    }
    let touching = match thing {
        Thing::Model(model) | Thing::Member { model, .. } => library.modules_touching(model),
        Thing::XmlId { module } => {
            wanted.push(module.to_owned());
            Vec::new()
        }
    };
    let makers = touching.iter().filter(|touch| touch.makes_it);
    let maker = makers
        .map(|touch| touch.module)
        .min_by_key(|module| library.closure([*module]).len());
    let world = World::of(
        library,
        wanted
            .iter()
            .map(String::as_str)
            .chain(maker)
            .chain(["base"]),
    );
    let Some(scope) = Scope::of_all(&world) else {
        refuse!(
            "{} is only extended in the source at hand. {NEEDS_SOURCE}",
            quote(name, 120)
        );
    };
    let places = Places::of(&scope);
    let mut others: Vec<_> = touching
        .iter()
        .map(|touch| touch.module)
        .filter(|module| !scope.is_loaded(module))
        .collect();
    let mut answer = match thing {
        Thing::Model(model) => model::explain(&scope, &places, &require_model(&scope, model)?),
        Thing::Member { model, name } => member::explain(
            &scope,
            &places,
            &require_model(&scope, model)?,
            name,
            &others,
        )?,
        Thing::XmlId { module } => {
            others = record::modules_naming(&scope, module, name);
            record::explain(&scope, name)?
        }
    };
    answer.summary.push('\n');
    answer.summary += &basis(&scope, &places, &others);
    Ok(answer)
}

const NEEDS_SOURCE: &str =
    "Give Odoo's source: `communityRepoPath` in the plugin, or --odoo for the command.";

fn thing_named<'n>(library: &Library, name: &'n str) -> Result<Thing<'n>, Refusal> {
    let is_model = |model: &str| !library.modules_touching(model).is_empty();
    if is_model(name) {
        return Ok(Thing::Model(name));
    }
    let (owner, last) = name.rsplit_once(['.', ':']).unwrap_or_default();
    if is_model(owner) && (owner.contains('.') || !library.names().contains(owner)) {
        return Ok(Thing::Member {
            model: owner,
            name: last,
        });
    }
    if library.names().contains(owner) {
        return Ok(Thing::XmlId { module: owner });
    }
    let advice = changes::instead(Subject::Model, name, library.version);
    let advice = advice.as_deref().unwrap_or(match library.core() {
        Some(_) => "Write a name such as sale.order, sale.order.state or sale.view_order_form.",
        None => NEEDS_SOURCE,
    });
    refuse!(
        "The source at hand has no model and no XML id {}. {advice}",
        quote(name, 120)
    )
}

fn require_model<'a>(scope: &Scope<'a>, name: &str) -> Result<Rc<Model<'a>>, Refusal> {
    match scope.model(name).found() {
        Some(model) => Ok(model),
        None => refuse!("No module at hand makes {name}. {NEEDS_SOURCE}"),
    }
}

fn basis(scope: &Scope, places: &Places, others: &[&str]) -> String {
    let count = text::count(scope.modules().count(), "module");
    let mut basis = format!(
        "Read for Odoo {} from {count}, in {}.",
        scope.version,
        places.folders()
    );
    let unread: Vec<_> = scope.unread().collect();
    if !unread.is_empty() {
        basis += &format!(
            " There is no source of {}, so more may exist.",
            text::list(unread, 8)
        );
    }
    if !others.is_empty() {
        let others = text::list(others, 40);
        basis += &format!(
            " These modules also extend or use it, and count only if you name them in `with`: \
             {others}."
        );
    }
    basis
}
