//! Wording in a requirement that two readers would understand differently. Advice only.

use sdd_base::text::{
    regex, {self},
};

use super::{Document, Spec};

pub fn findings(spec: &Spec) -> Vec<String> {
    let mut findings = Vec::new();
    for requirement in spec.baseline.identify(&spec.documents[&Document::Spec]) {
        for (rule, words, advice) in check(&requirement.text) {
            findings.push(format!(
                "{rule} spec.md:{} {} {}: {advice}",
                requirement.line,
                requirement.id,
                text::quote(&words, 60)
            ));
        }
    }
    findings
}

fn check(requirement: &str) -> Vec<(&'static str, String, &'static str)> {
    // Neither the criterion's own number nor a name in backticks says anything about the wording.
    let sentence = regex!(r"(?i)^\W*AC\W?\d+\w?|`[^`]*`").replace_all(requirement, "");
    let (has_number, has_actor) = (
        sentence.contains(|c: char| c.is_ascii_digit()),
        regex!(r"(?i)\b(by|por)\b").is_match(&sentence),
    );
    let rules = [
        (
            "unquantified-adjective",
            regex!(
                r"(?i)\b(fast|quick(ly)?|slow|efficient(ly)?|easy|easily|intuitive|user-friendly|robust|scalable|large|r[aá]pid[oa]s?|r[aá]pidamente|eficientes?|f[aá]cil(mente)?|intuitiv[oa]|escalable)\b|快速|高效|易用|友好"
            ),
            !has_number,
            "give a number that a test can measure",
        ),
        (
            "placeholder",
            regex!(
                r"\b(TODO|TBD|TBC|FIXME|XXX)\b|\?\?\?|(?i)to be (defined|decided)|por definir|待定"
            ),
            true,
            "decide it, or ask the person",
        ),
        (
            "vague-quantifier",
            regex!(
                r"(?i)\b(some|several|many|few|various|etc|as needed|appropriate|algun[oa]s|vari[oa]s|much[oa]s|poc[oa]s)\b|一些|若干|等等"
            ),
            true,
            "say which, or how many",
        ),
        (
            "passive-no-actor",
            regex!(
                r"(?i)\b(must|shall|should|will|can) be (\w+ed|sent|shown|done|made)\b|\b(debe|deber[aá])n? ser \w+[ai]d[oa]s?\b"
            ),
            !has_actor,
            "say who or what does it",
        ),
        (
            "compound-requirement",
            regex!(
                r"(?i)\b(must|shall|should|deben?)\b.*\b(and|or|y|o)\b.*\b(must|shall|should|deben?)\b|\band/or\b|\by/o\b"
            ),
            true,
            "split it, so that each part can pass or fail alone",
        ),
    ];
    let applying = rules.into_iter().filter(|(_, _, applies, _)| *applies);
    applying
        .filter_map(|(rule, words, _, advice)| {
            Some((rule, words.find(&sentence)?.as_str().to_owned(), advice))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn each_rule_has_a_hit_and_a_near_miss() {
        for (rule, hit, miss) in [
            (
                "unquantified-adjective",
                "AC1: The list loads fast",
                "AC1: The list loads fast, within 2 s",
            ),
            (
                "placeholder",
                "The limit is TBD",
                "Todo pedido tiene un límite",
            ),
            (
                "vague-quantifier",
                "Algunos usuarios aprueban",
                "Someone in `some` group approves",
            ),
            (
                "passive-no-actor",
                "Orders must be approved",
                "Orders must be approved by a manager",
            ),
            (
                "compound-requirement",
                "It must save and must print",
                "It must save name and date",
            ),
        ] {
            assert_eq!(
                check(hit)
                    .iter()
                    .map(|finding| finding.0)
                    .collect::<Vec<_>>(),
                [rule]
            );
            assert!(check(miss).is_empty(), "{miss}");
        }
    }
}
