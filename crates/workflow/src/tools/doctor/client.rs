//! What holds with an MCP client, and what does not.

use super::report::{Grade, Report, Topic};
use crate::host::{Asking, McpClient};
use crate::mailbox::clients;
use crate::phrase::{Phrase, say};
use crate::project::Project;

pub fn check(client: &McpClient, report: &mut Report) {
    let name = Phrase::quote(&client.name, 80);
    report.add(Grade::Good, Topic::Host, say!("client.name", name));
    let approvals = match client.asking {
        Asking::InClient => say!("client.asks_in_form"),
        Asking::AtTerminal => say!("client.asks_at_terminal"),
    };
    report.add(Grade::Good, Topic::Approvals, approvals);
    let (grade, guard) = if client.is_hooked {
        (Grade::Good, say!("client.hooked"))
    } else {
        (Grade::Limited, say!("client.no_hook"))
    };
    report.add(grade, Topic::Guard, guard);
    let (grade, review) = if client.has_sampling {
        (Grade::Good, say!("client.reviews"))
    } else {
        (Grade::Limited, say!("client.no_reviewer"))
    };
    report.add(grade, Topic::Review, review);
}

/// At a terminal there is no client, so this tells of the one that has called last.
pub fn check_last(project: &Project, report: &mut Report) {
    if let Some(last) = clients::last(project) {
        check(&last.client, report);
    } else {
        report.add(Grade::Limited, Topic::Host, say!("client.none_yet"));
    }
}
