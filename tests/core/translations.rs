//! `odoo_i18n` without a server, and the criterion of a spec's languages.

use serde_json::json;

use crate::checks::found;
use crate::support::{Chat, MODEL, Reply};

const PO: &str = "addons/shop/i18n/es.po";

fn entry(id: &str, translation: &str) -> String {
    format!(
        "#. module: shop\n#. odoo-python\n#: code:addons/shop/models.py:0\n\
        msgid \"{id}\"\nmsgstr \"{translation}\"\n\n"
    )
}

fn check(chat: &Chat) -> Reply {
    chat.call(
        "odoo_i18n",
        json!({ "operation": "check", "module_dir": "addons/shop" }),
    )
}

#[test]
fn check_finds_what_is_blank_broken_or_ignored() {
    let chat = Chat::new();
    for (content, wanted) in [
        (entry("%s of %(b)s, 100%%", "%s de %(b)s"), ""),
        (entry("50% off", "50% de descuento"), ""),
        (entry("<b>A</b><br/>", "<b>Á</b><br>"), ""),
        (entry("A", " "), "ERROR po-untranslated"),
        (
            entry("A", "Á").replace("msgid", "#, fuzzy\nmsgid"),
            "ERROR po-fuzzy",
        ),
        (entry("%s of %d", "%d de %s"), "ERROR po-placeholder"),
        (entry("5%-discount", "Margen"), ""),
        (entry("%s%%", "%s%"), "ERROR po-placeholder"),
        (entry("%(n)s", "%(n)d"), "ERROR po-placeholder"),
        (entry("%(n)s a", "%(n) a"), "ERROR po-placeholder"),
        (entry("{n} a", "{n a"), "ERROR po-placeholder"),
        (entry("{name}", "{nombre}"), "ERROR po-placeholder"),
        (entry("%(a)s %(b)s", "%(b)s"), "WARN po-placeholder"),
        (entry("<b>A</b>", "<b>Á<b>"), "ERROR po-markup"),
        (entry("<b>A</b>", "Á"), "WARN po-markup"),
        (
            entry("A", "Á").replace("#. module: shop\n", ""),
            "ERROR po-ignored",
        ),
        (
            entry("A", "Á").replace("#: code:addons/shop/models.py:0\n", ""),
            "ERROR po-ignored",
        ),
        (entry("A", "a \"b\""), "ERROR po-syntax"),
        (entry("A", "Á").repeat(2), "ERROR po-syntax"),
    ] {
        chat.put(PO, &content);
        let rules: Vec<_> = found(&check(&chat))
            .iter()
            .map(|one| one.rsplit_once(' ').unwrap().0.to_owned())
            .collect();
        assert_eq!(rules.join(", "), wanted, "{content}");
    }
    chat.put(PO, b"msgid \"A\"\nmsgstr \"\xc1\"\n");
    check(&chat).refused("es.po:2 — This file cannot be used: it is not saved as UTF-8");
}

#[test]
fn the_template_says_which_terms_there_are_and_a_dialect_falls_back() {
    let chat = Chat::new();
    chat.put(
        "addons/shop/i18n/shop.pot",
        entry("A", "") + &entry("B", ""),
    );
    chat.put(PO, entry("A", "Á") + &entry("Gone", "Ido"));
    chat.put("addons/shop/i18n/es_MX.po", entry("B", "Be"));
    chat.call(
        "odoo_i18n",
        json!({
            "operation": "status",
            "module_dir": "addons/shop",
            "langs": ["es", "es_MX", "sr@latin"],
        }),
    )
    .ok()
    .says("es: 1/2, es_MX: 2/2, sr@latin: MISSING");
    check(&chat)
        .refused("\"B\" is only in the template")
        .says("the template has no such term");
    chat.put(
        "addons/shop/__init__.py",
        "from odoo import fields, models\n\
        class A(models.Model):\n    _name = 'a'\n    late = fields.Char()\n",
    );
    check(&chat).says("The exported terms lack a.late");
    chat.put(
        "addons/shop/__init__.py",
        "def f():\n    return _('A'), 1\ndef g():\n    # _('Old')\n    return _('New')\n",
    );
    check(&chat).says("The exported terms lack \"New\".");
}

#[test]
fn declared_languages_add_a_criterion_that_only_a_current_check_closes() {
    let chat = Chat::new().drafted("create");
    chat.step(
        "clarify",
        json!({ "mode": "create", "licensed": "community", "translations": ["es"] }),
    )
    .ok();
    chat.advance("ARCHITECTURE")
        .ok()
        .asked("AC3 \"Translations are complete in: es\"");
    chat.advance("WRITE_CODE").ok();
    chat.put(MODEL, "limit = 2\n");
    chat.advance("VERIFY").ok();
    chat.replace("specs/s/test-plan.md", "pending", "pass");
    chat.call(
        "odoo_validate",
        json!({ "module_dir": "addons/shop", "criteria": ["AC3"] }),
    )
    .says("AC3 is closed by odoo_i18n");
    check(&chat).refused("AC3 recorded as failed");
    chat.put(PO, entry("A", "Á"));
    check(&chat).ok().says("AC3 recorded as passed");
    chat.put("addons/shop/readme/USAGE.md", "Words.");
    chat.step("succeed", json!({})).ok();
    chat.put(PO, entry("A", ""));
    chat.advance("DONE").refused("AC3: STALE");
}
