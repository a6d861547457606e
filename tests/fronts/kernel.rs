//! The kernel, as a Jupyter client meets it.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};
use zeromq::{DealerSocket, ReqSocket, SocketRecv, SocketSend, ZmqMessage};

use crate::client::{Client, Message, ask, connect, send};

fn kinds(messages: &[Message]) -> Vec<&str> {
    messages.iter().map(|message| message.kind.as_str()).collect()
}

fn streamed(messages: &[Message]) -> String {
    messages.iter().filter_map(|message| message.content["text"].as_str()).collect()
}

#[tokio::test]
async fn outputs_come_in_order_and_in_their_forms() {
    let mut client = Client::start().await;
    let (reply, messages) = client.execute("print 1; [[1, 2], [3, 4]]; plot sin(x); 6*7").await;
    assert_eq!((&reply["status"], &reply["execution_count"]), (&json!("ok"), &json!(1)));
    assert_eq!(
        kinds(&messages),
        ["execute_input", "stream", "display_data", "display_data", "execute_result"]
    );
    let form = |index: usize, kind: &str| messages[index].content["data"][kind].as_str().unwrap();
    assert_eq!(messages[1].content, json!({ "name": "stdout", "text": "1\n" }));
    assert!(form(2, "text/html").contains("<table") && form(2, "text/plain").contains('4'));
    assert!(
        form(3, "image/png").starts_with("iVBORw0KGgo") && form(3, "text/plain").contains("sin")
    );
    assert_eq!(form(4, "text/plain"), "42");
}

#[tokio::test]
async fn errors_limits_and_quit_keep_the_session() {
    let mut client = Client::start().await;
    let (reply, messages) = client.execute("a = 3; f(n) = f(n + 1)\nunheard_of").await;
    assert_eq!(
        (&reply["status"], &reply["evalue"]),
        (&json!("error"), &json!("unknown name `unheard_of`"))
    );
    assert_eq!(messages[1].content["traceback"], reply["traceback"]);
    assert!(reply["traceback"].to_string().contains("In[1]:2:1"));
    for code in ["f(1)", "zeros(1e12)", &"[".repeat(20_000)] {
        assert_eq!(client.execute(code).await.0["status"], "error");
    }
    let (reply, _) = client.execute("quit; a = 4").await;
    assert_eq!(
        (&reply["status"], &reply["payload"][0]["source"]),
        (&json!("ok"), &json!("ask_exit"))
    );
    assert_eq!(client.result("a").await, "3");
}

#[tokio::test]
async fn silent_and_unstored_cells_leave_no_trace() {
    let mut client = Client::start().await;
    let silent = json!({ "code": "a = 2; print a; a", "silent": true, "user_expressions": { "twice": "2*a", "bad": "b" } });
    let id = send(&mut client.shell, "execute_request", silent).await;
    let (reply, messages) = client.finish(&id).await;
    assert!(messages.is_empty(), "{messages:?}");
    assert_eq!(reply["user_expressions"]["twice"]["data"]["text/plain"], "4");
    assert_eq!(reply["user_expressions"]["bad"]["status"], "error");
    client.ask("execute_request", json!({ "code": "a", "store_history": false })).await;
    assert_eq!(client.execute("a + 1").await.0["execution_count"], 1);
    let found = client
        .ask(
            "history_request",
            json!({ "hist_access_type": "search", "pattern": "a*", "output": true }),
        )
        .await;
    assert_eq!(found["history"], json!([[1, 1, ["a + 1", "3"]]]));
}

#[tokio::test]
async fn a_failure_aborts_the_waiting_cells_unless_told_not_to() {
    let mut client = Client::start().await;
    for (stops, status, value) in [(true, "aborted", "1"), (false, "ok", "2")] {
        let failing = json!({ "code": "a = 1; while true { }", "stop_on_error": stops });
        let first = send(&mut client.shell, "execute_request", failing).await;
        let second = client.submit("a = 2").await;
        client.wait_for(&first, "display_data").await;
        ask(&mut client.control, "interrupt_request", json!({})).await;
        assert_eq!(client.finish(&first).await.0["status"], "error");
        assert_eq!(client.finish(&second).await.0["status"], status);
        assert_eq!(client.result("a").await, value);
    }
}

#[tokio::test]
async fn a_busy_kernel_streams_beats_shows_progress_and_can_be_interrupted() {
    let mut client = Client::start().await;
    let id = client.submit("a = 5; print a; while true { a = a + 1 }").await;
    assert_eq!(client.wait_for(&id, "stream").await["text"], "5\n");

    let mut heart = connect::<ReqSocket>(&client.connection.hb_url(), "").await.socket;
    heart.send("are you there?".into()).await.unwrap();
    assert_eq!(heart.recv().await.unwrap().into_vec(), ["are you there?"]);
    assert_eq!(ask(&mut client.control, "kernel_info_request", json!({})).await["status"], "ok");

    let place = client.wait_for(&id, "display_data").await["transient"].clone();
    assert_eq!(client.wait_for(&id, "update_display_data").await["transient"], place);
    ask(&mut client.control, "interrupt_request", json!({})).await;
    let (reply, messages) = client.finish(&id).await;
    assert_eq!(reply["ename"], "Interrupted");
    let last = messages.iter().rfind(|message| message.content["transient"] == place).unwrap();
    assert_eq!(last.content["data"], json!({ "text/plain": "" }));
    assert_eq!(client.result("a").await, "5");
}

#[tokio::test]
async fn an_interrupt_reaches_a_cell_that_is_just_starting_and_no_later_one() {
    let mut client = Client::start().await;
    for _ in 0..5 {
        let id = client.submit("while true { }").await;
        client.wait_for(&id, "status").await;
        ask(&mut client.control, "interrupt_request", json!({})).await;
        assert_eq!(client.finish(&id).await.0["ename"], "Interrupted");
    }
    ask(&mut client.control, "interrupt_request", json!({})).await;
    assert_eq!(client.result("sum(1 for k in 1..1e5)").await, "100000");
}

#[tokio::test]
async fn a_flood_arrives_whole_in_few_messages() {
    let mut client = Client::start().await;
    let (_, messages) = client.execute("for k in 1..50000 { print k }").await;
    assert_eq!(streamed(&messages), (1..=50_000).map(|k| format!("{k}\n")).collect::<String>());
    assert!(messages.len() < 1000);

    let (_, messages) = client.execute("for k in 1..20000 { k }").await;
    assert!(messages.len() < 2000 && streamed(&messages).ends_with("19999\n20000\n"));
}

#[tokio::test]
async fn text_beyond_the_limit_is_counted() {
    let mut client = Client::start().await;
    let mebibyte = "s = \"a\"; for k in 1..20 { s = f\"{s}{s}\" }";
    let (_, messages) = client.execute(&format!("{mebibyte}; for k in 1..40 {{ print s }}")).await;
    let text = streamed(&messages);
    assert_eq!(text.lines().count(), 31 + 1);
    assert!(text.lines().last().unwrap().starts_with("warning: 9 more lines not shown"));
}

#[tokio::test]
async fn cursors_count_code_points_and_inspection_runs_nothing() {
    let mut client = Client::start().await;
    let found =
        client.ask("complete_request", json!({ "code": "𝑥 = ampl + 1", "cursor_pos": 8 })).await;
    assert_eq!(
        [&found["matches"], &found["cursor_start"], &found["cursor_end"]],
        [&json!(["amplification"]), &json!(4), &json!(8)]
    );

    client.execute("forever(t) = { while true { }; t }").await;
    let help = client
        .ask("inspect_request", json!({ "code": "𝑥 = forever(1).w", "cursor_pos": 13 }))
        .await;
    assert!(help["data"]["text/plain"].as_str().unwrap().contains("while true"));
    let none =
        client.ask("inspect_request", json!({ "code": "forever(1).w", "cursor_pos": 999 })).await;
    assert_eq!((&none["found"], &none["data"]), (&json!(false), &json!({})));
}

#[tokio::test]
async fn nothing_runs_without_the_right_signature() {
    let mut client = Client::start().await;
    client.execute("a = 1").await;
    let key = client.shell.mac.clone();
    for wrong in ["another key", ""] {
        // The same socket keeps these ahead of the question below.
        client.shell.mac = connect::<DealerSocket>(&client.connection.shell_url(), wrong).await.mac;
        client.submit("a = 2").await;
        send(&mut client.shell, "shutdown_request", json!({})).await;
    }
    client.shell.mac = key;
    assert_eq!(client.result("a").await, "1");
}

#[tokio::test]
async fn malformed_messages_do_no_harm() {
    let mut client = Client::start().await;
    let ports = &client.connection;
    for port in
        [ports.shell_port, ports.control_port, ports.iopub_port, ports.stdin_port, ports.hb_port]
    {
        let _ = TcpStream::connect(("127.0.0.1", port)).unwrap().write_all(&[b'?'; 200]);
    }
    for frames in [
        &["stray"][..],
        &["<IDS|MSG>"],
        &["<IDS|MSG>", "00", "{}"],
        &["<IDS|MSG>", "zz", "{", "", "", ""],
    ] {
        let mut message = ZmqMessage::from(frames[0]);
        frames[1..].iter().for_each(|&frame| message.push_back(frame.into()));
        client.control.socket.send(message.clone()).await.unwrap();
        client.shell.socket.send(message).await.unwrap();
    }
    send(&mut client.shell, "unheard_of_request", json!({})).await;
    for kind in ["execute_request", "complete_request", "history_request"] {
        assert_eq!(client.ask(kind, json!({ "code": 7 })).await["status"], "error");
    }
    let id =
        send(&mut client.shell, "comm_open", json!({ "comm_id": "c", "target_name": "t" })).await;
    assert_eq!(client.wait_for(&id, "comm_close").await["comm_id"], "c");
    assert_eq!(ask(&mut client.control, "interrupt_request", json!({})).await["status"], "ok");
    assert_eq!(client.result("1 + 1").await, "2");
}

#[tokio::test]
async fn shutdown_ends_a_busy_kernel() {
    for restart in [false, true] {
        let mut client = Client::start().await;
        let id = client.submit("while true { }").await;
        client.wait_for(&id, "execute_input").await;
        let reply: Value =
            ask(&mut client.control, "shutdown_request", json!({ "restart": restart })).await;
        assert_eq!(reply, json!({ "status": "ok", "restart": restart }));
        assert!(crate::exit_status(&mut client.process).success());
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_interrupts_too() {
    use nix::sys::signal::{Signal, kill};
    let mut client = Client::start().await;
    let id = client.submit("a = 1; print a; while true { }").await;
    client.wait_for(&id, "stream").await;
    kill(nix::unistd::Pid::from_raw(client.process.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(client.finish(&id).await.0["ename"], "Interrupted");
    assert_eq!(client.result("a").await, "1");
}

#[cfg(unix)]
#[tokio::test]
async fn it_ends_when_its_parent_dies() {
    let mut parent = std::process::Command::new("sh");
    parent.args(["-c", r#"JPY_PARENT_PID=$$ "$0" "$@" & wait"#, env!("CARGO_BIN_EXE_orthofit")]);
    parent.stdout(std::process::Stdio::piped());
    let mut client = Client::through(parent).await;
    client.submit("while true { }").await;
    let mut output = client.process.stdout.take().unwrap();
    client.process.kill().unwrap();
    // The pipe closes when the last process that holds it ends.
    let reader = std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
    crate::client::until(|| reader.is_finished()).await;
}
