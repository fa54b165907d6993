//! Copies of the target's database on its own PostgreSQL, with their filestore.

mod manager;

use sdd_base::Cancel;
use serde::{Deserialize, Serialize};

use self::manager::Manager;
use crate::client::Client;
use crate::companion::{Companion, CopyTask};
pub use crate::database::Database;
use crate::fault::Fault;
use crate::target::{Stage, Target};

/// PostgreSQL cuts a name at 63 bytes. The companion addon has the same number.
const NAME_BYTES: usize = 40;
const TOKEN_DIGITS: usize = 12;

/// What makes and removes the copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Means {
    Companion,
    /// Odoo's database manager, with the master password.
    Manager,
}

/// A name for a copy, from a text of hexadecimal digits that no other copy has.
pub fn name_of_copy(target: &Target, token: &str) -> String {
    let db = &target.db[..target.db.floor_char_boundary(NAME_BYTES)];
    format!("{db}_sdd_{}", &token[..TOKEN_DIGITS])
}

/// To hold one proves that the target is not production.
pub struct Copier<'c> {
    client: &'c Client<'c>,
    means: Means,
}

impl<'c> Copier<'c> {
    /// The inner error says how to get one.
    pub fn find(client: &'c Client<'c>) -> Result<Result<Self, String>, Fault> {
        let why_not = match Self::by(client, Means::Companion)? {
            Ok(copier) => return Ok(Ok(copier)),
            Err(why) if client.target().stage() == Stage::Production => return Ok(Err(why)),
            Err(why) => why,
        };
        let by_manager = Self::by(client, Means::Manager)?;
        Ok(by_manager.map_err(|other_way| format!("{why_not} {other_way}")))
    }

    pub fn by(client: &'c Client<'c>, means: Means) -> Result<Result<Self, String>, Fault> {
        if client.target().stage() == Stage::Production {
            let why = "The plugin never copies or replaces a database on production, or where \
                       ODOO_SDD_ENVIRONMENT is not declared. Ask the person for a backup.";
            return Ok(Err(why.to_owned()));
        }
        let found = match means {
            Means::Companion => match Companion::find(client)? {
                Ok(companion) => companion.require_copies()?,
                Err(why) => Err(why),
            },
            Means::Manager if !client.version()?.has_database_service() => {
                Err("The database manager of this version of Odoo cannot be called.".to_owned())
            }
            Means::Manager if client.account().master_password.is_some() => Ok(()),
            Means::Manager => Err(format!(
                "To use Odoo's database manager, the person sets ODOO_MASTER_PASSWORD in {}.",
                client.account().file.display()
            )),
        };
        Ok(found.map(|()| Self { client, means }))
    }

    pub fn means(&self) -> Means {
        self.means
    }

    pub fn client(&self) -> &'c Client<'c> {
        self.client
    }

    /// It can load a copy in a child process, and restart the server.
    pub fn companion(&self) -> Option<Companion<'c>> {
        (self.means == Means::Companion).then(|| Companion::known(self.client))
    }

    pub fn describe(&self) -> Result<Database, Fault> {
        match self.companion() {
            Some(companion) => companion.describe_database(),
            None => Manager(self.client).describe(),
        }
    }

    /// Makes a copy that allows no connections. Everyone loses the database for that time.
    pub fn copy(&self, name: &str) -> Result<(), Fault> {
        match self.companion() {
            Some(companion) => companion.on_copies(CopyTask::Copy, &[name]).map(drop),
            None => Manager(self.client).copy(name),
        }
    }

    /// Copies a copy, so that a restore does not use it up.
    pub fn stage(&self, staged: &str, source: &str) -> Result<(), Fault> {
        match self.companion() {
            Some(companion) => companion
                .on_copies(CopyTask::Stage, &[staged, source])
                .map(drop),
            None => Manager(self.client).stage(staged, source),
        }
    }

    /// Gives the target's database the name `replaced`, and `staged` the target's. It cannot be
    /// cancelled. The companion then restarts the server.
    pub fn swap(&self, staged: &str, replaced: &str) -> Result<(), Fault> {
        let cancel = Cancel::default();
        let client = self.client.with_cancel(&cancel);
        match self.means {
            Means::Companion => Companion::known(&client)
                .on_copies(CopyTask::Swap, &[staged, replaced])
                .map(drop),
            Means::Manager => Manager(&client).swap(staged, replaced),
        }
    }

    /// Does what an interrupted [`Self::swap`] has left undone. The companion leaves nothing.
    pub fn finish_swap(&self, staged: &str, replaced: &str) -> Result<(), Fault> {
        match self.means {
            Means::Companion => Ok(()),
            Means::Manager => Manager(self.client).finish_swap(staged, replaced),
        }
    }

    /// Removes whatever exists of the copy. It cannot be cancelled.
    pub fn drop_copy(&self, name: &str) -> Result<(), Fault> {
        let cancel = Cancel::default();
        let client = self.client.with_cancel(&cancel);
        match self.means {
            Means::Companion => Companion::known(&client)
                .on_copies(CopyTask::Drop, &[name])
                .map(drop),
            Means::Manager => Manager(&client).drop_copy(name),
        }
    }
}
