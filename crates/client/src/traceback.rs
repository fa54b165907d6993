//! Finds the cause in a failed module operation: what was raised, in which file, on which line.

use regex::{Captures, Regex};
use sdd_base::{regex, text};

use crate::exception::Exception;

const TRACEBACK_LINES: usize = 16;
const TRACEBACK_CHARS: usize = 3500;

/// Where the cause of an exception is.
#[derive(Debug, PartialEq, Eq)]
pub struct Place {
    /// From the module's folder on if the file is in one of the modules, else as the server has it.
    pub file: String,
    pub line: Option<u32>,
}

impl Place {
    /// From a match whose first group is a path, and whose second group, if any, is a line.
    fn anywhere(found: &Captures, modules: &[String]) -> Self {
        Self::in_modules(found, modules).unwrap_or_else(|| Self {
            file: found[1].to_owned(),
            line: line_of(found),
        })
    }

    /// The same, or `None` if the file is in none of the modules.
    fn in_modules(found: &Captures, modules: &[String]) -> Option<Self> {
        let path = format!("/{}", found[1].replace('\\', "/"));
        let slash = modules
            .iter()
            .find_map(|module| path.rfind(&format!("/{module}/")))?;
        Some(Self {
            file: path[slash + 1..].to_owned(),
            line: line_of(found),
        })
    }
}

fn line_of(found: &Captures) -> Option<u32> {
    found.get(2)?.as_str().parse().ok()
}

/// The frames that are in these modules, from the outermost in.
pub fn frames_in(exception: &Exception, modules: &[String]) -> Vec<Place> {
    let frames = regex!(r#"File "([^"]+)", line (\d+)"#).captures_iter(own_frames(exception));
    let mut places: Vec<_> = frames
        .filter_map(|found| Place::in_modules(&found, modules))
        .collect();
    places.dedup();
    places
}

/// The place that the author of `modules` should look at: a data file that Odoo could not load,
/// else the last frame in one of the modules.
pub fn place(exception: &Exception, modules: &[String]) -> Option<Place> {
    let whole = format!("{}\n{}", exception.traceback, exception.message);
    let last_anywhere = |pattern: &Regex| {
        let found = pattern.captures_iter(&whole).last()?;
        Some(Place::anywhere(&found, modules))
    };
    if let Some(xml_file) = last_anywhere(regex!(r"while parsing ([^\n]+?\.xml):(\d+)")) {
        return Some(xml_file);
    }
    if let Some(csv_file) = last_anywhere(regex!(r"file (\S+) could not be processed")) {
        return Some(csv_file);
    }
    let frame = regex!(r#"File "([^"]+)", line (\d+)"#);
    let frames = frame.captures_iter(&whole);
    let last_of_ours = frames
        .filter_map(|found| Place::in_modules(&found, modules))
        .last();
    if last_of_ours.is_none() && exception.is_syntax_error() {
        // The last frame is the file that could not be parsed, whoever owns it.
        return last_anywhere(frame);
    }
    last_of_ours
}

/// What Odoo wrapped: an earlier exception of a chain. On some versions only that one says what is
/// wrong. `None` if the message says the same.
fn root_cause(exception: &Exception) -> Option<String> {
    let Exception {
        traceback, message, ..
    } = exception;
    let link = regex!(
        "\n+(The above exception was the direct cause|During handling of the above exception)"
    );
    let causes = link
        .find_iter(traceback)
        .filter_map(|link| last_raised(&traceback[..link.start()]));
    // A cache miss is chained to whatever is raised while the value is computed, and
    // explains nothing.
    let cause = causes
        .filter(|cause| !cause.starts_with("KeyError"))
        .last()?;
    let said = cause.split_once(": ").map_or(cause, |(_class, said)| said);
    if message.contains(said) {
        return None;
    }
    Some(text::clip(cause, 1000))
}

/// The class and the message of the exception with which a traceback ends.
fn last_raised(traceback: &str) -> Option<&str> {
    let class = regex!(r"(?m)^[A-Za-z_][\w.]*(Error|Exception)\b");
    let start = class.find_iter(traceback).last()?.start();
    Some(traceback[start..].trim())
}

/// The traceback up to where the exception was raised. Odoo 14 chains the frames of its own error
/// handler after that.
fn own_frames(exception: &Exception) -> &str {
    let handler = "\nException\n\nThe above exception was the direct cause";
    match exception.traceback.rsplit_once(handler) {
        Some((own, _)) => own.trim_end(),
        None => exception.traceback.trim_end(),
    }
}

/// Whether the exception was raised by the RPC dispatcher itself, before any method ran.
pub fn ends_in_dispatcher(exception: &Exception) -> bool {
    matches!(
        raised_in(exception),
        Some("call_kw" | "_call_kw_multi" | "_call_kw_model")
    )
}

/// The name of the function that raised the exception.
pub fn raised_in(exception: &Exception) -> Option<&str> {
    let frames = regex!(r#"File "[^"]+", line \d+, in (\S+)"#).captures_iter(own_frames(exception));
    Some(frames.last()?.get(1)?.as_str())
}

/// The message as Python prints it. Odoo's `message` is only the exception's arguments, without
/// such things as a file's name.
fn printed_message(exception: &Exception) -> &str {
    let label = format!("{}: ", exception.class());
    if let Some((_, printed)) = exception.traceback.rsplit_once(&label) {
        let printed = printed.trim();
        if !printed.is_empty() && !exception.message.starts_with(printed) {
            return printed;
        }
    }
    exception.message.trim()
}

/// The cause first, then the end of the traceback.
pub fn explain(exception: &Exception, modules: &[String]) -> String {
    let at = match place(exception, modules) {
        Some(Place {
            file,
            line: Some(line),
        }) => format!(" at {file}:{line}"),
        Some(Place { file, line: None }) => format!(" in {file}"),
        None => String::new(),
    };
    let mut report = format!("{}{at}\n", exception.class());
    if let Some(cause) = root_cause(exception) {
        report += &format!("Caused by {cause}\n");
    }
    let message = printed_message(exception);
    report += &text::clip(message, 2000);
    let mut frames = own_frames(exception);
    // The message is shown above, and ends the traceback too.
    if let Some(rest) = frames.strip_suffix(message) {
        frames = rest.trim_end_matches([':', ' ']);
    }
    if !frames.is_empty() {
        report += &format!("\n\nEnd of the traceback:\n{}", last_lines(frames));
    }
    report
}

fn last_lines(frames: &str) -> String {
    let is_underline = |line: &str| line.trim().chars().all(|c| matches!(c, '^' | '~'));
    let lines: Vec<_> = frames.lines().filter(|line| !is_underline(line)).collect();
    let first = lines.len().saturating_sub(TRACEBACK_LINES);
    text::tail(&lines[first..].join("\n"), TRACEBACK_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_tracebacks() {
        let samples = [
            "Traceback (most recent call last):\n  File \"/srv/shop/models.py\", line 7, in f\n\
             ValueError: é\n\nThe above exception was the direct cause of the following \
             exception:\n\nodoo.tools.ParseError: while parsing /srv/shop/a.xml:12, near\n",
            "  File \"C:\\x\\shop\\a.py\", line 3, in call_kw\nException\n\n\
             The above exception was the direct cause\nfile shop/a.csv could not be processed",
        ];
        sdd_base::fuzz::run(&samples, |log| {
            let exception = Exception {
                name: "odoo.tools.ParseError".into(),
                message: text::tail(log, 30),
                traceback: log.into(),
            };
            ends_in_dispatcher(&exception);
            assert!(explain(&exception, &["shop".to_owned()]).starts_with("ParseError"));
        });
    }
}
