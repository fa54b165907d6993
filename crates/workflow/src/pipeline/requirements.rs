//! `req-baseline.json`: the approved wording, and the ids of the requirements in it.

use std::collections::{BTreeMap, HashMap, HashSet};

use sdd_base::clock;
use sdd_base::digest::Digest;
use sdd_base::text::regex;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::documents::{
    Document, Texts, {self},
};
use super::markdown::{
    Markdown, {self},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    version: u32,
    entries: BTreeMap<String, Entry>,
    /// The approved documents. One that is not here is still a draft.
    pub documents: Texts,
    /// Ids of removed requirements. Code may still cite them, so none is given out again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    retired: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    fingerprint: String,
    #[serde(default)]
    first_seen: String,
}

impl Default for Baseline {
    fn default() -> Self {
        Self {
            version: 1,
            entries: BTreeMap::new(),
            documents: Texts::new(),
            retired: Vec::new(),
        }
    }
}

/// A top-level list item of `spec.md`.
pub struct Requirement {
    pub id: String,
    pub line: usize,
    pub text: String,
    area: String,
    /// This plugin's first, then those that the TypeScript plugin may have stored, which cover marker and tick.
    fingerprints: [String; 3],
    is_unchanged: bool,
}

fn area(heading: Option<&str>) -> String {
    let letters: String = heading
        .unwrap_or_default()
        .nfd()
        .filter(|c| !is_combining_mark(*c) && *c != '_')
        .collect();
    let area = regex!("[^A-Za-z0-9]+")
        .replace_all(&letters, "_")
        .trim_matches('_')
        .to_uppercase();
    if area.is_empty() {
        "GEN".to_owned()
    } else {
        area
    }
}

fn area_and_number(id: &str) -> (&str, u32) {
    let (area, number) = id
        .trim_start_matches("REQ-")
        .rsplit_once('-')
        .unwrap_or_default();
    (area, number.parse().unwrap_or(0))
}

impl Baseline {
    /// The requirements of `spec`, each under the id that it has had since it was approved.
    pub fn identify(&self, spec: &str) -> Vec<Requirement> {
        let document = Markdown::parse(spec);
        let items = document
            .list_items()
            .filter(|(_, line)| !markdown::is_placeholder(line.text));
        let requirement = |(heading, line): (Option<&str>, markdown::Line)| {
            let text = documents::plain_typography(markdown::without_marker(line.text));
            let forms = [
                text.clone(),
                line.text.to_owned(),
                documents::untick(line.text),
            ];
            let fingerprints =
                forms.map(|form| Digest::of(documents::plain_typography(&form)).to_string());
            Requirement {
                id: String::new(),
                line: line.number,
                text,
                area: area(heading),
                fingerprints,
                is_unchanged: false,
            }
        };
        let mut requirements: Vec<_> = items.map(requirement).collect();

        let mut unclaimed: HashMap<(&str, &str), Vec<&String>> = HashMap::new();
        for (id, entry) in self.entries.iter().rev() {
            unclaimed
                .entry((area_and_number(id).0, &entry.fingerprint))
                .or_default()
                .push(id);
        }
        let claims: Vec<_> = requirements
            .iter()
            .map(|item| {
                item.fingerprints.iter().find_map(|print| {
                    unclaimed
                        .get_mut(&(item.area.as_str(), print.as_str()))?
                        .pop()
                        .cloned()
                })
            })
            .collect();
        let mut vacant: Vec<String> = unclaimed.into_values().flatten().cloned().collect();
        vacant.sort();
        let mut highest: HashMap<String, u32> = HashMap::new();
        for (area, number) in self
            .entries
            .keys()
            .chain(&self.retired)
            .map(|id| area_and_number(id))
        {
            highest
                .entry(area.to_owned())
                .and_modify(|most| *most = number.max(*most))
                .or_insert(number);
        }
        let mut unknown = Vec::new();
        for (index, claim) in claims.into_iter().enumerate() {
            match claim {
                Some(id) => (requirements[index].id, requirements[index].is_unchanged) = (id, true),
                None => unknown.push(index),
            }
        }
        self.follow_rewordings(&mut requirements, &mut unknown, &vacant);
        for index in unknown {
            let number = highest.entry(requirements[index].area.clone()).or_insert(0);
            *number = number.saturating_add(1);
            requirements[index].id = format!("REQ-{}-{number:02}", requirements[index].area);
        }
        requirements
    }

    /// Gives each vacant id to the unknown line of its area that is most like the approved one.
    fn follow_rewordings(
        &self,
        requirements: &mut [Requirement],
        unknown: &mut Vec<usize>,
        vacant: &[String],
    ) {
        let approved = self
            .documents
            .get(&Document::Spec)
            .filter(|_| !vacant.is_empty() && !unknown.is_empty());
        let approved = approved
            .map(|text| Self::default().identify(text))
            .unwrap_or_default();
        for id in vacant {
            let old = approved
                .iter()
                .find(|old| old.fingerprints.contains(&self.entries[id].fingerprint));
            let likeness = |index: usize| {
                old.map_or(1.0, |old| {
                    strsim::sorensen_dice(&old.text, &requirements[index].text)
                })
            };
            let candidates = unknown
                .iter()
                .enumerate()
                .filter(|(_, index)| requirements[**index].area == area_and_number(id).0);
            let best = candidates
                .map(|(slot, index)| (slot, likeness(*index)))
                .rev()
                .max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((slot, _)) = best.filter(|(_, likeness)| *likeness >= 0.3) {
                requirements[unknown.remove(slot)].id = id.clone();
            }
        }
    }

    /// `DRIFT: id`, `REMOVED: id` and `ADDED: id` for each requirement that is not as in the baseline.
    pub fn requirement_drift(&self, spec: &str) -> Vec<String> {
        let current = self.identify(spec);
        let changed = current.iter().filter(|item| !item.is_unchanged);
        let changed = changed.map(|item| {
            format!(
                "{}: {} (line {})",
                if self.entries.contains_key(&item.id) {
                    "DRIFT"
                } else {
                    "ADDED"
                },
                item.id,
                item.line
            )
        });
        let present: HashSet<_> = current.iter().map(|item| &item.id).collect();
        let removed = self
            .entries
            .keys()
            .filter(|id| !present.contains(id))
            .map(|id| format!("REMOVED: {id}"));
        changed.chain(removed).collect()
    }

    pub fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    /// The approved documents whose essence differs in `texts`.
    pub fn drifted(&self, texts: &Texts) -> Vec<Document> {
        let differs = |(document, approved): &(&Document, &String)| {
            texts[document] != **approved
                && document.essence(&texts[document]) != document.essence(approved)
        };
        self.documents
            .iter()
            .filter(differs)
            .map(|(document, _)| *document)
            .collect()
    }

    pub fn approve(&mut self, document: Document, text: &str) {
        if document == Document::Spec {
            let entry = |item: Requirement| {
                let first_seen = self
                    .entries
                    .get(&item.id)
                    .map_or_else(clock::now, |entry| entry.first_seen.clone());
                let [fingerprint, ..] = item.fingerprints;
                (
                    item.id,
                    Entry {
                        fingerprint,
                        first_seen,
                    },
                )
            };
            let entries: BTreeMap<_, _> = self.identify(text).into_iter().map(entry).collect();
            self.retired.extend(
                self.entries
                    .keys()
                    .filter(|id| !entries.contains_key(*id))
                    .cloned(),
            );
            self.entries = entries;
        }
        self.documents.insert(document, text.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPEC: &str = "## Límites y `API`\n1. [ ] Orders above the limit wait\n2. Managers approve them\n   - nested\n";

    fn approved() -> Baseline {
        let mut baseline = Baseline::default();
        baseline.approve(Document::Spec, SPEC);
        baseline
    }

    #[test]
    fn a_tick_is_no_drift_and_an_insertion_renumbers_nothing() {
        assert_eq!(
            approved().requirement_drift(&SPEC.replace("[ ]", "[x]")),
            [""; 0]
        );
        let inserted = SPEC.replace("2. Managers", "2. Something new\n3. Managers");
        assert_eq!(
            approved().requirement_drift(&inserted),
            ["ADDED: REQ-LIMITES_Y_API-03 (line 3)"]
        );
    }

    #[test]
    fn a_rewording_keeps_its_id_beside_an_insertion() {
        let changed = SPEC.replace(
            "2. Managers approve them",
            "2. Xyz\n3. Sales managers approve them",
        );
        assert_eq!(
            approved().requirement_drift(&changed),
            [
                "ADDED: REQ-LIMITES_Y_API-03 (line 3)",
                "DRIFT: REQ-LIMITES_Y_API-02 (line 4)"
            ]
        );
    }

    #[test]
    fn a_removed_id_is_not_given_out_again() {
        let (mut baseline, shorter) = (
            approved(),
            SPEC.replace("2. Managers approve them\n   - nested\n", ""),
        );
        assert_eq!(
            baseline.requirement_drift(&shorter),
            ["REMOVED: REQ-LIMITES_Y_API-02"]
        );
        baseline.approve(Document::Spec, &shorter);
        assert_eq!(
            baseline.identify(&format!("{shorter}2. Later\n"))[1].id,
            "REQ-LIMITES_Y_API-03"
        );
    }

    #[test]
    fn the_typescript_plugins_fingerprints_match() {
        let entry = serde_json::json!({ "fingerprint": Digest::of("- [ ] AC1: it's \"so\"") });
        let baseline: Baseline =
            serde_json::from_value(serde_json::json!({ "entries": { "REQ-GEN-01": entry } }))
                .unwrap();
        assert_eq!(baseline.requirement_drift("- [x] AC1:  it’s “so”"), [""; 0]);
    }

    #[test]
    fn fuzz_specs() {
        let samples = [
            include_str!("../../../../demo/spec/spec.md"),
            include_str!("../../../../resources/templates/spec.md"),
            "Acceptance Criteria\n---\n1. [x] **AC1**：订单\n   more\n",
        ];
        let config = crate::project::Config::default();
        sdd_base::fuzz::run(&samples, |spec| {
            let texts = Document::ALL
                .into_iter()
                .map(|document| (document, spec.to_owned()))
                .collect();
            for document in Document::ALL {
                crate::pipeline::content::gaps(
                    document,
                    &texts,
                    crate::pipeline::Mode::Create,
                    &config,
                );
            }
            let mut baseline = approved();
            baseline.approve(Document::Spec, spec);
            assert_eq!(baseline.entries.len(), baseline.identify(spec).len());
            assert_eq!(baseline.requirement_drift(spec), [""; 0]);
        });
    }
}
