//! Sentences that a person should read first: those about deleting, losing data, or who may do
//! what.
//!
//! They are found by their words, in English, Spanish and Chinese. That only orders a question, and
//! a sentence that is missed is still shown in its place.

use sdd_base::regex;

use crate::phrase::{Phrase, say};

/// From the gravest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    DeletionRights,
    Deletion,
    Rights,
}

impl Hazard {
    /// A criterion that forbids something decides on it too, so a denial counts.
    pub fn of_criterion(text: &str) -> Option<Self> {
        let rights = regex!(concat!(
            r"(?i)\b(allowed|permitted|permissions?|rights|access|privileges?|grants?|granted",
            r"|record rules?|security groups?|permisos?|acceso|derechos)\b",
            r"|权限|授权|访问",
        ));
        // Most criteria say what someone can do, so these words count only beside a deletion.
        let can = regex!(r"(?i)\b(may|can|pueden?)\b|允许|可以");
        let can_destroy = can.is_match(text) && destroys(text);
        Self::of(text, |text| {
            can_destroy || rights.is_match(text) || opens_access(text)
        })
    }

    fn of(text: &str, is_about_rights: impl Fn(&str) -> bool) -> Option<Self> {
        match (destroys(text), is_about_rights(text)) {
            (true, true) => Some(Self::DeletionRights),
            (true, false) => Some(Self::Deletion),
            (false, true) => Some(Self::Rights),
            (false, false) => None,
        }
    }

    /// Each sentence that has a hazard. A design often names what it does not do, so a clause with
    /// a denial has none.
    pub fn in_prose(text: &str) -> Vec<(Self, &str)> {
        let sentences = regex!(r".+?(?:[.!?](?:\s+|$)|[。！？]|$)").find_iter(text);
        let with_hazard = sentences.filter_map(|sentence| {
            let sentence = sentence.as_str().trim();
            let clauses = sentence.split([';', '；']);
            let hazard = clauses.filter_map(Self::of_clause).min()?;
            Some((hazard, sentence))
        });
        with_hazard.collect()
    }

    fn of_clause(clause: &str) -> Option<Self> {
        let denial = regex!(concat!(
            r"(?i)\b(no|not|never|nothing|nobody|none|without|cannot|nunca|nada|nadie|sin",
            r"|ning[uú]n[oa]?)\b|n't|[不无没]|禁止",
        ));
        // What comes after a denial is taken as denied.
        let affirmed = denial.split(clause).next().unwrap_or_default();
        Self::of(affirmed, opens_access)
    }

    /// `place` says where the words are, such as `AC8`.
    pub fn warning(self, place: impl Into<Phrase>, words: Phrase) -> Phrase {
        let place = place.into();
        match self {
            Self::DeletionRights => say!("spec.hazard.deletion_rights", place, words),
            Self::Deletion => say!("spec.hazard.deletion", place, words),
            Self::Rights => say!("spec.hazard.rights", place, words),
        }
    }
}

fn destroys(text: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)\b(delet|unlink|remov|eras|purg|wip(e|ing)|destr[ou]|drop(s|ped|ping)?\b|truncat",
        r"|overwrit|uninstall|los(e|es|t|s)\b|irreversibl",
        r"|elimin|borr(a|ar|an|ad[oa]s?|e)\b|suprim|sobr?ee?scrib|desinstal|pierd|p[eé]rdida)",
        r"|删除|刪除|移除|清除|清空|覆盖|卸载|丢失",
    ));
    words.is_match(text)
}

/// Whether it speaks of everyone, of people from outside, or of passing over access rights.
fn opens_access(text: &str) -> bool {
    let words = regex!(concat!(
        r"(?i)\b(sudo|superuser|every(one|body)|any(one|body)|anonymous|public|portal",
        r"|(every|any|all) (internal )?(users?|employees?)|group_user",
        r"|cualquier (usuario|persona|empleado)|todos los (usuarios|empleados)|an[oó]nim[oa]s?)\b",
        r"|所有(内部)?用户|任何(内部)?(人|用户)|匿名|公开|门户",
    ));
    words.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::Hazard::*;
    use super::*;

    #[test]
    fn finds_criteria_about_deleting_and_rights_in_each_language() {
        for (text, hazard) in [
            (
                "Every internal user may delete any book",
                Some(DeletionRights),
            ),
            (
                "Cualquier usuario puede eliminar un libro",
                Some(DeletionRights),
            ),
            ("所有用户都可以删除图书", Some(DeletionRights)),
            ("The old prices are overwritten", Some(Deletion)),
            ("A portal user sees her own loans", Some(Rights)),
            ("A closed loan shows in the dropdown", None),
            ("El bibliotecario puede ver los libros", None),
            (
                "El bibliotecario puede borrar un libro",
                Some(DeletionRights),
            ),
            ("El pedido queda en borrador", None),
        ] {
            assert_eq!(Hazard::of_criterion(text), hazard, "{text}");
        }
    }

    #[test]
    fn what_a_design_denies_is_no_hazard() {
        let design = "No rules, and no sudo. The cron deletes res.partner rows, with no backup. \
            No new group; the route is public";
        assert_eq!(
            Hazard::in_prose(design),
            [
                (
                    Deletion,
                    "The cron deletes res.partner rows, with no backup."
                ),
                (Rights, "No new group; the route is public"),
            ]
        );
    }
}
