//! Masks secrets in what is shown or logged. Data on its way to Odoo or to a journal never passes
//! through here.

use std::borrow::Cow;
use std::path::Path;

use odoo_client::{MASK, Secret, is_secret_name};
use regex::Captures;
use sdd_base::{disk, regex, text};
use serde_json::Value;

use super::credentials;
use super::env_file::EnvFile;
use crate::project::{Project, SESSION_FILE, SESSIONS_DIR, addresses, config};
use crate::store::files;

/// A shorter secret, such as `admin`, is an ordinary word too. Masking it everywhere would garble
/// text and give it away.
const MIN_LONG_SECRET: usize = 8;
/// A shorter piece of a secret tells nothing.
const MIN_MASKED_PIECE: usize = 4;
/// How many bytes before a short secret are searched for a word such as `password=`.
const LEAD_IN_BYTES: usize = 80;

/// The secrets in the project's credential files and in its settings, and its web cookies.
fn secrets_of(project: &Project) -> Vec<String> {
    let mut secrets = Vec::new();
    for path in credentials::all_files(project) {
        if let Ok(Some(file)) = EnvFile::read(&path) {
            secrets.extend(file.secrets().map(|secret| secret.expose().to_owned()));
        }
    }
    let sessions = project.sdd(SESSIONS_DIR);
    for name in disk::names_in(&sessions).unwrap_or_default() {
        secrets.extend(cookie_in(&sessions.join(name)));
    }
    secrets.extend(cookie_in(&project.sdd(SESSION_FILE)));
    if let Ok(Some(text)) = files::read_text(&project.sdd(config::FILE)) {
        secrets.extend(addresses::secrets_in(&text));
    }
    for value in project.host_keys.values() {
        secrets.extend(value.as_str().into_iter().flat_map(addresses::secrets_in));
    }
    secrets
}

fn cookie_in(session_file: &Path) -> Option<String> {
    let session: Value = files::read_hint(session_file)?;
    session["session_id"].as_str().map(str::to_owned)
}

/// A secret is also met as JSON, URLs and our own quotations spell it.
fn spellings(secret: String) -> [String; 4] {
    let json = Value::from(secret.as_str()).to_string();
    let in_json = json[1..json.len() - 1].to_owned();
    let in_url = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
    let in_quotation = text::one_line(&secret).replace('"', "'");
    [in_json, in_url, in_quotation, secret]
}

/// Masks the secrets that a project had when the redactor was made. Each method masks more than the
/// one before: [`Self::known`], [`Self::suspected`], [`Self::for_record`]. The more is masked, the
/// more harmless text is lost, so take the first that is safe for the text's origin and reader.
#[derive(Default)]
pub struct Redactor {
    /// Longest first, so that one secret inside another leaves no rest.
    secrets: Vec<Secret>,
    home: String,
}

impl Redactor {
    /// Knows the secrets of every instance, not only this conversation's, and the web cookies. It
    /// also knows those of each project that the conversation has left, or is inside.
    pub fn for_project(project: &Project) -> Self {
        let mut secrets = secrets_of(project);
        let left = project.left_behind().into_iter().chain(project.visited());
        for other in left.chain(project.enclosing()) {
            secrets.extend(secrets_of(&other));
        }
        Self::new(secrets, project.environment.home.display().to_string())
    }

    fn new(typed: Vec<String>, home: String) -> Self {
        let mut secrets: Vec<_> = typed.into_iter().flat_map(spellings).collect();
        secrets.retain(|secret| !secret.is_empty());
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| b.cmp(a)));
        secrets.dedup();
        Self {
            secrets: secrets.into_iter().map(Secret::new).collect(),
            home,
        }
    }

    pub fn knows_any(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Masks the known secrets and nothing else, so source code comes through as it is.
    pub fn known<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for secret in self.secrets.iter().map(Secret::expose) {
            let is_long = secret.chars().count() >= MIN_LONG_SECRET;
            if text.contains(secret) {
                text = Cow::Owned(if is_long {
                    text.replace(secret, MASK)
                } else {
                    mask_after_lead_in(&text, secret)
                });
            }
            if is_long && text.contains('…') {
                text = Cow::Owned(mask_at_cuts(&text, secret));
            }
        }
        text
    }

    /// Masks the known secrets in every string, and says whether there were any.
    pub fn known_in(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => match self.known(text) {
                Cow::Owned(masked) if masked != *text => {
                    *text = masked;
                    true
                }
                _ => false,
            },
            Value::Array(items) => self.known_in_each(items),
            Value::Object(fields) => self.known_in_each(fields.values_mut()),
            _ => false,
        }
    }

    fn known_in_each<'v>(&self, values: impl IntoIterator<Item = &'v mut Value>) -> bool {
        let mut has_masked = false;
        for value in values {
            has_masked |= self.known_in(value);
        }
        has_masked
    }

    /// Also masks whatever looks like a secret. For text from a server or a command line.
    pub fn suspected(&self, text: &str) -> String {
        let bearer_token = regex!(r"(?i)\b(bearer\s+)[\w.~+/=-]{8,}");
        let login_in_url = regex!(r"//[^/\s:@]+:[^/\s@]+@");
        let text = self.known(text);
        let text = bearer_token.replace_all(&text, format!("${{1}}{MASK}"));
        let text = login_in_url.replace_all(&text, "//***:***@");
        mask_assigned_values(&text)
    }

    /// For a file that may be passed on: as [`Self::suspected`], and the home folder becomes `~`.
    pub fn for_record(&self, text: &str) -> String {
        let mut text = self.suspected(text);
        if self.home.len() > 1 {
            for separator in ["/", "\\"] {
                text = text.replace(&format!("{}{separator}", self.home), "~/");
            }
        }
        text
    }

    /// [`Self::for_record`] for every string. A field that is named like a secret is masked whole.
    pub fn for_record_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.for_record(text),
            Value::Array(items) => {
                for item in items {
                    self.for_record_in(item);
                }
            }
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    if is_secret_name(&key) {
                        field = MASK.into();
                    } else {
                        self.for_record_in(&mut field);
                    }
                    fields.insert(self.known(&key).into_owned(), field);
                }
            }
            _ => {}
        }
    }
}

/// Masks the value in text such as `password="x"`, and keeps its quotes.
fn mask_assigned_values(text: &str) -> String {
    let assignment = regex!(
        r#"(?i)((?:password|passwd|pwd|secret|api[_ -]?key|token|session[_ -]?id|cookie)["']?[ \t]*[=:][ \t]*)("[^"\n]+"|'[^'\n]+'|[^\s"',;&=)}\]][^\s"',;&)}\]]*)"#
    );
    let masked = assignment.replace_all(text, |found: &Captures| {
        let lead_in = &found[1];
        let value = &found[2];
        let quote = if value.starts_with(['"', '\'']) {
            &value[..1]
        } else {
            ""
        };
        format!("{lead_in}{quote}{MASK}{quote}")
    });
    masked.into_owned()
}

/// Text that was shortened before it got here may end or begin in the middle of a secret.
fn mask_at_cuts(text: &str, secret: &str) -> String {
    let mut parts: Vec<_> = text.split('…').map(str::to_owned).collect();
    for after in 1..parts.len() {
        let before = after - 1;
        if let Some(rest) = strip_start_of_secret(&parts[before], secret) {
            parts[before] = format!("{rest}{MASK}");
        }
        if let Some(rest) = strip_end_of_secret(&parts[after], secret) {
            parts[after] = format!("{MASK}{rest}");
        }
    }
    parts.join("…")
}

/// The text without the longest start of the secret in which it ends.
fn strip_start_of_secret<'t>(text: &'t str, secret: &str) -> Option<&'t str> {
    let starts = secret.char_indices().rev().map(|(at, _)| &secret[..at]);
    starts
        .filter(|start| start.len() >= MIN_MASKED_PIECE)
        .find_map(|start| text.strip_suffix(start))
}

/// The text without the longest end of the secret with which it begins.
fn strip_end_of_secret<'t>(text: &'t str, secret: &str) -> Option<&'t str> {
    let ends = secret.char_indices().map(|(at, _)| &secret[at..]);
    ends.filter(|end| end.len() >= MIN_MASKED_PIECE)
        .find_map(|end| text.strip_prefix(end))
}

/// Masks a short secret only where the words before it show that it is one.
fn mask_after_lead_in(text: &str, secret: &str) -> String {
    let lead_in = regex!(
        r#"(?i)((pass(word|wd)?|pwd|secret|api[_ -]?key|token)\\?["']?\s*[=:]\s*\\?["']?|bearer\s+|://[^/\s:@]+:)$"#
    );
    let mut masked = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(secret) {
        let end = start + secret.len();
        let ends_there = !text[end..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let from = text.ceil_char_boundary(start.saturating_sub(LEAD_IN_BYTES));
        if ends_there && lead_in.is_match(&text[from..start]) {
            masked.push_str(&text[copied..start]);
            masked.push_str(MASK);
            copied = end;
        }
    }
    masked + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knowing(secret: &str) -> Redactor {
        Redactor::new(vec![secret.to_owned()], "/home/ana".to_owned())
    }

    #[test]
    fn a_long_secret_is_masked_everywhere_and_in_each_spelling() {
        let masked = knowing("s3cr\"et/pw")
            .known(r#"xs3cr"et/pwx "s3cr\"et/pw" ?p=s3cr%22et%2Fpw"#)
            .into_owned();
        assert_eq!(masked, format!("x{MASK}x \"{MASK}\" ?p={MASK}"));
    }

    #[test]
    fn a_short_secret_is_masked_only_where_a_secret_stands() {
        let redactor = knowing("admin");
        let harmless = "base.user_admin ODOO_USERNAME=admin password=administrator";
        assert_eq!(redactor.known(harmless), harmless);
        assert_eq!(
            redactor.known("ODOO_PASSWORD=admin\n"),
            format!("ODOO_PASSWORD={MASK}\n")
        );
        assert_eq!(
            redactor.known(r#"{"password": "admin"}"#),
            format!(r#"{{"password": "{MASK}"}}"#)
        );
        assert_eq!(
            redactor.known("https://admin:admin@x"),
            format!("https://admin:{MASK}@x")
        );
    }

    #[test]
    fn records_lose_what_looks_like_a_secret() {
        let record = knowing("unused-secret")
            .for_record("/home/ana/x Bearer abcdef123456 api_key='a b' pg://u:p@h token=t1&a");
        assert_eq!(
            record,
            format!("~/x Bearer {MASK} api_key='{MASK}' pg://***:***@h token={MASK}&a")
        );
    }

    #[test]
    fn source_code_is_left_alone() {
        let code = "password = fields.Char()";
        assert_eq!(knowing("unused-secret").known(code), code);
    }

    #[test]
    fn tells_secret_names_from_their_neighbours() {
        for name in [
            "password",
            "smtp_pass",
            "access_token",
            "database.secret",
            "stripe_secret_key",
            "apikey",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["passport_id", "bypass", "token_count", "key", "session_id"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
