//! A request, and the ways to respond to it.
//!
//! Contents stay JSON. jupyter-protocol's types refuse requests that leave out optional fields, as
//! Jupyter's own client does, and a refused request would never be answered.

use chrono::SubsecRound;
use jupyter_protocol::{JupyterMessage, UnknownMessage};
use jupyter_zmq_client::RawMessage;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

/// The queue of one socket.
pub type Outbox = UnboundedSender<JupyterMessage>;

/// Where the responses to one socket's requests go.
#[derive(Clone)]
pub struct Route {
    pub replies: Outbox,
    pub broadcasts: Outbox,
    pub is_control: bool,
}

#[derive(Clone)]
pub struct Request {
    pub content: Value,
    /// The header and the sender's address.
    envelope: JupyterMessage,
    route: Route,
}

impl Request {
    /// Reads a message whose signature has been checked.
    pub fn parse(raw: RawMessage, route: Route) -> serde_json::Result<Self> {
        let envelope = JupyterMessage {
            header: serde_json::from_slice(&raw.jparts[0])?,
            zmq_identities: raw.zmq_identities,
            ..JupyterMessage::new(UnknownMessage::default(), None)
        };
        Ok(Self { content: serde_json::from_slice(&raw.jparts[3])?, envelope, route })
    }

    pub fn kind(&self) -> &str {
        &self.envelope.header.msg_type
    }

    pub fn id(&self) -> &str {
        &self.envelope.header.msg_id
    }

    pub fn is_control(&self) -> bool {
        self.route.is_control
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.content[name].as_bool().unwrap_or(default)
    }

    /// Tells every client, as a consequence of this request.
    pub fn publish(&self, kind: &str, content: Value) {
        let topic = vec![kind.to_owned().into()];
        // A queue is closed only when the kernel is ending.
        let _ = self.route.broadcasts.send(self.response(kind, content).with_zmq_identities(topic));
    }

    /// Replies to the sender, with the status `ok` unless `content` has another.
    pub fn reply(&self, mut content: Value) {
        if content["status"].is_null() {
            content["status"] = "ok".into();
        }
        let kind = self.kind().replace("_request", "_reply");
        let _ = self.route.replies.send(self.response(&kind, content));
    }

    /// Does `work` between the `busy` and the `idle` that must frame every request.
    pub fn while_busy(&self, work: impl FnOnce()) {
        self.publish("status", json!({ "execution_state": "busy" }));
        work();
        self.publish("status", json!({ "execution_state": "idle" }));
    }

    /// Handles a request that needs only a reply.
    pub fn answer(&self, content: Value) {
        self.while_busy(|| self.reply(content));
    }

    fn response(&self, kind: &str, content: Value) -> JupyterMessage {
        let content = UnknownMessage { msg_type: kind.into(), content };
        let mut message = JupyterMessage::new(content, Some(&self.envelope));
        message.header.username = "orthofit".into();
        // Jupyter's client does not take a date with more digits for one.
        message.header.date = message.header.date.trunc_subsecs(6);
        message
    }
}

/// The content of a reply that reports an error.
pub fn failure(name: &str, message: &str, traceback: &str) -> Value {
    let traceback: Vec<_> = traceback.lines().collect();
    json!({ "status": "error", "ename": name, "evalue": message, "traceback": traceback })
}

/// The reply to a request that lacks a field.
pub fn refusal(field: &str) -> Value {
    let message = format!("the request has no valid `{field}`");
    failure("BadRequest", &message, &message)
}
