//! The module's page in Odoo's Apps. Nothing of a fragment becomes markup but its Markdown.

use std::iter;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd, html};
use sdd_base::text::regex;

use super::links::{is_remote, local_file};
use super::markdown;
use super::section::Section;

const STYLE: &str = include_str!("../../../../resources/manual/page.css");

pub fn page(module: &Path, name: &str, language: &str, sections: &[Section]) -> String {
    let mut page = format!(
        "<!DOCTYPE html>\n\
         <html lang=\"{language}\">\n\
         <head>\n\
         <meta charset=\"utf-8\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <style>\n{STYLE}</style>\n\
         </head>\n\
         <body>\n\
         <div class=\"sdd-manual\">\n\
         <section class=\"oe_container oe_dark\">\n\
         <h1>"
    );
    html::push_html(&mut page, iter::once(Event::Text(name.into())));
    page += "</h1>\n";
    for section in sections {
        if let Some(title) = section.title {
            page += &format!("</section>\n<section class=\"oe_container\">\n<h2>{title}</h2>\n");
        }
        if section.is_rst {
            push_markdown(&mut page, module, &markdown_from_rst(&section.text));
        } else {
            push_markdown(&mut page, module, &section.text);
        }
    }
    page + "</section>\n</div>\n</body>\n</html>\n"
}

fn push_markdown(page: &mut String, module: &Path, text: &str) {
    let mut events = markdown::events(text);
    for event in &mut events {
        match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                *dest_url = address(module, dest_url).into();
            }
            Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) => {
                *level = lowered(*level);
            }
            _ => {}
        }
    }
    html::push_html(page, events.into_iter());
}

/// The address of a link, as seen from the page. One that is neither on the web nor a file of the
/// module leads nowhere.
fn address(module: &Path, url: &str) -> String {
    if is_remote(url) {
        return url.to_owned();
    }
    let Some(path) = local_file(module, url) else {
        return "#".to_owned();
    };
    match path.strip_prefix("static/description/") {
        Some(name) => format!("./{name}"),
        None => format!("../../{path}"),
    }
}

/// The page itself has the first two levels.
fn lowered(level: HeadingLevel) -> HeadingLevel {
    let one_lower = HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    one_lower.max(HeadingLevel::H3)
}

/// Converts the parts of reStructuredText that fragments use. The rest stays as text.
fn markdown_from_rst(rst: &str) -> String {
    let image = regex!(r"(?m)^( *)\.\. (?:image|figure):: *(\S+)(?:\n +:(?:alt: *(.*)|.*))*");
    let code = regex!(r"(?m)^( *)\.\. (?:code|code-block|sourcecode)::.*\n\n((?:(?: +.*)?\n)+)");
    let admonition = regex!(r"(?m)^( *)\.\. (note|warning|important|tip)::");
    let link = regex!(r"`([^`<]+?)\s*<([^>]+)>`__?");
    let heading = regex!(r"(?m)^(\S.*)\n(?:~{3,}|\^{3,}|\*{3,}|\+{3,}) *$");
    let comment = regex!(r"(?m)^\.\.( [^\n:]*)?$(\n +.*)*");
    let numbered_item = regex!(r"(?m)^( *)#\. ");
    let literal_block = regex!(r"(?m)(\S)::$");

    let mut text = format!("{rst}\n");
    for (pattern, replacement) in [
        (image, "$1![$3]($2)\n"),
        (code, "$1```\n$2$1```\n\n"),
        (admonition, "$1**$2**"),
        (link, "[$1]($2)"),
        (heading, "## $1"),
        (comment, ""),
        (numbered_item, "${1}1. "),
        (literal_block, "$1:"),
    ] {
        text = pattern.replace_all(&text, replacement).into_owned();
    }
    text
}
