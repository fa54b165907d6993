//! The module's page in Odoo's Apps. Nothing of a fragment becomes markup but its Markdown.

use std::path::Path;

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd, html};
use sdd_base::text::regex;

use super::build::Section;
use super::{events, is_remote, local_file};

/// The parts of reStructuredText that fragments use. The rest stays as text.
fn markdown_of(rst: &str) -> String {
    let rules = [
        (
            regex!(r"(?m)^( *)\.\. (?:image|figure):: *(\S+)(?:\n +:(?:alt: *(.*)|.*))*"),
            "$1![$3]($2)\n",
        ),
        (
            regex!(r"(?m)^( *)\.\. (?:code|code-block|sourcecode)::.*\n\n((?:(?: +.*)?\n)+)"),
            "$1```\n$2$1```\n\n",
        ),
        (
            regex!(r"(?m)^( *)\.\. (note|warning|important|tip)::"),
            "$1**$2**",
        ),
        (regex!(r"`([^`<]+?)\s*<([^>]+)>`__?"), "[$1]($2)"),
        (
            regex!(r"(?m)^(\S.*)\n(?:~{3,}|\^{3,}|\*{3,}|\+{3,}) *$"),
            "## $1",
        ),
        (regex!(r"(?m)^\.\.( [^\n:]*)?$(\n +.*)*"), ""),
        (regex!(r"(?m)^( *)#\. "), "${1}1. "),
        (regex!(r"(?m)(\S)::$"), "$1:"),
    ];
    rules
        .iter()
        .fold(format!("{rst}\n"), |text, (pattern, replacement)| {
            pattern.replace_all(&text, *replacement).into_owned()
        })
}

fn push_text(page: &mut String, text: &str) {
    html::push_html(page, [Event::Text(text.into())].into_iter());
}

fn push_markdown(page: &mut String, module: &Path, markdown: &str) {
    let address = |url: CowStr| match local_file(module, &url) {
        _ if is_remote(&url) => CowStr::from(url.into_string()),
        Some(path) => path
            .strip_prefix("static/description/")
            .map_or_else(|| format!("../../{path}"), |name| format!("./{name}"))
            .into(),
        None => "#".into(),
    };
    // The page has the first two levels.
    let lower = |level: HeadingLevel| {
        HeadingLevel::try_from(level as usize + 1)
            .unwrap_or(level)
            .max(HeadingLevel::H3)
    };
    let safe = events(markdown).into_iter().map(|event| match event {
        Event::Start(Tag::Link {
            link_type,
            dest_url,
            title,
            id,
        }) if link_type != LinkType::Email => Event::Start(Tag::Link {
            link_type,
            dest_url: address(dest_url),
            title,
            id,
        }),
        Event::Start(Tag::Image {
            link_type,
            dest_url,
            title,
            id,
        }) => Event::Start(Tag::Image {
            link_type,
            dest_url: address(dest_url),
            title,
            id,
        }),
        Event::Start(Tag::Heading {
            level,
            id,
            classes,
            attrs,
        }) => Event::Start(Tag::Heading {
            level: lower(level),
            id,
            classes,
            attrs,
        }),
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        other => other,
    });
    html::push_html(page, safe);
}

pub(super) fn page(module: &Path, name: &str, language: &str, sections: &[Section]) -> String {
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"color-scheme\" content=\"light dark\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n{}</style>\n</head>\n<body>\n\
         <div class=\"sdd-manual\">\n<section class=\"oe_container oe_dark\">\n<h1>",
        include_str!("../../../../resources/manual/page.css")
    );
    push_text(&mut page, name);
    page += "</h1>\n";
    for section in sections {
        if !section.title.is_empty() {
            page += &format!(
                "</section>\n<section class=\"oe_container\">\n<h2>{}</h2>\n",
                section.title
            );
        }
        push_markdown(
            &mut page,
            module,
            &if section.is_rst {
                markdown_of(&section.text)
            } else {
                section.text.clone()
            },
        );
    }
    page + "</section>\n</div>\n</body>\n</html>\n"
}
