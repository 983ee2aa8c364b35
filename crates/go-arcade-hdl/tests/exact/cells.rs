//! What the Verilog costs on the iCE40.

use std::collections::BTreeMap;
use std::fs;

use go_arcade_hdl::prelude::{BlockRam, BlockRom, hdl_support};
use go_arcade_hdl::write_verilog;
use go_arcade_toolchain::{Tool, Toolchain};
use rust_hdl::prelude::*;

/// The cells of each design, by type, from one run of the pinned Yosys.
fn synthesise(folder: &std::path::Path, designs: &[&str]) -> Vec<BTreeMap<String, usize>> {
    let (mut all, mut instances) = (String::new(), String::new());
    for design in designs {
        let verilog = fs::read_to_string(folder.join(format!("{design}.v"))).unwrap();
        all += &verilog
            .replace("module top ", "module top")
            .replace(
                "module top(",
                &format!("(* keep_hierarchy *) module {design}("),
            )
            .replace("top$", &format!("{design}$"));
        instances += &format!("(* keep *) {design} {design}_instance ();\n");
    }
    fs::write(
        folder.join("all.v"),
        format!("{all}\nmodule all; {instances}endmodule"),
    )
    .unwrap();
    let reports: String = designs
        .iter()
        .map(|design| format!("; tee -o {design}.txt stat {design}"))
        .collect();
    let script = format!("read_verilog all.v; synth_ice40 -top all{reports}");
    Toolchain::Pinned
        .run(Tool::Yosys, folder, ["-q", "-p", &script])
        .unwrap();
    let cell = |line: &str| {
        let (count, name) = line.trim().split_once(" SB_")?;
        Some((name.to_owned(), count.trim().parse().ok()?))
    };
    designs
        .iter()
        .map(|design| {
            fs::read_to_string(folder.join(format!("{design}.txt")))
                .unwrap()
                .lines()
                .filter_map(cell)
                .collect()
        })
        .collect()
}

#[derive(LogicBlock, Default)]
struct Timer {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    tick: Signal<In, Bit>,
    level: Signal<In, Bits<8>>,
    held: Signal<Out, Bits<8>>,
    store: DFF<Bits<8>>,
}

impl Logic for Timer {
    #[go_arcade_hdl::prelude::hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, store);
        if self.tick.val() {
            self.store.d.next = self.level.val();
            if self.reset.val() {
                self.store.d.next = 0.into();
            }
        }
        self.held.next = self.store.q.val();
    }
}

#[test]
#[ignore = "needs a full synthesis, which is slow; run by make crosscheck"]
fn registers_and_block_memories_need_no_logic_round_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(format!("{name}.v"));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut bytes = || bits::<8>(rng.u64(..256));
    write_verilog(&Timer::default(), &path("timer")).unwrap();
    write_verilog(
        &BlockRom::<_, 4>::new((0..16).map(|_| bytes())),
        &path("small_rom"),
    )
    .unwrap();
    write_verilog(
        &BlockRom::<_, 10>::new((0..1024).map(|_| bytes())),
        &path("rom"),
    )
    .unwrap();
    write_verilog(&BlockRam::<_, 9>::new([bytes()]), &path("ram")).unwrap();
    write_verilog(&BlockRam::<Bits<16>, 8>::default(), &path("wide_ram")).unwrap();
    write_verilog(&BlockRam::<Bits<6>, 3>::default(), &path("small_ram")).unwrap();
    let cells = synthesise(
        folder.path(),
        &["timer", "small_rom", "rom", "ram", "wide_ram", "small_ram"],
    );
    let expected: [&[_]; 6] = [
        &[("DFFESR", 8)],
        &[("RAM40_4K", 1)],
        &[("RAM40_4K", 2)],
        &[("RAM40_4K", 1)],
        // In its 16-bit mode, Yosys drives the RAM's write mask from the inverted enable.
        &[("LUT4", 1), ("RAM40_4K", 1)],
        &[("RAM40_4K", 1)],
    ];
    let named = |&(name, count): &(&str, usize)| (name.to_owned(), count);
    assert_eq!(
        cells,
        expected.map(|cells| cells.iter().map(named).collect::<BTreeMap<_, _>>())
    );
}

#[test]
#[ignore = "needs a full synthesis, which is slow; run by make crosscheck"]
fn widgets_cost_what_they_do_with_rusthdls_own_writer() {
    fn write_both(mut block: impl Block, folder: &std::path::Path, name: &str) {
        block.connect_all();
        write_verilog(&block, &folder.join(format!("{name}.v"))).unwrap();
        fs::write(
            folder.join(format!("stock_{name}.v")),
            generate_verilog(&block),
        )
        .unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_both(
        Pulser::new(25_000_000, 2.0, std::time::Duration::from_millis(100)),
        folder,
        "pulser",
    );
    write_both(
        SynchronousFIFO::<Bits<8>, 4, 5, 1>::default(),
        folder,
        "fifo",
    );
    write_both(SPIMaster::<8>::new(crate::widgets::SPI), folder, "master");
    write_both(SPISlave::<8>::new(crate::widgets::SPI), folder, "slave");
    let cells = synthesise(
        folder,
        &[
            "pulser",
            "fifo",
            "master",
            "slave",
            "stock_pulser",
            "stock_fifo",
            "stock_master",
            "stock_slave",
        ],
    );
    let (ours, stock) = cells.split_at(4);
    let tables = |designs: &[BTreeMap<String, usize>]| {
        designs.iter().map(|cells| cells["LUT4"]).sum::<usize>()
    };
    // Mapping to lookup tables moves by a few percent with nothing but the order of the cells.
    assert!(
        tables(ours) * 100 <= tables(stock) * 105,
        "{ours:?} against {stock:?}"
    );
}
