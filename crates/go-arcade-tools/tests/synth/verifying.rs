//! A tool that is silently wrong, at each stage, never gets a bitstream written.

use crate::project::{Project, top};

const SYSTEM: [&str; 2] = ["--toolchain", "system"];

/// A project whose `tool` is followed by the Python statement `damage`, on the `cells` of `file`.
fn damaged(tool: &str, file: &str, damage: &str) -> Project {
    let body = "reg [8:0] words [0:255]; initial $readmemh(\"a.words.hex\", words);
        reg [8:0] word; reg [7:0] count = 0; reg was_down = 0;
        always @(posedge clock) begin
            was_down <= button;
            if (button) count <= count + word[8:1];
            word <= words[count];
        end
        assign leds = was_down ? word[3:0] ^ word[7:4] : 0;";
    let project = Project::new();
    project.add_system_tools();
    project.add_design("a", &top("", body));
    let words = (0..256).map(|address| format!("{:x}\n", (address * 197 + 3) % 512));
    project.write("a/a.words.hex", words.collect::<String>());
    let script = format!(
        "import json\nfile = json.load(open('{file}'))\n\
         cells = file['modules']['top']['cells'].values()\n\
         first = lambda kind: next(cell for cell in cells if kind in cell['type'])\n\
         {damage}\njson.dump(file, open('{file}', 'w'))"
    );
    project.write("damage.py", script);
    let hook = format!(r#"[ ! -e {file} ] || "$REAL_TOOLS/venv/bin/python" "$PROJECT/damage.py""#);
    project.write(&format!("after-{tool}"), hook);
    project
}

#[track_caller]
fn refuses(project: &Project, phrases: &[&str]) {
    project.fail(&SYSTEM, phrases);
    assert!(!project.has("build/a.bin"));
}

#[test]
fn one_wrong_bit_of_a_rom_from_yosys_is_named_with_the_tools() {
    let flip = "p = first('RAM')['parameters']\n\
                p['INIT_F'] = p['INIT_F'][:-1] + '10'[int(p['INIT_F'][-1])]";
    let project = damaged("yosys", "flow/netlist.json", flip);
    refuses(
        &project,
        &["cannot prove", "`word[", "is in doubt", "yosys 9.9"],
    );
}

#[test]
fn a_pad_that_nextpnr_put_on_another_pin_is_named() {
    let swap = "a, b = (c['attributes'] for c in cells if c['attributes'].get('NEXTPNR_BEL') in \
                ('X13/Y6/io1', 'X13/Y7/io0'))\n\
                a['NEXTPNR_BEL'], b['NEXTPNR_BEL'] = b['NEXTPNR_BEL'], a['NEXTPNR_BEL']";
    let project = damaged("nextpnr-ice40", "placed.json", swap);
    refuses(&project, &["pin 56 (`leds[0]`) is in doubt"]);
}

#[test]
fn a_bitstream_that_unpacks_to_something_else_is_refused() {
    let project = damaged("nextpnr-ice40", "placed.json", "");
    let script = "text = open('routed.asc').read()\n\
                  at = text.index('\\n', text.index('.logic_tile')) + 1\n\
                  open('routed.asc', 'w').write(text[:at] + '10'[int(text[at])] + text[at + 1:])";
    project.write("flip.py", script);
    let hook = r#""$REAL_TOOLS/venv/bin/python" "$PROJECT/flip.py""#;
    project.write("after-icepack", hook);
    refuses(
        &project,
        &["does not unpack to what was placed", "logic_tile 1 1"],
    );
}
