//! Where the page works, how it looks, and what it says when it cannot work.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use go_arcade_emulator::{Circuit, Line};
use go_arcade_engine::Netlist;
use go_arcade_web::{Controls, Image, Page};
use rust_hdl_bsp_icestick::PinFile;
use serde_json::json;

use crate::browser::Browser;
use crate::{ARCADE_PAGE, PROBE, PROBE_PAGE, SWITCHES_PAGE, decode, from_base64};

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn the_arcade_is_one_small_file_that_any_host_can_serve() {
    let html = fs::read(&*ARCADE_PAGE).unwrap();
    assert!(html.len() <= 2_000_000, "{} bytes", html.len());
    let host = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/arcade.html", host.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in host.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            lines.take_while(|line| !line.is_empty()).for_each(drop);
            let head = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n";
            _ = client.write_all(&[head, &html[..]].concat());
        }
    });
    let mut browser = Browser::start();
    browser.open_address(&address);
    browser.wait_for("globalThis.player?.board.monitor.hasSignal");
    browser.key("ArrowDown", true);
    browser.wait_for("player.board.frame > 10");
    assert_eq!(browser.requests, [address]);
    let text = browser.text();
    assert!(text.contains("Enter") && text.contains("Esc"), "{text}");
}

/// A screenshot holds the picture with each of the game's pixels `steps` wide and high.
fn assert_sharp(browser: &mut Browser, steps: usize) -> Vec<u8> {
    let png = from_base64(&browser.call("Page.captureScreenshot", json!({}))["data"]);
    let ((width, shot), picture) = (decode(png.clone()), browser.picture());
    let corner = browser.eval(
        "var {x, y} = document.querySelector('canvas').getBoundingClientRect();
         [x, y].map((at) => Math.round(at * devicePixelRatio))",
    );
    let [left, top]: [usize; 2] = serde_json::from_value(corner).unwrap();
    // Rows 30 and down are clear of the buttons in full screen.
    let is_at = |left: usize, top: usize| {
        let rows = (30 * steps..240 * steps).step_by(7);
        let mut places = rows.flat_map(|y| (0..320 * steps).map(move |x| (x, y)));
        places.all(|(x, y)| {
            shot.get((top + y) * width + left + x)
                == Some(&picture[y / steps * 1280 + x / steps * 2])
        })
    };
    let near = |at: usize| at.saturating_sub(2)..at + 3;
    let is_sharp = near(left).any(|left| near(top).any(|top| is_at(left, top)));
    assert!(is_sharp, "not in {steps} whole steps");
    png
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn the_picture_grows_in_whole_steps_and_the_controls_stay_in_view() {
    const OUT_OF_VIEW: &str = "
        [...document.querySelectorAll('canvas, button, [data-press], [data-button], #digits, dd')]
        .filter((part) => part.checkVisibility())
        .filter((part) => {
            const {left, top, right, bottom} = part.getBoundingClientRect();
            const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return Math.min(left, top, innerWidth - right, innerHeight - bottom) < 0
                || !part.contains(uppermost);
        }).map((part) => part.outerHTML)";
    let mut browser = Browser::with_still_display();
    browser.load(&ARCADE_PAGE);
    browser.run(3);
    for (size, density, is_phone, steps) in [
        ([1366, 660], 1.0, false, 2),
        ([1300, 780], 1.0, false, 3),
        ([390, 664], 3.0, true, 3),
        ([844, 340], 3.0, true, 4),
        ([360, 600], 2.0, true, 2),
    ] {
        browser.resize(size, density, is_phone);
        let png = assert_sharp(&mut browser, steps);
        assert_eq!(browser.eval(OUT_OF_VIEW), json!([]), "{size:?}");
        if size[0] == 1300 && go_arcade::Player::is_updating_pictures() {
            fs::write("docs/pictures/web.png", png).unwrap();
        }
    }
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn the_buttons_pause_and_fill_the_screen() {
    let mut browser = Browser::with_still_display();
    browser.load(&PROBE_PAGE);
    browser.run(2);
    browser.click("#pause");
    browser.eval("display.refresh(100); display.refresh(100)");
    assert_eq!(browser.frame(), 2);
    browser.key("F8", true);
    browser.run(1);
    assert!(!browser.text().contains("PAUSED"));
    browser.click("#fullscreen");
    browser.wait_for("document.fullscreenElement");
    browser.click("#fullscreen");
    browser.wait_for("!document.fullscreenElement");
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn a_design_with_no_picture_or_keyboard_still_plays() {
    let mut browser = Browser::with_still_display();
    browser.load(&SWITCHES_PAGE);
    browser.key("ArrowLeft", true);
    browser.run(4);
    assert_eq!(browser.lamps()[..4], [0.0, 1.0, 0.0, 0.0]);
    assert!(browser.text().contains("NO VGA SIGNAL"));
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn a_browser_without_webassembly_gets_a_sentence() {
    let mut browser = Browser::start();
    browser.prepare("delete globalThis.WebAssembly");
    browser.open(&PROBE_PAGE);
    let text = browser.text();
    assert!(
        text.contains("needs a recent browser with WebAssembly"),
        "{text}"
    );
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn a_name_stays_text() {
    let title = "</title></script><img src=x> &amp; {design} \"größe\"";
    let netlist = Netlist::from_verilog(&Default::default(), &[PROBE[1]], "top").unwrap();
    let pins = PinFile::read(PROBE[3].as_ref()).unwrap();
    let flash = [Image {
        circuit: Circuit::new(&netlist, &pins, false).unwrap(),
        scripts: Vec::new(),
    }];
    let page = Page {
        title,
        flash: &flash,
        controls: Controls::Unknown,
        keyboard: Line::Ps2,
    };
    let file = tempfile::Builder::new().suffix(".html").tempfile().unwrap();
    fs::write(&file, page.to_html()).unwrap();
    let mut browser = Browser::start();
    browser.load(file.path());
    let found = browser.eval("[document.title, document.querySelector('h1').textContent]");
    assert_eq!(found, json!([title, title]));
}
