//! What each version of Odoo makes of the same small module, without Odoo's source.
//!
//! A verdict has one letter for each version from 14 to 20: `E` for an ERROR of the rule, `W` for a
//! WARN, and `-` for no finding of it.

use std::fs;

use odoo_facts::changes::{self, CHANGES, NEWEST, OLDEST, Subject};
use sdd_base::Cancel;

use crate::addons::{self, Cache, Library};
use crate::checks::{Finding, install};

const MODEL: &str = "from odoo import api, fields, http, models
class Item(models.Model):
    _name = 'shop.item'
    name = fields.Char()
    day = fields.Date()
    line_ids = fields.Many2many('shop.item', 'rel', 'a', 'b')
";
const ACCESS: &str =
    "id,name,model_id:id,group_id:id,perm_read\nitem,item,model_shop_item,base.group_user,1\n";

/// What a test adds to the module `shop`.
#[derive(Clone, Copy, Default)]
struct Shop<'a> {
    manifest: &'a str,
    /// It follows the fields of the model.
    python: &'a str,
    records: &'a str,
    /// Its `LIST` stands for the version's own tag.
    arch: &'a str,
    /// The arch of a view that extends the first.
    extension: &'a str,
    script: &'a str,
    client_template: &'a str,
}

fn view(id: &str, parent: &str, arch: &str) -> String {
    if arch.is_empty() {
        return String::new();
    }
    format!(
        "<record id='{id}' model='ir.ui.view'><field name='model'>shop.item</field>{parent}\
         <field name='arch' type='xml'>{arch}</field></record>"
    )
}

impl Shop<'_> {
    fn findings(self, version: u32) -> Vec<Finding> {
        let manifest = format!(
            "{{'depends': ['base', 'web'], 'data': ['ir.model.access.csv', 'data.xml'], {}
              'assets': {{'web.assets_backend': ['shop/static/src/*']}}}}",
            self.manifest
        );
        let list = if version >= 18 { "list" } else { "tree" };
        let first = view("first", "", &self.arch.replace("LIST", list));
        let parent = "<field name='inherit_id' ref='first'/>";
        let second = view("second", parent, self.extension);
        let data = format!("<odoo>{first}{second}{}</odoo>", self.records);
        let templates = format!("<templates>{}</templates>", self.client_template);

        let root = tempfile::tempdir().unwrap();
        let shop = root.path().join("shop");
        fs::create_dir_all(shop.join("static/src")).unwrap();
        for (path, text) in [
            ("__manifest__.py", manifest),
            ("__init__.py", format!("{MODEL}{}\n", self.python)),
            ("ir.model.access.csv", ACCESS.to_owned()),
            ("data.xml", data),
            (
                "static/src/a.js",
                format!("// @odoo-module\n{}", self.script),
            ),
            ("static/src/a.xml", templates),
        ] {
            fs::write(shop.join(path), text).unwrap();
        }
        let cache = Cache::default();
        let library = Library::new(&cache, version, &[], vec![root.path().to_owned()], None);
        let check = || install::check(&library, &["shop"], &|_| false, &Cancel::default());
        addons::on_workers(check).remove(0)
    }

    /// It also asserts that no rule at all blocks the module on Odoo 20.
    #[track_caller]
    fn gets(self, rule: &str, expected: &str) {
        let letter = |version| {
            let findings = self.findings(version);
            match findings.iter().filter(|one| one.rule == rule).min() {
                Some(worst) if worst.is_error() => 'E',
                Some(_) => 'W',
                None => '-',
            }
        };
        let verdict: String = (OLDEST..=NEWEST).map(letter).collect();
        assert_eq!(verdict, expected);
        let on_newest = self.findings(NEWEST);
        assert!(!on_newest.iter().any(Finding::is_error), "{on_newest:#?}");
    }
}

fn python(python: &str) -> Shop<'_> {
    Shop {
        python,
        ..Shop::default()
    }
}

fn records(records: &str) -> Shop<'_> {
    Shop {
        records,
        ..Shop::default()
    }
}

fn arch(arch: &str) -> Shop<'_> {
    Shop {
        arch,
        ..Shop::default()
    }
}

fn extension(extension: &str) -> Shop<'_> {
    Shop {
        extension,
        ..arch("<form><field name='name' label='A' invisible='1'/></form>")
    }
}

#[test]
fn a_schema_blocks_only_where_it_was_read_and_cannot_have_grown() {
    arch("<LIST colour='red'/>").gets("view-schema", "EWEEEEW");
    arch("<calendar date_start='day' banner_route='/a'/>").gets("view-schema", "E---EEW");
    arch("<LIST default_group_by='name'/>").gets("view-schema", "EWW----");
    arch("<search><group expand='0'/></search>").gets("view-schema", "-----EW");
    records("<data colour='red'/>").gets("data-schema", "EEEEEEW");
    records("<data auto_sequence='1'/>").gets("data-schema", "EWW----");
    records("<asset id='a' name='a'/>").gets("data-schema", "EEEEW--");
}

#[test]
fn views_are_held_to_their_own_version() {
    arch("<tree/>").gets("view-type", "----EEW");
    arch("<form><p attrs='{}'/></form>").gets("view-attrs", "---EEEW");
    arch("<form><p data-tooltip='a'/></form>").gets("view-attribute", "---EEEW");
    arch("<form><p t-if='a'/></form>").gets("view-attribute", "--WEEEW");
    arch("<form><button type='object'/></form>").gets("view-button", "EEEEEWW");
    arch("<form><field name='name' context=\"{'a': active_id}\"/></form>")
        .gets("view-expression", "----EEW");
    arch("<form><field name='line_ids'><LIST editable='1'/></field></form>")
        .gets("view-element", "----EEW");
    arch("<search><filter name='a' date='day' default_period='last_month'/></search>")
        .gets("view-element", "----EEW");
}

#[test]
fn extensions_are_held_to_their_own_version() {
    let adding = "<field name='name' position='attributes'>\
        <attribute name='invisible' add='and 1' separator=' '/></field>";
    extension(adding).gets("inherit-spec", "----EE-");
    extension("<field label='A' position='after'/>").gets("inherit-spec", "---EEEW");
}

#[test]
fn another_modules_id_must_exist_in_every_version() {
    let root = tempfile::tempdir().unwrap();
    let record = "<odoo><record id='base.gone' model='shop.item'/></odoo>";
    for (path, text) in [
        ("base/__manifest__.py", "{}"),
        (
            "shop/__manifest__.py",
            "{'depends': ['base'], 'data': ['data.xml']}",
        ),
        ("shop/__init__.py", MODEL),
        ("shop/data.xml", record),
    ] {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for version in OLDEST..=NEWEST {
        let cache = Cache::default();
        let library = Library::new(&cache, version, &[], vec![root.path().to_owned()], None);
        let check = || install::check(&library, &["shop"], &|_| false, &Cancel::default());
        let findings = addons::on_workers(check).remove(0);
        let is_refusal = |one: &Finding| one.is_error() && one.rule == "unknown-xml-id";
        assert!(findings.iter().any(is_refusal), "{version}: {findings:#?}");
    }
}

#[test]
fn python_is_held_to_its_own_version() {
    python("    more = fields.Json()").gets("import", "EW-----");
    python("    code = fields.Char(index='hash')").gets("field-argument", "--EEEEW");
    let route = "class C(http.Controller):\n    @http.route('/a', auth='bearer')\n    def a(s): 1";
    python(route).gets("route", "------W");
    let hooked = Shop {
        manifest: "'post_init_hook': 'hook',",
        ..python("def hook(cr, registry): pass")
    };
    hooked.gets("hook", "---EEEW");
    let of_16 = Shop {
        manifest: "'version': '16.0.1.0.0',",
        ..Shop::default()
    };
    of_16.gets("manifest-value", "WW-EEEW");
}

#[test]
fn group_operator_is_deprecated_and_not_ignored() {
    let shop = python("    price = fields.Float(group_operator='avg')");
    shop.gets("deprecated", "----WWW");
    shop.gets("ignored-by-odoo", "-------");
}

#[test]
fn what_is_reported_of_odoo_20_is_a_warning() {
    let only_20 = "------W";
    Shop::default().gets("unknown-model", only_20);
    for call in [
        "check_access_rights",
        "check_access_rule",
        "_check_recursion",
        "toggle_active",
    ] {
        python(&format!("    def a(self):\n        self.{call}()")).gets("unknown-member", only_20);
    }
    arch("<form><button type='object' name='toggle_active'/></form>").gets("view-button", only_20);
    arch("<form><i class='fa fa-check'/></form>").gets("view-client", only_20);
    for directive in ["t-esc", "t-raw"] {
        let template = format!("<template id='a'><p {directive}='1'/></template>");
        records(&template).gets("view-client", only_20);
    }
    let component = Shop {
        script: "import { Component, useState } from '@odoo/owl';",
        client_template: "<t t-name='shop.A'><p t-esc='1'/></t>",
        ..Shop::default()
    };
    component.gets("js-outdated", only_20);
    component.gets("view-client", only_20);
    let says_so = |one: &Finding| one.hint.ends_with("This is not confirmed for Odoo 20.");
    assert!(component.findings(20).iter().any(says_so));
}

/// A use of the name that stops the install if the name is not there.
fn module_using(subject: Subject, name: &str) -> Option<(String, String)> {
    let (owner, last) = name.rsplit_once('.').unwrap_or_default();
    let (python, records) = match subject {
        Subject::Model => (
            format!("class A(models.Model):\n    _inherit = '{name}'"),
            None,
        ),
        Subject::Module => (format!("import odoo.addons.{name}"), None),
        Subject::Name => (format!("from {owner} import {last}"), None),
        Subject::Field => {
            let record = format!("<record model='{owner}'><field name='{last}'/></record>");
            (String::new(), Some(record))
        }
        Subject::XmlId => (
            String::new(),
            Some(format!("<template id='a' inherit_id='{name}'/>")),
        ),
        _ => return None,
    };
    Some((python, records.unwrap_or_default()))
}

#[test]
fn no_row_of_the_table_blocks_where_it_is_not_confirmed() {
    for change in CHANGES {
        let name = change.names.split_whitespace().next().unwrap();
        let Some((python, records)) = &module_using(change.subject, name) else {
            continue;
        };
        let shop = Shop {
            python,
            records,
            ..Shop::default()
        };
        for version in [changes::PARTLY_READ, NEWEST] {
            if !change.existing().is_confirmed_for(version) {
                let findings = shop.findings(version);
                assert!(
                    !findings.iter().any(Finding::is_error),
                    "{name}: {findings:#?}"
                );
            }
        }
    }
}
