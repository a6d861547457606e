//! Writing a file as the shell's `>` does, but so that a failure leaves the old one whole.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::numerics::monitor::detached;

/// The drafts that are being written.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes a draft beside `path`, and puts it in its place only when `write` has succeeded. What a
/// new file cannot stand in for, such as a pipe, is written to once the contents are ready.
pub fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let old = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    if let Some(old) = old.as_ref().filter(|old| old.is_file()) {
        if old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is write-protected").into());
        }
        // A rename asks only for the right to change the folder.
        File::options().write(true).open(path)?;
    }
    let target = link_target(path)?;
    let Some(draft) = draft(&target, old.as_ref())? else {
        let (path, mut bytes) = (path.to_owned(), Vec::new());
        write(&mut bytes)?;
        // A pipe waits for its reader, and Ctrl-C must end the wait.
        return Ok(detached(|| fs::write(path, bytes)).map_err(io::Error::other)??);
    };
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.into_inner().map_err(io::Error::from)?.sync_all()?;
    draft.persist(target).map_err(io::Error::from)?;
    Ok(())
}

/// The one of the `known` paths that is a hard link to the file at `path`.
pub(crate) fn linked<'a>(
    mut known: impl Iterator<Item = &'a PathBuf>,
    path: &Path,
) -> Option<&'a PathBuf> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let own = path.metadata().ok().filter(|own| own.nlink() > 1)?;
        let is_same = |other: Metadata| (other.dev(), other.ino()) == (own.dev(), own.ino());
        known.find(|known| known.metadata().is_ok_and(is_same))
    }
    #[cfg(not(unix))]
    known.find(|known| *known == path)
}

/// Deletes every draft, and lets no other begin while `end` ends the process.
pub fn abandon(end: impl FnOnce()) {
    let drafts = drafts();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    end();
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where links lead, even if nothing is there yet. The system has already refused a loop of them.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    while let Ok(next) = path.read_link() {
        path = path.with_file_name(next);
    }
    Ok(path)
}

/// An empty file beside `target`, unless none can take the place of the `old` one.
fn draft(target: &Path, old: Option<&Metadata>) -> io::Result<Option<NamedTempFile>> {
    if old.is_some_and(|old| !old.is_file()) {
        return Ok(None);
    }
    let (mut drafts, folder) = (drafts(), target.parent().unwrap_or(target));
    // Unlike tempfile's own private mode, this gives the permissions of any new file.
    let draft = match tempfile::Builder::new().make_in(folder, |name| File::create_new(name)) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(None),
        draft => draft?,
    };
    drafts.retain(|draft| draft.exists());
    drafts.push(draft.path().into());
    let Some(old) = old else { return Ok(Some(draft)) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).is_err() {
            return Ok(None);
        }
    }
    draft.as_file().set_permissions(old.permissions())?;
    Ok(Some(draft))
}
