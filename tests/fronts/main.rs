//! The front ends: what they share, evcxr's display, and the real binary as REPL and as kernel.

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod client;
mod editing;
mod embedding;
#[cfg(feature = "cli")]
mod install;
#[cfg(feature = "cli")]
mod kernel;
#[cfg(all(unix, feature = "cli"))]
mod repl;
#[cfg(all(unix, feature = "cli"))]
mod terminal;

/// How long a test waits for the binary before it gives up. Only a failure takes this long.
#[cfg(feature = "cli")]
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

#[cfg(feature = "cli")]
#[track_caller]
fn exit_status(child: &mut std::process::Child) -> std::process::ExitStatus {
    let started = std::time::Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("the process did not end");
}
