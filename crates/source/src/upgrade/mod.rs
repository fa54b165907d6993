//! What an upgrade or an uninstall will do to a database, told from the source and from what Odoo
//! has stored about the modules.
//!
//! `stored` reads the database's side, and `sides` holds both. Then `fields`, `selections`,
//! `constraints`, `records`, `sequences`, `unwritten`, `views` and `filters` each give the
//! [`Effect`]s on one subject. `scripts` knows which migration scripts run, `script_code` what they
//! keep, and `offer` writes one. An effect only says which [`Rows`] the caller is to count.

mod constraints;
mod effect;
mod fields;
mod filters;
mod offer;
mod records;
mod removal;
mod script_code;
mod scripts;
mod selections;
mod sequences;
mod sides;
mod stored;
mod unwritten;
mod version;
mod views;

use std::path::PathBuf;

pub use self::effect::{Effect, Kind, Remedy, Rows, Weight};
pub use self::offer::Offer;
pub use self::removal::effects_of_uninstall;
use self::scripts::Scripts;
use self::sides::{Sides, Upgraded};
use self::stored::Stored;
pub use self::version::Installed;
use crate::addons::data::Content;
use crate::addons::file::Broken;
use crate::addons::{self, Cache, Depth, Library, LiveOdoo, Module, Scope, World};

pub struct Request<'a> {
    /// Each must be among `folders`.
    pub modules: &'a [Installed],
    /// The folders of all the project's modules.
    pub folders: &'a [PathBuf],
    pub odoo_version: u32,
    pub server: &'a dyn LiveOdoo,
    pub cache: &'a Cache,
}

/// The error says why the server could not be read.
pub fn effects_of_upgrade(request: &Request) -> Result<Vec<Effect>, String> {
    // The stored fields say what other modules add, so their source is not needed.
    let library = Library::new(
        request.cache,
        request.odoo_version,
        request.folders,
        Vec::new(),
        None,
    );
    addons::on_workers(|| compare(&library, request).map_err(|error| error.to_string()))
}

fn compare(library: &Library, request: &Request) -> Result<Vec<Effect>, addons::NoAnswer> {
    let mut effects = Vec::new();
    let mut upgraded = Vec::new();
    for installed in request.modules {
        let Some(module) = library.load(&installed.name, Depth::Outline) else {
            effects.push(Effect::unknown(
                &installed.name,
                "its folder cannot be read as a module.",
            ));
            continue;
        };
        match first_broken_file(module) {
            Some(broken) if broken.is_refused => effects.push(Effect::broken(&module.name)),
            Some(broken) => effects.push(Effect::unknown(
                &module.name,
                &format!("in a file of {}, {}.", module.name, broken.why),
            )),
            None => upgraded.push(Upgraded {
                scripts: Scripts::of(module, &installed.version, request.odoo_version),
                module,
            }),
        }
    }
    let names: Vec<_> = upgraded
        .iter()
        .map(|one| one.module.name.as_str())
        .collect();
    // The module that needs the most others is loaded last, so its definitions win.
    let Some(last) = names
        .iter()
        .max_by_key(|name| library.closure([**name]).len())
    else {
        return Ok(effects);
    };
    let world = World::of(library, names.iter().copied());
    let sides = Sides {
        scope: Scope::new(&world, last, &names).expect("its source has been read"),
        stored: Stored::read(request.server, &names)?,
        server: request.server,
        upgraded,
    };

    let gone = fields::compare(&sides, &mut effects)?;
    selections::compare(&sides, &gone, &mut effects)?;
    constraints::compare(&sides, &mut effects)?;
    records::compare(&sides, &gone, &mut effects)?;
    sequences::compare(&sides, &mut effects)?;
    unwritten::compare(&sides, &mut effects)?;
    views::compare(&sides, &gone, &mut effects)?;
    filters::compare(&sides, &gone, &mut effects)?;
    for one in &sides.upgraded {
        effects.extend(one.scripts.effects());
    }
    Ok(effects)
}

fn first_broken_file(module: &Module) -> Option<&Broken> {
    let of_manifest = module
        .manifest
        .broken
        .as_ref()
        .filter(|_| !module.manifest.is_readable());
    let of_python = module
        .scripts
        .iter()
        .filter_map(|script| script.file.broken.as_ref());
    let of_data = module
        .data
        .iter()
        .filter(|file| !file.is_demo)
        .filter_map(|file| match file.content.as_deref()? {
            Content::Broken(broken) => Some(broken),
            _ => None,
        });
    of_manifest
        .into_iter()
        .chain(of_python)
        .chain(of_data)
        .next()
}
