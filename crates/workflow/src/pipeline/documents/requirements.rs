//! `req-baseline.json`: the approved wording, and the ids of the requirements in it.

use std::collections::{BTreeMap, HashMap, HashSet};

use sdd_base::clock;
use sdd_base::digest::Digest;
use sdd_base::text::regex;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::document::{Document, Texts, plain_typography, untick};
use super::markdown::{self, ListItem, Markdown};

/// How alike, from 0 to 1, a line must be to an approved one to count as its rewording.
const MIN_LIKENESS: f64 = 0.3;

/// What the person has approved. A document that differs from it in essence has drifted.
///
/// It also gives each requirement an id such as `REQ-CONSTRAINTS-02`. Code cites these ids, so a
/// requirement keeps its id when lines around it come and go, and no id is given out twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    version: u32,
    /// The approved requirements, by id.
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
    /// The middle part of its id, from the heading above it.
    area: String,
    /// This plugin's comes first. The others are those that the TypeScript plugin may have stored,
    /// which cover the list marker and the tick.
    fingerprints: [String; 3],
    /// Whether it reads as it did when it was approved.
    is_unchanged: bool,
}

impl Requirement {
    /// It has no id yet.
    fn read(item: &ListItem) -> Self {
        let line = &item.first_line;
        let text = plain_typography(markdown::without_marker(line.text));
        let forms = [text.as_str(), line.text, &untick(line.text)];
        let fingerprints = forms.map(|form| Digest::of(plain_typography(form)).to_string());
        Self {
            id: String::new(),
            line: line.number,
            text,
            area: area_of(item.heading.unwrap_or_default()),
            fingerprints,
            is_unchanged: false,
        }
    }

    fn has_id(&self) -> bool {
        !self.id.is_empty()
    }
}

/// A heading in capital ASCII letters, with `_` between its words.
fn area_of(heading: &str) -> String {
    let letters: String = heading
        .nfd()
        .filter(|c| !is_combining_mark(*c) && *c != '_')
        .collect();
    let joined = regex!("[^A-Za-z0-9]+").replace_all(&letters, "_");
    match joined.trim_matches('_') {
        "" => "GEN".to_owned(),
        area => area.to_uppercase(),
    }
}

/// The parts of `REQ-<area>-<number>`.
struct IdParts<'a> {
    area: &'a str,
    number: u32,
}

impl<'a> IdParts<'a> {
    fn of(id: &'a str) -> Self {
        let (area, number) = id
            .trim_start_matches("REQ-")
            .rsplit_once('-')
            .unwrap_or_default();
        Self {
            area,
            number: number.parse().unwrap_or(0),
        }
    }
}

impl Baseline {
    /// The requirements of `spec`, each under the id that it has had since it was approved.
    pub fn identify(&self, spec: &str) -> Vec<Requirement> {
        let mut requirements: Vec<_> = Markdown::parse(spec)
            .list_items()
            .filter(|item| !markdown::is_placeholder(item.first_line.text))
            .map(|item| Requirement::read(&item))
            .collect();
        let unused_ids = self.identify_unchanged(&mut requirements);
        self.identify_reworded(&mut requirements, &unused_ids);
        self.identify_new(&mut requirements);
        requirements
    }

    /// Gives each requirement that reads as approved its id. Returns the other ids, sorted.
    fn identify_unchanged(&self, requirements: &mut [Requirement]) -> Vec<&str> {
        // By area, then by fingerprint. Equal lines take their ids from the end, the lowest first.
        let mut unused: HashMap<&str, HashMap<&str, Vec<&str>>> = HashMap::new();
        for (id, entry) in self.entries.iter().rev() {
            let in_area = unused.entry(IdParts::of(id).area).or_default();
            in_area.entry(&entry.fingerprint).or_default().push(id);
        }
        for requirement in requirements {
            let Some(in_area) = unused.get_mut(requirement.area.as_str()) else {
                continue;
            };
            let mut fingerprints = requirement.fingerprints.iter();
            if let Some(id) = fingerprints.find_map(|print| in_area.get_mut(print.as_str())?.pop())
            {
                requirement.id = id.to_owned();
                requirement.is_unchanged = true;
            }
        }
        let lists = unused.into_values().flat_map(HashMap::into_values);
        let mut unused_ids: Vec<_> = lists.flatten().collect();
        unused_ids.sort();
        unused_ids
    }

    /// Gives each unused id to the line of its area that has no id, and is most like the approved
    /// one. If the approved line is not known, the first such line takes the id.
    fn identify_reworded(&self, requirements: &mut [Requirement], unused_ids: &[&str]) {
        if unused_ids.is_empty() || requirements.iter().all(Requirement::has_id) {
            return;
        }
        let approved = match self.documents.get(&Document::Spec) {
            Some(text) => Self::default().identify(text),
            None => Vec::new(),
        };
        for &id in unused_ids {
            let fingerprint = &self.entries[id].fingerprint;
            let old = approved
                .iter()
                .find(|old| old.fingerprints.contains(fingerprint));
            let likeness_of = |new: &Requirement| {
                old.map_or(1.0, |old| strsim::sorensen_dice(&old.text, &new.text))
            };
            let area = IdParts::of(id).area;
            // `max_by` takes the last of equals, so the search runs backwards.
            let best = requirements
                .iter_mut()
                .rev()
                .filter(|new| !new.has_id() && new.area == area)
                .map(|new| (likeness_of(new), new))
                .max_by(|(one, _), (other, _)| one.total_cmp(other));
            if let Some((likeness, reworded)) = best
                && likeness >= MIN_LIKENESS
            {
                reworded.id = id.to_owned();
            }
        }
    }

    /// Gives each requirement that still has no id the next number of its area.
    fn identify_new(&self, requirements: &mut [Requirement]) {
        let mut highest: HashMap<String, u32> = HashMap::new();
        for id in self.entries.keys().chain(&self.retired) {
            let IdParts { area, number } = IdParts::of(id);
            let so_far = highest.entry(area.to_owned()).or_default();
            *so_far = number.max(*so_far);
        }
        for new in requirements.iter_mut().filter(|new| !new.has_id()) {
            let number = highest.entry(new.area.clone()).or_default();
            *number = number.saturating_add(1);
            new.id = format!("REQ-{}-{number:02}", new.area);
        }
    }

    /// `DRIFT: id`, `ADDED: id` or `REMOVED: id` for each requirement that is not as approved.
    pub fn requirement_drift(&self, spec: &str) -> Vec<String> {
        let current = self.identify(spec);
        let mut lines = Vec::new();
        for Requirement { id, line, .. } in current.iter().filter(|item| !item.is_unchanged) {
            let word = if self.entries.contains_key(id) {
                "DRIFT"
            } else {
                "ADDED"
            };
            lines.push(format!("{word}: {id} (line {line})"));
        }
        let present: HashSet<_> = current.iter().map(|item| &item.id).collect();
        for id in self.entries.keys().filter(|id| !present.contains(id)) {
            lines.push(format!("REMOVED: {id}"));
        }
        lines
    }

    pub fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    pub fn is_approved(&self, document: Document) -> bool {
        self.documents.contains_key(&document)
    }

    /// The approved documents whose essence differs in `texts`.
    pub fn drifted(&self, texts: &Texts) -> Vec<Document> {
        let mut drifted = Vec::new();
        for (document, approved) in &self.documents {
            let now = &texts[document];
            if now != approved && document.essence(now) != document.essence(approved) {
                drifted.push(*document);
            }
        }
        drifted
    }

    pub fn approve(&mut self, document: Document, text: &str) {
        if document == Document::Spec {
            self.approve_requirements(text);
        }
        self.documents.insert(document, text.to_owned());
    }

    fn approve_requirements(&mut self, spec: &str) {
        let mut entries = BTreeMap::new();
        for requirement in self.identify(spec) {
            let first_seen = match self.entries.get(&requirement.id) {
                Some(entry) => entry.first_seen.clone(),
                None => clock::now(),
            };
            let [fingerprint, ..] = requirement.fingerprints;
            entries.insert(
                requirement.id,
                Entry {
                    fingerprint,
                    first_seen,
                },
            );
        }
        let removed = self.entries.keys().filter(|id| !entries.contains_key(*id));
        self.retired.extend(removed.cloned());
        self.entries = entries;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::documents::content;
    use crate::pipeline::phase::Mode;
    use crate::project::Config;

    const SPEC: &str = "## Límites y `API`\n1. [ ] Orders above the limit wait\n\
                        2. Managers approve them\n   - nested\n";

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
        let mut baseline = approved();
        let shorter = SPEC.replace("2. Managers approve them\n   - nested\n", "");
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
            include_str!("../../../../../demo/spec/spec.md"),
            include_str!("../../../../../resources/templates/spec.md"),
            "Acceptance Criteria\n---\n1. [x] **AC1**：订单\n   more\n",
        ];
        let config = Config::default();
        sdd_base::fuzz::run(&samples, |spec| {
            let texts = Document::ALL
                .into_iter()
                .map(|document| (document, spec.to_owned()))
                .collect();
            for document in Document::ALL {
                content::gaps(document, &texts, Mode::Create, &config);
            }
            let mut baseline = approved();
            baseline.approve(Document::Spec, spec);
            assert_eq!(baseline.entries.len(), baseline.identify(spec).len());
            assert_eq!(baseline.requirement_drift(spec), [""; 0]);
        });
    }
}
