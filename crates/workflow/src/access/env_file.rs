//! The `.env` format. Values are read as typed: no escapes, no expansion, no trailing comments.

use std::collections::HashMap;
use std::path::Path;

use odoo_client::{HttpAuth, Secret};
use sdd_base::refuse;

use crate::error::Result;
use crate::store::files;

pub const URL: &str = "ODOO_URL";
pub const DB: &str = "ODOO_DB";
pub const USERNAME: &str = "ODOO_USERNAME";
pub const PASSWORD: &str = "ODOO_PASSWORD";
pub const API_KEY: &str = "ODOO_API_KEY";
pub const MASTER_PASSWORD: &str = "ODOO_MASTER_PASSWORD";
pub const HTTP_AUTH: &str = "ODOO_HTTP_AUTH";
pub const ENVIRONMENT: &str = "ODOO_SDD_ENVIRONMENT";

const EXAMPLE: &str = include_str!("../../../../.env.example");
const QUOTES: [char; 2] = ['"', '\''];

/// The content of a credential file. It holds secrets, so it can be neither printed nor serialized.
pub struct EnvFile {
    /// The keys are in upper case. Of two lines with one key, the later counts.
    values: HashMap<String, String>,
}

impl EnvFile {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        Ok(files::read_text(path)?.map(|text| Self::parse(&text)))
    }

    fn parse(text: &str) -> Self {
        let mut values = HashMap::new();
        for line in text.split(['\n', '\r']).map(str::trim) {
            if line.starts_with('#') {
                continue;
            }
            if let Some((key, value)) = line.split_once('=') {
                let key = without_export(key).trim().to_uppercase();
                values.insert(key, without_quotes(value.trim()).to_owned());
            }
        }
        Self { values }
    }

    /// An empty value counts as not set.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values
            .get(key)
            .map(String::as_str)
            .filter(|value| !value.trim().is_empty())
    }

    /// A `.env` at a project's root may belong to anything else.
    pub fn is_for_odoo(&self) -> bool {
        [URL, USERNAME, PASSWORD, API_KEY]
            .iter()
            .any(|key| self.values.contains_key(*key))
    }

    pub fn secrets(&self) -> impl Iterator<Item = Secret> {
        let keys = [PASSWORD, API_KEY, MASTER_PASSWORD, HTTP_AUTH];
        let whole_values = keys.into_iter().filter_map(|key| self.get(key));
        let http_auth = self.get(HTTP_AUTH).and_then(HttpAuth::parse);
        let parts = http_auth.into_iter().flat_map(|auth| auth.secrets());
        whole_values.map(Secret::new).chain(parts)
    }
}

fn without_export(key: &str) -> &str {
    match key.strip_prefix("export") {
        Some(rest) if rest.starts_with([' ', '\t']) => rest,
        _ => key,
    }
}

fn without_quotes(value: &str) -> &str {
    QUOTES
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
}

/// A credential file with an empty secret, for the person to fill in.
pub fn scaffold(url: &str, db: &str, username: &str) -> Result<String> {
    let values = [(URL, url), (DB, db.trim()), (USERNAME, username.trim())];
    for (key, value) in values {
        if value.is_empty() || value.contains(may_break_line) {
            refuse!("The value for {key} must be one line and not empty.");
        }
    }
    let fill = |line: &str| {
        let given = values
            .iter()
            .find(|(key, _)| line.starts_with(&format!("{key}=")));
        match given {
            // Reading takes one pair of quotes away, and that must not be the value's own.
            Some((key, value)) if value.starts_with(QUOTES) => format!("{key}=\"{value}\"\n"),
            Some((key, value)) => format!("{key}={value}\n"),
            None => format!("{line}\n"),
        }
    };
    Ok(EXAMPLE.lines().map(fill).collect())
}

fn may_break_line(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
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
            let file = EnvFile::parse(&format!("ODOO_PASSWORD={password}\n"));
            assert_eq!(file.get(PASSWORD), Some(password));
        }
        let quoted = EnvFile::parse("ODOO_PASSWORD=' a '");
        assert_eq!(quoted.get(PASSWORD), Some(" a "));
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
            let path = dir.path().join(".env");
            std::fs::write(&path, bytes).unwrap();
            let file = EnvFile::read(&path).unwrap().unwrap();
            assert_eq!(file.get(DB), Some("año"));
        }
    }

    #[test]
    fn a_scaffold_reads_back_and_takes_no_extra_line() {
        let file = EnvFile::parse(&scaffold("http://localhost:1", "'db'", "me").unwrap());
        assert_eq!(file.get(URL), Some("http://localhost:1"));
        assert_eq!(file.get(DB), Some("'db'"));
        assert_eq!(file.get(USERNAME), Some("me"));
        assert_eq!(file.get(ENVIRONMENT), None);
        assert_eq!(file.secrets().count(), 0);
        assert!(scaffold("http://localhost:1", "db\nODOO_SDD_ENVIRONMENT=dev", "me").is_err());
    }

    #[test]
    fn fuzz_credential_files() {
        let seeds = [
            EXAMPLE,
            "export ODOO_DB = \"a b\"\r\nODOO_PASSWORD='x=y'\n",
            "my_db",
        ];
        sdd_base::fuzz::run(&seeds, |text| {
            for value in EnvFile::parse(text).values.values() {
                assert!(text.contains(value));
                assert!(!value.contains(['\n', '\r']));
            }
            if let Ok(written) = scaffold("http://localhost:1", text, "me") {
                assert_eq!(EnvFile::parse(&written).get(DB), Some(text.trim()));
            }
        });
    }
}
