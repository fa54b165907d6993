//! Each test ports a small module without Odoo's source, and compares the exact text.

use std::fs;

use tempfile::TempDir;

use super::{Mode, Port, port};
use crate::addons::Cache;
use crate::checks::surroundings::{Precedence, Surroundings};

struct Addon(TempDir);

impl Addon {
    fn new(version: &str, more_keys: &str) -> Self {
        let addon = Self(TempDir::new().unwrap());
        let manifest = format!("{{'version': '{version}', {more_keys}'data': ['data.xml']}}");
        addon.write("__manifest__.py", manifest);
        addon.write("__init__.py", "from . import code\n");
        addon.write("code.py", "");
        addon.write("data.xml", "<odoo/>");
        addon
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join("shop").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join("shop").join(path)).unwrap()
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    fn plan(&self, to: u32) -> Result<Port, String> {
        let surroundings = Surroundings {
            root: self.0.path(),
            odoo_folders: Vec::new(),
            precedence: Precedence::Project,
            cache: &Cache::default(),
        };
        port(&surroundings, &self.0.path().join("shop"), to).map_err(|refusal| refusal.0)
    }

    /// Ports and writes. A second port must find nothing to change, and nothing to suggest.
    fn port(&self, to: u32) -> Port {
        let first = self.plan(to).unwrap();
        for file in &first.files {
            self.write(&file.path, &file.bytes);
        }
        let second = self.plan(to).unwrap();
        assert!(second.files.is_empty());
        for note in first.left.iter().chain(&second.left) {
            assert!(!note.text.starts_with("Change this yourself"), "{note:?}");
        }
        first
    }
}

/// In `diff`, a line that starts with `-` is only in the old file, and one with `+` only in the
/// new. A line that ends in `LEFT`, inside a comment or not, must be listed as left, and no other.
fn check(addon: &Addon, path: &str, diff: &str) {
    let side = |other: char| -> String {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        let mut text = String::new();
        for line in lines {
            text += line.get(1..).unwrap_or_default();
            text.push('\n');
        }
        text
    };
    addon.write(path, side('+'));
    let port = addon.port(19);
    let expected = side('-');
    assert_eq!(addon.text(path), expected, "\n{}", addon.text(path));

    let lines = expected.lines().zip(1..);
    let marked = lines.filter(|(line, _)| line.trim_end_matches(" -->").ends_with("LEFT"));
    let marked: Vec<u32> = marked.map(|(_, number)| number).collect();
    let mut listed: Vec<_> = port.left.iter().map(|note| note.line).collect();
    listed.dedup();
    assert_eq!(listed, marked, "{:#?}", port.left);
}

macro_rules! fixtures {
    ($($name:ident: $version:literal, $path:literal, $file:literal;)*) => {$(
        #[test]
        fn $name() {
            let addon = Addon::new($version, "'post_init_hook': 'fill', ");
            check(&addon, $path, include_str!(concat!("fixtures/", $file)));
        }
    )*};
}

fixtures! {
    fields_are_renamed_only_where_the_model_is_certain: "18.0.1.0", "code.py", "fields.diff";
    methods_take_their_new_form: "16.0.1.0", "code.py", "methods.diff";
    calls_and_imports_follow_the_orm: "15.0.1.0", "code.py", "calls.diff";
    attrs_and_states_become_conditions: "16.0.1.0", "data.xml", "modifiers.diff";
    views_get_the_new_markup: "17.0.1.0", "data.xml", "views.diff";
    records_get_the_new_fields: "16.0.1.0", "data.xml", "records.diff";
    a_table_gets_the_new_names: "18.0.1.0", "res.users.csv", "table.diff";
    the_description_loses_its_declaration: "16.0.1.0", "static/description/index.html", "page.diff";
}

#[test]
fn the_manifest_gets_the_version_the_dependencies_and_the_assets() {
    let addon = Addon::new(
        "14.0.2.1.0",
        "'depends': ['mail', 'fetchmail', 'hr_contract'], ",
    );
    let template = r#"<odoo><template id="a" inherit_id="web.assets_backend"><xpath expr=".">
        <script src="/shop/static/a.js"/></xpath></template></odoo>"#;
    addon.write("data.xml", template);
    addon.port(19);
    assert_eq!(addon.text("data.xml"), "<odoo></odoo>");
    assert_eq!(
        addon.text("__manifest__.py"),
        "{'version': '19.0.2.1.0', 'depends': ['mail', 'hr'], \"assets\": {
        \"web.assets_backend\": [
            \"shop/static/a.js\",
        ],
    }, 'data': ['data.xml']}"
    );
}

#[test]
fn a_version_without_a_series_is_given_one() {
    let addon = Addon::new("1.2", "");
    assert_eq!(addon.port(18).from, None);
    assert!(addon.text("__manifest__.py").contains("'18.0.1.2'"));
}

#[test]
fn a_port_stops_at_the_version_that_is_asked_for() {
    let addon = Addon::new("16.0.1.0", "");
    let view = |arch: &str| {
        format!(
            "<odoo><record id='v' model='ir.ui.view'><field name='arch'>{arch}</field></record>\
             </odoo>"
        )
    };
    addon.write("data.xml", view("<tree><button states='a'/></tree>"));
    addon.port(17);
    let expected = view("<tree><button invisible=\"state != 'a'\"/></tree>");
    assert_eq!(addon.text("data.xml"), expected);
}

#[test]
fn line_breaks_the_byte_order_mark_and_the_encoding_stay() {
    let addon = Addon::new("18.0.1.0", "");
    let class = "\u{feff}class A(models.Model):\r\n    # é\r\n";
    let old = "    _sql_constraints = [('a', 'x', 'é'), ('b', 'y', 'z')]\r\n";
    addon.write("code.py", format!("{class}{old}"));
    let record = |field: &str| {
        let start = b"<?xml version='1.0' encoding='ISO-8859-1'?><odoo><!-- \xe9 -->";
        let rest = format!("<record model='ir.ui.menu'><field name='{field}'/></record></odoo>");
        [start, rest.as_bytes()].concat()
    };
    addon.write("data.xml", record("groups_id"));
    addon.port(19);
    let new = "    _a = models.Constraint('x', 'é')\r\n    _b = models.Constraint('y', 'z')\r\n";
    assert_eq!(addon.text("code.py"), format!("{class}{new}"));
    assert_eq!(addon.bytes("data.xml"), record("group_ids"));
}

#[test]
fn a_port_only_goes_up_and_starts_at_the_oldest_known_version() {
    assert_eq!(
        Addon::new("18.0.1.0", "").plan(17).unwrap_err(),
        "shop is for Odoo 18, by its manifest, and a port only goes up. It cannot be ported to \
         Odoo 17."
    );
    let too_old = Addon::new("12.0.1.0.0", "").plan(19).unwrap_err();
    assert!(too_old.contains("a port starts at Odoo 14"));
}

#[test]
fn a_module_of_the_wanted_version_only_gets_suggestions() {
    let addon = Addon::new("19.0.1.0", "");
    addon.write("code.py", "@route('/', type='json')\ndef a(): pass\n");
    let port = addon.plan(19).unwrap();
    assert!(port.files.is_empty());
    assert_eq!(port.left[0].text, "Change this yourself: json → jsonrpc");
}

#[test]
fn the_text_lists_changes_and_what_is_left_and_passes_over_migrations() {
    let addon = Addon::new("18.0.1.0", "");
    addon.write("code.py", "env.user._cr\nenv.user._cr\n");
    addon.write("migrations/18.0.1.0/post.py", "env.user._cr\n");
    addon.write("data.xml", "<odoo>\n<a></odoo>");
    let text = addon.plan(19).unwrap().render(Mode::DryRun, 10);
    let expected = "\
Nothing is written. A port of shop from Odoo 18 to 19 has 3 changes in 2 files, and 1 left for you.

To be changed:
  __manifest__.py:1: 18.0.1.0 → 19.0.1.0
  code.py:1, 2: _cr → env.cr

Left for you:
  data.xml:2: This file is not ported: expected 'a' tag, not 'odoo' at 2:4.

The source of Odoo 19 was not at hand, so fewer models were certain.
A port knows only the usual changes. Check the module against Odoo 19, and run its tests.
";
    assert_eq!(text, expected);
}
