//! The REPL, as someone at a keyboard meets it.

use crate::terminal::Terminal;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const UP: &str = "\x1b[A";
const RIGHT: &str = "\x1b[C";

#[test]
fn the_greeting_teaches_lines_that_work() {
    let mut terminal = Terminal::start(|command| command);
    let greeting = terminal.prompt();
    let lines = greeting.lines().filter(|line| line.starts_with("    "));
    let shown: String = lines.map(|line| terminal.enter(line.trim())).collect();
    assert!(shown.contains("0.01"), "{shown}");
    assert!(greeting.contains("`help`") && terminal.enter("help").contains("Questions"));
}

#[test]
fn errors_and_limits_keep_the_session() {
    let mut terminal = Terminal::repl();
    terminal.enter("a = 6; f(n) = f(n + 1)");
    assert!(terminal.enter("2a").contains("2*a"));
    for code in ["f(1)", "zeros(1e12)"] {
        assert!(terminal.enter(code).starts_with("error: "), "{code}");
    }
    assert_eq!(terminal.enter("a*7"), "42");
}

#[test]
fn enter_continues_unfinished_input() {
    let mut terminal = Terminal::repl();
    terminal.press("for k in 1..2 {\r");
    terminal.expect("waiting for }");
    assert_eq!(terminal.enter("print 10*k +\r1\r}"), "11\n21");
    terminal.enter("f(t) = {\rt\r}");
    assert_eq!(terminal.enter("f"), "f(t) = {\n    t\n    }");
}

#[test]
fn a_pasted_block_runs() {
    let mut terminal = Terminal::repl();
    let block = "s = 0\rfor k in 1..4 {\r\ts = s + k\r}\rprint 11*s";
    assert_eq!(terminal.enter(&format!("\x1b[200~{block}\x1b[201~")), "110");
    // A terminal without bracketed paste sends the bare keys, all at once.
    terminal.press(&format!("{block} + 1\r"));
    terminal.expect("\n111\r\n");
}

#[test]
fn tab_completes_and_a_hint_is_never_inserted() {
    let mut terminal = Terminal::repl();
    terminal.press("nodes lob\t ");
    terminal.expect("# lobatto n [on=]");
    terminal.enter(&format!("3 {RIGHT}"));
    assert_eq!(terminal.enter("print nodes.x\t"), "[-1, 0, 1]");
    terminal.press("gauss 3 o\t");
    terminal.expect("of=  on=");
}

#[test]
fn ctrl_c_clears_the_line_or_stops_the_work() {
    let mut terminal = Terminal::repl();
    terminal.press(&format!("a = 1{CTRL_C}"));
    terminal.prompt();
    assert!(terminal.enter("a").contains("unknown name"));
    for _ in 0..2 {
        terminal.press("a = 5; print 6*7; while true { a = a + 1 }\r");
        terminal.expect("42\r\n");
        terminal.press(CTRL_C);
        assert!(terminal.prompt().contains("interrupted"));
        assert_eq!(terminal.enter("a"), "5");
    }
}

#[test]
fn long_work_shows_progress_and_takes_it_away() {
    let mut terminal = Terminal::repl();
    for (code, sign) in
        [("for k in 1..1e5 { for j in 1..1e6 { a = j } }", "░"), ("while true { }", "working")]
    {
        terminal.press(&format!("{code}\r"));
        terminal.expect(sign);
        terminal.press(CTRL_C);
        assert!(terminal.prompt().ends_with("\x1b[2K\rinterrupted; your variables are kept\n"));
    }
}

#[test]
fn a_script_shows_progress_on_a_terminal() {
    Terminal::start(|command| command.args(["-e", "while true { }"])).expect("working");
}

#[test]
fn a_plot_is_drawn_with_axes_and_legend() {
    let drawing = Terminal::repl().enter("plot sin(x), cos(x)");
    assert!(drawing.contains(|dots| ('\u{2801}'..='\u{28ff}').contains(&dots)), "{drawing}");
    assert!(["sin(x)", "cos(x)", "0.5"].iter().all(|text| drawing.contains(text)), "{drawing}");
    assert!(drawing.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn colour_is_on_unless_no_color_is_set() {
    let has_colour = |mut terminal: Terminal| {
        terminal.prompt();
        terminal.press("plot sin(x); gauss 2; print unheard_of\r");
        let text = terminal.prompt();
        let mut codes = text.split("\x1b[").skip(1);
        codes.any(|code| {
            code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
        })
    };
    assert!(has_colour(Terminal::start(|command| command.env_remove("NO_COLOR"))));
    assert!(!has_colour(Terminal::start(|command| command)));
}

#[test]
fn the_history_outlives_the_process_and_can_be_searched() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut terminal = Terminal::start(|command| {
            command.env_remove("ORTHOFIT_HISTORY").env("HOME", folder.path())
        });
        terminal.prompt();
        terminal
    };
    let mut first = start();
    first.enter("print 1234 + 1");
    first.enter("if true {\rprint 2*21\r}");
    drop(first);
    let mut second = start();
    assert_eq!(second.enter(UP), "42");
    assert_eq!(second.enter(&format!("{CTRL_R}234")), "1235");
}

#[test]
fn ctrl_d_and_quit_leave_with_success() {
    for keys in [CTRL_D, "quit\r"] {
        let mut terminal = Terminal::repl();
        terminal.press(keys);
        assert!(terminal.exit_status().success());
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut terminal =
        Terminal::start(|command| command.stdout(writer).stderr(log.reopen().unwrap()));
    terminal.prompt();
    drop(reader);
    terminal.press("while true { print 1 }\r");
    assert!(terminal.exit_status().success());
    assert_eq!(std::fs::read_to_string(log).unwrap(), "");
}
