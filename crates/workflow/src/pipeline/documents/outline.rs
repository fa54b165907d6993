//! Writes a spec and its test plan from a request and a list of criteria.

use schemars::JsonSchema;
use sdd_base::refuse;
use sdd_base::text::{self, regex};
use serde::Deserialize;

use super::criteria::{self, Criterion};
use super::markdown::Markdown;
use super::test_plan::Layer;
use crate::error::Result;

/// The criteria of a port that names none are known by these words. The first goes on with the
/// modules' names.
const PORT_INSTALLS: &str = "Odoo installs each ported module: ";
const PORT_PASSES: &str = "No final check fails (the module's tests, smoke, and the checks of its \
    source), unless the person accepts that at DONE";

/// A criterion that the plugin has written for a port. Only its own check closes it.
pub enum PortCriterion {
    Installs { modules: Vec<String> },
    PassesFinalChecks,
}

impl PortCriterion {
    pub fn of(criterion: &Criterion) -> Option<Self> {
        if criterion.text == PORT_PASSES {
            return Some(Self::PassesFinalChecks);
        }
        let names = criterion.text.strip_prefix(PORT_INSTALLS)?.split(", ");
        let modules = names.map(str::to_owned).collect();
        Some(Self::Installs { modules })
    }
}

const VERSION_SECTION: &str = "Target Odoo Version";

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    pub text: String,
    pub layer: Layer,
}

impl Acceptance {
    pub fn of_port(modules: &[String]) -> Vec<Self> {
        let on_server = |text: &str| Self {
            text: text.to_owned(),
            layer: Layer::Server,
        };
        let installs = format!("{PORT_INSTALLS}{}", modules.join(", "));
        vec![on_server(&installs), on_server(PORT_PASSES)]
    }

    /// On one line, and without an id that the caller has put before it.
    fn wording(&self) -> String {
        let line = text::one_line(&self.text);
        regex!(r"(?i)^AC\d+\s*[:：.)]\s*")
            .replace(&line, "")
            .into_owned()
    }
}

pub struct Outline<'a> {
    pub id: &'a str,
    /// The context, in Markdown. It may go on with sections of its own.
    pub detail: &'a str,
    pub acceptance: &'a [Acceptance],
    /// It is used if `detail` has no section for it.
    pub version: Option<String>,
}

impl Outline<'_> {
    /// Refuses unless the text reads back with exactly the criteria that were given.
    pub fn spec(&self) -> Result<String> {
        let given = Markdown::parse(self.detail);
        if given.section(criteria::SECTION).is_some() {
            refuse!("detail has a section for criteria. Give them in acceptance instead.");
        }
        let mut spec = format!("# {}\n\n", self.id);
        if given.section("Context").is_none() {
            spec += "## Context\n\n";
        }
        spec += &format!("{}\n\n## {}\n\n", self.detail.trim(), criteria::SECTION);
        for (id, criterion) in self.numbered() {
            spec += &format!("- [ ] {id}: {}\n", criterion.wording());
        }
        if let Some(version) = &self.version
            && given.section(VERSION_SECTION).is_none()
        {
            spec += &format!("\n## {VERSION_SECTION}\n\n{version}\n");
        }
        let declared = criteria::declared(&spec);
        for (id, criterion) in self.numbered() {
            let wording = criterion.wording();
            if !declared
                .iter()
                .any(|one| one.id == id && one.text == wording)
            {
                refuse!(
                    "{id} would not show in spec.md as you gave it. Give it a sentence of plain \
                     text, and close each comment and block of code in detail."
                );
            }
        }
        Ok(spec)
    }

    pub fn test_plan(&self) -> String {
        let mut plan = format!(
            "# Test plan: {}\n\n| AC | Scenario | Layer | Status |\n|---|---|---|---|\n",
            self.id
        );
        for (id, Acceptance { layer, .. }) in self.numbered() {
            let word = text::word(layer);
            plan += &format!("| {id} | {} | {word} | pending |\n", scenario(*layer));
        }
        plan
    }

    fn numbered(&self) -> impl Iterator<Item = (String, &Acceptance)> {
        (1..)
            .map(|number| format!("AC{number}"))
            .zip(self.acceptance)
    }
}

/// It says no more than the layer does.
pub fn scenario(layer: Layer) -> &'static str {
    match layer {
        Layer::Static => "A check of the source",
        Layer::Server => "A test or an install on the server",
        Layer::Rpc => "A check of the records in Odoo",
        Layer::Ui => "A tour in a browser, or your own look at the screen",
        Layer::Manual => "You check it yourself",
    }
}
