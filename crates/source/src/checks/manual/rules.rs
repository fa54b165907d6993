//! The rules about a module's documentation.

use crate::checks::rules;

rules! {
    /// The manual takes the module's name, version and summary from the manifest. Without one that
    /// can be read, the folder is not a module, and its documentation cannot be checked.
    ///
    /// # Example
    ///
    /// The call names the folder that holds the modules, not one of them:
    ///
    /// ```text
    /// odoo_docs operation=check module_dir=addons
    /// ```
    ///
    /// # Fix
    ///
    /// Give the folder that has the `__manifest__.py`. If that file is broken, `odoo_validate` says
    /// where.
    pub NO_MANIFEST = Error "docs-manifest-missing": "The folder has no manifest that can be read.";

    /// `README.rst` and the module's page in Apps are built from the fragments in `readme/`. Each
    /// module must say what it is for and who wrote it. `CONTEXT`, `INSTALL`, `CONFIGURE`, `USAGE`
    /// and `ROADMAP` are needed only if there is something to say.
    ///
    /// # Example
    ///
    /// ```text
    /// library/readme/
    ///     CONTRIBUTORS.md
    ///     USAGE.md
    /// ```
    ///
    /// # Fix
    ///
    /// Write `readme/DESCRIPTION.md`. `odoo_docs operation=scaffold` starts each missing fragment
    /// from what the source shows.
    pub MISSING = Error "docs-fragment-missing":
        "No `DESCRIPTION` or `CONTRIBUTORS` in `readme/`. Any other fragment is a WARN.";

    /// A fragment that says nothing makes the manual look complete while it is not. One that cannot
    /// be read, or is over 1 MiB, also stops the build.
    ///
    /// # Example
    ///
    /// In `readme/USAGE.md`:
    ///
    /// ```markdown
    /// TODO
    /// ```
    ///
    /// # Fix
    ///
    /// Write it. Delete an optional fragment that has nothing to say.
    pub PLACEHOLDER = Error "docs-fragment-placeholder":
        "A fragment that is empty, unreadable, or only a comment or a TODO.";

    /// The scaffold lists what the source shows, such as models and menus. It cannot say what they
    /// are for. Its marker stays until someone has written that, and is carried into the files that
    /// are built. Though it is a WARN, it keeps the documentation from being approved.
    ///
    /// # Example
    ///
    /// ```markdown
    /// <!-- odoo-sdd:scaffold (en) The steps of each main task. -->
    ///
    /// Its menus are:
    /// - Library → Loans
    /// ```
    ///
    /// # Fix
    ///
    /// Write the fragment, remove the comment, and run `odoo_docs operation=build`.
    pub SCAFFOLDED = Warn "docs-fragment-scaffolded":
        "A fragment or a page that still has the scaffold's marker. It is not approved.";

    /// A fragment becomes one section of the README, which already has a title and a heading for
    /// that section. By OCA's convention, a Markdown fragment starts below those.
    ///
    /// # Example
    ///
    /// ```markdown
    /// # Lending a book
    /// ```
    ///
    /// # Fix
    ///
    /// Start at the second level: `## Lending a book`.
    pub HEADING = Warn "docs-fragment-h1": "A first-level heading in a fragment.";

    /// The text of an image is all that a reader gets who uses a screen reader, or sees the README
    /// where images do not load.
    ///
    /// # Example
    ///
    /// ```markdown
    /// Open a loan: ![](../static/description/loan.png)
    /// ```
    ///
    /// # Fix
    ///
    /// Say what it shows: `![The form of a loan](../static/description/loan.png)`. In
    /// reStructuredText, add `:alt:`.
    pub IMAGE_ALT = Warn "docs-fragment-image-alt": "An image in a fragment without a text.";

    /// An image that is neither on the web nor a file of the module is missing from the README and
    /// from the page in Apps.
    ///
    /// # Example
    ///
    /// ```markdown
    /// The form: ![The form of a loan](/home/ana/screenshots/loan.png)
    /// ```
    ///
    /// # Fix
    ///
    /// Put the file in `static/description/`, and write `../static/description/loan.png`.
    pub IMAGE = Error "docs-fragment-image-missing": "An image that is not in the module.";

    /// By OCA's convention a version is Odoo's series and then the module's own major, minor and
    /// patch numbers. It tells a reader which Odoo the module is for, and the changelog and the
    /// migration scripts go by it.
    ///
    /// # Example
    ///
    /// ```python
    /// {"name": "Library", "version": "1.0"}
    /// ```
    ///
    /// # Fix
    ///
    /// Write five numbers: `"version": "19.0.1.0.0"`.
    pub VERSION = Error "docs-version-scheme": "A version that is not five numbers.";

    /// Odoo shows the summary on the module's card in Apps. It is often all that an administrator
    /// reads before installing.
    ///
    /// # Example
    ///
    /// ```python
    /// {"name": "Library", "version": "19.0.1.0.0", "depends": ["base"]}
    /// ```
    ///
    /// # Fix
    ///
    /// Add one line: `"summary": "Lend books to members"`.
    pub SUMMARY = Warn "docs-manifest-summary": "No `summary` in the manifest.";

    /// Those who run a module need to know what an update changes. An entry is due for a bug fix,
    /// and for any change to a module that is past its version 1.0.0 or has a `HISTORY` file. A new
    /// module needs none. With a spec, only lines that the change has added count.
    ///
    /// # Example
    ///
    /// The manifest says this, and the module has no `readme/newsfragments/` and no `HISTORY`:
    ///
    /// ```python
    /// {"name": "Library", "version": "19.0.1.1.0"}
    /// ```
    ///
    /// # Fix
    ///
    /// Say what changed for users, in a new file such as `readme/newsfragments/+fines.feature`, or
    /// under the new version in `readme/HISTORY.md`.
    pub CHANGELOG = Error "docs-changelog-missing":
        "A bug fix, or a change to a released module, without an entry of its own.";

    /// At a release, towncrier sorts the news fragments into the changelog by the type in their
    /// names. It leaves out one whose type it does not know.
    ///
    /// # Example
    ///
    /// ```text
    /// readme/newsfragments/42.fix
    /// ```
    ///
    /// # Fix
    ///
    /// End the name in `feature`, `bugfix`, `doc`, `removal`, `misc`, `security` or `breaking`, as
    /// in `42.bugfix`.
    pub NEWS_TYPE = Warn "docs-changelog-type":
        "A news fragment of a type that towncrier does not know.";

    /// Odoo shows this file as the module's page in Apps. It is where an administrator looks for
    /// the manual.
    ///
    /// # Example
    ///
    /// ```text
    /// library/static/description/
    ///     icon.png
    /// ```
    ///
    /// # Fix
    ///
    /// Run `odoo_docs operation=build`, which makes the page from the fragments.
    pub NO_INDEX = Warn "docs-index-missing": "No `static/description/index.html`.";

    /// A page that was written for a white background may be unreadable in Odoo's dark mode. The
    /// check cannot see colours, so it takes the class `oe_dark` as the sign that someone has
    /// thought of this.
    ///
    /// # Example
    ///
    /// ```html
    /// <section class="oe_container" style="color: #222">
    ///     <h2>Library</h2>
    /// </section>
    /// ```
    ///
    /// # Fix
    ///
    /// Look at the page in dark mode, and give a section the class `oe_dark`. A page from
    /// `odoo_docs operation=build` has it.
    pub DARK = Warn "docs-index-dark-mode": "A page without `oe_dark`.";

    /// Without `alt`, a screen reader has nothing to say for the image, and nothing stands in its
    /// place when it does not load.
    ///
    /// # Example
    ///
    /// ```html
    /// <img src="loan.png">
    /// ```
    ///
    /// # Fix
    ///
    /// Say what it shows: `<img src="loan.png" alt="The form of a loan">`.
    pub INDEX_ALT = Warn "docs-index-alt": "An image on the page without `alt`.";

    /// Readers see `README.rst` and the page in Apps, not the fragments. The rule reports a
    /// generated file that a new build would change. It leaves alone one that was written or edited
    /// by hand.
    ///
    /// # Example
    ///
    /// After the last build, someone has added this line to `readme/USAGE.md`:
    ///
    /// ```markdown
    /// A late loan has a fine.
    /// ```
    ///
    /// # Fix
    ///
    /// Run `odoo_docs operation=build`.
    pub OUTDATED = Warn "docs-build-outdated": "A built file that is older than its fragments.";

    /// A diagram shows the next developer how the models belong together, faster than the code
    /// does. Wizards, abstract models and extensions of other models need none.
    ///
    /// # Example
    ///
    /// The module has this model, and `readme/CONTEXT.md` has no diagram:
    ///
    /// ```python
    /// class Loan(models.Model):
    ///     _name = "library.loan"
    ///
    ///     book_id = fields.Many2one("library.book", required=True)
    /// ```
    ///
    /// # Fix
    ///
    /// Add a `mermaid` block to `readme/CONTEXT.md`. `odoo_docs operation=scaffold` draws it if
    /// that file is new.
    ///
    /// ```text
    /// erDiagram
    ///     library_loan }o--|| library_book : book_id
    /// ```
    pub DIAGRAM = Warn "docs-erd-missing": "New models, and no Mermaid `erDiagram` in `CONTEXT`.";

    /// An xpath says where a view is changed, but not why. When a new version of Odoo moves that
    /// place, whoever repairs the xpath needs to know what it was for.
    ///
    /// # Example
    ///
    /// ```xml
    /// <xpath expr="//field[@name='email']" position="after">
    ///     <field name="loan_count"/>
    /// </xpath>
    /// ```
    ///
    /// # Fix
    ///
    /// Put a comment above it:
    ///
    /// ```xml
    /// <!-- The desk needs the open loans beside the contact details. -->
    /// ```
    pub XPATH = Warn "docs-xpath-uncommented":
        "An `<xpath>` with no comment on its line or the two above.";

    /// Odoo 14 to 16 have two engines for client templates, and `owl="1"` says which one a template
    /// is for. The rule looks at each `t-inherit` in a file under `static/` that uses one of Owl's
    /// directives, such as `t-on-click` or `t-slot`.
    ///
    /// # Example
    ///
    /// ```xml
    /// <t t-name="library.Navbar" t-inherit="web.NavBar" t-inherit-mode="extension">
    ///     <xpath expr="//nav" position="inside"><button t-on-click="openLoans"/></xpath>
    /// </t>
    /// ```
    ///
    /// # Fix
    ///
    /// Add `owl="1"` to the `<t>` that has the `t-inherit`.
    pub OWL = Warn "docs-owl-directive":
        "An inheriting client template without `owl=\"1\"`, in Odoo 14 to 16.";

    /// Buttons, other modules and RPC clients can all call a method whose name does not start with
    /// `_`, so it is part of the module's interface. A method that calls `super()` counts as an
    /// override, and is explained where it was first defined.
    ///
    /// # Example
    ///
    /// ```python
    /// class Loan(models.Model):
    ///     _name = "library.loan"
    ///
    ///     def action_return(self):
    ///         self.state = "returned"
    /// ```
    ///
    /// # Fix
    ///
    /// Say in a docstring what it does and returns. If only your own code calls it, start its name
    /// with `_`.
    pub DOCSTRING = Warn "docs-docstring-google":
        "A public method of a model, other than an override, without a docstring.";
}
