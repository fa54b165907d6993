use std::path::Path;

use odoo_client::languages::{
    Language, {self},
};
use odoo_client::{Stage, modules};
use odoo_source::addons;
use odoo_source::checks::translations::{
    Progress, Review, {self as rules},
};
use odoo_source::checks::{
    Finding, {self},
};
use odoo_source::translations::merge::{Tally, drop_inherited, merge};
use odoo_source::translations::po::Catalog;
use odoo_source::translations::{
    FOLDER, base_of, homeland, {self},
};
use schemars::JsonSchema;
use sdd_base::{AtPath, refuse, text};
use serde::{Deserialize, Serialize};

use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::claim::Claim;
use crate::pipeline::evidence::Check;
use crate::pipeline::languages as declared;
use crate::project::audit::Outcome;
use crate::store::files;
use crate::tools::tool::{Tool, failed_unless};

pub struct I18n;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Export,
    Status,
    Check,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    module_dir: String,
    /// Its name on the server; by default the folder's.
    module: Option<String>,
    /// Such as es or pt_BR. export needs it.
    lang: Option<String>,
    /// For status and check; by default the spec's languages, else each that has a file.
    #[serde(default)]
    langs: Vec<String>,
    /// Ids of static-layer criteria that a clean check proves.
    #[serde(default)]
    criteria: Vec<String>,
    /// How many findings the text skips.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    operation: Operation,
    ok: bool,
    module: String,
    detail: String,
    findings: Vec<Finding>,
    lang: Option<String>,
    i18n_dir: Option<String>,
    file: Option<String>,
    created: Option<bool>,
    added: Option<usize>,
    preserved: Option<usize>,
    pending: Option<usize>,
    obsoleted: Option<usize>,
    total: Option<usize>,
    translated: Option<usize>,
}

impl Tool for I18n {
    const NAME: &str = "odoo_i18n";
    const DESCRIPTION: &str = "A module's translations. export merges the installed module's terms into its .pot and i18n/<lang>.po, keeping every \
        translation, and activates the language if needed. You fill in each msgstr, then upgrade. status counts; check lists what is untranslated, \
        broken or ignored by Odoo, and closes the spec's criterion for its languages.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Status | Operation::Check => Effect::Nothing,
            // It activates the language, unless that is active already.
            Operation::Export => Effect::Odoo("odoo_i18n export".to_owned()),
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::module_folder(cx, &params.module_dir)?;
        let mut wanted: Vec<_> = params
            .lang
            .iter()
            .filter(|lang| !lang.is_empty())
            .chain(&params.langs)
            .cloned()
            .collect();
        wanted
            .iter()
            .try_for_each(|code| translations::require_language(code))?;
        if params.operation != Operation::Check && !params.criteria.is_empty() {
            refuse!(
                "{} proves no criterion. Pass criteria to check.",
                text::word(params.operation)
            );
        }
        foreign::settle(cx, None)?;
        let result = if params.operation == Operation::Export {
            export(cx, params, &dir)?
        } else {
            let owed = declared::owed(cx);
            if wanted.is_empty() {
                wanted.extend(owed.iter().flat_map(|(_, languages)| languages).cloned());
            }
            inspect(cx, params, &dir, &wanted, owed)?
        };
        Ok(Output {
            module: name_of(params, &dir),
            i18n_dir: Some(dir.join(FOLDER).display().to_string()),
            ..result
        })
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        output(params, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok || output.operation != Operation::Export)
    }
}

fn name_of(params: &Params, dir: &Path) -> String {
    params
        .module
        .clone()
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| addons::name_of(dir, ""))
}

fn output(params: &Params, detail: String) -> Output {
    let (
        findings,
        i18n_dir,
        file,
        created,
        added,
        preserved,
        pending,
        obsoleted,
        total,
        translated,
    ) = Default::default();
    let (operation, module, lang) = (
        params.operation,
        name_of(params, Path::new(&params.module_dir)),
        params.lang.clone(),
    );
    Output {
        operation,
        ok: false,
        module,
        detail,
        findings,
        lang,
        i18n_dir,
        file,
        created,
        added,
        preserved,
        pending,
        obsoleted,
        total,
        translated,
    }
}

fn review_of(cx: &Context, dir: &Path, languages: &[String]) -> Result<Review> {
    Ok(crate::sources::with_module(cx, dir, |_, module| {
        rules::review(module, languages)
    })??)
}

fn progress(review: &Review) -> String {
    let one = |Progress { language, counts }: &Progress| match counts {
        Some((translated, total)) => format!("{language}: {translated}/{total}"),
        None => format!("{language}: MISSING"),
    };
    format!(
        "Translated: {}.",
        text::list(review.languages.iter().map(one), 100)
    )
}

fn inspect(
    cx: &Context,
    params: &Params,
    dir: &Path,
    wanted: &[String],
    owed: Option<(String, Vec<String>)>,
) -> Result<Output> {
    let is_check = params.operation == Operation::Check;
    let mut ids = params.criteria.clone();
    let owed = owed.filter(|(_, languages)| {
        is_check && languages.iter().all(|language| wanted.contains(language))
    });
    ids.extend(
        owed.iter()
            .map(|(id, _)| id.clone())
            .filter(|id| !params.criteria.contains(id)),
    );
    let languages = wanted.to_vec();
    let mut claim = match Claim::on_source(cx, &ids, dir, |dir| Check::Translated {
        dirs: vec![dir],
        languages,
    }) {
        // Another module than the spec's may be checked too.
        Err(_) if params.criteria.is_empty() => None,
        claim => claim?,
    };
    let review = review_of(cx, dir, wanted)?;
    if !is_check {
        let broken = review
            .findings
            .iter()
            .filter(|finding| finding.rule == rules::SYNTAX.id)
            .map(Finding::headline);
        return Ok(Output {
            ok: true,
            ..output(
                params,
                [progress(&review)]
                    .into_iter()
                    .chain(broken)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        });
    }
    let is_clean = |review: &Review| !review.findings.iter().any(Finding::is_error);
    let (ok, mut lagging) = (is_clean(&review), Vec::new());
    let mut summary = vec![format!(
        "{}: {}. {}",
        if ok { "OK" } else { "NOT OK" },
        checks::tally(&review.findings),
        progress(&review)
    )];
    // The spec's languages are owed by each of its modules.
    if let Some(claim) = claim.as_mut().filter(|_| owed.is_some()) {
        let changed = claim.changed().to_vec();
        for other in changed
            .iter()
            .filter(|other| cx.project.root.join(other) != dir)
        {
            lagging.extend(
                (!is_clean(&review_of(cx, &cx.project.root.join(other), wanted)?))
                    .then(|| other.clone()),
            );
        }
        if let Check::Translated { dirs, .. } = claim.check_mut()
            && !changed.is_empty()
        {
            *dirs = changed;
        }
    }
    summary.extend((!lagging.is_empty()).then(|| {
        format!(
            "The spec also changes {}, whose check fails.",
            text::list(&lagging, 10)
        )
    }));
    summary.extend(claim.map(|claim| claim.record(cx, None, ok && lagging.is_empty())));
    let detail = findings::page(cx, &summary.join("\n"), &review.findings, params.offset);
    Ok(Output {
        ok,
        findings: review.findings,
        ..output(params, detail)
    })
}

/// The server's language for a code, and the name that its file has in Odoo's and OCA's repositories.
fn resolve<'l>(typed: &str, all: &'l [Language]) -> Result<(&'l Language, &'l str)> {
    let base = base_of(typed);
    let family: Vec<_> = all
        .iter()
        .filter(|language| base_of(&language.code) == base)
        .collect();
    let is_main = |language: &&&Language| {
        [&homeland(base), "ko_KR"].contains(&language.code.as_str())
            || language.iso_code == base
            || family.len() == 1
    };
    let main = family.iter().find(is_main).copied();
    match family
        .iter()
        .find(|language| language.code == typed)
        .copied()
        .or(main.filter(|_| typed == base))
    {
        Some(language) if main.is_some_and(|main| main.code == language.code) => {
            Ok((language, base_of(&language.code)))
        }
        Some(language) => Ok((language, &language.code)),
        None if family.is_empty() => refuse!(
            "Odoo has no language {typed}.{}",
            text::did_you_mean(typed, all.iter().map(|language| &language.code))
        ),
        None => refuse!(
            "Odoo has no language {typed}. Choose one of: {}.",
            text::list(family.iter().map(|language| &language.code), 30)
        ),
    }
}

fn existing(cx: &Context, dir: &Path, path: &Path) -> Result<Option<Catalog>> {
    files::refuse_links(dir, path)?;
    Catalog::read(path).map_err(|broken| {
        Error::Refused(format!(
            "{}:{} cannot be used: {}. Nothing was written. Repair it, and export again.",
            cx.project.show(path),
            broken.line,
            broken.why
        ))
    })
}

fn merge_into(
    cx: &Context,
    dir: &Path,
    path: &Path,
    exported: &[u8],
    language: Option<&str>,
) -> Result<Tally> {
    let mut new = Catalog::parse(exported).map_err(|broken| {
        odoo_client::Fault::Unknown(format!(
            "Odoo's export cannot be used, at line {}: {}.",
            broken.line, broken.why
        ))
    })?;
    let stems = translations::stems(dir)?;
    for parent in language.iter().flat_map(|own| {
        translations::loaded_for(own, &stems)
            .into_iter()
            .filter(move |stem| stem != own && base_of(own) != *own)
    }) {
        Catalog::read(&dir.join(FOLDER).join(format!("{parent}.po")))
            .into_iter()
            .flatten()
            .for_each(|parent| drop_inherited(&mut new, &parent));
    }
    // Read again, since someone may have saved it while Odoo worked.
    let (merged, tally) = merge(
        &existing(cx, dir, path)?.unwrap_or_default(),
        &new,
        language,
    );
    std::fs::create_dir_all(dir.join(FOLDER)).at("create", path)?;
    files::write_keeping_mode(path, merged.text()).map(|()| tally)
}

fn export(cx: &Context, params: &Params, dir: &Path) -> Result<Output> {
    findings::require_own(cx, dir)?;
    let Some(typed) = params.lang.as_deref().filter(|lang| !lang.is_empty()) else {
        refuse!("export needs lang, such as es or pt_BR.")
    };
    let (client, name) = (cx.client()?, name_of(params, dir));
    let Some(module) = modules::read(&client, std::slice::from_ref(&name))?
        .pop()
        .filter(modules::Module::is_installed)
    else {
        refuse!(
            "{} is not installed on {}, and Odoo exports only installed modules. Install it first.",
            text::quote(&name, 80),
            client.target()
        )
    };
    let all = languages::all(&client)?;
    let (language, usual) = resolve(typed, &all)?;
    let stem = if translations::stems(dir)?.contains(&language.code) {
        &language.code
    } else {
        usual
    };
    let [template, file] = [
        format!("{}.pot", addons::name_of(dir, "")),
        format!("{stem}.po"),
    ]
    .map(|name| dir.join(FOLDER).join(name));
    let old = existing(cx, dir, &template)?.unwrap_or_default();
    let owner = old
        .live()
        .flat_map(|entry| entry.marked("#. module:"))
        .next();
    if let Some(owner) = owner.filter(|owner| *owner != name && name != addons::name_of(dir, "")) {
        refuse!(
            "This folder's terms are those of {owner}, and module is {name}. Nothing was written. Leave module out."
        );
    }
    let created = existing(cx, dir, &file)?.is_none();
    if !language.active {
        if client.target().stage() == Stage::Production {
            cx.approve_on(
                &client,
                &format!(
                    "On {}, activate the language {}? Users can then choose it, and no checkpoint undoes this.",
                    client.target(),
                    language.code
                ),
            )?;
        }
        languages::activate(&client, language)?;
    }
    let (terms, translated) = (
        languages::export(&client, module.id, None)?,
        languages::export(&client, module.id, Some(&language.code))?,
    );
    merge_into(cx, dir, &template, &terms, None)?;
    let Tally {
        added,
        preserved,
        obsoleted,
    } = merge_into(cx, dir, &file, &translated, Some(stem))?;

    let review = review_of(cx, dir, &[stem.to_owned()])?;
    let (translated, total) = review
        .languages
        .first()
        .and_then(|progress| progress.counts)
        .unwrap_or_default();
    let mut summary = vec![format!(
        "Wrote {} and the template: {added} added, {preserved} preserved, {obsoleted} obsoleted, {} of {total} pending.",
        cx.project.show(&file),
        total - translated
    )];
    summary.extend((!language.active).then(|| {
        format!(
            "{} was activated in Odoo. Undo does not deactivate it.",
            language.code
        )
    }));
    summary.extend(
        (translated < total).then(|| {
            "Fill in the msgstr of each term below. An upgrade then loads them.".to_owned()
        }),
    );
    let detail = findings::page(cx, &summary.join("\n"), &review.findings, params.offset);
    Ok(Output {
        ok: true,
        findings: review.findings,
        file: Some(file.display().to_string()),
        created: Some(created),
        added: Some(added),
        preserved: Some(preserved),
        pending: Some(total - translated),
        obsoleted: Some(obsoleted),
        total: Some(total),
        translated: Some(translated),
        ..output(params, detail)
    })
}
