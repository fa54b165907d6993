//! The reports in a spec's folder that DONE reads. The plugin or the agent may have written them.

use sdd_base::text::regex;

use super::markdown::Markdown;

pub const SECURITY_REPORT: &str = "security-report.md";
pub const RUNBOOK: &str = "functional-runbook.md";

/// The word on a report's last `Verdict:` line, in upper case. Nothing else in a report counts.
pub fn verdict_of(report: &str) -> Option<String> {
    let verdict = regex!(r"(?i)^[\s#>*_`-]*verdict[\s*_`]*[:：][\s*_`]*(.*?)[\s*_`.]*([(（].*)?$");
    Markdown::parse(report)
        .lines()
        .filter_map(|line| verdict.captures(line.text))
        .map(|found| found[1].to_uppercase())
        .last()
}

/// Whether a word from [`verdict_of`] lets the spec finish.
pub fn is_approval(verdict: &str) -> bool {
    matches!(verdict, "APPROVED" | "PASSED")
}

/// The report's verdict, if it has one that is no approval.
pub fn objection_in(report: &str) -> Option<String> {
    verdict_of(report).filter(|verdict| !is_approval(verdict))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_counts_by_its_verdict_line_alone() {
        assert_eq!(
            verdict_of("12 passed, 0 failed\n\n**Verdict:** approved (0 failed)").unwrap(),
            "APPROVED"
        );
        assert_eq!(verdict_of("Verdict: Not approved").unwrap(), "NOT APPROVED");
        assert_eq!(
            verdict_of("Verdict: APPROVED\n\nVerdict: REJECTED").unwrap(),
            "REJECTED"
        );
        assert_eq!(
            verdict_of("APPROVED\n<!-- Verdict: APPROVED -->\n```\nVerdict: APPROVED\n```"),
            None
        );
    }
}
