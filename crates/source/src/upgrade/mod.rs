//! What an upgrade or an uninstall will do to a database, told from the source and from what Odoo
//! has stored about the modules.
//!
//! `stored` reads the database's side, and `sides` holds both. Then `fields`, `selections`,
//! `constraints`, `records`, `unwritten` and `views` each give the [`Effect`]s on one subject.
//! `scripts` knows which migration scripts run, and `offer` writes one. No row of a business table
//! is read here: an effect only says which [`Rows`] the caller is to count.

mod constraints;
mod effect;
mod fields;
mod offer;
mod records;
mod removal;
mod scripts;
mod selections;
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
use crate::addons::{self, Cache, Depth, Library, LiveOdoo, Scope, World};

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
        match library.load(&installed.name, Depth::Outline) {
            Some(module) if !module.lacks_code && !module.lacks_data => upgraded.push(Upgraded {
                scripts: Scripts::of(module, &installed.version, request.odoo_version),
                module,
            }),
            _ => effects.push(Effect::unreadable(&installed.name)),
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
    unwritten::compare(&sides, &mut effects)?;
    views::compare(&sides, &gone, &mut effects)?;
    for one in &sides.upgraded {
        effects.extend(one.scripts.effects());
    }
    Ok(effects)
}
