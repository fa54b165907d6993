//! The rules about the records in a module's data.

use crate::checks::rules;

rules! {
    /// An access right holds for every record of its model, unless a record rule narrows it. RPC
    /// reaches each model directly, so it does not matter that no menu shows it. The rule reports:
    ///
    /// - a right without a group, which holds for the public and for portal users too;
    /// - a right that lets employees, portal users or the public change users, groups, rules, views
    ///   or the like, with which they can become administrators;
    /// - a right that lets the public change records;
    /// - as a WARN, a right for portal users or the public that no record rule in the module
    ///   narrows.
    ///
    /// A right that only lets them read is a WARN at most.
    ///
    /// # Example
    ///
    /// ```csv
    /// id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink
    /// access_loan,loan,model_library_loan,,1,1,1,0
    /// ```
    ///
    /// # Fix
    ///
    /// Name a group. For portal users, add a record rule that keeps them to their own records.
    ///
    /// ```csv
    /// access_loan,loan,model_library_loan,base.group_user,1,1,1,0
    /// ```
    pub ACL = Error "acl-open":
        "Access rights for everyone, the public or portal users that no rule narrows, or write \
         access to Odoo's own security models.";

    /// Odoo joins the rules of a user's groups with "or". So one rule that is always true, or has
    /// no domain, undoes all the narrower ones, and each customer sees the records of all others.
    /// It is a WARN if the rule is only for reading.
    ///
    /// # Example
    ///
    /// ```xml
    /// <record id="loan_portal_rule" model="ir.rule">
    ///     <field name="model_id" ref="model_library_loan"/>
    ///     <field name="groups" eval="[(4, ref('base.group_portal'))]"/>
    ///     <field name="domain_force">[(1, '=', 1)]</field>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Keep the group to its own records:
    ///
    /// ```xml
    /// <field name="domain_force">[('partner_id', '=', user.partner_id.id)]</field>
    /// ```
    pub RULE = Error "rule-open":
        "A record rule that shows every record to the public or to portal users.";

    /// Each member of a group is also a member of the groups in its `implied_ids`. The rule reports
    /// data that gives an administrator's group to all employees, portal users or the public, or
    /// that makes portal users or the public employees or managers.
    ///
    /// # Example
    ///
    /// ```xml
    /// <record id="base.group_user" model="res.groups">
    ///     <field name="implied_ids" eval="[(4, ref('base.group_system'))]"/>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Give the group to chosen users. If everyone needs one thing that it allows, grant only that.
    pub GROUP = Error "group-escalation":
        "A group that makes all employees, portal users or the public administrators.";

    /// A `company_id` field does not keep companies apart by itself. Without a record rule, the
    /// users of one company can read and change the records of every other.
    ///
    /// # Example
    ///
    /// ```python
    /// class Loan(models.Model):
    ///     _name = "library.loan"
    ///
    ///     company_id = fields.Many2one("res.company")
    /// ```
    ///
    /// # Fix
    ///
    /// Add a rule without groups, which holds for everyone:
    ///
    /// ```xml
    /// <record id="loan_company_rule" model="ir.rule">
    ///     <field name="name">Loans of the user's companies</field>
    ///     <field name="model_id" ref="model_library_loan"/>
    ///     <field name="domain_force">[('company_id', 'in', company_ids + [False])]</field>
    /// </record>
    /// ```
    pub COMPANY = Warn "company-rule-missing":
        "A new model with `company_id` and no record rule on it.";

    /// Databases with demo data often end up on the internet, as test or staging servers. Anyone
    /// who has read the module can then log in. A file counts as demo data if `demo` is a word in
    /// its path.
    ///
    /// # Example
    ///
    /// In `demo/users.xml`:
    ///
    /// ```xml
    /// <record id="user_librarian" model="res.users">
    ///     <field name="login">librarian</field>
    ///     <field name="password">librarian</field>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Leave the password out. Whoever needs to log in as this user can set one.
    pub DEMO_PASSWORD = Warn "demo-user-password": "A password in demo data.";

    /// Production databases do not load demo data. A group, a right or a rule that is made there
    /// exists while you develop and test, and is missing where it matters.
    ///
    /// # Example
    ///
    /// In `demo/groups.xml`:
    ///
    /// ```xml
    /// <record id="group_librarian" model="res.groups">
    ///     <field name="name">Librarian</field>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Move the record to a file in `security/`, and list that under `data` in the manifest.
    pub DEMO_ACCESS = Warn "demo-access-declared":
        "Groups, rights or rules that are made in demo data, and so differ from production.";
}
