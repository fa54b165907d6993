//! Secrets that are written into the source, in any language. A finding never repeats the secret.

use sdd_base::text::regex;

use super::file::File;
use crate::checks::{Finding, Severity, rules};

rules! {
    /// Everyone who can read the module or its history knows the secret, and every database that
    /// installs the module uses the same one. A secret in JavaScript is sent to each browser. The
    /// rule knows a secret by its name, such as `password` or `api_key`, or by its form, such as a
    /// private key or a URL with a password. It passes over placeholders such as `changeme`.
    ///
    /// # Example
    ///
    /// ```python
    /// CATALOG_API_KEY = "k7f2m9q4w1z8r5t3"
    /// ```
    ///
    /// # Fix
    ///
    /// Read it from a system parameter or from the server's environment. Replace the secret that
    /// was committed, since the history still has it.
    ///
    /// ```python
    /// api_key = self.env["ir.config_parameter"].sudo().get_param("library.api_key")
    /// ```
    pub SECRET = Error "hardcoded-secret":
        "A password, key or token in the source. In tests it is a WARN, and only in the form of a \
         known key.";
}

/// No text of a known form is shorter.
const MIN_FORM_BYTES: usize = 20;

/// Checks a literal that is given to a name.
pub fn by_name(file: &File, line: u32, name: &str, value: &str) -> Option<Finding> {
    let is_secret = !file.is_test && is_secret_name(name) && is_secret_value(name, value);
    is_secret.then(|| finding(file, line, &format!("The value of `{name}`")))
}

/// Checks whether a literal is a secret by its own form.
pub fn by_form(file: &File, line: u32, value: &str) -> Option<Finding> {
    has_secret_form(value).then(|| finding(file, line, "A key or a password"))
}

fn has_secret_form(value: &str) -> bool {
    if value.len() < MIN_FORM_BYTES {
        return false;
    }
    let form = regex!(
        r"(?x)-----BEGIN[A-Z\ ]*PRIVATE\ KEY-----\s*[A-Za-z0-9+/]{20}
        | \b(sk_live_|rk_live_|ghp_|github_pat_|glpat-|xox[bp]-|sk-(proj|ant)-)[\w-]{16}
        | \bAKIA[A-Z0-9]{16}\b
        | ^(Bearer|Basic|Token)\ [\w.=+/-]*\d[\w.=+/-]{12}
        | ^\w+://[\w.-]+:(?<password>[^\s@/{}%$<*]{6,})@"
    );
    let Some(found) = form.captures(value) else {
        return false;
    };
    let password = found.name("password");
    password.is_none_or(|password| is_secret_value("password", password.as_str()))
}

/// Whether a line of any language seems to hold a secret. It needs no parser, so it also works on
/// a file that has a syntax error, and it errs towards yes.
pub fn may_hold_secret(line: &str) -> bool {
    let named_value = regex!(r#"([\w.-]+)["'\]]*\s*[:=>,]\s*["'`]?([^\s"'`<(]+)["'`<]"#);
    let is_named_secret = |found: regex::Captures| {
        let (_, [name, value]) = found.extract();
        is_secret_name(name) && is_secret_value(name, value)
    };
    let mut texts = line.split(['"', '\'', '`', '<', '>']);
    texts.any(has_secret_form) || named_value.captures_iter(line).any(is_named_secret)
}

pub fn in_yaml(file: &File) -> Vec<Finding> {
    let setting = regex!(r#"^[\s-]*["']?([\w.-]+)["']?\s*[:=]\s*["']?([^\s"']+)["']?\s*(#.*)?$"#);
    let mut findings = Vec::new();
    for (line, text) in (1..).zip(file.text.content.lines()) {
        let Some(found) = setting.captures(text) else {
            continue;
        };
        let name = &found[1];
        let value = &found[2];
        findings.extend(by_name(file, line, name, value).or_else(|| by_form(file, line, value)));
    }
    findings
}

fn finding(file: &File, line: u32, what: &str) -> Finding {
    let message = format!("{what} is written into the source.");
    let hint = "Read it from ir.config_parameter or the server's environment, and replace the one \
                that was committed.";
    let finding = file.finding(SECRET, line, message, hint);
    if file.is_test {
        return finding.at_most(Severity::Warn);
    }
    finding
}

pub fn is_secret_name(name: &str) -> bool {
    // Most names fail this first test, which saves converting them.
    if !regex!(r"(?i)pass|pwd|secret|token|key|auth|credential").is_match(name) {
        return false;
    }
    let secret_ending = regex!(concat!(
        r"(^|_)(pass(word|wd|phrase)?|pwd|secret|token|authorization|credentials?",
        r"|(api|secret|private|access|auth|signing|encryption|license|hmac|app|client|webhook",
        r"|master)_?key)\d*$",
    ));
    secret_ending.is_match(&snake_case(name))
}

/// `apiKey`, `X-Api-Key` and `API_KEY` all give `api_key`.
fn snake_case(name: &str) -> String {
    regex!("([a-z0-9])([A-Z])")
        .replace_all(name, "${1}_$2")
        .to_lowercase()
        .replace(['-', '.', ' '], "_")
}

fn is_secret_value(name: &str, value: &str) -> bool {
    let value = value
        .strip_prefix("Bearer ")
        .or(value.strip_prefix("Basic "))
        .unwrap_or(value);
    if value.len() < 4 || !value.is_ascii() || is_placeholder(value) || is_label(value) {
        return false;
    }
    // People choose any word as a password. Keys and tokens are long, and have digits.
    let is_password = regex!(r"(?i)passw|pwd|passphrase|secret").is_match(name);
    is_password || (value.len() >= 8 && value.contains(|c: char| c.is_ascii_digit()))
}

/// Whether it is prose, an address, a template, or text that stands where a secret will be put.
fn is_placeholder(value: &str) -> bool {
    let placeholder = regex!(concat!(
        r"(?ix)\s|^(true|false|none|null)$|^https?://|^[/.\#%{<$\[(]|\{.*\}|%[s(]",
        r"|^(.)?[x*0.•_-]+$|dummy|example|placeholder|change_?me|your[_-]|^demo$|x{4}",
    ));
    placeholder.is_match(value)
}

/// Whether it is the name of a field, a parameter or a header.
fn is_label(value: &str) -> bool {
    regex!(r"^[A-Za-z][A-Za-z0-9]*([._:/-][A-Za-z]+\d{0,3})+$").is_match(value)
        || regex!(r"(?i)^[a-z]*(password|secret|token|key)[a-z]*$").is_match(value)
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
