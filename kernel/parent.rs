//! Noticing that the Jupyter that started the kernel has died.

/// Ends when the launcher does, or never for a kernel that was started to stand alone.
pub fn death() -> impl Future<Output = ()> {
    let launcher = std::env::var("JPY_PARENT_PID").ok().and_then(|text| text.parse().ok());
    let has_died = launcher.map(watch);
    async move {
        let Some(has_died) = has_died else { return std::future::pending().await };
        while !has_died() {
            tokio::time::sleep(std::time::Duration::from_millis(250)).await;
        }
    }
}

/// An orphan gets another parent: process 1 if it was one from the start.
#[cfg(unix)]
fn watch(launcher: u32) -> impl Fn() -> bool {
    use std::os::unix::process::parent_id;
    let first = parent_id();
    move || parent_id() != first || (first == 1 && launcher != 1)
}

/// On Windows the variable holds an inherited handle, which is signalled when its process ends.
#[cfg(windows)]
fn watch(launcher: usize) -> impl Fn() -> bool {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        // With no time to wait it only reads, and a number that is no handle gives an error code.
        safe fn WaitForSingleObject(handle: usize, milliseconds: u32) -> u32;
    }
    move || WaitForSingleObject(launcher, 0) == 0
}
