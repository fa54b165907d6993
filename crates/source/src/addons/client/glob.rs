//! Paths with wildcards, as Python's `glob` matches them.

pub const WILDCARDS: [char; 3] = ['*', '?', '['];

/// `**` as a whole part stands for any number of folders. No wildcard matches a hidden name.
pub fn matches(pattern: &[&str], path: &str) -> bool {
    let Some((part, later_parts)) = pattern.split_first() else {
        return path.is_empty();
    };
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    let is_visible = !name.is_empty() && (!name.starts_with('.') || part.starts_with('.'));
    if *part == "**" {
        return matches(later_parts, path) || (is_visible && matches(pattern, rest));
    }
    is_visible && matches_name(part.as_bytes(), name.as_bytes()) && matches(later_parts, rest)
}

/// After a mismatch only the last `*` takes one more character, so the time cannot explode.
fn matches_name(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut retry = None;
    while let Some((character, rest)) = name.split_first() {
        if let [b'*', after @ ..] = pattern {
            pattern = after;
            retry = Some((after, rest));
        } else if let Some(after) = take(pattern, *character) {
            pattern = after;
            name = rest;
        } else if let Some((after, later)) = retry {
            pattern = after;
            name = later;
            retry = later.get(1..).map(|next| (after, next));
        } else {
            return false;
        }
    }
    pattern.iter().all(|sign| *sign == b'*')
}

/// The rest of the pattern, if its start matches the character.
fn take(pattern: &[u8], character: u8) -> Option<&[u8]> {
    match pattern {
        [b'[', inner @ ..] if let Some(end) = memchr::memchr(b']', inner) => {
            let is_match = match &inner[..end] {
                [b'!', class @ ..] => !is_in_class(class, character),
                class => is_in_class(class, character),
            };
            is_match.then_some(&inner[end + 1..])
        }
        [sign, rest @ ..] if *sign == b'?' || *sign == character => Some(rest),
        _ => None,
    }
}

fn is_in_class(class: &[u8], character: u8) -> bool {
    let is_in_range = |three: &[u8]| three[1] == b'-' && (three[0]..=three[2]).contains(&character);
    class.contains(&character) || class.windows(3).any(is_in_range)
}

#[cfg(test)]
mod tests {
    #[test]
    fn wildcards_match_as_in_python() {
        for (pattern, path, is_match) in [
            ("**/*", "a.js", true),
            ("**", "a/b/c.js", true),
            ("*", "a/b.js", false),
            ("**/*.dark.scss", "a/b.dark.dark.scss", true),
            ("**/*.js", "a/b.json", false),
            ("**/*", "a/.b.js", false),
            ("a/**/b/*", "a/b/c.js", true),
            ("f[1-3].?s", "f2.js", true),
            ("f[!1-3].js", "f2.js", false),
        ] {
            let parts: Vec<_> = pattern.split('/').collect();
            assert_eq!(super::matches(&parts, path), is_match, "{pattern} {path}");
        }
    }
}
