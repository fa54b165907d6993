//! Finds the cause in a failed module operation: what was raised, in which file, on which line.

use sdd_base::text::{
    regex, {self},
};

use crate::Exception;

const TRACEBACK_CHARS: usize = 3500;

#[derive(Debug, PartialEq, Eq)]
pub struct Place {
    /// From the module's folder on, if the file is in one of the modules; else as the server has it.
    pub file: String,
    pub line: Option<u32>,
}

pub fn place(exception: &Exception, modules: &[String]) -> Option<Place> {
    let in_module = |path: &str| {
        let path = format!("/{}", path.replace('\\', "/"));
        modules.iter().find_map(|module| {
            path.rfind(&format!("/{module}/"))
                .map(|start| path[start + 1..].to_owned())
        })
    };
    let whole = format!("{}\n{}", exception.traceback, exception.message);
    let last = |pattern: &regex::Regex, only_ours: bool| {
        let places = pattern.captures_iter(&whole).filter_map(|found| {
            let file =
                in_module(&found[1]).or_else(|| (!only_ours).then(|| found[1].to_owned()))?;
            Some(Place {
                file,
                line: found.get(2).and_then(|line| line.as_str().parse().ok()),
            })
        });
        places.last()
    };
    let frame = regex!(r#"File "([^"]+)", line (\d+)"#);
    last(regex!(r"while parsing ([^\n]+?\.xml):(\d+)"), false)
        .or_else(|| last(regex!(r"file (\S+) could not be processed"), false))
        .or_else(|| last(frame, true))
        .or_else(|| {
            exception
                .class()
                .ends_with("SyntaxError")
                .then(|| last(frame, false))
                .flatten()
        })
}

/// What Odoo wrapped: the first exception of a chain, which on some versions alone says what is wrong.
fn root_cause(exception: &Exception) -> Option<String> {
    let chained = regex!(
        "\n+(The above exception was the direct cause|During handling of the above exception)"
    );
    let causes = chained.find_iter(&exception.traceback).filter_map(|link| {
        let part = &exception.traceback[..link.start()];
        let start = regex!(r"(?m)^[A-Za-z_][\w.]*(Error|Exception)\b")
            .find_iter(part)
            .last()?
            .start();
        Some(part[start..].trim())
    });
    // A cache miss is chained to whatever is raised while the value is computed, and explains nothing.
    let cause = causes
        .filter(|cause| !cause.starts_with("KeyError"))
        .last()?;
    let said = cause.split_once(": ").map_or(cause, |(_, message)| message);
    (!exception.message.contains(said)).then(|| text::clip(cause, 1000))
}

/// The traceback up to where the exception was raised. Odoo 14 chains the frames of its own error handler after that.
fn own_frames(exception: &Exception) -> &str {
    let handler = "\nException\n\nThe above exception was the direct cause";
    exception
        .traceback
        .rsplit_once(handler)
        .map_or(exception.traceback.as_str(), |(own, _)| own)
        .trim_end()
}

/// Whether the exception was raised by the RPC dispatcher itself, before any method ran.
pub fn ends_in_dispatcher(exception: &Exception) -> bool {
    let frames = regex!(r#"File "[^"]+", line \d+, in (\w+)"#).captures_iter(own_frames(exception));
    frames
        .last()
        .is_some_and(|frame| matches!(&frame[1], "call_kw" | "_call_kw_multi"))
}

/// The exception as Python prints it. Odoo's `message` is only its arguments, without such things as a file's name.
fn message(exception: &Exception) -> &str {
    let printed = exception
        .traceback
        .rsplit_once(&format!("{}: ", exception.class()))
        .map(|(_, printed)| printed.trim());
    printed
        .filter(|printed| !printed.is_empty() && !exception.message.starts_with(printed))
        .unwrap_or(exception.message.trim())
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
    report += &text::clip(message(exception), 2000);
    // The message is shown above, and ends the traceback too.
    let frames = own_frames(exception);
    let frames = frames
        .strip_suffix(message(exception))
        .map_or(frames, |rest| rest.trim_end_matches([':', ' ']));
    if !frames.is_empty() {
        let lines: Vec<_> = frames
            .lines()
            .filter(|line| !line.trim().chars().all(|c| matches!(c, '^' | '~')))
            .collect();
        let end = lines[lines.len().saturating_sub(16)..].join("\n");
        report += &format!(
            "\n\nEnd of the traceback:\n{}",
            text::tail(&end, TRACEBACK_CHARS)
        );
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_tracebacks() {
        let samples = [
            "Traceback (most recent call last):\n  File \"/srv/shop/models.py\", line 7, in f\nValueError: é\n\nThe above exception was the direct cause of the following exception:\n\nodoo.tools.ParseError: while parsing /srv/shop/a.xml:12, near\n",
            "  File \"C:\\x\\shop\\a.py\", line 3, in call_kw\nException\n\nThe above exception was the direct cause\nfile shop/a.csv could not be processed",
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
