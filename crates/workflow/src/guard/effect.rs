/// What a call of one of the plugin's own tools would change. Each tool declares it for each of
/// its operations, and the policy goes by nothing else. A text names the change for the log.
///
/// While `stop.md` is there, every effect but [`Effect::Stops`] is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It leaves the project's source and Odoo's data as they are. It may write the plugin's own
    /// files, such as a spec's state or a report.
    Nothing,
    /// It records that the run has stopped.
    Stops,
    /// It takes changes back. That must stay possible after a spec has ended, so the tool asks the
    /// person where no spec covers it.
    TakesBack,
    /// It writes source. That needs an approved spec in a writing phase, or a waiver.
    Source(String),
    /// It changes Odoo. That also needs a checkpoint, and no batch may be running.
    Odoo(String),
    /// It is a call of `odoo_execute`. That is like [`Effect::Odoo`], but a denial also names what
    /// the tool itself would refuse next.
    Call(DirectCall),
    /// It changes Odoo, and the tool shows each change to the person first. That needs no spec and
    /// no checkpoint, but no batch may be running.
    Asked(String),
    /// It sends a batch. That is like [`Effect::Odoo`], but the tool itself answers that another
    /// batch is running.
    Batch(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirectCall {
    pub model: String,
    pub method: String,
    /// Whether the model must be in `executeAllowlist`.
    pub needs_allowlist: bool,
    pub is_confirmed: bool,
}
