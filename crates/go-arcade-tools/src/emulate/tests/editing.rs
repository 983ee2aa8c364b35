//! Rewinding a run, and changing its design, as the window does.

use std::time::Duration;

use go_arcade_emulator::{GoBoard, Script};

use super::Folder;
use crate::emulate::reload::{News, Origin, watch};
use crate::emulate::{Session, load_flash};
use crate::probe::catalog;

fn start(folder: &Folder, arguments: &str) -> (Session, Vec<std::path::PathBuf>, Option<Origin>) {
    let arguments = folder.parse(arguments).unwrap();
    let (flash, origin) = load_flash(&catalog(), &arguments).unwrap();
    let board = GoBoard::new(flash.circuits, arguments.settings());
    let session = Session::new(board, flash.names, Script::default(), None, &arguments);
    (session.unwrap(), flash.files, origin)
}

fn run(session: &mut Session, frames: u64) {
    (0..frames).for_each(|_| drop(session.run_frame()));
}

#[test]
fn a_game_with_rewinds_in_it_replays_exactly() {
    let folder = Folder::new();
    let (mut session, ..) = start(&folder, "pair --harsh --record ./play --png ./live.png");
    let mut random = fastrand::Rng::with_seed(1);
    let mut pictures = Vec::new();
    for _ in 0..150 {
        if random.u8(..4) == 0 && session.rewind() {
            pictures.truncate(session.board.frame() as usize);
            if session.board.monitor().has_signal() {
                assert!(pictures.last() == Some(&session.board.monitor().picture()));
            }
        }
        let control = random
            .choice(["sw1", "sw1", "sw2", "sw3", "sw4", "w", "left"])
            .unwrap();
        session.set(control.parse().unwrap(), random.u8(..3) == 0);
        run(&mut session, 1);
        pictures.push(session.board.monitor().picture());
    }
    session.set("sw4".parse().unwrap(), false);
    run(&mut session, 8);
    let frames = session.board.frame();
    assert!((20..120).contains(&frames), "{frames}");
    let (digits, presses) = (
        session.board.lamps().digits(),
        session.board.show("presses"),
    );
    session.finish().unwrap();
    let replay = folder.json(&format!(
        "pair --harsh --frames {frames} --script ./play --png ./again.png --show presses"
    ));
    assert_eq!(
        (&replay["digits"], &replay["shown"]["presses"]),
        (&digits.into(), &presses.into())
    );
    assert!(folder.read("live.png") == folder.read("again.png"));
}

const COUNTER: &str = "module top(input clk, output led);
      reg [18:0] clocks = 0; reg [15:0] total = 0; reg [3:0] gone = 0;
      reg [7:0] step [0:0], ram [0:3];
      initial begin $readmemh(\"step.txt\", step); ram[0] = 1; ram[1] = 2; end
      wire [7:0] written = ram[clocks[18] & 0], untouched = ram[1];
      always @(posedge clk) begin
        clocks <= clocks == 419999 ? 0 : clocks + 1;
        if (clocks == 9) begin total <= total + step[0]; gone <= 5; ram[clocks[4]] <= total; end
      end
      assign led = total[0];
    endmodule";

fn counter() -> Folder {
    let folder = Folder::new().with("a.pcf", "set_io clk 15\nset_io led 56");
    folder.with("top.v", COUNTER).with("step.txt", "1")
}

#[test]
fn an_edit_takes_over_where_the_design_stands() {
    let folder = counter();
    let (mut session, files, origin) = start(&folder, "./");
    let news = watch(origin.unwrap(), files, Default::default(), None);
    let next = || loop {
        match news.recv_timeout(Duration::from_secs(120)).unwrap() {
            News::Loading => {}
            News::Loaded(flash) => break Ok(flash),
            News::Mistake(mistake) => break Err(mistake),
        }
    };
    let show = |session: &Session| {
        ["total", "gone", "written", "untouched"].map(|name| session.board.show(name).unwrap())
    };
    run(&mut session, 10);
    assert_eq!(show(&session), ["10", "5", "9", "2"]);

    let folder = folder.with("step.txt", "10");
    session.reload(next().unwrap());
    run(&mut session, 2);
    assert_eq!(show(&session), ["42", "5", "26", "2"]);

    let folder = folder.with("top.v", &COUNTER.replace("gone <= 5;", "gone <= ;"));
    assert!(next().err().unwrap().contains("top.v:8"));

    let edited = COUNTER
        .replace("[3:0] gone", "[4:0] gone")
        .replace("= 1; ram[1] = 2", "= 3; ram[1] = 4");
    let _folder = folder.with("top.v", &edited);
    session.reload(next().unwrap());
    assert_eq!(show(&session), ["42", "0", "26", "4"]);

    // The past is played on with the design of today.
    while session.board.frame() > 6 {
        assert!(session.rewind());
    }
    let total: u64 = show(&session)[0].parse().unwrap();
    run(&mut session, 1);
    assert_eq!(show(&session)[0], (total + 16).to_string());
}

#[test]
fn rewinding_reaches_thirty_seconds_back_and_not_much_further() {
    let folder = Folder::new().with("a.pcf", "set_io led 56");
    let folder = folder.with("top.v", "module top(output led); assign led = 1; endmodule");
    let (mut session, ..) = start(&folder, "./");
    run(&mut session, 2100);
    while session.rewind() {}
    assert!(
        (40..300).contains(&session.board.frame()),
        "{}",
        session.board.frame()
    );
}
