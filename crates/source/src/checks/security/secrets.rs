//! Secrets that are written into the source, in any language. A finding never repeats the secret.

use sdd_base::text::regex;

use super::File;
use crate::checks::{Finding, Severity, rules};

rules! {
    SECRET = Error "hardcoded-secret": "A password, key or token in the source. In tests it is a WARN, and only in the form of a known key.";
}

/// `apiKey`, `X-Api-Key` and `API_KEY` all give `api_key`.
fn snake(name: &str) -> String {
    regex!("([a-z0-9])([A-Z])")
        .replace_all(name, "${1}_$2")
        .to_lowercase()
        .replace(['-', '.', ' '], "_")
}

pub fn is_secret_name(name: &str) -> bool {
    regex!(r"(?i)pass|pwd|secret|token|key|auth|credential").is_match(name)
        && regex!(r"(^|_)(pass(word|wd|phrase)?|pwd|secret|token|authorization|credentials?|(api|secret|private|access|auth|signing|encryption|license|hmac|app|client|webhook|master)_?key)\d*$").is_match(&snake(name))
}

/// Long, with letters and digits, as keys are.
fn looks_random(value: &str) -> bool {
    value.len() >= 16
        && value.bytes().filter(u8::is_ascii_digit).count() >= 3
        && value.bytes().filter(u8::is_ascii_alphabetic).count() >= 3
}

fn is_secret_value(name: &str, value: &str) -> bool {
    let value = value
        .strip_prefix("Bearer ")
        .or(value.strip_prefix("Basic "))
        .unwrap_or(value);
    let is_stand_in = regex!(r"(?ix)\s|^(true|false|none|null)$|^https?://|^[/.\#%{<$\[(]|\{.*\}|%[s(]|^(.)?[x*0.•_-]+$|dummy|example|placeholder|change_?me|your[_-]|^demo$|x{4}").is_match(value);
    // The name of a field, a parameter or a header.
    let is_label = regex!(r"^[A-Za-z][A-Za-z0-9]*([._:/-][A-Za-z]+\d{0,3})+$").is_match(value)
        || regex!(r"(?i)^[a-z]*(password|secret|token|key)[a-z]*$").is_match(value);
    let is_password = regex!(r"(?i)passw|pwd|passphrase|secret").is_match(name);
    value.len() >= 4
        && value.is_ascii()
        && !is_stand_in
        && (looks_random(value) && !is_label
            || !is_label
                && (is_password
                    || value.len() >= 8 && value.contains(|c: char| c.is_ascii_digit())))
}

fn finding(file: &File, line: u32, what: &str) -> Finding {
    let hint = "Read it from ir.config_parameter or the server's environment, and replace the one that was committed.";
    let finding = file.finding(
        SECRET,
        line,
        format!("{what} is written into the source."),
        hint,
    );
    finding.at_most(if file.is_test {
        Severity::Warn
    } else {
        Severity::Error
    })
}

/// A literal that is given to a name.
pub(super) fn named(file: &File, line: u32, name: &str, value: &str) -> Option<Finding> {
    (!file.is_test && is_secret_name(name) && is_secret_value(name, value))
        .then(|| finding(file, line, &format!("The value of `{name}`")))
}

/// A literal that is a secret by its own form.
pub(super) fn by_form(file: &File, line: u32, value: &str) -> Option<Finding> {
    let form = regex!(
        r"(?x)-----BEGIN[A-Z\ ]*PRIVATE\ KEY-----\s*[A-Za-z0-9+/]{20} | \b(sk_live_|rk_live_|ghp_|github_pat_|glpat-|xox[bp]-|sk-(proj|ant)-)[\w-]{16} | \bAKIA[A-Z0-9]{16}\b
        | ^(Bearer|Basic|Token)\ [\w.=+/-]*\d[\w.=+/-]{12} | ^\w+://[\w.-]+:(?<password>[^\s@/{}%$<*]{6,})@"
    );
    let found = Some(value)
        .filter(|value| value.len() >= 20)
        .and_then(|value| form.captures(value))?;
    found
        .name("password")
        .is_none_or(|password| is_secret_value("password", password.as_str()))
        .then(|| finding(file, line, "A key or a password"))
}

pub(super) fn in_yaml(file: &File) -> Vec<Finding> {
    let setting = |(line, text)| {
        let found = regex!(r#"^[\s-]*["']?([\w.-]+)["']?\s*[:=]\s*["']?([^\s"']+)["']?\s*(#.*)?$"#)
            .captures(text)?;
        named(file, line, &found[1], &found[2]).or_else(|| by_form(file, line, &found[2]))
    };
    (1..)
        .zip(file.text.content.lines())
        .filter_map(setting)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_told_from_the_name_of_one() {
        let is_secret = |name, value| is_secret_name(name) && is_secret_value(name, value);
        for (name, value) in [
            ("password", "admin"),
            ("smtp_pass", "hunter2!x"),
            ("apiKey", "a1b2c3d4"),
            ("X-Api-Key", "made0up1value2abcdef"),
        ] {
            assert!(is_secret(name, value), "{name}");
        }
        for (name, value) in [
            ("password", "Your password"),
            ("token", "access_token"),
            ("API_KEY_PARAM", "a1b2c3d4"),
            ("secret", "shop.secret"),
            ("password", "****"),
            ("bypass", "a1b2c3d4"),
        ] {
            assert!(!is_secret(name, value), "{name} {value}");
        }
    }
}
