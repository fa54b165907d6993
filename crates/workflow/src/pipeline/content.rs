//! What a document must say before the person is asked to approve it.

use std::collections::HashSet;

use regex::Regex;
use sdd_base::text::{
    regex, {self},
};

use super::documents::Texts;
use super::markdown::Markdown;
use super::{Document, Mode, criteria};
use crate::project::Config;
use crate::project::config::DocumentationPolicy;

/// Something that a section must address, and the words, in English, Spanish and Chinese, that show that it does.
type Topic = (&'static str, &'static Regex);

fn sections(document: Document, mode: Mode) -> &'static [&'static str] {
    match (document, mode) {
        (Document::Spec, Mode::Create) => &[
            "Context",
            "Acceptance Criteria",
            "Constraints",
            "Target Odoo Version",
        ],
        (Document::Spec, Mode::Bug) => &["Context", "Acceptance Criteria"],
        (Document::Spec, Mode::Functional) => &[
            "Context",
            "Acceptance Criteria",
            "Constraints",
            "Target Odoo Version",
            "Sources and Decisions",
        ],
        (Document::Architecture, Mode::Create) => {
            &["Models", "Views", "Security", "Manifest", "Documentation"]
        }
        (Document::Architecture, Mode::Functional) => &[
            "Functional Design",
            "Destination",
            "Operations",
            "Access and Companies",
            "Validation",
            "Risks and Recovery",
            "Documentation",
        ],
        (Document::Architecture, Mode::Bug) | (Document::TestPlan, _) => &[],
    }
}

fn topics(section: &str, mode: Mode, config: &Config) -> Vec<Topic> {
    let language = (
        "the language (English, Spanish, a code such as en)",
        regex!(
            r"(?i)language|english|spanish|chinese|idioma|lengua|ingl[eé]s|español|castellano|语言|語言|英文|英语|中文|(?-u:\b)(en|es|pt|fr|de|it|zh)(?-u:\b)"
        ),
    );
    match section {
        "Security" if config.security_interview_required => vec![
            ("the groups", regex!(r"(?i)group|grupo|组|組|角色")),
            (
                "the access rights (ir.model.access, ACL)",
                regex!(
                    r"(?i)ir\.(model\.)?access|access\.csv|model_access|acl|access rights|(derechos|permisos) de acceso|访问权限|访问控制|存取權限"
                ),
            ),
            (
                "who may read",
                regex!(r"(?i)read|crud|lectura|leer|\blee|读|讀|查看|增删改查"),
            ),
            (
                "who may write",
                regex!(r"(?i)writ|crud|escri|modific|edit|写|寫|修改|编辑|增删改查"),
            ),
            (
                "who may create",
                regex!(r"(?i)crea|crud|创建|新建|新增|建立|增删改查"),
            ),
            (
                "the record rules (ir.rule), or that there are none",
                regex!(r"(?i)ir\.rule|record rule|reglas? de registro|记录规则|記錄規則"),
            ),
        ],
        "Access and Companies" if config.security_interview_required => vec![
            (
                "the users, groups or roles",
                regex!(r"(?i)user|group|role|access|usuari|grupo|\brol|acceso|用户|组|角色|权限"),
            ),
            (
                "the companies",
                regex!(r"(?i)compan(y|ies)|compañ[ií]a|empresa|公司"),
            ),
            (
                "access rights and record rules, or that no access changes",
                regex!(
                    r"(?i)acl|ir\.(model\.)?access|ir\.rule|record rule|reglas? de registro|记录规则|访问权限|\b(no|not|without|sin|ning\w+)\b[^.]{0,40}(access|acceso|permis)|[不无][^。]{0,20}权限"
                ),
            ),
        ],
        "Documentation" if config.documentation_policy == DocumentationPolicy::Off => Vec::new(),
        "Documentation" if mode == Mode::Functional => vec![
            language,
            (
                "the runbook or procedure",
                regex!(r"(?i)runbook|procedure|manual|procedimiento|手册|流程|步骤"),
            ),
            (
                "that there are no OCA fragments",
                regex!(
                    r"(?i)\b(no|sin)\b[^.]{0,30}(fragment|readme|m[oó]dul)|not applicable|no aplica|不适用|[不无][^。]{0,20}(片段|readme|模块)"
                ),
            ),
        ],
        "Documentation" => vec![
            language,
            (
                "the readme fragments (DESCRIPTION.md, USAGE.md), or \"no extra fragments\"",
                regex!(
                    r"(?i)(description|usage|context|configure|install|roadmap|contributors)\.(md|rst)|\b(no|sin)\b[^.]{0,30}(fragment|readme)|not applicable|no aplica|不适用|[不无][^。]{0,20}(片段|readme)"
                ),
            ),
            (
                "the audience or Diataxis kind (tutorial, how-to, reference, explanation)",
                regex!(
                    r"(?i)di[aá]taxis|tutorial|how-?to|referenc|explanation|audienc|gu[ií]a|explicaci|p[uú]blico|教程|指南|参考|说明|解释|读者|受众|面向"
                ),
            ),
        ],
        _ => Vec::new(),
    }
}

/// What the document still lacks. Empty when it is ready for the person.
pub fn gaps(document: Document, texts: &Texts, mode: Mode, config: &Config) -> Vec<String> {
    if document == Document::TestPlan {
        return criteria::pair(&texts[&Document::Spec], &texts[&document]).1;
    }
    let markdown = Markdown::parse(&texts[&document]);
    let mut gaps = Vec::new();
    for name in sections(document, mode) {
        match markdown
            .section(name)
            .map(|section| markdown.written(section))
        {
            None => gaps.push(format!("{document} has no \"## {name}\" section")),
            Some(written) if written.is_empty() => gaps.push(format!(
                "{document}: \"## {name}\" is empty (comments and placeholders do not count)"
            )),
            Some(written) => {
                let silent: Vec<_> = topics(name, mode, config)
                    .into_iter()
                    .filter(|(_, words)| !words.is_match(&written))
                    .map(|(topic, _)| topic)
                    .collect();
                if !silent.is_empty() {
                    gaps.push(format!(
                        "{document}: \"## {name}\" does not address {}",
                        silent.join("; ")
                    ));
                }
            }
        }
    }
    if document == Document::Spec {
        let (declared, mut seen) = (criteria::declared(&texts[&document]), HashSet::new());
        if declared.is_empty() {
            gaps.push(
                "spec.md declares no criterion: write \"- [ ] AC1: <what must be true>\" under Acceptance Criteria"
                    .to_owned(),
            );
        }
        gaps.extend(
            declared
                .iter()
                .filter(|criterion| !seen.insert(&criterion.id))
                .map(|criterion| format!("spec.md declares {} twice", criterion.id)),
        );
    }
    gaps
}

/// Design decisions that seem to be open. They never block.
pub fn warnings(texts: &Texts, mode: Mode) -> Vec<String> {
    let markdown = Markdown::parse(&texts[&Document::Architecture]);
    let written = |name: &str| {
        markdown
            .section(name)
            .map(|section| markdown.written(section))
            .unwrap_or_default()
    };
    let mut warnings = Vec::new();
    if mode == Mode::Create {
        let views = regex!(
            r"(?i)kanban|calendar|pivot|graph|gantt|activity|search|cohort|\bmap\b|form\s*\+\s*(tree|list)|no (extra |new )?views|sin vistas|看板|[不无].{0,10}视图"
        );
        let tours = regex!(r"(?i)assets_|no tours|sin tours|[不无]");
        let undecided = [
            (
                !views.is_match(&written("Views")),
                "Views: name the extra view types, or say \"form + list\"",
            ),
            (
                written("Reports").is_empty(),
                "Reports: describe them, or say \"no reports needed\"",
            ),
            (
                !tours.is_match(&written("Tours")),
                "Tours: name the asset bundle, or say \"no tours\"",
            ),
            (
                written("Demo data").is_empty(),
                "Demo data: describe it, or say \"no demo data\"",
            ),
        ];
        warnings.extend(
            undecided
                .into_iter()
                .filter(|(is_open, _)| *is_open)
                .map(|(_, warning)| warning.to_owned()),
        );
    }
    let odd_layers: Vec<_> = criteria::rows(&texts[&Document::TestPlan])
        .into_iter()
        .filter(|row| row.layer().is_none())
        .map(|row| row.id)
        .collect();
    if !odd_layers.is_empty() {
        warnings.push(format!(
            "Layer of {}: not static, server, rpc, ui or manual, so only the person can close it",
            text::list(odd_layers, 10)
        ));
    }
    warnings
}

/// The word on a report's last `Verdict:` line, in upper case. Nothing else in a report counts.
pub fn verdict_of(report: &str) -> Option<String> {
    let line = regex!(r"(?i)^[\s#>*_`-]*verdict[\s*_`]*[:：][\s*_`]*(.*?)[\s*_`.]*([(（].*)?$");
    Markdown::parse(report)
        .lines()
        .filter_map(|text| Some(line.captures(text.text)?[1].to_uppercase()))
        .last()
}

pub fn runbook_gaps(runbook: &str) -> Vec<String> {
    let markdown = Markdown::parse(runbook);
    let is_filled = |name: &str| {
        let written = markdown
            .section(name)
            .map(|section| markdown.written(section))
            .unwrap_or_default();
        !regex!(r"(?i)^[-*_\s]*(\(?none\)?)?[_*.\s]*$").is_match(&written)
            && !written.contains("NOT DECLARED")
    };
    let sections = [
        "Batches applied",
        "Procedures",
        "Verification evidence",
        "Recovery",
    ];
    sections
        .into_iter()
        .filter(|name| !is_filled(name))
        .map(|name| format!("functional-runbook.md needs a filled-in \"## {name}\" section"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_untouched_template_passes() {
        for mode in [Mode::Create, Mode::Bug, Mode::Functional] {
            let texts: Texts = Document::ALL
                .into_iter()
                .map(|document| (document, document.template(mode, "x")))
                .collect();
            for document in Document::ALL {
                let gaps = gaps(document, &texts, mode, &Config::default());
                for name in sections(document, mode) {
                    assert!(
                        gaps.iter()
                            .any(|gap| gap.contains(&format!("\"## {name}\" is empty"))),
                        "{mode:?} {name}: {gaps:?}"
                    );
                }
                assert_eq!(
                    gaps.is_empty(),
                    (document, mode) == (Document::Architecture, Mode::Bug)
                );
            }
        }
    }

    #[test]
    fn a_report_counts_by_its_verdict_line_alone() {
        assert_eq!(
            verdict_of("12 passed, 0 failed\n\n**Verdict:** approved (0 failed)").unwrap(),
            "APPROVED"
        );
        assert_eq!(verdict_of("Verdict: Not approved").unwrap(), "NOT APPROVED");
        assert_eq!(
            verdict_of("Verdict: APPROVED\n\nVerdict: REJECTED").unwrap(),
            "REJECTED"
        );
        assert_eq!(
            verdict_of("APPROVED\n<!-- Verdict: APPROVED -->\n```\nVerdict: APPROVED\n```"),
            None
        );
    }
}
