//! A failing stub for each criterion that no test names.

use std::path::Path;

use odoo_source::addons::suite::{File, Suite};
use sdd_base::text::{
    regex, {self},
};
use sdd_base::{disk, refuse};
use unicode_normalization::UnicodeNormalization;

use super::{Output, Params, with_findings};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::naming::Named;
use crate::store::files;
use crate::tools::findings;

fn slug(text: &str, words: usize) -> String {
    let letters: String = text
        .nfd()
        .filter(char::is_ascii)
        .collect::<String>()
        .to_lowercase();
    let slug = regex!("[a-z0-9]+")
        .find_iter(&letters)
        .take(words)
        .map(|word| word.as_str())
        .collect::<Vec<_>>()
        .join("_");
    slug[..slug.len().min(48)].trim_end_matches('_').to_owned()
}

fn stub(
    spec_id: &str,
    Named {
        criterion,
        requirement,
        ..
    }: &Named,
    taken: &mut Vec<String>,
) -> String {
    let plain = format!(
        "test_{}_{}",
        slug(&criterion.id, 3),
        slug(&criterion.text, 6)
    )
    .trim_end_matches('_')
    .to_owned();
    // A second method of one name would hide the first.
    let name = (1..)
        .map(|count| {
            if count == 1 {
                plain.clone()
            } else {
                format!("{plain}_{count}")
            }
        })
        .find(|name| !taken.contains(name))
        .unwrap_or(plain);
    taken.push(name.clone());
    // The criterion's words must not close the docstring, nor name another criterion.
    let escape = |text: &str| {
        text::one_line(text)
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
    };
    let words = regex!(r"\b(AC|REQ)([- ]?\w)")
        .replace_all(&criterion.text, |found: &regex::Captures| {
            format!("{}{}", found[1].to_lowercase(), &found[2])
        });
    let ids = [Some(&criterion.id), requirement.as_ref()]
        .into_iter()
        .flatten()
        .map(|id| escape(id))
        .collect::<Vec<_>>()
        .join(", ");
    format!(
        "\n    def {name}(self):\n        \"\"\"{ids}: {}\n\n        Spec: {}\n        \"\"\"\n        raise NotImplementedError\n",
        escape(&words),
        escape(spec_id)
    )
}

/// Adds to a file, with the line ends that it has. All of its bytes stay.
fn append(path: &Path, addition: &str) -> Result<()> {
    let mut bytes = disk::found(std::fs::read(path))
        .map_err(|error| {
            crate::error::Error::Refused(format!("{} cannot be read: {error}", path.display()))
        })?
        .unwrap_or_default();
    let is_crlf = memchr::memmem::find(&bytes, b"\r\n").is_some();
    let addition = if bytes.last().is_some_and(|last| *last != b'\n') {
        format!("\n{addition}")
    } else {
        addition.to_owned()
    };
    bytes.extend(
        if is_crlf {
            addition.replace('\n', "\r\n")
        } else {
            addition
        }
        .bytes(),
    );
    files::write_keeping_mode(path, bytes)
}

pub(super) fn write(
    cx: &Context,
    params: &Params,
    dir: &Path,
    suite: &Suite,
    spec_dir: &Path,
    named: &[Named],
) -> Result<Output> {
    findings::require_own(cx, dir)?;
    let (module, spec_id) = (
        slug(&dir.file_name().unwrap_or_default().to_string_lossy(), 20),
        spec_dir.file_name().unwrap_or_default().to_string_lossy(),
    );
    let (stem, missing) = (
        format!("test_{module}_sdd"),
        named
            .iter()
            .filter(|one| one.tests.is_empty())
            .collect::<Vec<_>>(),
    );
    let path = format!("tests/{stem}.py");
    let find = |path: &str| suite.files.iter().find(|file| file.path == path);
    let (old, init) = (find(&path), find("tests/__init__.py"));
    if let Some((file, broken)) = suite
        .files
        .iter()
        .find_map(|file| Some((file, file.broken.as_ref()?)))
    {
        refuse!(
            "{}:{} cannot be read ({}), so nothing was written. Repair it first.",
            file.path,
            broken.line,
            broken.why
        );
    }
    if missing.is_empty() {
        return Ok(with_findings(
            cx,
            params,
            true,
            vec!["Each criterion has a test. Nothing was written.".to_owned()],
            Vec::new(),
        ));
    }
    files::refuse_links(dir, &dir.join(&path))?;
    files::refuse_links(dir, &dir.join("tests/__init__.py"))?;

    let needs_browser = missing.iter().any(|one| {
        regex!(r"(?i)\b(tours?|ui|browser|website|http)\b").is_match(&one.criterion.text)
    });
    let base = if needs_browser {
        "HttpCase"
    } else {
        "TransactionCase"
    };
    let fits = |file: &&File| {
        let text = files::read_text(&dir.join(&file.path))
            .ok()
            .flatten()
            .unwrap_or_default();
        // The stubs are indented by four blanks, and must not land in a class that is indented otherwise.
        let mut methods = regex!(r"(?m)^([ \t]+)def test")
            .captures_iter(&text)
            .peekable();
        methods.peek().is_some()
            && methods.all(|method| &method[1] == "    ")
            && file.ends_in_class
            && file.classes.last().is_some_and(|class| {
                !needs_browser || class.bases.iter().any(|own| own.ends_with(base))
            })
    };
    let mut code = String::new();
    if old.filter(fits).is_none() {
        let camel: String = module
            .split('_')
            .flat_map(|word| {
                word.chars()
                    .enumerate()
                    .map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c })
            })
            .collect();
        let (gap, number) = old.map_or(("", String::new()), |file| {
            ("\n\n", (file.classes.len() + 1).to_string())
        });
        code = format!(
            "{gap}from odoo.tests import {base}, tagged\n\n\n@tagged(\"post_install\", \"-at_install\")\nclass Test{camel}{number}({base}):"
        );
    }
    let mut taken: Vec<_> = old
        .iter()
        .flat_map(|file| &file.classes)
        .flat_map(|class| &class.methods)
        .map(|method| method.name.clone())
        .collect();
    code.extend(missing.iter().map(|one| stub(&spec_id, one, &mut taken)));
    std::fs::create_dir_all(dir.join("tests"))
        .map_err(|error| crate::error::Error::Refused(format!("tests/ cannot be made: {error}")))?;
    append(&dir.join(&path), &code)?;
    if !init.is_some_and(|init| {
        init.imports
            .iter()
            .any(|import| import.name.as_ref() == Some(&stem))
    }) {
        append(
            &dir.join("tests/__init__.py"),
            &format!("from . import {stem}\n"),
        )?;
    }
    let ids = text::list(missing.iter().map(|one| &one.criterion.id), 30);
    let summary = format!(
        "Wrote {} to {path}, for {ids}. A stub fails and proves nothing: write each test.",
        text::count(missing.len(), "stub")
    );
    Ok(with_findings(cx, params, true, vec![summary], Vec::new()))
}
