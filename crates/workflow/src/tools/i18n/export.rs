//! Merging the terms of an installed module into its template and into one language's file.

use std::path::{Path, PathBuf};
use std::{fs, slice};

use odoo_client::languages::{self, Language};
use odoo_client::{Client, Fault, Stage, modules};
use odoo_source::addons;
use odoo_source::checks::translations::Counts;
use odoo_source::translations::merge::{Dropped, Tally, drop_inherited, drops_most, merge};
use odoo_source::translations::po::Catalog;
use odoo_source::translations::{self, FOLDER, base_of, homeland};
use sdd_base::{AtPath, refuse, text};

use super::check;
use super::types::{Output, Params};
use crate::access;
use crate::context::Context;
use crate::error::{Result, refusal};
use crate::phrase::say;
use crate::question::Question;
use crate::store::files;
use crate::tools::findings;

/// One of the server's languages, with the name that its file has in the module.
struct Chosen<'l> {
    language: &'l Language,
    /// The file's name without `.po`.
    stem: &'l str,
}

/// What an export has done to the language's file.
struct Exported {
    file: PathBuf,
    is_new: bool,
    tally: Tally,
}

pub fn export(cx: &Context, params: &Params, dir: &Path) -> Result<Output> {
    findings::require_own(cx, dir)?;
    let Some(typed) = findings::given(params.lang.as_deref()) else {
        refuse!("export needs lang, such as es or pt_BR.")
    };
    let client = cx.client()?;
    let name = params.module_name(dir);
    let module = installed_module(&client, &name)?;
    let all = languages::all(&client)?;
    let mut chosen = choose_language(typed, &all)?;
    let language = chosen.language;
    // A file that is there under the full code keeps its name.
    if translations::stems(dir)?.contains(&language.code) {
        chosen.stem = &language.code;
    }

    let folder = dir.join(FOLDER);
    let template = folder.join(format!("{}.pot", addons::name_of(dir, "")));
    let file = folder.join(format!("{}.po", chosen.stem));
    require_template_of(cx, dir, &template, &name)?;
    let is_new = read_existing(cx, dir, &file)?.is_none();

    if !language.active {
        activate(cx, &client, language)?;
    }
    let terms = languages::export(&client, module.id, None)?;
    let translated = languages::export(&client, module.id, Some(&language.code))?;
    let terms = parse_export(&terms)?;
    let translated = parse_export(&translated)?;
    ask_before_dropping(cx, dir, &[(&file, &translated), (&template, &terms)])?;
    merge_into(cx, dir, &template, terms, None)?;
    let tally = merge_into(cx, dir, &file, translated, Some(chosen.stem))?;
    report(
        cx,
        params,
        dir,
        &chosen,
        &Exported {
            file,
            is_new,
            tally,
        },
    )
}

fn installed_module(client: &Client, name: &String) -> Result<modules::Module> {
    match modules::read(client, slice::from_ref(name))?.pop() {
        Some(module) if module.is_installed() => Ok(module),
        _ => refuse!(
            "{} is not installed on {}, and Odoo exports only installed modules. Install it first.",
            text::quote(name, 80),
            client.target()
        ),
    }
}

/// The server's language for a code. Its file is named as in Odoo's and OCA's repositories: the
/// main language of a family has the short code, such as `es`, and the others have the full one.
fn choose_language<'l>(typed: &str, all: &'l [Language]) -> Result<Chosen<'l>> {
    let base = base_of(typed);
    let family: Vec<_> = all
        .iter()
        .filter(|language| base_of(&language.code) == base)
        .collect();
    if family.is_empty() {
        let hint = text::did_you_mean(typed, all.iter().map(|language| &language.code));
        refuse!("Odoo has no language {typed}.{hint}");
    }
    if let Some(main) = main_language(base, &family) {
        let has_exact = family.iter().any(|language| language.code == typed);
        if main.code == typed || (typed == base && !has_exact) {
            return Ok(Chosen {
                language: main,
                stem: base_of(&main.code),
            });
        }
    }
    let Some(language) = family
        .iter()
        .copied()
        .find(|language| language.code == typed)
    else {
        let codes = text::list(family.iter().map(|language| &language.code), 30);
        refuse!("Odoo has no language {typed}. Choose one of: {codes}.");
    };
    Ok(Chosen {
        language,
        stem: &language.code,
    })
}

/// The language that the short code `base` stands for, such as `es_ES` for `es`.
fn main_language<'l>(base: &str, family: &[&'l Language]) -> Option<&'l Language> {
    if let [only] = family {
        return Some(only);
    }
    let homeland = homeland(base);
    family.iter().copied().find(|language| {
        language.code == homeland || language.code == "ko_KR" || language.iso_code == base
    })
}

/// Refuses to mix the terms of the module with this `name` into another module's template.
fn require_template_of(cx: &Context, dir: &Path, template: &Path, name: &str) -> Result<()> {
    let catalog = read_existing(cx, dir, template)?.unwrap_or_default();
    let mut owners = catalog
        .live()
        .flat_map(|entry| entry.comments_after("#. module:"));
    if let Some(owner) = owners.next()
        && owner != name
        && name != addons::name_of(dir, "")
    {
        refuse!(
            "This folder's terms are those of {owner}, and module is {name}. Nothing was written. \
             Leave module out."
        );
    }
    Ok(())
}

fn activate(cx: &Context, client: &Client, language: &Language) -> Result<()> {
    let target = client.target();
    if target.stage() == Stage::Production {
        let ask = say!("language.ask", code = &language.code);
        let mut question = access::question::about(target, ask);
        question.risk(say!("language.no_undo"));
        cx.approve_on(client, &question)?;
    }
    languages::activate(client, language)?;
    Ok(())
}

/// A file that cannot be parsed is refused, because a merge would lose its translations.
fn read_existing(cx: &Context, dir: &Path, path: &Path) -> Result<Option<Catalog>> {
    files::refuse_links(dir, path)?;
    Catalog::read(path).map_err(|broken| {
        refusal!(
            "{}:{} cannot be used: {}. Nothing was written. Repair it, and export again.",
            cx.project.show(path),
            broken.line,
            broken.why
        )
    })
}

fn parse_export(exported: &[u8]) -> Result<Catalog, Fault> {
    Catalog::parse(exported).map_err(|broken| {
        Fault::Unknown(format!(
            "Odoo's export cannot be used, at line {}: {}.",
            broken.line, broken.why
        ))
    })
}

/// An export that lacks most of a file's terms is more often of other code than of a rewritten module.
fn ask_before_dropping(cx: &Context, dir: &Path, merges: &[(&Path, &Catalog)]) -> Result<()> {
    for (path, export) in merges {
        let old = read_existing(cx, dir, path)?.unwrap_or_default();
        let Some(Dropped { terms, of }) = drops_most(&old, export) else {
            continue;
        };
        let file = cx.project.show(path);
        let mut question = Question::new(say!("language.ask_merge"));
        question.risk(say!("language.drops_terms", terms, all = of, file));
        question.note(say!("language.other_code"));
        return cx.approve(&question).map_err(|refused| {
            refusal!(
                "{refused} The export lacks {terms} of {of} terms, and nothing was written. \
                 Upgrade the module, and export again."
            )
        });
    }
    Ok(())
}

/// `language` is the stem of the file at `path`, or `None` for the template.
fn merge_into(
    cx: &Context,
    dir: &Path,
    path: &Path,
    mut new: Catalog,
    language: Option<&str>,
) -> Result<Tally> {
    let stems = translations::stems(dir)?;
    if let Some(language) = language {
        drop_parents_translations(&mut new, dir, language, &stems);
    }
    // Read again, since someone may have saved it while Odoo worked.
    let old = read_existing(cx, dir, path)?.unwrap_or_default();
    let (merged, tally) = merge(&old, &new, language);
    fs::create_dir_all(dir.join(FOLDER)).at("create", path)?;
    files::write_keeping_mode(path, merged.text())?;
    Ok(tally)
}

/// Odoo's export for `es_MX` also has what it loaded from `es.po`, which need not be repeated.
fn drop_parents_translations(new: &mut Catalog, dir: &Path, language: &str, stems: &[String]) {
    if base_of(language) == language {
        return;
    }
    for stem in translations::loaded_for(language, stems) {
        if stem == language {
            continue;
        }
        if let Ok(Some(parent)) = Catalog::read(&dir.join(FOLDER).join(format!("{stem}.po"))) {
            drop_inherited(new, &parent);
        }
    }
}

fn report(
    cx: &Context,
    params: &Params,
    dir: &Path,
    chosen: &Chosen,
    exported: &Exported,
) -> Result<Output> {
    let review = check::review(cx, dir, &[chosen.stem.to_owned()])?;
    let counts = review
        .languages
        .first()
        .and_then(|progress| progress.counts);
    let Counts { translated, total } = counts.unwrap_or_default();
    let pending = total - translated;
    let Tally {
        added,
        preserved,
        obsoleted,
    } = exported.tally;

    let mut summary = vec![format!(
        "Wrote {} and the template: {added} added, {preserved} preserved, {obsoleted} obsoleted, \
         {pending} of {total} pending.",
        cx.project.show(&exported.file)
    )];
    if !chosen.language.active {
        let code = &chosen.language.code;
        summary.push(format!(
            "{code} was activated in Odoo. Undo does not deactivate it."
        ));
    }
    if pending > 0 {
        let advice = "Fill in the msgstr of each term below. An upgrade then loads them.";
        summary.push(advice.to_owned());
    }
    let detail = findings::page(cx, &summary.join("\n"), &review.findings, params.offset);
    Ok(Output {
        ok: true,
        findings: review.findings,
        file: Some(exported.file.display().to_string()),
        created: Some(exported.is_new),
        added: Some(added),
        preserved: Some(preserved),
        pending: Some(pending),
        obsoleted: Some(obsoleted),
        total: Some(total),
        translated: Some(translated),
        ..Output::new(params, detail)
    })
}
