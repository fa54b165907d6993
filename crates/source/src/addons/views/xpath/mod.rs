//! XPath 1.0 with Odoo's `hasclass`, over a [`Tree`] that changes between two searches.

mod axes;
mod parse;
mod search;
mod syntax;
mod value;

pub use syntax::Error;
use value::Value;

use super::tree::{Id, TOP, Tree};

/// The first node that the expression selects, from the root element.
pub fn first(tree: &Tree, source: &str) -> Result<Option<Id>, Error> {
    let expr = parse::parse(source)?;
    let Value::Nodes(nodes) = search::evaluate(tree, &expr)? else {
        let why = "it selects a value, not an element";
        return Err(Error::Invalid(why.to_owned()));
    };
    Ok(nodes.into_iter().find(|node| *node != TOP))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addons::file::Text;
    use crate::addons::xml::Document;

    #[test]
    fn expressions_select_the_first_node_in_document_order() {
        let source = r#"<form id="0">
            <div id="1" class="a b"><f id="2" name="x"/><f id="3" name="y">Hi  there</f></div>
            <div id="4" class="ab"><div id="5"><f id="6" name="x"/></div><f id="7"/></div>
            <cbc:Note xmlns:cbc="urn:example" id="8"/>
        </form>"#;
        let document = Document::parse(&Text::new(source.to_owned())).unwrap();
        let mut tree = Tree::empty();
        let root = tree.import(document.root(), Default::default());
        tree.insert(root, TOP, None);
        let found = |source| match first(&tree, source) {
            Ok(node) => node.map_or("none", |node| tree.get(node, "id").unwrap()),
            Err(Error::Invalid(_)) => "invalid",
            Err(Error::Unsupported) => "unsupported",
        };
        for (source, id) in [
            (".", "0"),
            ("/form", "0"),
            ("//*[local-name()='Note']", "8"),
            ("form", "none"),
            ("div[2]/f", "7"),
            ("//f[@name='x']", "2"),
            ("(//f[@name='x'])[2]", "6"),
            ("//f[@name='x'][2]", "none"),
            ("//f[last()]", "3"),
            ("(//f)[last() - 1]", "6"),
            ("//div[hasclass('b', 'a')]", "1"),
            ("//div[contains(@class, 'ab')]//f", "6"),
            ("//f[not(@name)]/preceding::f[1]", "6"),
            ("//f[@id=6]/ancestor::div", "4"),
            ("//f[@id=6]/ancestor::div[1]", "5"),
            ("//div[f[@name='y']]/following-sibling::*", "4"),
            ("//f[normalize-space()='Hi there']/..", "1"),
            ("//f[@id='7'] | //div[div]", "4"),
            ("//f[@name='x'", "invalid"),
            ("//f/", "invalid"),
            ("//f/@name", "invalid"),
            ("//f[translate(@name, 'x', 'y')]", "unsupported"),
        ] {
            assert_eq!(found(source), id, "{source}");
        }
    }
}
