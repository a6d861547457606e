//! The Jupyter kernel, which speaks version 5.3 of the messaging protocol.
//!
//! Two threads share the work. This one serves the sockets, so that the heartbeat, interrupts and
//! output flow while a cell runs. The other owns the session, and answers requests in order.

mod cell;
mod editing;
mod history;
pub mod install;
mod message;
mod parent;
mod shell;
mod sockets;

use std::error::Error;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use jupyter_protocol::ConnectionInfo;
use orthofit::session::Meter;
use orthofit::{Diagnostic, Session};
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use cell::RunningCell;
use shell::Shell;

/// How long a cancelled cell may take to tidy up, and the last messages to leave.
const GRACE: Duration = Duration::from_millis(500);
const LINGER: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Arguments {
    /// The file in which Jupyter names the ports and the key
    connection_file: PathBuf,
    /// Front ends such as `jupyter run` pass on arguments of their own.
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    _ignored: Vec<String>,
}

/// Serves one session until Jupyter shuts it down or dies.
pub fn run(Arguments { connection_file: file, .. }: Arguments) -> Result<(), Diagnostic> {
    let start = || -> Result<(), Box<dyn Error>> {
        let connection = serde_json::from_slice(&std::fs::read(&file)?)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(serve(&connection))
    };
    start().map_err(|error| {
        Diagnostic::new(format!("cannot start the kernel from {}: {error}", file.display()))
    })
}

async fn serve(connection: &ConnectionInfo) -> Result<(), Box<dyn Error>> {
    let (session, parent_death) = (Session::interactive(), parent::death());
    let cell = RunningCell::new(session.monitor());
    // Some front ends interrupt by signal, whatever the kernelspec asks for.
    let interrupted = cell.clone();
    ctrlc::set_handler(move || interrupted.interrupt())?;
    let mut requests = sockets::bind(connection).await?;
    let (queue, queued) = mpsc::channel();
    let (has_ended, ended) = oneshot::channel();
    let shell = Shell::new(session, cell.clone(), queued);
    std::thread::Builder::new().spawn(move || {
        shell.serve();
        has_ended.send(())
    })?;

    let mut ticks = interval(Meter::PERIOD);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    tokio::pin!(parent_death, ended);
    loop {
        tokio::select! {
            Some(request) = requests.recv() => match request.kind() {
                "shutdown_request" => {
                    request.answer(json!({ "restart": request.flag("restart", false) }));
                    break;
                }
                "interrupt_request" => {
                    cell.interrupt();
                    request.answer(json!({}));
                }
                "kernel_info_request" if request.is_control() => request.answer(kernel_info()),
                _ => queue.send(request)?,
            },
            _ = ticks.tick() => cell.tick(),
            () = &mut parent_death => break,
            _ = &mut ended => return Err("the session ended on an internal error".into()),
        }
    }
    cell.close();
    drop(queue);
    let _ = timeout(GRACE, ended).await;
    sleep(LINGER).await;
    Ok(())
}

fn kernel_info() -> Value {
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    json!({
        "protocol_version": "5.3",
        "implementation": "orthofit",
        "implementation_version": VERSION,
        "language_info": language_info(),
        "banner": format!("orthofit {VERSION}: polynomial least squares under noise. Type `help` to begin."),
        "help_links": [],
        "debugger": false,
    })
}

/// The language, as a notebook's metadata describes it. Julia's colouring suits it best.
pub fn language_info() -> Value {
    json!({
        "name": "orthofit",
        "version": env!("CARGO_PKG_VERSION"),
        "mimetype": "text/x-julia",
        "file_extension": ".ofit",
        "codemirror_mode": "julia",
        "pygments_lexer": "julia",
    })
}
