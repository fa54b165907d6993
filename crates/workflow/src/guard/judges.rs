//! The reviewer and the proxy may read and answer, and do nothing else, whatever tools the host offers them.

use sdd_base::text::regex;

use super::Arguments;

fn only_reads(tool: &str) -> bool {
    matches!(
        tool,
        "read" | "read_image" | "glob" | "grep" | "structured_output"
    )
}

/// In code mode every tool is behind `run_code`, whose program could write unseen. One plain call cannot.
fn is_one_reading_call(program: &str) -> bool {
    let returned = regex!(r"(?s)^\s*return await tools\.(\w+)\((.*)\);?\s*$").captures(program);
    // After DSH 0.2.1 a program shows a value with `inspect`, and may not return one.
    let inspected =
        || regex!(r"(?s)^\s*inspect\(await tools\.(\w+)\((.*)\)\);?\s*$").captures(program);
    returned.or_else(inspected).is_some_and(|call| {
        only_reads(&call[1]) && serde_json::from_str::<serde_json::Value>(&call[2]).is_ok()
    })
}

pub fn check(tool: &str, arguments: &dyn Arguments) -> Option<String> {
    let word = |key| arguments.text(key).unwrap_or_default();
    let (is_allowed, how) = match tool {
        "run_code" => (
            is_one_reading_call(&word("code")),
            " A program must be exactly `return await tools.<name>(<strict JSON>)`, or `inspect(await tools.<name>(<strict JSON>))` where the host has inspect.",
        ),
        "str_replace_editor" => (word("command") == "view", ""),
        _ => (only_reads(tool), ""),
    };
    (!is_allowed).then(|| {
        format!(
            "Blocked: you judge this work, so you are read-only. Use read, glob and grep, then structured_output.{how}"
        )
    })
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
