//! The doctor's findings, and how the model, a command and the settings page show them.

use serde::Serialize;
use serde_json::{Value, json};

use crate::phrase::{Language, Phrase, say};
use crate::project::Project;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Good,
    /// A run works, with less.
    Limited,
    /// It would stop a run.
    Broken,
}

impl Grade {
    fn name(self) -> Phrase {
        match self {
            Self::Good => say!("doctor.good"),
            Self::Limited => say!("doctor.limited"),
            Self::Broken => say!("doctor.broken"),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Binary,
    Host,
    Request,
    Approvals,
    Guard,
    Review,
    Stop,
    Settings,
    Credentials,
    Grant,
    Server,
    Companion,
    Source,
}

impl Topic {
    fn name(self) -> Phrase {
        match self {
            Self::Binary => say!("doctor.topic.binary"),
            Self::Host => say!("doctor.topic.host"),
            Self::Request => say!("doctor.topic.request"),
            Self::Approvals => say!("doctor.topic.approvals"),
            Self::Guard => say!("client.topic.guard"),
            Self::Review => say!("client.topic.review"),
            Self::Stop => say!("doctor.topic.stop"),
            Self::Settings => say!("doctor.topic.settings"),
            Self::Credentials => say!("doctor.topic.credentials"),
            Self::Grant => say!("doctor.topic.grant"),
            Self::Server => say!("doctor.topic.server"),
            Self::Companion => say!("doctor.topic.companion"),
            Self::Source => say!("doctor.topic.source"),
        }
    }
}

pub struct Finding {
    grade: Grade,
    topic: Topic,
    /// It names what the person can do themselves, and no tool.
    for_person: Phrase,
    /// Without it, the model reads the person's words.
    for_model: Option<String>,
}

impl Finding {
    pub fn tell_model(&mut self, words: impl Into<String>) {
        self.for_model = Some(words.into());
    }

    fn line(&self, words: Phrase) -> Phrase {
        say!(
            "doctor.line",
            grade = self.grade.name(),
            topic = self.topic.name(),
            words
        )
    }
}

/// What has been found so far, in the order in which it is read.
pub struct Report {
    findings: Vec<Finding>,
    /// Whether a service that the host has does not work.
    pub has_host_failure: bool,
    root: String,
    root_line: String,
}

impl Report {
    pub(super) fn new(project: &Project) -> Self {
        Self {
            findings: Vec::new(),
            has_host_failure: false,
            root: project.root.display().to_string(),
            root_line: project.root_line(),
        }
    }

    pub(super) fn add(&mut self, grade: Grade, topic: Topic, for_person: Phrase) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(Finding {
            grade,
            topic,
            for_person,
            for_model: None,
        });
        &mut self.findings[index]
    }

    pub(super) fn has(&self, topic: Topic) -> bool {
        self.findings.iter().any(|finding| finding.topic == topic)
    }

    /// Whether nothing is wrong that would stop a run.
    pub fn is_ready(&self) -> bool {
        self.broken_topics().is_empty()
    }

    fn broken_topics(&self) -> Vec<Topic> {
        let mut topics = Vec::new();
        for finding in &self.findings {
            if finding.grade == Grade::Broken && !topics.contains(&finding.topic) {
                topics.push(finding.topic);
            }
        }
        topics
    }

    fn verdict(&self) -> Phrase {
        let mut sentences = Vec::new();
        if self.is_ready() {
            sentences.push(say!("doctor.ready"));
        } else {
            let topics = self.broken_topics().into_iter().map(Topic::name);
            sentences.push(say!(
                "doctor.not_ready",
                topics = Phrase::list(topics, usize::MAX)
            ));
        }
        if self.has_host_failure {
            sentences.push(say!("doctor.host_failure"));
        }
        Phrase::sentences(sentences)
    }

    pub fn for_model(&self) -> String {
        let mut lines = vec![self.verdict().to_string()];
        for finding in &self.findings {
            let words = match &finding.for_model {
                Some(words) => words.into(),
                None => finding.for_person.clone(),
            };
            lines.push(finding.line(words).to_string());
        }
        lines.push(self.root_line.clone());
        lines.join("\n")
    }

    pub fn for_person(&self, language: Language) -> String {
        let mut lines = vec![self.verdict()];
        for finding in &self.findings {
            lines.push(finding.line(finding.for_person.clone()));
        }
        lines.push(say!("doctor.project", root = &self.root));
        let lines: Vec<_> = lines
            .iter()
            .map(|line| line.in_language(language))
            .collect();
        lines.join("\n")
    }

    /// The keys are listed in `web/settings/types.d.ts`.
    pub fn for_page(&self, language: Language) -> Value {
        let mut findings = Vec::new();
        for finding in &self.findings {
            findings.push(json!({
                "grade": finding.grade,
                "topic": finding.topic.name().in_language(language),
                "text": finding.for_person.in_language(language),
            }));
        }
        json!({ "isReady": self.is_ready(), "findings": findings })
    }
}
