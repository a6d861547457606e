//! Writing a file so that a failure leaves the old one whole.

use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes beside `path`, and puts the result in its place only when `write` has succeeded.
pub fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    // A link keeps pointing at the file that it named.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Unlike tempfile's own private mode, this gives the permissions of any new file.
    let draft = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path).map_err(io::Error::from)?;
    Ok(())
}
