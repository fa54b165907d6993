//! The reviewer and the proxy may read and answer, and do nothing else, whatever tools the host
//! offers them.

use sdd_base::regex;
use serde_json::Value;

use super::arguments::Arguments;
use super::host_tools::JudgeUse;

const READ_ONLY: &str = "Blocked: you judge this work, so you are read-only. Use read, glob and \
    grep, then structured_output.";
const ONE_CALL: &str = "A program must be exactly `return await tools.<name>(<strict JSON>)`, or \
    `inspect(await tools.<name>(<strict JSON>))` where the host has inspect.";

/// Why a judge may not make this call, if it may not.
pub fn check(tool: &str, arguments: &dyn Arguments) -> Option<String> {
    match JudgeUse::of(tool) {
        JudgeUse::Any => None,
        JudgeUse::View if arguments.text_or_empty("command") == "view" => None,
        JudgeUse::OneCall if is_one_reading_call(&arguments.text_or_empty("code")) => None,
        JudgeUse::OneCall => Some(format!("{READ_ONLY} {ONE_CALL}")),
        JudgeUse::View | JudgeUse::Nothing => Some(READ_ONLY.to_owned()),
    }
}

/// In code mode every tool is behind one that runs a program, and a program could write unseen.
/// One plain call cannot.
fn is_one_reading_call(program: &str) -> bool {
    let returned = regex!(r"(?s)^\s*return await tools\.(\w+)\((.*)\);?\s*$");
    // After DSH 0.2.1 a program shows a value with `inspect`, and may not return one.
    let inspected = regex!(r"(?s)^\s*inspect\(await tools\.(\w+)\((.*)\)\);?\s*$");
    let Some(call) = returned
        .captures(program)
        .or_else(|| inspected.captures(program))
    else {
        return false;
    };
    let (_, [tool, arguments]) = call.extract();
    JudgeUse::of(tool) == JudgeUse::Any && serde_json::from_str::<Value>(arguments).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_one_call_with_plain_data() {
        assert!(is_one_reading_call(
            "return await tools.read({\"file_path\": \"a(1).py\"});\n"
        ));
        assert!(is_one_reading_call(
            "inspect(await tools.read({\"file_path\": \"a(1).py\"}))"
        ));
        for program in [
            "inspect(await tools.write({}))",
            "inspect(await tools.read({})); inspect(await tools.write({}))",
            "return await tools.write({})",
            "return await tools.read({}), tools.write({})",
            "return await tools.read({\"a\": await import('node:fs')})",
            "f(); return await tools.read({})",
        ] {
            assert!(!is_one_reading_call(program), "{program}");
        }
    }
}
