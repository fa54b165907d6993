//! The skills as prompts, and all that the agent may read as resources.
//!
//! They are built in, since a command from `cargo install` has no folder of resources.

use rmcp::ErrorData;
use rmcp::model::{
    GetPromptResult, Prompt, PromptMessage, ReadResourceResult, Resource, ResourceContents, Role,
};
use sdd_base::text;

pub const INSTRUCTIONS: &str = include_str!("../../../resources/mcp-instructions.md");
const SCHEME: &str = "odoo-sdd://";
const MARKDOWN: &str = "text/markdown";

struct Page {
    /// From `resources/`.
    path: &'static str,
    text: &'static str,
}

macro_rules! pages {
    ($($path:literal),* $(,)?) => {
        &[$(Page { path: $path, text: include_str!(concat!("../../../resources/", $path)) }),*]
    };
}

const PAGES: &[Page] = pages![
    "skills/odoo-sdd-workflow/SKILL.md",
    "skills/odoo-functional-sdd/SKILL.md",
    "roles/architect.md",
    "roles/consultant.md",
    "roles/developer.md",
    "roles/documentation.md",
    "roles/functional.md",
    "roles/human-proxy.md",
    "roles/qa.md",
    "roles/security-reviewer.md",
    "references/business-methods.md",
    "references/functional-domains.md",
    "references/odoo-tests.md",
    "references/odoo-versions.md",
    "references/tours-and-demo.md",
];

impl Page {
    fn uri(&self) -> String {
        format!("{SCHEME}{}", self.path)
    }

    fn skill_name(&self) -> Option<&'static str> {
        self.path.strip_prefix("skills/")?.strip_suffix("/SKILL.md")
    }

    /// A skill's description, or else the page's heading.
    fn description(&self) -> Option<&'static str> {
        let described = |line: &'static str| {
            line.strip_prefix("description: ")
                .or(line.strip_prefix("# "))
        };
        self.text.lines().find_map(described)
    }

    /// Without a skill's front matter.
    fn body(&self) -> &'static str {
        self.text
            .find("\n# ")
            .map_or(self.text, |start| &self.text[start + 1..])
    }
}

pub fn prompts() -> Vec<Prompt> {
    let prompt = |page: &Page| Some(Prompt::new(page.skill_name()?, page.description(), None));
    PAGES.iter().filter_map(prompt).collect()
}

pub fn prompt(name: &str) -> Result<GetPromptResult, ErrorData> {
    let Some(page) = PAGES.iter().find(|page| page.skill_name() == Some(name)) else {
        let names = text::list(PAGES.iter().filter_map(Page::skill_name), 5);
        let problem = format!(
            "There is no prompt {}. There are {names}.",
            text::quote(name, 100)
        );
        return Err(ErrorData::invalid_params(problem, None));
    };
    let text = format!("{}\n{INSTRUCTIONS}", page.body());
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(
        Role::User,
        text,
    )]))
}

pub fn resources() -> Vec<Resource> {
    let resource = |page: &Page| {
        let mut resource = Resource::new(page.uri(), page.path).with_mime_type(MARKDOWN);
        resource.description = page.description().map(str::to_owned);
        resource
    };
    PAGES.iter().map(resource).collect()
}

pub fn resource(uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let Some(page) = PAGES.iter().find(|page| page.uri() == uri) else {
        let hint = text::did_you_mean(uri, PAGES.iter().map(Page::uri));
        let problem = format!("There is no resource {}.{hint}", text::quote(uri, 200));
        return Err(ErrorData::resource_not_found(problem, None));
    };
    let contents = ResourceContents::text(page.text, uri).with_mime_type(MARKDOWN);
    Ok(ReadResourceResult::new(vec![contents]))
}
