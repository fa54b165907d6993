//! Each test checks the module `shop` beside a tiny `web`. A line that must get a finding says so
//! in a comment, with `!` and the rule's id. No other line may get one.

use std::fs;
use std::path::PathBuf;

use sdd_base::Cancel;
use sdd_base::text::regex;

use crate::addons::{self, Cache, Library};
use crate::checks::{Finding, install};

type Files<'a> = &'a [(&'a str, &'a str)];

const ODOO: Files = &[
    ("base/__manifest__.py", "{'name': 'Base'}"),
    (
        "web/__manifest__.py",
        "{'name': 'Web', 'assets': {
            'web._helpers': ['web/static/src/*.scss'],
            'web.assets_backend': [
                ('include', 'web._helpers'),
                'web/static/src/**/*',
                ('remove', 'web/static/src/lazy/**'),
            ],
            'web.assets_frontend': ['web/static/src/module_loader.js'],
            'web.assets_lazy': ['web/static/src/lazy/*'],
        }}",
    ),
    ("web/static/src/module_loader.js", "// @odoo-module ignore"),
    ("web/static/src/lazy/chart.js", "export class Chart {}"),
    (
        "web/static/src/core/index.js",
        "/** @odoo-module alias=web.core */
        export * from './more';
        export const registry = {};
        const fields = registry.category('fields');
        fields.add('char', {}).add('list.handle', {});
        registry.category('services').add('orm', {});
        registry.category('actions').add('reload', {});
        registry.category('menus').add(computed, {});",
    ),
    (
        "web/static/src/core/more.js",
        "// @odoo-module\nexport { a as patch };",
    ),
    (
        "web/static/src/bar.xml",
        "<templates>
            <t t-name='web.Bar'><nav class='a b'/></t>
            <t t-name='Short'><p/></t>
        </templates>",
    ),
    (
        "web/static/src/colors.scss",
        "$o_brand: red !default; @mixin round($size) { $inner: 1; }",
    ),
    (
        "bridge/__manifest__.py",
        "{'name': 'Bridge', 'depends': ['web'], 'auto_install': True,
          'assets': {'web.assets_backend': ['bridge/static/src/*']}}",
    ),
    (
        "bridge/static/src/tool.js",
        "registry.category('services').add('bridge', {});",
    ),
    (
        "other/__manifest__.py",
        "{'name': 'Other', 'assets': {'web.assets_backend': ['other/static/src/*']}}",
    ),
    (
        "other/static/src/tool.js",
        "registry.category('services').add('other', {});",
    ),
];

const IN_BACKEND: &str = "{'depends': ['web'], 'data': ['data.xml'],
    'assets': {'web.assets_backend': ['shop/static/src/**/*']}}";

/// The paths of `files` start in `shop`.
fn findings(version: u32, files: Files) -> Vec<Finding> {
    let root = tempfile::tempdir().unwrap();
    let defaults = [("__manifest__.py", IN_BACKEND), ("data.xml", "<odoo/>")];
    let own = defaults.iter().chain(files);
    let own = own.map(|(path, text)| (PathBuf::from("shop").join(path), *text));
    for (path, text) in ODOO
        .iter()
        .map(|(path, text)| (path.into(), *text))
        .chain(own)
    {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let cache = Cache::default();
    let library = Library::new(&cache, version, &[], vec![root.path().to_owned()], None);
    let check = || install::check(&library, &["shop"], &|_| false, &Cancel::default());
    addons::on_workers(check).remove(0)
}

#[track_caller]
fn assert_marked(version: u32, files: Files) {
    let mut expected = Vec::new();
    for (path, text) in files {
        for (line, code) in (1..).zip(text.lines()) {
            if let Some(mark) = regex!(r" !([a-z]+-[a-z]+)").captures(code) {
                expected.push(format!("{path}:{line} {}", &mark[1]));
            }
        }
    }
    let of_client = regex!(r"^(js-|owl-|scss-|asset-|client-|view-widget|check-failed)");
    let mut found = findings(version, files);
    found.retain(|one| of_client.is_match(one.rule));
    let mut places: Vec<_> = found
        .iter()
        .map(|one| format!("{}:{} {}", one.file, one.line, one.rule))
        .collect();
    places.sort();
    expected.sort();
    assert_eq!(places, expected, "{found:#?}");
}

#[test]
fn imports_are_resolved_in_the_bundle() {
    let script = "import { Component } from '@odoo/owl';
        import { registry, patch as change } from '@web/core';
        import core from 'web.core';
        import helper from './helper.js';
        import * as old from 'shop.old';
        import { gone } from '@web/core/index'; // !js-import
        import more from '@web/core/more'; // !js-import
        import '@web/core/gone'; // !js-import
        import { Chart } from '@web/lazy/chart'; // !js-import
        export * from '@other/tool'; // !js-import
        import '@bridge/tool';
        // import 'in a comment';
        const text = `${/[`'/]/.test(a) ? `import 'x'` : ''} require('y')`;";
    let old = "/** @odoo-module ignore */
        odoo.define('shop.old', ['web.core'], function (require) {
            require('web.Widget'); // !js-import
        });";
    assert_marked(
        19,
        &[
            ("static/src/main.js", script),
            ("static/src/helper.js", "export default 1;"),
            ("static/src/old.js", old),
        ],
    );
}

#[test]
fn each_bundle_has_its_own_files_and_its_targets_must_be_there() {
    let manifest = "{'depends': ['web'], 'data': ['data.xml'], 'assets': {
        'web.assets_lazy': ['shop/static/src/lazy.js'],
        'till.assets': ['shop/static/src/dormant.js', ('remove', 'till/static/src/a.js')],
        'web.assets_backend': [
            ('after', 'web/static/src/bar.xml', 'shop/static/src/lazy.xml'),
            ('remove', 'web/static/src/lazy/chart.js'), # !asset-target
        ],
    }}";
    let data = "<odoo><record id='public' model='ir.asset'>
        <field name='bundle'>web.assets_frontend</field>
        <field name='path'>/shop/static/src/public.js</field>
    </record></odoo>";
    assert_marked(
        19,
        &[
            ("__manifest__.py", manifest),
            ("data.xml", data),
            ("static/src/lazy.js", "import '@web/core';"),
            ("static/src/dormant.js", "import '@till/a';"),
            ("static/src/public.js", "import '@web/core'; // !js-import"),
        ],
    );
}

#[test]
fn a_script_must_parse_and_needs_its_header_up_to_17() {
    assert_marked(
        17,
        &[
            ("static/src/a.js", "import '@web/core'; // !js-syntax"),
            (
                "static/src/b.js",
                "/** @odoo-module **/\nimport '@web/core';",
            ),
            (
                "static/src/c.js",
                "const a = { import: 1 };\nlet b = ; // !js-syntax",
            ),
        ],
    );
}

#[test]
fn services_and_entries_must_be_added() {
    let script = "useService('orm');
        useService('bridge');
        useService('shop');
        useService(name);
        useService('other'); // !js-registry
        if ('maybe' in env.services) useService('maybe');
        registry.category('services').add('shop', {
            dependencies: ['orm', 'rpc'], // !js-registry
        });
        registry.category('fields').get('char');
        registry.category('fields').get('chars'); // !js-registry
        registry.category('fields').get('optional', null);
        registry.category('menus').get('anything');";
    assert_marked(19, &[("static/src/a.js", script)]);
}

#[test]
fn old_idioms_are_found_from_17_on() {
    let script = "// @odoo-module
        patch(Bar.prototype, { setup() { this._super(); } }); // !js-outdated
        Widget.include({ start() { this._super(); } });
        class Score extends Component { get text() { return this.props.value; } } // !js-outdated
        registry.category('fields').add('score', { component: Score });";
    assert_marked(17, &[("static/src/a.js", script)]);
    assert_marked(16, &[("static/src/a.js", &script.replace('!', ""))]);
}

#[test]
fn widgets_and_client_actions_must_be_registered() {
    let data = "<odoo>
        <record id='form' model='ir.ui.view'><field name='arch' type='xml'>
            <form js_class='shop_form'> <!-- !view-widget -->
                <field name='a' widget='char'/>
                <field name='b' widget='handle'/>
                <field name='c' widget='chars'/> <!-- !view-widget -->
                <widget name='char'/> <!-- !view-widget -->
            </form>
        </field></record>
        <record id='pivot' model='ir.ui.view'><field name='arch' type='xml'>
            <pivot><field name='a' widget='hours'/></pivot>
        </field></record>
        <record id='a' model='ir.actions.client'><field name='tag'>reload</field></record>
        <record id='b' model='ir.actions.client'>
            <field name='tag'>board</field> <!-- !client-action -->
        </record>
    </odoo>";
    let python = "A = {'type': 'ir.actions.client', 'tag': 'reload'}\n\
        B = {'type': 'ir.actions.client', 'tag': 'shop_' + name}\n\
        C = {'tag': 'reloads', 'type': 'ir.actions.client'} # !client-action";
    assert_marked(19, &[("data.xml", data), ("__init__.py", python)]);
}

#[test]
fn templates_must_exist_and_their_xpaths_match_at_their_turn() {
    let script = "class A { static template = 'shop.Copy'; }
        class B { static template = ''; }
        A.template = 'shop.Gone'; // !owl-template";
    let templates = r#"<templates>
        <t t-name="shop.Copy" t-inherit="web.Bar">
            <xpath expr="//nav[hasclass('b')]"><t t-call="web.Bar"/><t t-call="{{ a }}"/></xpath>
            <xpath expr="//aside"/> <!-- !owl-xpath -->
        </t>
        <t t-inherit="web.Bar" t-inherit-mode="extension"><nav position="after"><aside/></nav></t>
        <t t-inherit="web.Bar" t-inherit-mode="extension">
            <xpath expr="//aside"><t t-call="shop.Gone"/></xpath> <!-- !owl-template -->
            <xpath expr="//nav[hasclass('c')]"/> <!-- !owl-xpath -->
        </t>
        <t t-inherit="web.Short" t-inherit-mode="extension"/> <!-- !owl-template -->
        <t t-inherit="web.Bar"/> <!-- !owl-file -->
        <t t-name="web.Bar"/> <!-- !owl-file -->
    </templates>"#;
    assert_marked(
        19,
        &[("static/src/a.js", script), ("static/src/a.xml", templates)],
    );
    assert_marked(19, &[("static/src/a.xml", "<t><p></t> <!-- !owl-file -->")]);

    let by_addon = r#"<t t-inherit="web.Short" t-inherit-mode="extension"><p/></t>"#;
    assert_marked(17, &[("static/src/a.xml", by_addon)]);
}

#[test]
fn styles_see_only_what_comes_before_them() {
    let style = "$own: 1px; // $in-a-comment
        @function twice($n) { @return $n * $later; }
        .a { @include round($size: $own); color: $o-brand; content: '$text'; }
        .b { background: url(//host/$file); @each $key, $value in $own { top: #{$key}; } }
        @if variable-exists(maybe) { .c { top: $maybe; } }
        .d { top: $inner; } // !scss-undefined
        .e-#{$too-late} { top: 0; } // !scss-undefined
        .f { @include square; } // !scss-undefined";
    let later = "$later: 2; $too-late: 3;";
    assert_marked(
        19,
        &[("static/src/a.scss", style), ("static/src/b.scss", later)],
    );
}

#[test]
fn code_that_cannot_be_checked_is_said_to_be_unchecked() {
    let is_open = |version, files: Files| {
        let all = findings(version, files);
        all.iter().any(|one| one.message.contains("client code"))
    };
    let script = ("static/src/a.js", "import '@unread/a'; useService('a');");
    let manifest = IN_BACKEND.replace("['web']", "['web', 'unread']");
    let without_source = [script, ("__manifest__.py", &manifest)];
    assert_marked(19, &without_source);
    assert!(is_open(19, &without_source));
    let dormant = IN_BACKEND.replace("web.assets_backend", "till.assets");
    assert!(is_open(19, &[script, ("__manifest__.py", &dormant)]));
    assert!(is_open(14, &[script]));
    assert!(is_open(16, &[script]));
    assert!(!is_open(14, &[]));
    assert!(!is_open(19, &[script]));
}
