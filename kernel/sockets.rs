//! The five ZeroMQ sockets. Each direction has a task, so a stalled client holds up nothing else.

use std::error::Error;
use std::io::{self, Write};

use jupyter_protocol::{ConnectionInfo, JupyterMessage, KernelInfoRequest};
use jupyter_zmq_client::{self as client, Connection, RawMessage};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use zeromq::{RepSocket, RouterRecvHalf, RouterSocket, SocketRecv, SocketSend};

use super::message::{Outbox, Request, Route};

/// Binds what `connection` names, and gives the well-signed requests that arrive.
pub async fn bind(
    connection: &ConnectionInfo,
) -> Result<UnboundedReceiver<Request>, Box<dyn Error>> {
    if !connection.key.is_empty() && connection.signature_scheme != "hmac-sha256" {
        let scheme = &connection.signature_scheme;
        return Err(
            format!("its signature scheme is {scheme}, and only hmac-sha256 is known").into()
        );
    }
    // A message with no parent gets a new session identifier, which is all that is wanted of it.
    let session = JupyterMessage::new(KernelInfoRequest {}, None).header.session;
    // Output is bound first, so that a client can listen before it asks.
    let broadcasts = outbox(client::create_kernel_iopub_connection(connection, &session).await?);
    let (inbox, requests) = unbounded_channel();
    let serve = |socket: Connection<RouterSocket>, is_control| {
        let (sending, receiving) = socket.split();
        let route = Route { replies: outbox(sending), broadcasts: broadcasts.clone(), is_control };
        tokio::spawn(receive(receiving, route, inbox.clone()));
    };
    tokio::spawn(echo(client::create_kernel_heartbeat_connection(connection).await?.socket));
    let mut stdin = client::create_kernel_stdin_connection(connection, &session).await?.socket;
    // The language reads no input, so nothing that comes here is an answer.
    tokio::spawn(async move { while stdin.recv().await.is_ok() {} });
    serve(client::create_kernel_control_connection(connection, &session).await?, true);
    serve(client::create_kernel_shell_connection(connection, &session).await?, false);
    Ok(requests)
}

fn outbox(mut socket: Connection<impl SocketSend + Send + 'static>) -> Outbox {
    let (outbox, mut messages) = unbounded_channel();
    tokio::spawn(async move {
        while let Some(message) = messages.recv().await {
            if let Err(error) = socket.send(message).await {
                log("could not send a message", &error);
            }
        }
    });
    outbox
}

async fn receive(
    mut socket: Connection<RouterRecvHalf>,
    route: Route,
    inbox: UnboundedSender<Request>,
) {
    while let Ok(frames) = socket.socket.recv().await {
        match RawMessage::from_multipart(frames, &socket.mac)
            .map(|raw| Request::parse(raw, route.clone()))
        {
            Ok(Ok(request)) => drop(inbox.send(request)),
            Ok(Err(error)) => log("ignored a malformed message", &error),
            Err(error) => log("ignored a message that is not rightly signed", &error),
        }
    }
}

async fn echo(mut heartbeat: RepSocket) {
    loop {
        if let Ok(ping) = heartbeat.recv().await {
            let _ = heartbeat.send(ping).await;
        }
    }
}

/// Standard error is Jupyter's log. It may have been closed.
fn log(what: &str, error: &dyn Error) {
    let _ = writeln!(io::stderr(), "orthofit kernel: {what}: {error}");
}
