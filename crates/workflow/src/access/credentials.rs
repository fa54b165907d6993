//! The credential cascade: one file is chosen, and files are never merged.

use std::path::{Path, PathBuf};

use odoo_client::{HttpAuth, Secret, SecretKind, Stage, Target, canonical_url};
use sdd_base::{disk, text};
use serde::Serialize;

use super::env_file::{
    API_KEY, DB, ENVIRONMENT, EnvFile, HTTP_AUTH, MASTER_PASSWORD, PASSWORD, URL, USERNAME,
};
use super::instances;
use super::not_configured::{NotConfigured, Reason};
use crate::phrase::{Phrase, say};
use crate::project::Project;
use crate::store::files;

/// The step of the cascade at which a credential file was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// `ODOO_SDD_ENV_FILE` names it.
    EnvVar,
    /// The call names an instance.
    Forced,
    /// The conversation has chosen an instance.
    Instance,
    /// The conversation has not chosen, and takes the project's latest or only instance.
    InstanceInherited,
    /// `.sdd/.env`.
    Project,
    /// The file in the user's config folder.
    User,
    /// `.env` at the project's root.
    Legacy,
}

/// Which credential file was chosen, and why. The file has not been read yet.
#[derive(Clone, Debug)]
pub struct Origin {
    pub source: Source,
    pub file: PathBuf,
    pub instance: Option<String>,
}

/// A target and its secret, both from one file, so that a secret never goes to another file's
/// server. They are no permission to connect: that takes a grant as well.
#[derive(Clone)]
pub struct Credentials {
    pub origin: Origin,
    pub target: Target,
    pub secret: Secret,
    pub kind: SecretKind,
    /// For Odoo's database manager.
    pub master_password: Option<Secret>,
    pub http_auth: Option<HttpAuth>,
    /// Whether only its owner can read the file.
    pub private: bool,
    pub warnings: Vec<Phrase>,
}

impl Credentials {
    /// The target and where it came from, without the secret.
    pub fn describe(&self) -> String {
        let target = &self.target;
        let kind = text::word(self.kind);
        let source = text::word(self.origin.source);
        let instance = match &self.origin.instance {
            Some(name) => format!(" instance={name}"),
            None => String::new(),
        };
        let file = self.origin.file.display();
        format!("{target} secret=***masked*** ({kind}) source={source}{instance} file={file}")
    }
}

/// The files that are tried when no instance is named, in order.
pub fn fallbacks(project: &Project) -> [Origin; 3] {
    [
        Origin {
            source: Source::Project,
            file: project.sdd(".env"),
            instance: Some(instances::DEFAULT.to_owned()),
        },
        Origin {
            source: Source::User,
            file: project.environment.user_env_file(),
            instance: None,
        },
        Origin {
            source: Source::Legacy,
            file: project.root.join(".env"),
            instance: None,
        },
    ]
}

/// Every place where this project may keep a secret.
pub fn all_files(project: &Project) -> Vec<PathBuf> {
    let mut all: Vec<_> = instances::named(project)
        .iter()
        .map(|name| instances::path(project, name))
        .collect();
    all.extend(fallbacks(project).map(|origin| origin.file));
    all.extend(project.environment.env_file.clone());
    all
}

/// Chooses the credential file: that of the `forced` instance, or this conversation's.
pub fn locate(project: &Project, forced: Option<&str>) -> Result<Origin, NotConfigured> {
    if let Some(name) = forced {
        return locate_instance(project, Source::Forced, name);
    }
    let chosen = instances::chosen(project);
    if let Some(file) = &project.environment.env_file {
        return locate_by_variable(project, file, chosen.as_deref());
    }
    if let Some(name) = chosen {
        return locate_instance(project, Source::Instance, &name);
    }
    if !instances::named(project).is_empty() {
        return locate_inherited(project);
    }
    locate_fallback(project)
}

fn locate_instance(project: &Project, source: Source, name: &str) -> Result<Origin, NotConfigured> {
    let known = instances::all(project);
    if !known.iter().any(|known| known == name) {
        let message = format!(
            "There is no instance {}, and no other credentials are tried in its place. \
             Instances: {}. Choose one with odoo_setup mode=instance instance=use, or add it with \
             instance=add.",
            text::quote(name, 70),
            text::list(&known, 20)
        );
        return Err(NotConfigured::new(Reason::EnvFileMissing, message));
    }
    Ok(Origin {
        source,
        file: instances::path(project, name),
        instance: Some(name.to_owned()),
    })
}

/// The variable must not silently move a conversation away from the instance that it has chosen.
fn locate_by_variable(
    project: &Project,
    file: &Path,
    chosen: Option<&str>,
) -> Result<Origin, NotConfigured> {
    if let Some(name) = chosen
        && disk::resolve(file) != disk::resolve(&instances::path(project, name))
    {
        let message = format!(
            "This conversation chose instance {}, but ODOO_SDD_ENV_FILE names {}. Ask the person \
             to unset the variable, or to start a new conversation.",
            text::quote(name, 70),
            file.display()
        );
        return Err(NotConfigured::new(Reason::NeedsInstance, message));
    }
    Ok(Origin {
        source: Source::EnvVar,
        file: file.to_owned(),
        instance: None,
    })
}

/// For a conversation that has not chosen among the project's instances.
fn locate_inherited(project: &Project) -> Result<Origin, NotConfigured> {
    let config = &project.config;
    let all = instances::all(project);
    if !config.require_instance_choice {
        if config.adopt_project_pointer_hint
            && let Some(latest) = instances::project_default(project)
        {
            return locate_instance(project, Source::InstanceInherited, &latest);
        }
        if let [only] = all.as_slice() {
            return locate_instance(project, Source::InstanceInherited, only);
        }
    }
    let message = format!(
        "This conversation has not chosen among the instances ({}). Ask the person which, then \
         call odoo_setup mode=instance instance=use name=<name>.",
        text::list(&all, 20)
    );
    Err(NotConfigured::new(Reason::NeedsInstance, message))
}

fn locate_fallback(project: &Project) -> Result<Origin, NotConfigured> {
    let usable = fallbacks(project).into_iter().find(is_usable);
    usable.ok_or_else(|| {
        let message = "There is no credential file. Ask the person for the URL, database and user \
                       name, never the secret, then call odoo_setup mode=interactive.";
        NotConfigured::new(Reason::EnvFileMissing, message)
    })
}

fn is_usable(fallback: &Origin) -> bool {
    if fallback.source == Source::Legacy {
        matches!(EnvFile::read(&fallback.file), Ok(Some(file)) if file.is_for_odoo())
    } else {
        fallback.file.exists()
    }
}

/// Reads the file that [`locate`] chooses, and takes away other users' right to read it.
pub fn load(project: &Project, forced: Option<&str>) -> Result<Credentials, NotConfigured> {
    let origin = locate(project, forced)?;
    let shown = origin.file.display();
    let file = read(&origin.file)?;
    let target = target_in(&file, &origin.file)?;
    let private = make_private(&origin.file)?;
    let (secret, kind) = secret_in(&file, &origin.file)?;
    let is_garbled = |value: &str| value.contains(char::REPLACEMENT_CHARACTER);
    if is_garbled(secret) || is_garbled(&target.db) || is_garbled(&target.username) {
        let message = format!("{shown} is not valid UTF-8. Ask the person to save it as UTF-8.");
        return Err(NotConfigured::new(Reason::RequiredVarMissing, message));
    }

    let mut warnings = Vec::new();
    let path = Phrase::from(shown.to_string());
    if !private && cfg!(unix) {
        warnings.push(say!("grant.file_is_open", path = &path));
    }
    if kind == SecretKind::Password && file.get(API_KEY).is_some() {
        warnings.push(say!("grant.two_secrets", path = &path));
    }
    if target.declared.is_none() {
        warnings.push(say!("grant.how_to_declare", path));
    }
    Ok(Credentials {
        secret: Secret::new(secret),
        master_password: file.get(MASTER_PASSWORD).map(Secret::new),
        http_auth: http_auth_in(&file, &origin.file)?,
        origin,
        target,
        kind,
        private,
        warnings,
    })
}

/// The target that a file names, with or without a secret.
pub fn target_of(path: &Path) -> Result<Target, NotConfigured> {
    target_in(&read(path)?, path)
}

fn read(path: &Path) -> Result<EnvFile, NotConfigured> {
    let message = match EnvFile::read(path) {
        Ok(Some(file)) => return Ok(file),
        Ok(None) => format!(
            "{} does not exist. Ask the person to create it.",
            path.display()
        ),
        Err(error) => error.to_string(),
    };
    Err(NotConfigured::new(Reason::EnvFileMissing, message))
}

fn secret_in<'f>(file: &'f EnvFile, path: &Path) -> Result<(&'f str, SecretKind), NotConfigured> {
    if let Some(password) = file.get(PASSWORD) {
        return Ok((password, SecretKind::Password));
    }
    if let Some(key) = file.get(API_KEY) {
        return Ok((key, SecretKind::ApiKey));
    }
    let message = format!(
        "Ask the person to fill in {PASSWORD} or {API_KEY} in {}. They must not send it in the \
         chat.",
        path.display()
    );
    Err(NotConfigured {
        reason: Reason::RequiredVarMissing,
        message,
        awaits_secret: Some(path.to_owned()),
    })
}

fn http_auth_in(file: &EnvFile, path: &Path) -> Result<Option<HttpAuth>, NotConfigured> {
    let Some(typed) = file.get(HTTP_AUTH) else {
        return Ok(None);
    };
    let Some(auth) = HttpAuth::parse(typed) else {
        let what = format!("{HTTP_AUTH} must be user:password, with a colon between the two");
        return Err(mistake_in(path, Reason::RequiredVarMissing, &what));
    };
    Ok(Some(auth))
}

fn target_in(file: &EnvFile, path: &Path) -> Result<Target, NotConfigured> {
    let keys = [URL, DB, USERNAME];
    let [Some(url), Some(db), Some(username)] = keys.map(|key| file.get(key)) else {
        let missing = keys.into_iter().filter(|key| file.get(key).is_none());
        let what = format!("there is no value for {}", text::list(missing, 3));
        return Err(mistake_in(path, Reason::RequiredVarMissing, &what));
    };
    let url = canonical_url(url)
        .map_err(|bad| mistake_in(path, Reason::BadUrl(bad), bad.explanation()))?;
    Ok(Target {
        url,
        db: db.trim().to_owned(),
        username: username.trim().to_owned(),
        declared: stage_in(file, path)?,
    })
}

fn stage_in(file: &EnvFile, path: &Path) -> Result<Option<Stage>, NotConfigured> {
    let Some(word) = file.get(ENVIRONMENT) else {
        return Ok(None);
    };
    let Some(stage) = Stage::parse(word) else {
        let what = format!("{ENVIRONMENT} must be dev, staging or production, alone on its line");
        return Err(mistake_in(path, Reason::InvalidEnvironment, &what));
    };
    Ok(Some(stage))
}

fn mistake_in(path: &Path, reason: Reason, what: &str) -> NotConfigured {
    let message = format!(
        "In {}, {what}. Ask the person to correct it.",
        path.display()
    );
    NotConfigured::new(reason, message)
}

/// Whether only its owner can read the file.
pub fn is_private(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|metadata| files::mode_of(&metadata) & 0o077 == 0)
}

/// Says whether the file is private afterwards. A file system without permissions leaves it open.
fn make_private(path: &Path) -> Result<bool, NotConfigured> {
    if is_private(path) {
        return Ok(true);
    }
    if let Err(error) = files::set_mode(path, files::PRIVATE) {
        let message = format!(
            "Other users can read {} ({error}). Ask the person to run chmod 600 on it.",
            path.display()
        );
        return Err(NotConfigured::new(Reason::EnvFileInsecure, message));
    }
    Ok(is_private(path))
}
