//! The address of a repository, and the passwords and tokens that people paste with one.

use std::path::Path;

use sdd_base::regex;
use url::Url;

/// A user name of this length, with a digit in it, is taken for a token.
const MIN_TOKEN_LENGTH: usize = 20;

/// Whether git would take it: a URL, or the short form `user@host:path`.
pub fn is_repository(typed: &str) -> bool {
    let typed = typed.trim();
    if Path::new(typed).is_absolute() {
        return true;
    }
    if typed.contains(char::is_whitespace) {
        return false;
    }
    if typed.contains("://") {
        return Url::parse(typed).is_ok();
    }
    regex!(r"^([\w.+-]+@[\w.-]+|[\w-]+(\.[\w-]+)+):[^:@]+$").is_match(typed)
}

/// The passwords and tokens in a text, which may be JSON.
pub fn secrets_in(text: &str) -> Vec<String> {
    let text = text.replace("\\/", "/");
    let mut secrets = Vec::new();
    for login in regex!(r#"://([^/\s:@"]*)(?::([^/\s"]+))?@"#).captures_iter(&text) {
        let user = &login[1];
        if user.len() >= MIN_TOKEN_LENGTH && user.contains(|c: char| c.is_ascii_digit()) {
            secrets.push(user.to_owned());
        }
        secrets.extend(login.get(2).map(|password| password.as_str().to_owned()));
    }
    let in_query = regex!(r#"(?i)[?&][\w-]*(?:token|key|secret|password)=([^&\s"]+)"#);
    let of_github_or_gitlab = regex!(r"\b((?:gh[pousr]_|github_pat_|glpat-)[\w.-]{16,})");
    for pattern in [in_query, of_github_or_gitlab] {
        let found = pattern.captures_iter(&text);
        secrets.extend(found.map(|found| found[1].to_owned()));
    }
    secrets
}
