//! A Jupyter client for one kernel on loopback.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use jupyter_protocol::{ConnectionInfo, JupyterMessage, UnknownMessage};
use jupyter_zmq_client::{Connection, RawMessage};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use zeromq::{DealerSocket, Socket, SocketRecv, SubSocket};

use crate::PATIENCE;

const KEY: &str = "a key for tests";

/// Held from choosing ports until the kernel has bound them.
static PORTS: Mutex<()> = Mutex::const_new(());

pub struct Client {
    pub process: Child,
    pub connection: ConnectionInfo,
    pub shell: Connection<DealerSocket>,
    pub control: Connection<DealerSocket>,
    broadcasts: Connection<SubSocket>,
}

#[derive(Debug)]
pub struct Message {
    pub kind: String,
    pub parent: Value,
    pub content: Value,
}

impl Client {
    pub async fn start() -> Self {
        Self::through(Command::new(env!("CARGO_BIN_EXE_orthofit"))).await
    }

    /// Starts the kernel by adding its arguments to `command`.
    pub async fn through(mut command: Command) -> Self {
        let (choosing, file) = (PORTS.lock().await, tempfile::NamedTempFile::new().unwrap());
        let connection = free_ports();
        serde_json::to_writer(&file, &connection).unwrap();
        let process = command.arg("kernel").arg(file.path()).stderr(Stdio::null()).spawn().unwrap();
        until(|| TcpStream::connect(("127.0.0.1", connection.shell_port)).is_ok()).await;
        drop(choosing);
        let mut client = Self {
            shell: connect(&connection.shell_url(), KEY).await,
            control: connect(&connection.control_url(), KEY).await,
            broadcasts: connect(&connection.iopub_url(), KEY).await,
            process,
            connection,
        };
        client.subscribe().await;
        client
    }

    /// A subscription takes effect at an unknown moment, so this asks until it hears something.
    async fn subscribe(&mut self) {
        self.broadcasts.socket.subscribe("").await.unwrap();
        loop {
            self.ask("kernel_info_request", json!({})).await;
            if timeout(Duration::from_millis(50), receive(&mut self.broadcasts)).await.is_ok() {
                return;
            }
        }
    }

    /// Sends a request on the shell channel, and gives its reply's content.
    pub async fn ask(&mut self, kind: &str, content: Value) -> Value {
        ask(&mut self.shell, kind, content).await
    }

    /// Sends a cell, and gives the request's identifier.
    pub async fn submit(&mut self, code: &str) -> String {
        send(&mut self.shell, "execute_request", json!({ "code": code })).await
    }

    /// The reply to a request, and all that it broadcasts between `busy` and `idle`.
    pub async fn finish(&mut self, id: &str) -> (Value, Vec<Message>) {
        let reply = receive(&mut self.shell).await;
        assert_eq!(reply.parent, id);
        let mut messages = Vec::new();
        loop {
            let message = self.broadcast(id).await;
            match message.content["execution_state"].as_str() {
                Some("idle") => return (reply.content, messages),
                Some(_) => assert!(messages.is_empty(), "`busy` comes first"),
                None => messages.push(message),
            }
        }
    }

    pub async fn execute(&mut self, code: &str) -> (Value, Vec<Message>) {
        let id = self.submit(code).await;
        self.finish(&id).await
    }

    /// What a cell gives as its result, in plain text.
    pub async fn result(&mut self, code: &str) -> Value {
        let (_, messages) = self.execute(code).await;
        messages.last().unwrap().content["data"]["text/plain"].clone()
    }

    /// Waits for the request to broadcast a message of this kind.
    pub async fn wait_for(&mut self, id: &str, kind: &str) -> Value {
        loop {
            let message = self.broadcast(id).await;
            if message.kind == kind {
                return message.content;
            }
        }
    }

    async fn broadcast(&mut self, id: &str) -> Message {
        loop {
            let message = receive(&mut self.broadcasts).await;
            if message.parent == id {
                return message;
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn free_ports() -> ConnectionInfo {
    let mut file = json!({ "ip": "127.0.0.1", "transport": "tcp", "key": KEY, "signature_scheme": "hmac-sha256" });
    let _held = ["shell", "iopub", "stdin", "control", "hb"].map(|name| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        file[format!("{name}_port")] = listener.local_addr().unwrap().port().into();
        listener
    });
    serde_json::from_value(file).unwrap()
}

pub async fn until(holds: impl Fn() -> bool) {
    let poll = async {
        while !holds() {
            sleep(Duration::from_millis(5)).await;
        }
    };
    timeout(PATIENCE, poll).await.expect("it never happened");
}

pub async fn connect<S: Socket>(url: &str, key: &str) -> Connection<S> {
    let mut socket = S::new();
    socket.connect(url).await.unwrap();
    Connection::new(socket, key, "tests")
}

pub async fn send(channel: &mut Connection<DealerSocket>, kind: &str, content: Value) -> String {
    let message = JupyterMessage::new(UnknownMessage { msg_type: kind.into(), content }, None);
    let id = message.header.msg_id.clone();
    channel.send(message).await.unwrap();
    id
}

pub async fn ask(channel: &mut Connection<DealerSocket>, kind: &str, content: Value) -> Value {
    let id = send(channel, kind, content).await;
    let reply = receive(channel).await;
    assert_eq!((reply.parent, reply.kind), (id.into(), kind.replace("request", "reply")));
    reply.content
}

/// The next message, whose signature must be right.
async fn receive(channel: &mut Connection<impl SocketRecv>) -> Message {
    let frames = timeout(PATIENCE, channel.socket.recv()).await.expect("no message came").unwrap();
    let parts = RawMessage::from_multipart(frames, &channel.mac).unwrap().jparts;
    let [header, parent, _, content]: [Value; 4] =
        std::array::from_fn(|index| serde_json::from_slice(&parts[index]).unwrap());
    let kind = header["msg_type"].as_str().unwrap().into();
    Message { kind, parent: parent["msg_id"].clone(), content }
}
