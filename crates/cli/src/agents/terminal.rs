//! The person's terminal as a host: `approve`, `status`, `doctor` and `stop`.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use sdd_base::{Cancel, Refusal, refuse, regex};
use sdd_workflow::{AnswerWords, Caller, Decision, Environment, Host, Plugin, Program, Trials};

/// Codex and Cursor can give their agent's commands a terminal, and then set one of these.
const SIGNS_OF_AGENT: [&str; 2] = ["CODEX_THREAD_ID", "CURSOR_AGENT"];

pub struct Terminal {
    plugin: Plugin,
    caller: Caller,
    package_dir: Option<PathBuf>,
    cancel: Cancel,
}

impl Terminal {
    pub fn new(package_dir: Option<&Path>) -> Self {
        let environment = Environment::of_process();
        let folder = environment.cwd.clone();
        let plugin = Plugin::new(environment);
        Self {
            caller: plugin.caller_in(&folder),
            plugin,
            package_dir: package_dir.map(Path::to_owned),
            cancel: Cancel::default(),
        }
    }

    /// Runs one of the commands that DSH has too.
    pub fn command(&self, name: &str, input: &str) -> Result<String, Refusal> {
        as_output(self.plugin.command(&self.caller, name, input, self))
    }

    /// A script may stop the work, and only the person may let it go on.
    pub fn stop_or_release(&self, input: &str) -> Result<String, Refusal> {
        if Plugin::asks_for_release(input) {
            require_person("release a stop")?;
        }
        self.command("odoo-sdd-stop", input)
    }

    pub fn answer_question(&self) -> Result<String, Refusal> {
        require_person("answer a question")?;
        as_output(self.plugin.answer_question(&self.caller, self))
    }
}

fn as_output(answer: Result<String, String>) -> Result<String, Refusal> {
    answer.map(|text| text + "\n").map_err(Refusal)
}

fn require_person(action: &str) -> Result<(), Refusal> {
    let is_of_agent = SIGNS_OF_AGENT
        .iter()
        .any(|name| env::var_os(name).is_some());
    if is_of_agent || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        refuse!(
            "Only the person may {action}, and this is not their terminal. Nothing was changed. \
             Open a terminal of your own in the project's folder, and type the command there."
        );
    }
    Ok(())
}

/// `None` for a line that is neither a yes nor a no.
fn decision_in(line: &str) -> Option<Decision> {
    let word = line.trim();
    if regex!(r"(?i)^(yes|y|s[ií]|是)$").is_match(word) {
        return Some(Decision::Approved);
    }
    regex!(r"(?i)^(no|n|否)$")
        .is_match(word)
        .then_some(Decision::Rejected)
}

/// Asks until the answer is clear. `None` if the input ends first.
fn ask(prompt: &str, invitation: &str) -> io::Result<Option<Decision>> {
    let mut output = io::stdout();
    writeln!(output, "{prompt}\n")?;
    loop {
        write!(output, "{invitation} ")?;
        output.flush()?;
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            writeln!(output)?;
            return Ok(None);
        }
        if let Some(decision) = decision_in(&line) {
            return Ok(Some(decision));
        }
    }
}

impl Host for Terminal {
    fn approve(&self, reason: &str) -> Decision {
        let words = AnswerWords::in_language(&super::language());
        match ask(reason, &words.invitation) {
            Ok(Some(decision)) => decision,
            Ok(None) | Err(_) => Decision::Cancelled,
        }
    }

    fn program(&self) -> Program {
        Program::Terminal
    }

    fn language(&self) -> Option<String> {
        Some(super::language())
    }

    fn try_features(&self) -> Result<Trials, String> {
        Ok(Trials {
            package_dir: self.package_dir.clone(),
            ..Trials::default()
        })
    }

    fn cancel(&self) -> &Cancel {
        &self.cancel
    }
}
