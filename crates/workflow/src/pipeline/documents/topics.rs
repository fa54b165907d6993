//! What some sections of `architecture.md` must address. A topic is found by its words, so this
//! finds an omission, and not a bad design.

use regex::Regex;
use sdd_base::text::regex;

use crate::pipeline::phase::Mode;
use crate::project::Config;
use crate::project::config::DocumentationPolicy;

/// Something that a section must address.
pub struct Topic {
    pub name: &'static str,
    /// The words, in English, Spanish and Chinese, that show that a text addresses it.
    pub words: &'static Regex,
}

pub fn of_section(section: &str, mode: Mode, config: &Config) -> Vec<Topic> {
    match section {
        "Security" if config.security_interview_required => security(),
        "Access and Companies" if config.security_interview_required => access_and_companies(),
        "Documentation" if config.documentation_policy == DocumentationPolicy::Off => Vec::new(),
        "Documentation" if mode == Mode::Functional => functional_documentation(),
        "Documentation" => module_documentation(),
        _ => Vec::new(),
    }
}

pub fn is_about_access(section: &str) -> bool {
    matches!(section, "Security" | "Access and Companies")
}

/// Whether the text begins by saying that nothing changes, and makes no exception.
pub fn says_unchanged(text: &str) -> bool {
    let unchanged = regex!(concat!(
        r"(?i)\A[\s*_-]*(unchanged|no changes?|nothing changes|sin cambios|不变|无变化|没有变化)",
        r"[*_ ]*([.:;。：；\n]|\z)",
    ));
    let exception = regex!(r"(?i)\b(except|but|apart|salvo|excepto|pero)\b|除|但");
    unchanged.is_match(text) && !exception.is_match(text)
}

/// Whether the text has next to no words besides those that name its topics.
pub fn is_only_keywords(text: &str, topics: &[Topic]) -> bool {
    let is_keyword = |word: &regex::Match| {
        let mut keywords = topics.iter().flat_map(|topic| topic.words.find_iter(text));
        keywords.any(|keyword| keyword.start() < word.end() && word.start() < keyword.end())
    };
    let filler = regex!(r"(?i)^(and|or|y|o|unlink|delete|rights|和|与)$");
    let own_words = regex!(r"\p{Han}|[\w&&\P{Han}]+")
        .find_iter(text)
        .filter(|word| !filler.is_match(word.as_str()) && !is_keyword(word));
    !topics.is_empty() && own_words.take(2).count() < 2
}

fn security() -> Vec<Topic> {
    vec![
        Topic {
            name: "the groups",
            words: regex!(r"(?i)group|grupo|组|組|角色"),
        },
        Topic {
            name: "the access rights (ir.model.access, ACL)",
            words: regex!(concat!(
                r"(?i)ir\.(model\.)?access|access\.csv|model_access|acl|access rights",
                r"|(derechos|permisos) de acceso|访问权限|访问控制|存取權限",
            )),
        },
        Topic {
            name: "who may read",
            words: regex!(r"(?i)read|crud|lectura|leer|\blee|读|讀|查看|增删改查"),
        },
        Topic {
            name: "who may write",
            words: regex!(r"(?i)writ|crud|escri|modific|edit|写|寫|修改|编辑|增删改查"),
        },
        Topic {
            name: "who may create",
            words: regex!(r"(?i)crea|crud|创建|新建|新增|建立|增删改查"),
        },
        Topic {
            name: "the record rules (ir.rule), or that there are none",
            words: regex!(r"(?i)ir\.rule|record rule|reglas? de registro|记录规则|記錄規則"),
        },
    ]
}

fn access_and_companies() -> Vec<Topic> {
    vec![
        Topic {
            name: "the users, groups or roles",
            words: regex!(
                r"(?i)user|group|role|access|usuari|grupo|\brol|acceso|permis|用户|组|角色|权限"
            ),
        },
        Topic {
            name: "the companies",
            words: regex!(r"(?i)compan(y|ies)|compañ[ií]a|empresa|公司"),
        },
        Topic {
            name: "access rights and record rules, or that no access changes",
            words: regex!(concat!(
                r"(?i)acl|ir\.(model\.)?access|ir\.rule|record rule|reglas? de registro",
                r"|记录规则|访问权限",
                r"|\b(no|not|without|sin|ning\w+)\b[^.]{0,40}(access|acceso|permis)",
                r"|[不无][^。]{0,20}权限",
            )),
        },
    ]
}

fn language() -> Topic {
    Topic {
        name: "the language (English, Spanish, a code such as en)",
        words: regex!(concat!(
            r"(?i)language|english|spanish|chinese|idioma|lengua|ingl[eé]s|español|castellano",
            r"|语言|語言|英文|英语|中文|(?-u:\b)(en|es|pt|fr|de|it|zh)(?-u:\b)",
        )),
    }
}

fn functional_documentation() -> Vec<Topic> {
    vec![
        language(),
        Topic {
            name: "the runbook or procedure",
            words: regex!(r"(?i)runbook|procedure|manual|procedimiento|手册|流程|步骤"),
        },
        Topic {
            name: "that there are no OCA fragments",
            words: regex!(concat!(
                r"(?i)\b(no|sin)\b[^.]{0,30}(fragment|readme|m[oó]dul)|not applicable|no aplica",
                r"|不适用|[不无][^。]{0,20}(片段|readme|模块)",
            )),
        },
    ]
}

fn module_documentation() -> Vec<Topic> {
    vec![
        language(),
        Topic {
            name: "the readme fragments (DESCRIPTION.md, USAGE.md), or \"no extra fragments\"",
            words: regex!(concat!(
                r"(?i)(description|usage|context|configure|install|roadmap|contributors)\.(md|rst)",
                r"|\b(no|sin)\b[^.]{0,30}(fragment|readme)|not applicable|no aplica",
                r"|不适用|[不无][^。]{0,20}(片段|readme)",
            )),
        },
        Topic {
            name: "the audience or Diataxis kind (tutorial, how-to, reference, explanation)",
            words: regex!(concat!(
                r"(?i)di[aá]taxis|tutorial|how-?to|referenc|explanation|audienc|\b(for|para) \w",
                r"|gu[ií]a|explicaci|p[uú]blico|教程|指南|参考|说明|解释|读者|受众|面向",
            )),
        },
    ]
}
