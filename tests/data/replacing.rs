//! What saving does to whatever is already at the path.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;

use orthofit::files::replace;

fn write(path: &Path) -> io::Result<()> {
    replace(path, |file| file.write_all(b"new"))
}

#[test]
fn a_write_protected_file_is_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
    assert!(write(file.path()).unwrap_err().to_string().contains("write-protected"));
    assert_eq!(fs::read(&file).unwrap(), b"old");
}

#[test]
fn links_are_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target, twin, circle] =
        ["link", "target", "twin", "circle"].map(|name| folder.path().join(name));
    symlink("target", &link).unwrap();
    write(&link).unwrap();
    assert!(link.is_symlink() && fs::read(&target).unwrap() == b"new");

    fs::write(&target, "older").unwrap();
    fs::hard_link(&target, &twin).unwrap();
    write(&target).unwrap();
    assert_eq!(fs::read(twin).unwrap(), b"new");

    symlink("circle", &circle).unwrap();
    assert!(write(&circle).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn a_pipe_stays_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        || fs::read(pipe).unwrap()
    });
    write(&pipe).unwrap();
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), b"new");
}
