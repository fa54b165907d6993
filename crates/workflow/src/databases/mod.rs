//! Copies of the target's database: in checkpoints, and to throw away after a rehearsal.
//!
//! Every step first writes what it is about to do into the list of copies. `tidy` makes the server
//! agree with that list, and so finishes or takes back whatever a crash has interrupted. `restore`
//! puts a copy in the database's place.

mod restore;
mod tidy;

use odoo_client::databases::{Copier, Database, Means, name_of_copy};
use odoo_client::{Client, Stage, Target};
use sdd_base::digest::Digest;
use sdd_base::{clock, refuse};

pub use self::restore::later_work;
pub use self::tidy::{BEFORE_DATA_LOSS, BEFORE_INSTALL, BEFORE_MIGRATION, tidy_up, tidy_up_with};
use crate::access;
use crate::checkpoint::Checkpoint;
use crate::checkpoint::database_copies::{self, CopyState, DatabaseCopy, megabytes};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::deployed;
use crate::store::Lock;

const LOCK: &str = "databases";
/// A copy must leave as much again free, for PostgreSQL's own log of it.
const ROOM_FACTOR: u64 = 2;

/// The target's database, at a moment when it has been checked that a copy can be made.
///
/// No other call of this project makes or drops a copy while one of these lives.
pub struct Databases<'a> {
    cx: &'a Context<'a>,
    pub copier: Copier<'a>,
    database: Database,
    lock: Lock,
}

impl<'a> Databases<'a> {
    /// Refuses if no copy can be made, by any means.
    pub fn open(cx: &'a Context<'a>, client: &'a Client<'a>) -> Result<Self> {
        Self::with(cx, Copier::find(client)?.map_err(Error::Refused)?)
    }

    pub fn open_by(cx: &'a Context<'a>, client: &'a Client<'a>, means: Means) -> Result<Self> {
        Self::with(cx, Copier::by(client, means)?.map_err(Error::Refused)?)
    }

    pub fn with(cx: &'a Context<'a>, copier: Copier<'a>) -> Result<Self> {
        let lock = cx.project.lock_named(LOCK)?;
        tidy::run(cx, copier.client(), &lock)?;
        let database = copier.describe()?;
        require_room(&database, cx.project.config.max_database_copy_mb)?;
        Ok(Self {
            cx,
            copier,
            database,
            lock,
        })
    }

    pub fn target(&self) -> &Target {
        self.copier.client().target()
    }

    /// Only on dev is nobody else expected to be at work. `purpose` is a sentence on what the copy
    /// is for.
    pub fn approve_interruption(&self, purpose: Phrase) -> Result<()> {
        if self.target().stage() == Stage::Dev {
            return Ok(());
        }
        let size = megabytes(self.database.database_bytes);
        let mut question = access::question::about(self.target(), say!("copy.ask", size));
        question.risk(say!("copy.interrupts"));
        question.note(purpose);
        self.cx.approve_on(self.copier.client(), &question)
    }

    /// Makes a copy a part of the checkpoint. Gives sentences on it.
    pub fn copy_into(&self, checkpoint: &Checkpoint) -> Result<String> {
        let mut copy = self.announce(Some(checkpoint))?;
        if let Err(fault) = self.copier.copy(&copy.name) {
            let rest = self.tidy().join(" ");
            let why = format!("The database was NOT copied. {fault} {rest}");
            return Err(fault.explained(why).into());
        }
        copy.state = CopyState::Whole;
        database_copies::put(&self.cx.project, &self.lock, &copy)?;
        let mut sentences = vec![format!(
            "It has a copy of the database and its filestore ({}).",
            copy.line()
        )];
        sentences.extend(self.tidy());
        Ok(sentences.join(" "))
    }

    /// Gives `work` the name of a copy that the companion can load, and drops the copy afterwards.
    /// The sentences are on what could not be dropped.
    pub fn with_scratch<T>(
        &self,
        work: impl FnOnce(&str) -> Result<T>,
    ) -> Result<(T, Vec<String>)> {
        let Some(companion) = self.copier.companion() else {
            refuse!("Only the companion addon can load a copy of the database.");
        };
        let copy = self.announce(None)?;
        let made = companion.make_scratch_copy(&copy.name).map_err(Error::from);
        let worked = made.and_then(|()| work(&copy.name));
        let left = self.tidy();
        Ok((worked?, left))
    }

    /// Lists a copy that is about to be made.
    fn announce(&self, checkpoint: Option<&Checkpoint>) -> Result<DatabaseCopy> {
        let project = &self.cx.project;
        let target = self.target();
        let made_at = clock::now();
        let listed = database_copies::all(project)?.len().to_string();
        let token = Digest::of_parts([&*made_at, &listed, &project.root.to_string_lossy()]);
        let copy = DatabaseCopy {
            name: name_of_copy(target, &token.to_string()),
            url: target.url.clone(),
            db: target.db.clone(),
            means: self.copier.means(),
            checkpoint: checkpoint.map(|checkpoint| checkpoint.id.clone()),
            state: CopyState::Unfinished,
            made_at,
            server_time: self.database.now.clone(),
            bytes: self.database.database_bytes + self.database.filestore_bytes,
            installed: deployed::installed(project, target),
        };
        database_copies::put(project, &self.lock, &copy)?;
        Ok(copy)
    }

    /// It cannot fail, because an error must not hide what the call has done.
    fn tidy(&self) -> Vec<String> {
        tidy::run(self.cx, self.copier.client(), &self.lock)
            .unwrap_or_else(|error| vec![tidy::postponed(&error)])
    }
}

fn require_room(database: &Database, limit_in_mb: u32) -> Result<()> {
    if !database.may_create {
        refuse!(
            "Odoo's user in PostgreSQL may not create databases, or does not own this one, so it \
             cannot be copied. Ask the person for a backup, or to grant CREATEDB."
        );
    }
    if database.is_busy {
        refuse!(
            "Another test run, smoke run, upgrade or copy is under way on this database. Wait for \
             it."
        );
    }
    let bytes = database.database_bytes + database.filestore_bytes;
    if megabytes(bytes) > limit_in_mb.into() {
        refuse!(
            "The database with its filestore has {} MB, which is over the limit of {limit_in_mb} \
             MB \
             for a copy. The person can raise maxDatabaseCopyMb.",
            megabytes(bytes)
        );
    }
    if let Some(free) = database
        .free_bytes
        .filter(|free| *free < bytes * ROOM_FACTOR)
    {
        refuse!(
            "The server's disk has {} MB free, and a copy of the database needs {} MB. Drop older \
             checkpoints, or ask the person to make room.",
            megabytes(free),
            megabytes(bytes * ROOM_FACTOR)
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_needs_twice_its_size_free_where_the_disk_can_be_seen() {
        let with_free = |free_bytes| Database {
            database_bytes: 80_000_000,
            filestore_bytes: 20_000_000,
            free_bytes,
            may_create: true,
            now: String::new(),
            copies: Vec::new(),
            is_busy: false,
        };
        let refusal = require_room(&with_free(Some(150_000_000)), 100).unwrap_err();
        assert!(
            refusal
                .to_string()
                .contains("150 MB free, and a copy of the database needs 200 MB")
        );
        assert!(require_room(&with_free(Some(200_000_000)), 100).is_ok());
        assert!(require_room(&with_free(None), 100).is_ok());
        assert!(require_room(&with_free(None), 99).is_err());
    }
}
