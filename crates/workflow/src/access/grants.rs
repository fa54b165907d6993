//! A person's permission to connect to one target, for a limited time.

use std::sync::Arc;

use odoo_client::{Account, Api, Client, Connector, Pool, Stage, Target};
use sdd_base::{Cancel, clock, refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::credentials::{self, Credentials, Source};
use crate::error::Result;
use crate::project::Project;
use crate::store::{Held, Lock};

pub const FILE: &str = "grants.json";
/// How long a grant lasts, unless the call asks for another time.
pub const HOURS: i64 = 12;
pub const MAX_HOURS: i64 = 72;
const CONNECTION: &str = "connection";

/// One entry of `grants.json`. It counts only while it has not expired, while the target is still
/// declared as the same environment, and while the file is as the plugin wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    kind: String,
    fingerprint: String,
    #[serde(default)]
    created_at: String,
    pub expires_at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    environment: Option<Stage>,
    /// Keys that the plugin does not know are written back as they were.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Grant {
    fn is_for(&self, target: &Target) -> bool {
        self.kind == CONNECTION && self.fingerprint == target.fingerprint().to_string()
    }

    fn is_unexpired(&self) -> bool {
        clock::is_after(&self.expires_at, 0)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Grants {
    version: u32,
    grants: Vec<Grant>,
}

/// Credentials whose target has a live grant. Only [`require`] makes one, and no client exists
/// without one.
#[derive(Clone)]
pub struct Granted(Credentials);

/// The open connections. It is the workflow's only way to a [`Client`], and it takes a [`Granted`].
#[derive(Default)]
pub struct Connections(Pool);

impl Connections {
    pub fn with_connector(connector: Arc<dyn Connector>) -> Self {
        Self(Pool::with_connector(connector))
    }

    pub fn client<'a>(
        &self,
        granted: &Granted,
        api: Api,
        cancel: &'a Cancel,
    ) -> Result<Client<'a>> {
        let credentials = granted.credentials();
        let account = Account {
            target: credentials.target.clone(),
            secret: credentials.secret.clone(),
            kind: credentials.kind,
            master_password: credentials.master_password.clone(),
            http_auth: credentials.http_auth.clone(),
            file: credentials.origin.file.clone(),
        };
        Ok(self.0.client(account, api, cancel)?)
    }
}

impl Granted {
    pub fn credentials(&self) -> &Credentials {
        &self.0
    }
}

/// The grants in the file, if the plugin wrote it.
fn trusted(project: &Project) -> Vec<Grant> {
    let Ok(held) = project.held(FILE) else {
        return Vec::new();
    };
    held.trusted::<Grants>().unwrap_or_default().grants
}

/// The grants in the file, whoever wrote it.
fn unchecked(held: &Held) -> Vec<Grant> {
    held.unchecked::<Grants>().unwrap_or_default().grants
}

fn save(project: &Project, lock: &Lock, grants: Vec<Grant>) -> Result<()> {
    let path = project.sdd_for_writing(FILE)?;
    let content = Grants { version: 1, grants };
    project.trust.write_json(lock, &path, &content)
}

/// The grant that allows a connection to the target now.
pub fn live(project: &Project, target: &Target) -> Option<Grant> {
    trusted(project).into_iter().find(|grant| {
        grant.is_for(target) && grant.is_unexpired() && grant.environment == Some(target.stage())
    })
}

/// Refuses unless the credentials' target has a live grant.
pub fn require(project: &Project, credentials: Credentials) -> Result<Granted> {
    let target = &credentials.target;
    if live(project, target).is_some() {
        return Ok(Granted(credentials));
    }
    let why = why_not_live(project, target);
    let origin = &credentials.origin;
    let name = match &origin.instance {
        Some(name) if origin.source != Source::Project => format!(" name={name}"),
        _ => String::new(),
    };
    refuse!(
        "NOT AUTHORIZED: {why} ({target}). Nothing was sent. Ask for a grant with odoo_setup \
         mode=authorize{name}."
    )
}

fn why_not_live(project: &Project, target: &Target) -> String {
    if let Some(grant) = trusted(project).iter().find(|grant| grant.is_for(target)) {
        if !grant.is_unexpired() {
            return format!("the grant expired at {}", grant.expires_at);
        }
        if let Some(stage) = grant.environment {
            let stage = text::word(stage);
            return format!("the grant lapsed, as it was given for {stage}");
        }
    }
    "the person has not granted a connection".to_owned()
}

/// Records a grant that the person has just approved, and returns when it expires.
pub fn add(project: &Project, target: &Target, hours: i64) -> Result<String> {
    let lock = project.lock()?;
    let mut grants = trusted(project);
    grants.retain(|grant| grant.is_unexpired() && !grant.is_for(target));
    let expires_at = clock::in_minutes(hours * 60);
    grants.push(Grant {
        kind: CONNECTION.to_owned(),
        fingerprint: target.fingerprint().to_string(),
        created_at: clock::now(),
        expires_at: expires_at.clone(),
        environment: Some(target.stage()),
        rest: Map::new(),
    });
    save(project, &lock, grants)?;
    Ok(expires_at)
}

/// Revokes the target's grants, or all, and returns how many there were. A grant whose file is
/// gone is revoked too, or putting the file back would revive it.
pub fn revoke(project: &Project, target: Option<&Target>) -> Result<usize> {
    let is_revoked = |grant: &Grant| target.is_none_or(|target| grant.is_for(target));
    let held = project.held(FILE)?;
    if held.found.is_none() && held.last.is_none() {
        return Ok(0);
    }
    let lock = project.lock()?;
    let listed = held.unchecked::<Grants>().or_else(|| held.last());
    let listed = listed.unwrap_or_default().grants;
    let mut kept = trusted(project);
    kept.retain(|grant| !is_revoked(grant));
    save(project, &lock, kept)?;
    Ok(listed.into_iter().filter(is_revoked).count())
}

/// What a file that the plugin did not write would allow: its unexpired grants for targets that
/// this project knows. None of them lasts longer than [`HOURS`] from now.
pub struct Claimed {
    grants: Vec<ClaimedGrant>,
}

struct ClaimedGrant {
    target: Target,
    grant: Grant,
}

impl Claimed {
    pub fn read(project: &Project, held: &Held) -> Self {
        let targets: Vec<_> = credentials::all_files(project)
            .iter()
            .filter_map(|file| credentials::target_of(file).ok())
            .collect();
        let mut grants = Vec::new();
        for mut grant in unchecked(held).into_iter().filter(Grant::is_unexpired) {
            let Some(target) = targets.iter().find(|target| grant.is_for(target)) else {
                continue;
            };
            if clock::is_after(&grant.expires_at, HOURS * 60) {
                grant.expires_at = clock::in_minutes(HOURS * 60);
            }
            grant.environment = Some(target.stage());
            let target = target.clone();
            grants.push(ClaimedGrant { target, grant });
        }
        Self { grants }
    }

    /// Each grant as the person is shown it.
    pub fn descriptions(&self) -> Vec<String> {
        self.grants
            .iter()
            .map(|claimed| format!("{} until {}", claimed.target, claimed.grant.expires_at))
            .collect()
    }

    /// Keeps the grants that the person was shown. The file that held them is set aside whole.
    pub fn accept(self, project: &Project, lock: &Lock) -> Result<()> {
        let grants = self.grants.into_iter().map(|claimed| claimed.grant);
        save(project, lock, grants.collect())
    }
}
