//! The names by which scripts import each other. A path here starts with the name of its addon.

/// The folders under `static` whose files have a name, and how the name spells each.
const FOLDERS: [(&str, &str); 3] = [("tests", "../tests/"), ("lib", "../lib/"), ("src", "")];

/// The name that Odoo looks up, when the file at `importer` imports `written`.
pub fn resolve(importer: &str, written: &str) -> String {
    if !written.starts_with('.') {
        let name = written.strip_suffix("/index");
        return name.unwrap_or(written).to_owned();
    }
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in written.split('/') {
        match part {
            "." | "" => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    name_of(&parts.join("/")).unwrap_or_else(|| written.to_owned())
}

/// `@web/core/registry` for `web/static/src/core/registry.js`.
fn name_of(path: &str) -> Option<String> {
    let path = path.strip_suffix(".js").unwrap_or(path);
    let path = path.strip_suffix("/index").unwrap_or(path);
    let (addon, inside) = path.split_once("/static/")?;
    let (folder, rest) = inside.split_once('/').unwrap_or((inside, ""));
    let (_, spelling) = FOLDERS.iter().find(|(known, _)| *known == folder)?;
    let name = format!("@{addon}/{spelling}{rest}");
    Some(name.trim_end_matches('/').to_owned())
}

/// The addon in a name such as `@web/core/registry`.
pub fn addon_of(name: &str) -> Option<&str> {
    name.strip_prefix('@')?.split('/').next()
}

/// The paths of the files that would have this name.
pub fn paths_of(name: &str) -> Vec<String> {
    let Some(name) = name.strip_prefix('@') else {
        return Vec::new();
    };
    let Some((addon, inside)) = name.split_once('/') else {
        return vec![format!("{name}/static/src/index.js")];
    };
    for (folder, spelling) in FOLDERS {
        if let Some(rest) = inside.strip_prefix(spelling) {
            let stem = format!("{addon}/static/{folder}/{rest}");
            return vec![format!("{stem}.js"), format!("{stem}/index.js")];
        }
    }
    Vec::new()
}
