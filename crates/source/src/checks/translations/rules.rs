//! The rules about a module's translations.

use crate::checks::rules;

rules! {
    /// Without a file for their language, users see the module's labels and messages in English.
    /// The file of the base language counts for a dialect, as `es.po` does for `es_MX`.
    ///
    /// # Example
    ///
    /// French was asked for, and the module has:
    ///
    /// ```text
    /// library/i18n/
    ///     es.po
    ///     library.pot
    /// ```
    ///
    /// # Fix
    ///
    /// Run `odoo_i18n operation=export lang=fr`, and fill in each `msgstr`.
    pub MISSING = Error "po-missing": "No `.po` file, or none for a language that was asked for.";

    /// One bad line keeps the whole file from being used. The usual causes are a quote that is not
    /// escaped, an entry without `msgstr`, a term that is there twice, and a file that is not saved
    /// as UTF-8.
    ///
    /// # Example
    ///
    /// ```po
    /// msgid "Press Return"
    /// msgstr "Pulse "Devolver""
    /// ```
    ///
    /// # Fix
    ///
    /// Repair the line that is named: `msgstr "Pulse \"Devolver\""`.
    pub SYNTAX = Error "po-syntax": "A file that cannot be parsed, or has a term twice.";

    /// Odoo shows a term that has no translation in English, in the middle of a translated screen.
    ///
    /// # Example
    ///
    /// ```po
    /// #. module: library
    /// #: model:ir.model.fields,field_description:library.field_library_loan__due_date
    /// msgid "Due Date"
    /// msgstr ""
    /// ```
    ///
    /// # Fix
    ///
    /// Fill in the `msgstr`. If only the template has the term, first run
    /// `odoo_i18n operation=export`, which adds it to the language's file.
    pub PENDING = Error "po-untranslated": "A term that is blank, or that only the template has.";

    /// `fuzzy` marks a guess, such as the old translation of a label that has been reworded.
    /// gettext leaves such entries out, but Odoo loads them, so users may read something wrong.
    ///
    /// # Example
    ///
    /// ```po
    /// #. module: library
    /// #: model:ir.model.fields,field_description:library.field_library_loan__due_date
    /// #, fuzzy
    /// msgid "Due Date"
    /// msgstr "Fecha de préstamo"
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the `msgstr`, and remove the line `#, fuzzy`.
    pub FUZZY = Error "po-fuzzy":
        "An entry marked `fuzzy`, which nobody has confirmed and Odoo shows all the same.";

    /// The code fills the placeholders of the translation with the values that it has for the term.
    /// If they differ, formatting fails or a value is lost, and only in that language. The rule
    /// reports:
    ///
    /// - placeholders without a name that differ in number, kind or order;
    /// - a named placeholder that the term does not have;
    /// - a `%` or a brace that is no placeholder, and `%(name)d` where the term has text;
    /// - as a WARN, a named placeholder that is left out.
    ///
    /// # Example
    ///
    /// ```po
    /// #. module: library
    /// #. odoo-python
    /// #: code:addons/library/models/loan.py:0
    /// msgid "%(title)s is already lent."
    /// msgstr "%(titulo)s ya está prestado."
    /// ```
    ///
    /// # Fix
    ///
    /// Keep each placeholder as the term has it: `msgstr "%(title)s ya está prestado."`. Write a
    /// percent sign as `%%`.
    pub PLACEHOLDER = Error "po-placeholder":
        "`%s`, `%(name)s` or `{name}` that differ from the term's. A named one that is only left \
         out is a WARN.";

    /// A term from a view keeps its inline tags, and Odoo puts the translation back into the view
    /// as markup. Tags that do not close are no longer valid there. Other tags than the term's
    /// change how it looks.
    ///
    /// # Example
    ///
    /// ```po
    /// #. module: library
    /// #: model_terms:ir.ui.view,arch_db:library.loan_form
    /// msgid "This loan is <b>late</b>."
    /// msgstr "Este préstamo está <b>atrasado."
    /// ```
    ///
    /// # Fix
    ///
    /// Keep the term's tags, and translate only the text between them.
    pub MARKUP = Error "po-markup":
        "Tags that do not close. Other tags than the term's are a WARN.";

    /// Odoo reads from an entry's comments where its term is used. If the module has a template, it
    /// reads them there. The rule reports a translation that has:
    ///
    /// - no first comment `#. module: …`, which makes Odoo fail on the whole file;
    /// - no `#:` line that names code, a model or a view;
    /// - from Odoo 18 on, a term of the code without `#. odoo-python` or `#. odoo-javascript`;
    /// - plural forms, which Odoo does not have;
    /// - as a WARN, a term that the template lacks, or a file whose name is no language code.
    ///
    /// # Example
    ///
    /// In a module without a template:
    ///
    /// ```po
    /// #. module: library
    /// msgid "Due Date"
    /// msgstr "Fecha de vencimiento"
    /// ```
    ///
    /// # Fix
    ///
    /// Do not add entries by hand. Run `odoo_i18n operation=export`, which writes the comments and
    /// keeps the translations.
    pub IGNORED = Error "po-ignored":
        "A translation that Odoo does not load. It is a WARN where the module has no use for it.";

    /// The source has terms that were added after the last export. No language's file has them, so
    /// each one looks complete while users see English. Without a template, the source is compared
    /// with the language's own file.
    ///
    /// # Example
    ///
    /// This field is new, and `i18n/library.pot` has no entry for it:
    ///
    /// ```python
    /// fine = fields.Float("Fine")
    /// ```
    ///
    /// # Fix
    ///
    /// Upgrade the module, since Odoo exports from the database. Then run
    /// `odoo_i18n operation=export`, and translate the new terms.
    pub OUTDATED = Error "pot-outdated":
        "A field, a plain message or a view's label that has not been exported.";
}
