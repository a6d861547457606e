//! Stopping long work, and seeing how far it has come.
//!
//! A caller runs work under a [`Monitor`] and keeps a clone, through which another thread can
//! cancel the work or read its progress. The work itself calls [`checkpoint`], or starts a
//! [`Task`], which worker threads can share.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::{Error, Result};

thread_local! {
    static CURRENT: RefCell<Monitor> = RefCell::default();
}

/// A handle on running work. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    outermost: Mutex<Weak<Counter>>,
}

#[derive(Debug)]
struct Counter {
    label: &'static str,
    done: AtomicU64,
    total: u64,
}

/// How far the outermost running [`Task`] has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// What is being done, such as "simulating".
    pub label: &'static str,
    /// The share that is done, from 0 to 1.
    pub fraction: f64,
}

impl Monitor {
    /// The monitor that this thread's work runs under.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Runs `work` on this thread under this monitor.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Monitor);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.clone());
            }
        }
        let _restore = Restore(CURRENT.replace(self.clone()));
        work()
    }

    /// Asks the work to end with [`Error::Interrupted`]. The request stands until [`Self::resume`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Withdraws a request to stop, before new work starts.
    pub fn resume(&self) {
        self.0.cancelled.store(false, Relaxed);
    }

    /// Fails if the work has been cancelled.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        Ok(())
    }

    /// The progress of the outermost running task, if there is one.
    pub fn progress(&self) -> Option<Progress> {
        let counter = self.outermost().upgrade()?;
        let fraction = counter.done.load(Relaxed) as f64 / counter.total.max(1) as f64;
        Some(Progress { label: counter.label, fraction: fraction.min(1.0) })
    }

    fn outermost(&self) -> MutexGuard<'_, Weak<Counter>> {
        let guard = self.0.outermost.lock();
        guard.unwrap_or_else(PoisonError::into_inner)
    }
}

/// Fails if this thread's work has been cancelled. Worker threads use a shared [`Task`] instead.
pub fn checkpoint() -> Result<()> {
    CURRENT.with_borrow(Monitor::check)
}

/// Runs work that cannot poll, such as a library's factorisation, on a thread of its own. An
/// interrupt returns at once, and leaves the thread to finish unheeded.
pub fn detached<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::spawn(move || drop(sender.send(work())));
    loop {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => checkpoint()?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

/// A piece of work of known length, which reports progress until it is dropped.
#[derive(Debug)]
pub struct Task {
    monitor: Monitor,
    counter: Arc<Counter>,
}

impl Task {
    /// Starts `total` steps of work under this thread's monitor.
    pub fn start(label: &'static str, total: usize) -> Self {
        let monitor = Monitor::current();
        let counter = Arc::new(Counter { label, done: AtomicU64::new(0), total: total as u64 });
        let mut outermost = monitor.outermost();
        if outermost.strong_count() == 0 {
            *outermost = Arc::downgrade(&counter);
        }
        drop(outermost);
        Self { monitor, counter }
    }

    /// Records finished steps, from any thread, and fails if the work has been cancelled.
    pub fn advance(&self, steps: usize) -> Result<()> {
        self.counter.done.fetch_add(steps as u64, Relaxed);
        self.monitor.check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_only_the_watched_work() {
        let monitor = Monitor::default();
        monitor.cancel();
        assert!(matches!(monitor.watch(checkpoint), Err(Error::Interrupted)));
        assert!(checkpoint().is_ok());
    }

    #[test]
    fn the_outermost_task_gives_the_progress() {
        let monitor = Monitor::default();
        monitor.watch(|| {
            let outer = Task::start("outer", 4);
            outer.advance(1).unwrap();
            Task::start("inner", 2).advance(2).unwrap();
            let progress = monitor.progress().unwrap();
            assert_eq!((progress.label, progress.fraction), ("outer", 0.25));
        });
        assert_eq!(monitor.progress(), None);
    }
}
