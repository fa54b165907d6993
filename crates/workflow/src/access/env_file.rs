//! The `.env` format. Values are read as typed: no escapes, no expansion, no trailing comments.

use std::collections::HashMap;
use std::path::Path;

use sdd_base::refuse;

use crate::error::Result;
use crate::store::files;

pub const URL: &str = "ODOO_URL";
pub const DB: &str = "ODOO_DB";
pub const USERNAME: &str = "ODOO_USERNAME";
pub const PASSWORD: &str = "ODOO_PASSWORD";
pub const API_KEY: &str = "ODOO_API_KEY";
pub const ENVIRONMENT: &str = "ODOO_SDD_ENVIRONMENT";

const EXAMPLE: &str = include_str!("../../../../.env.example");

pub struct EnvFile(HashMap<String, String>);

impl EnvFile {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        Ok(files::read_text(path)?.map(|text| Self::parse(&text)))
    }

    fn parse(text: &str) -> Self {
        let lines = text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.starts_with('#'));
        let pairs = lines
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| {
                let key = key
                    .strip_prefix("export")
                    .filter(|rest| rest.starts_with([' ', '\t']))
                    .unwrap_or(key);
                let value = value.trim();
                let unquoted = ['"', '\'']
                    .into_iter()
                    .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
                (
                    key.trim().to_uppercase(),
                    unquoted.unwrap_or(value).to_owned(),
                )
            });
        Self(pairs.collect())
    }

    /// An empty value counts as not set.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0
            .get(key)
            .map(String::as_str)
            .filter(|value| !value.trim().is_empty())
    }

    /// A `.env` at a project's root may belong to anything else.
    pub fn is_for_odoo(&self) -> bool {
        [URL, USERNAME, PASSWORD, API_KEY]
            .iter()
            .any(|key| self.0.contains_key(*key))
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        [PASSWORD, API_KEY, "ODOO_MASTER_PASSWORD"]
            .into_iter()
            .filter_map(|key| self.get(key))
    }
}

/// A credential file with an empty secret, for the person to fill in.
pub fn scaffold(url: &str, db: &str, username: &str) -> Result<String> {
    let values = [(URL, url), (DB, db.trim()), (USERNAME, username.trim())];
    for (key, value) in values {
        if value.is_empty()
            || value.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'))
        {
            refuse!("The value for {key} must be one line and not empty.");
        }
    }
    let fill = |line: &str| match values
        .iter()
        .find(|(key, _)| line.starts_with(&format!("{key}=")))
    {
        Some((key, value)) if value.starts_with(['"', '\'']) => format!("{key}=\"{value}\"\n"),
        Some((key, value)) => format!("{key}={value}\n"),
        None => format!("{line}\n"),
    };
    Ok(EXAMPLE.lines().map(fill).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_read_as_typed() {
        for password in [
            "ab$cd",
            "a #b",
            "#a",
            r"a\nb\",
            "it's",
            "say \"x\"",
            "a=b",
            "\"",
        ] {
            assert_eq!(
                EnvFile::parse(&format!("ODOO_PASSWORD={password}\n")).get(PASSWORD),
                Some(password)
            );
        }
        assert_eq!(
            EnvFile::parse("ODOO_PASSWORD=' a '").get(PASSWORD),
            Some(" a ")
        );
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        let text = "# note\r\n\r\nexport ODOO_DB = \"first\"\r\n  odoo_db=año\r\n#ODOO_DB=no\r\n";
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let dir = tempfile::tempdir().unwrap();
        for bytes in [
            text.as_bytes(),
            "\u{feff}export\tODOO_DB=año".as_bytes(),
            &utf16,
        ] {
            std::fs::write(dir.path().join(".env"), bytes).unwrap();
            assert_eq!(
                EnvFile::read(&dir.path().join(".env"))
                    .unwrap()
                    .unwrap()
                    .get(DB),
                Some("año")
            );
        }
    }

    #[test]
    fn a_scaffold_reads_back_and_takes_no_extra_line() {
        let file = EnvFile::parse(&scaffold("http://localhost:1", "'db'", "me").unwrap());
        assert_eq!(
            (file.get(URL), file.get(DB), file.get(USERNAME)),
            (Some("http://localhost:1"), Some("'db'"), Some("me"))
        );
        assert_eq!((file.secrets().count(), file.get(ENVIRONMENT)), (0, None));
        assert!(scaffold("http://localhost:1", "db\nODOO_SDD_ENVIRONMENT=dev", "me").is_err());
    }

    #[test]
    fn fuzz_credential_files() {
        sdd_base::fuzz::run(
            &[
                EXAMPLE,
                "export ODOO_DB = \"a b\"\r\nODOO_PASSWORD='x=y'\n",
                "my_db",
            ],
            |text| {
                let file = EnvFile::parse(text);
                assert!(
                    file.0
                        .values()
                        .all(|value| text.contains(value) && !value.contains(['\n', '\r']))
                );
                if let Ok(written) = scaffold("http://localhost:1", text, "me") {
                    assert_eq!(EnvFile::parse(&written).get(DB), Some(text.trim()));
                }
            },
        );
    }
}
