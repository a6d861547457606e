//! Keeping a result that is computed at its first use.

use std::sync::OnceLock;

/// What `cell` holds, computed if need be. A failure is not kept, since it may be an interrupt.
pub(crate) fn cached<T, E>(
    cell: &OnceLock<T>,
    compute: impl FnOnce() -> Result<T, E>,
) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
