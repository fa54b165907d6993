//! Masks secrets in what is shown or logged. Data on its way to Odoo or to a journal never passes through here.

use std::borrow::Cow;

use odoo_client::{MASK, Secret, is_secret_name};
use regex::Captures;
use sdd_base::disk;
use sdd_base::text::regex;
use serde_json::Value;

use super::credentials;
use super::env_file::EnvFile;
use crate::project::{Project, SESSION_FILE, SESSIONS_DIR};
use crate::store::files;

/// A shorter secret, such as `admin`, is an ordinary word too: masking it everywhere would garble text and give it away.
const LONG: usize = 8;
/// A shorter piece of a secret tells nothing.
const TELLING: usize = 4;

fn secrets_of(project: &Project) -> Vec<String> {
    let env_files = credentials::all_files(project)
        .into_iter()
        .filter_map(|file| EnvFile::read(&file).ok().flatten());
    let mut secrets: Vec<String> = env_files
        .flat_map(|file| file.secrets().map(str::to_owned).collect::<Vec<_>>())
        .collect();
    let sessions = disk::names_in(&project.sdd(SESSIONS_DIR)).unwrap_or_default();
    for file in sessions
        .iter()
        .map(|name| format!("{SESSIONS_DIR}/{name}"))
        .chain([SESSION_FILE.to_owned()])
    {
        let session = files::read_hint::<Value>(&project.sdd(file)).unwrap_or_default();
        secrets.extend(
            session["session_id"]
                .as_str()
                .filter(|cookie| !cookie.is_empty())
                .map(str::to_owned),
        );
    }
    secrets
}

#[derive(Default)]
pub struct Redactor {
    /// Longest first, so that one secret inside another leaves no rest.
    secrets: Vec<Secret>,
    home: String,
}

impl Redactor {
    /// Knows the secrets of every instance, not only this conversation's, and the web cookies. It also knows those of
    /// each project that the conversation has left.
    pub fn for_project(project: &Project) -> Self {
        let mut secrets = secrets_of(project);
        for other in project.left_behind().into_iter().chain(project.visited()) {
            secrets.extend(secrets_of(&other));
        }
        Self::new(secrets, project.environment.home.display().to_string())
    }

    fn new(typed: Vec<String>, home: String) -> Self {
        // A secret is also met as JSON, URLs and our own quotations spell it.
        let spellings = |secret: String| {
            let json = Value::from(secret.as_str()).to_string();
            let url = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            let quoted = sdd_base::text::one_line(&secret).replace('"', "'");
            [json[1..json.len() - 1].to_owned(), url, quoted, secret]
        };
        let mut secrets: Vec<_> = typed.into_iter().flat_map(spellings).collect();
        secrets.retain(|secret| !secret.is_empty());
        secrets.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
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
            let is_long = secret.chars().count() >= LONG;
            if text.contains(secret) {
                text = Cow::Owned(if is_long {
                    text.replace(secret, MASK)
                } else {
                    mask_where_a_secret_stands(&text, secret)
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
            Value::Array(items) => {
                items
                    .iter_mut()
                    .map(|item| self.known_in(item))
                    .filter(|changed| *changed)
                    .count()
                    > 0
            }
            Value::Object(fields) => {
                fields
                    .values_mut()
                    .map(|field| self.known_in(field))
                    .filter(|changed| *changed)
                    .count()
                    > 0
            }
            _ => false,
        }
    }

    /// Also masks whatever looks like a secret. For text from a server or a command line.
    pub fn suspected(&self, text: &str) -> String {
        let text = self.known(text);
        let text =
            regex!(r"(?i)\b(bearer\s+)[\w.~+/=-]{8,}").replace_all(&text, format!("${{1}}{MASK}"));
        let text = regex!(r"//[^/\s:@]+:[^/\s@]+@").replace_all(&text, "//***:***@");
        let assignment = regex!(
            r#"(?i)((?:password|passwd|pwd|secret|api[_ -]?key|token|session[_ -]?id|cookie)["']?[ \t]*[=:][ \t]*)("[^"\n]+"|'[^'\n]+'|[^\s"',;&=)}\]][^\s"',;&)}\]]*)"#
        );
        let masked = assignment.replace_all(&text, |found: &Captures| {
            let quote = found[2]
                .chars()
                .next()
                .filter(|c| matches!(c, '"' | '\''))
                .map(String::from)
                .unwrap_or_default();
            format!("{}{quote}{MASK}{quote}", &found[1])
        });
        masked.into_owned()
    }

    /// For a file that may be passed on: as [`Self::suspected`], and the home folder becomes `~`.
    pub fn for_record(&self, text: &str) -> String {
        let text = self.suspected(text);
        if self.home.len() > 1 {
            ["/", "\\"].iter().fold(text, |text, separator| {
                text.replace(&format!("{}{separator}", self.home), "~/")
            })
        } else {
            text
        }
    }

    /// [`Self::for_record`] for every string, with the fields that are named like secrets masked whole.
    pub fn for_record_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.for_record(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.for_record_in(item)),
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    if is_secret_name(&key) {
                        field = MASK.into()
                    } else {
                        self.for_record_in(&mut field)
                    }
                    fields.insert(self.known(&key).into_owned(), field);
                }
            }
            _ => {}
        }
    }
}

/// Text that was shortened before it got here may end or begin in the middle of a secret.
fn mask_at_cuts(text: &str, secret: &str) -> String {
    let cuts = || secret.char_indices().map(|(at, _)| secret.split_at(at));
    let mut parts: Vec<_> = text.split('…').map(str::to_owned).collect();
    for index in 1..parts.len() {
        if let Some(rest) = cuts()
            .rev()
            .filter(|(head, _)| head.len() >= TELLING)
            .find_map(|(head, _)| parts[index - 1].strip_suffix(head))
        {
            parts[index - 1] = format!("{rest}{MASK}");
        }
        if let Some(rest) = cuts()
            .filter(|(_, tail)| tail.len() >= TELLING)
            .find_map(|(_, tail)| parts[index].strip_prefix(tail))
        {
            parts[index] = format!("{MASK}{rest}");
        }
    }
    parts.join("…")
}

fn mask_where_a_secret_stands(text: &str, secret: &str) -> String {
    let lead_in = regex!(
        r#"(?i)((pass(word|wd)?|pwd|secret|api[_ -]?key|token)\\?["']?\s*[=:]\s*\\?["']?|bearer\s+|://[^/\s:@]+:)$"#
    );
    let (mut masked, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(secret) {
        let end = start + secret.len();
        let ends_there = !text[end..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let before = (start.saturating_sub(80)..=start)
            .find_map(|from| text.get(from..start))
            .unwrap_or_default();
        if ends_there && lead_in.is_match(before) {
            masked.extend([&text[copied..start], MASK]);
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
