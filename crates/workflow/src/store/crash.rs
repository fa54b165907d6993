//! Lets the tests end the process between any two durable steps.

/// With the `faults` feature, ends the process when it gets here for the nth time. The variable
/// `ODOO_SDD_CRASH_AT` gives n.
pub fn point() {
    #[cfg(feature = "faults")]
    {
        use std::sync::atomic::{AtomicUsize, Ordering};
        static REACHED: AtomicUsize = AtomicUsize::new(0);
        let reached = REACHED.fetch_add(1, Ordering::SeqCst) + 1;
        if std::env::var("ODOO_SDD_CRASH_AT").is_ok_and(|at| at == reached.to_string()) {
            std::process::abort();
        }
    }
}
