//! The credential cascade: one file is chosen, and files are never merged.

use std::fmt;
use std::path::{Path, PathBuf};

use odoo_client::{Secret, SecretKind, Stage, Target, check_url};
use sdd_base::{disk, text};
use serde::Serialize;

use super::env_file::{API_KEY, DB, ENVIRONMENT, EnvFile, PASSWORD, URL, USERNAME};
use super::instances;
use crate::error::Error;
use crate::project::Project;
use crate::store::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    EnvVar,
    Forced,
    Instance,
    InstanceInherited,
    Project,
    User,
    Legacy,
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub source: Source,
    pub file: PathBuf,
    pub instance: Option<String>,
}

#[derive(Clone)]
pub struct Credentials {
    pub origin: Origin,
    pub target: Target,
    pub secret: Secret,
    pub kind: SecretKind,
    /// Whether only its owner can read the file.
    pub private: bool,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct NotConfigured {
    pub reason: &'static str,
    pub message: String,
    /// The file in which only the secret is missing.
    pub awaits_secret: Option<PathBuf>,
}

impl fmt::Display for NotConfigured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NOT CONFIGURED ({}): {}", self.reason, self.message)
    }
}

impl From<NotConfigured> for Error {
    fn from(problem: NotConfigured) -> Self {
        Self::Refused(problem.to_string())
    }
}

fn problem(reason: &'static str, message: impl Into<String>) -> NotConfigured {
    NotConfigured {
        reason,
        message: message.into(),
        awaits_secret: None,
    }
}

/// The files that are tried when no instance is named, in order.
pub fn fallbacks(project: &Project) -> [(Source, PathBuf); 3] {
    [
        (Source::Project, project.sdd(".env")),
        (Source::User, project.environment.user_env_file()),
        (Source::Legacy, project.root.join(".env")),
    ]
}

/// Every place where this project may keep a secret.
pub fn all_files(project: &Project) -> Vec<PathBuf> {
    let named = instances::named(project)
        .into_iter()
        .map(|name| instances::path(project, &name));
    named
        .chain(fallbacks(project).map(|(_, file)| file))
        .chain(project.environment.env_file.clone())
        .collect()
}

fn instance(project: &Project, source: Source, name: &str) -> Result<Origin, NotConfigured> {
    let known = instances::all(project);
    if !known.iter().any(|known| known == name) {
        let (name, known) = (text::quote(name, 70), text::list(&known, 20));
        let message = format!(
            "There is no instance {name}, and no other credentials are tried in its place. Instances: {known}. \
             Choose one with odoo_setup mode=instance instance=use, or add it with instance=add."
        );
        return Err(problem("env_file_missing", message));
    }
    Ok(Origin {
        source,
        file: instances::path(project, name),
        instance: Some(name.to_owned()),
    })
}

/// Chooses the credential file: that of the `forced` instance, or this conversation's.
pub fn locate(project: &Project, forced: Option<&str>) -> Result<Origin, NotConfigured> {
    if let Some(name) = forced {
        return instance(project, Source::Forced, name);
    }
    match (&project.environment.env_file, instances::chosen(project)) {
        (Some(file), Some(name))
            if disk::resolve(file) != disk::resolve(&instances::path(project, &name)) =>
        {
            let message = format!(
                "This conversation chose instance {}, but ODOO_SDD_ENV_FILE names {}. Ask the person to unset the \
                 variable, or to start a new conversation.",
                text::quote(&name, 70),
                file.display()
            );
            return Err(problem("needs_instance", message));
        }
        (Some(file), _) => {
            return Ok(Origin {
                source: Source::EnvVar,
                file: file.clone(),
                instance: None,
            });
        }
        (None, Some(name)) => return instance(project, Source::Instance, &name),
        (None, None) => {}
    }
    if !instances::named(project).is_empty() {
        let all = instances::all(project);
        let inherited = instances::project_default(project)
            .filter(|_| project.config.adopt_project_pointer_hint);
        return match (inherited.as_ref(), all.as_slice()) {
            (Some(name), _) | (None, [name]) if !project.config.require_instance_choice => {
                instance(project, Source::InstanceInherited, name)
            }
            _ => {
                let message = format!(
                    "This conversation has not chosen among the instances ({}). Ask the person which, then call \
                     odoo_setup mode=instance instance=use name=<name>.",
                    text::list(&all, 20)
                );
                Err(problem("needs_instance", message))
            }
        };
    }
    let usable = |(source, file): &(Source, PathBuf)| match source {
        Source::Legacy => {
            EnvFile::read(file).is_ok_and(|file| file.is_some_and(|file| file.is_for_odoo()))
        }
        _ => file.exists(),
    };
    let Some((source, file)) = fallbacks(project).into_iter().find(usable) else {
        let message = "There is no credential file. Ask the person for the URL, database and user name, never the \
                       secret, then call odoo_setup mode=interactive.";
        return Err(problem("env_file_missing", message));
    };
    Ok(Origin {
        source,
        file,
        instance: (source == Source::Project).then(|| instances::DEFAULT.to_owned()),
    })
}

pub fn load(project: &Project, forced: Option<&str>) -> Result<Credentials, NotConfigured> {
    let origin = locate(project, forced)?;
    let shown = origin.file.display().to_string();
    let file = read(&origin.file)?;
    let target = target_in(&file, &origin.file)?;
    let mut warnings = Vec::new();
    let private = make_private(&origin.file)?;
    if !private && cfg!(unix) {
        warnings.push(format!(
            "{shown} is on a file system without permissions, so other users may read it."
        ));
    }
    let (secret, kind) = match (file.get(PASSWORD), file.get(API_KEY)) {
        (Some(password), key) => {
            if key.is_some() {
                warnings.push(format!(
                    "{shown} sets both {PASSWORD} and {API_KEY}; the password is used."
                ));
            }
            (password, SecretKind::Password)
        }
        (None, Some(key)) => (key, SecretKind::ApiKey),
        (None, None) => {
            let message = format!(
                "Ask the person to fill in {PASSWORD} or {API_KEY} in {shown}. They must not send it in the chat."
            );
            return Err(NotConfigured {
                awaits_secret: Some(origin.file),
                ..problem("required_var_missing", message)
            });
        }
    };
    if [secret, &target.db, &target.username]
        .iter()
        .any(|value| value.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err(problem(
            "required_var_missing",
            format!("{shown} is not valid UTF-8. Ask the person to save it as UTF-8."),
        ));
    }
    if target.declared.is_none() {
        warnings
            .push(format!("The line {ENVIRONMENT}=dev (or staging, production) in {shown} declares the environment."));
    }
    Ok(Credentials {
        secret: Secret::new(secret),
        origin,
        target,
        kind,
        private,
        warnings,
    })
}

fn read(path: &Path) -> Result<EnvFile, NotConfigured> {
    let file =
        EnvFile::read(path).map_err(|error| problem("env_file_missing", error.to_string()))?;
    file.ok_or_else(|| {
        problem(
            "env_file_missing",
            format!(
                "{} does not exist. Ask the person to create it.",
                path.display()
            ),
        )
    })
}

/// The target that a file names, with or without a secret.
pub fn target_of(path: &Path) -> Result<Target, NotConfigured> {
    target_in(&read(path)?, path)
}

fn target_in(file: &EnvFile, path: &Path) -> Result<Target, NotConfigured> {
    let correct = |reason, what: &str| {
        problem(
            reason,
            format!(
                "In {}, {what}. Ask the person to correct it.",
                path.display()
            ),
        )
    };
    let (Some(url), Some(db), Some(username)) = (file.get(URL), file.get(DB), file.get(USERNAME))
    else {
        let missing = text::list(
            [URL, DB, USERNAME]
                .into_iter()
                .filter(|key| file.get(key).is_none()),
            3,
        );
        return Err(correct(
            "required_var_missing",
            &format!("there is no value for {missing}"),
        ));
    };
    let unknown_stage = || {
        correct(
            "invalid_environment",
            &format!("{ENVIRONMENT} must be dev, staging or production, alone on its line"),
        )
    };
    Ok(Target {
        url: check_url(url).map_err(|(reason, what)| correct(reason, what))?,
        db: db.trim().to_owned(),
        username: username.trim().to_owned(),
        declared: file
            .get(ENVIRONMENT)
            .map(|word| Stage::parse(word).ok_or_else(unknown_stage))
            .transpose()?,
    })
}

pub fn is_private(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|metadata| files::mode_of(&metadata) & 0o077 == 0)
}

fn make_private(path: &Path) -> Result<bool, NotConfigured> {
    if is_private(path) {
        return Ok(true);
    }
    files::set_mode(path, files::PRIVATE)
        .map(|()| is_private(path))
        .map_err(|error| {
            let message = format!(
                "Other users can read {} ({error}). Ask the person to run chmod 600 on it.",
                path.display()
            );
            problem("env_file_insecure", message)
        })
}

impl Credentials {
    /// The target and where it came from, without the secret.
    pub fn describe(&self) -> String {
        let Origin {
            source,
            file,
            instance,
        } = &self.origin;
        let instance = instance
            .as_ref()
            .map(|name| format!(" instance={name}"))
            .unwrap_or_default();
        let (kind, source) = (text::word(self.kind), text::word(source));
        format!(
            "{} secret=***masked*** ({kind}) source={source}{instance} file={}",
            self.target,
            file.display()
        )
    }
}
