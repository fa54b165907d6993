//! Copies through Odoo's database manager, which stock Odoo has.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::call::Call;
use crate::client::Client;
use crate::database::Database;
use crate::fault::Fault;
use crate::{rolled_back, server_action};

const DESCRIBE: &str = include_str!("../../../../resources/actions/describe_database.py");
const ALLOW_CONNECTIONS: &str = include_str!("../../../../resources/actions/allow_connections.py");
const PARAMETERS: &str = "ir.config_parameter";
/// The manager gives each duplicate new values for these.
const IDENTITY: [&str; 6] = [
    "database.uuid",
    "database.secret",
    "database.create_date",
    "web.base.url",
    "base.login_cooldown_after",
    "base.login_cooldown_duration",
];

#[derive(Deserialize)]
struct Parameter {
    id: i64,
    key: String,
    value: String,
}

pub struct Manager<'c>(pub &'c Client<'c>);

/// A copy has this name while the manager makes it.
fn draft_of(name: &str) -> String {
    format!("{name}_new")
}

impl Manager<'_> {
    fn db(&self) -> &str {
        &self.0.target().db
    }

    fn order(&self, method: &str, names: &[&str]) -> Result<Value, Fault> {
        let account = self.0.account();
        let password = account
            .master_password
            .as_ref()
            .expect("a copier has checked it");
        match self
            .0
            .manage_databases(method, &[&[password.expose()], names].concat())
        {
            Err(Fault::Login(_)) => Err(Fault::NotRun(format!(
                "Odoo's database manager is switched off, or does not accept ODOO_MASTER_PASSWORD. \
                 Ask the person to check it in {}.",
                account.file.display()
            ))),
            answer => answer,
        }
    }

    /// A closed copy does not count.
    fn is_open(&self, name: &str) -> Result<bool, Fault> {
        Ok(self.0.manage_databases("db_exist", &[name])? == true)
    }

    fn close(&self, name: &str) -> Result<(), Fault> {
        server_action::run(
            self.0,
            ALLOW_CONNECTIONS,
            json!({ "copy": name, "is_open": false }),
        )
    }

    pub fn describe(&self) -> Result<Database, Fault> {
        rolled_back::fetch(self.0, DESCRIBE, Value::Null)
    }

    pub fn copy(&self, name: &str) -> Result<(), Fault> {
        let draft = draft_of(name);
        self.order("duplicate_database", &[self.db(), &draft])?;
        // The server has loaded the duplicate, and would run its scheduled actions. A rename makes
        // it forget the duplicate.
        self.order("rename", &[&draft, name])?;
        self.close(name)
    }

    pub fn stage(&self, staged: &str, source: &str) -> Result<(), Fault> {
        self.order("duplicate_database", &[source, staged])?;
        Ok(())
    }

    pub fn swap(&self, staged: &str, replaced: &str) -> Result<(), Fault> {
        let identity = self.identity()?;
        self.order("rename", &[self.db(), replaced])?;
        self.finish_swap(staged, replaced)?;
        for present in self.identity()? {
            if let Some(earlier) = identity.iter().find(|one| one.key == present.key) {
                let values = json!({ "value": earlier.value });
                self.0.perform(
                    &Call::new(PARAMETERS, "write")
                        .on(&[present.id])
                        .arg("vals", values),
                )?;
            }
        }
        Ok(())
    }

    pub fn finish_swap(&self, staged: &str, replaced: &str) -> Result<(), Fault> {
        if !self.is_open(replaced)? {
            return Ok(());
        }
        if !self.is_open(self.db())? {
            self.order("rename", &[staged, self.db()])?;
        }
        self.close(replaced)
    }

    fn identity(&self) -> Result<Vec<Parameter>, Fault> {
        let domain = json!([["key", "in", IDENTITY]]);
        self.0
            .fetch(&Call::search_read(PARAMETERS, domain, &["key", "value"]))
    }

    pub fn drop_copy(&self, name: &str) -> Result<(), Fault> {
        let names = [name.to_owned(), draft_of(name)];
        for name in self
            .describe()?
            .copies
            .iter()
            .filter(|copy| names.contains(copy))
        {
            // The manager drops only a database that it lists.
            server_action::run(
                self.0,
                ALLOW_CONNECTIONS,
                json!({ "copy": name, "is_open": true }),
            )?;
            let dropped = self.order("drop", &[name]);
            if !dropped.as_ref().is_ok_and(|answer| *answer == true) {
                self.close(name)?;
                dropped?;
                return Err(Fault::NotRun(format!(
                    "Odoo's database manager does not drop {name}, because the server is set to \
                     one database. Ask the person to drop it in PostgreSQL, with its filestore."
                )));
            }
        }
        Ok(())
    }
}
