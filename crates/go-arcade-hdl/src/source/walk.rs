//! Collects a [`Design`] through RustHDL's `Probe`.

use std::mem::take;

use anyhow::{Result, bail, ensure};
use rust_hdl::prelude::{Atom, AtomKind, Block, Probe, Verilog};

use super::channel::{Answer, announce_type, ask, collect_registers, take_announced_type};
use super::stock_widgets::{self, History};
use super::types::Type;
use super::{Body, Design, Instance, InstanceId, Net, Role, number, rust_spelling};
use crate::circuit::{Circuit, checks};
use crate::record::Recorder;

const WIDGET_CRATES: [&str; 4] = [
    "rust_hdl_widgets",
    "rust_hdl_hls",
    "rust_hdl_sim",
    "rust_hdl_fpga_support",
];

impl Design {
    /// Reads the block that `visit` shows to a probe. The error names every mistake in it.
    pub fn read(
        rust_type: &'static str,
        visit: &dyn Fn(&mut dyn Probe),
    ) -> Result<(Self, Circuit)> {
        let mut walk = Walk::default();
        announce_type(rust_type);
        let registers = collect_registers(|| visit(&mut walk));
        let Walk {
            mut design,
            mut circuit,
            mut answers,
            signal_ids,
            stray,
            ..
        } = walk;
        ensure!(
            !stray
                && design
                    .instances
                    .iter()
                    .filter(|block| block.parent.is_none())
                    .count()
                    == 1,
            "`{rust_type}` is not one block: put it in a struct that derives `LogicBlock`"
        );
        for (net, id) in design.nets.iter_mut().zip(&signal_ids) {
            if let Some(next) = registers.get(id) {
                net.value.clone_from(next);
            }
        }
        let history = History::new(&design, signal_ids);
        circuit.make_room(&design);
        answers.sort_by_key(|&(instance, ..)| instance);
        let mut report = Vec::new();
        for (instance, answer, mut faults) in answers {
            let body = check_names(&design, instance).and_then(|()| match answer? {
                Answer::Ours(body) => Ok(body),
                Answer::Stock(Verilog::Combinatorial(code)) => {
                    require_widget(&design, instance)?;
                    let recorder = Recorder::new(take(&mut design), take(&mut circuit), instance);
                    recorder.run_stock(&code);
                    (design, circuit, faults) = recorder.finish(true);
                    Ok(Body::Logic)
                }
                Answer::Stock(verilog) => stock_body(&design, instance, verilog, &history),
            });
            match body {
                Ok(body) => design.instances[instance].body = body,
                Err(error) => faults.push(format!("{error:#}")),
            }
            // The copies of a block in an array all have the same mistakes.
            let is_new =
                |fault: &String| !report.iter().any(|known: &String| known.contains(fault));
            faults.retain(is_new);
            if !faults.is_empty() {
                report.push(format!(
                    "{}:\n  {}",
                    design.refusal(instance),
                    faults.join("\n  ")
                ));
            }
        }
        ensure!(report.is_empty(), "{}", report.join("\n"));
        checks::require_synchronous(&design, &circuit).map_err(crate::one_line)?;
        circuit.split_registers(&design);
        Ok((design, circuit))
    }
}

/// RustHDL's own `#[hdl_gen]` is trusted only with RustHDL's own widgets.
fn require_widget(design: &Design, instance: InstanceId) -> Result<()> {
    let outwards = std::iter::successors(Some(instance), |&inner| design.instances[inner].parent);
    let mut types = outwards.map(|block| design.instances[block].rust_type);
    let library = types
        .find(|name| !name.is_empty())
        .and_then(|name| name.split_once("::"));
    ensure!(
        library.is_some_and(|(name, _)| WIDGET_CRATES.contains(&name)),
        "RustHDL's own `#[hdl_gen]` drops `..=` and match guards, so its Verilog may differ from the Rust: import `go_arcade::prelude::*` in place of RustHDL's prelude"
    );
    Ok(())
}

fn check_names(design: &Design, instance: InstanceId) -> Result<()> {
    let block = &design.instances[instance];
    let nets = block.nets.iter().map(|&net| &design.nets[net]);
    for name in nets.clone().map(|net| &net.name).chain([&block.name]) {
        ensure!(
            name.is_ascii(),
            "Verilog names are ASCII: rename `{}`",
            rust_spelling(name)
        );
    }
    for net in nets {
        let is_pin = block.parent.is_none() && net.role.is_port();
        let name = rust_spelling(&net.name);
        ensure!(
            !is_pin || name != "top" && !crate::verilog::BUILT_IN.contains(&name.as_str()),
            "Verilator cannot have a top-level port called `{name}`: rename it"
        );
        ensure!(
            net.ty.width() > 0,
            "`{name}` has no bits: remove it, or give its type a second variant or a width of at least 1"
        );
    }
    Ok(())
}

fn stock_body(
    design: &Design,
    instance: InstanceId,
    verilog: Verilog,
    history: &History,
) -> Result<Body> {
    Ok(match verilog {
        Verilog::Custom(text) => stock_widgets::recognise(design, instance, &text, history)?
            .unwrap_or(Body::Custom(text)),
        Verilog::Wrapper(wrapper) => Body::Wrapper(wrapper),
        Verilog::Blackbox(black_box) => Body::BlackBox(black_box),
        Verilog::Empty | Verilog::Combinatorial(_) => {
            let driven = |&net: &usize| {
                design.nets[net].role
                    == if design.nets[net].owner == instance {
                        Role::Out
                    } else {
                        Role::In
                    }
            };
            if let Some(net) = design.visible_nets(instance).find(driven) {
                bail!(
                    "nothing drives `{}`: assign it in `update`, and put `#[hdl_gen]` on that function",
                    rust_spelling(&design.local_name(instance, net))
                );
            }
            Body::Logic
        }
    })
}

#[derive(Default)]
struct Walk {
    design: Design,
    circuit: Circuit,
    /// What each block said, and the mistakes in its `update`.
    answers: Vec<(InstanceId, Result<Answer>, Vec<String>)>,
    signal_ids: Vec<usize>,
    open: Vec<OpenBlock>,
    /// Whether a signal turned up outside any block.
    stray: bool,
}

struct OpenBlock {
    instance: InstanceId,
    announced: &'static str,
    /// The interfaces that the walk is inside.
    interfaces: Vec<String>,
}

impl Walk {
    fn full_name(&self, name: &str) -> String {
        let interfaces = self
            .open
            .last()
            .into_iter()
            .flat_map(|block| &block.interfaces);
        interfaces
            .map(String::as_str)
            .chain([name])
            .collect::<Vec<_>>()
            .join("$")
            .replace("r#", "")
    }
}

impl Probe for Walk {
    fn visit_start_scope(&mut self, name: &str, _block: &dyn Block) {
        let (instance, announced) = (self.design.instances.len(), take_announced_type());
        let rust_type = element_type(announced);
        let parent = self.open.last().map(|block| block.instance);
        if let Some(parent) = parent {
            self.design.instances[parent].children.push(instance);
        }
        let name = self.full_name(name);
        self.design.instances.push(Instance {
            name,
            rust_type,
            parent,
            children: Vec::new(),
            nets: Vec::new(),
            body: Body::Logic,
        });
        self.open.push(OpenBlock {
            instance,
            announced,
            interfaces: Vec::new(),
        });
    }

    /// By now all the signals that the block can see are known, so its `update` can run.
    fn visit_end_scope(&mut self, name: &str, block: &dyn Block) {
        let Some(OpenBlock {
            instance,
            announced,
            ..
        }) = self.open.pop()
        else {
            return;
        };
        announce_type("");
        let recorder = Recorder::new(take(&mut self.design), take(&mut self.circuit), instance);
        let (answer, recorder) = ask(block, recorder);
        let faults;
        (self.design, self.circuit, faults) =
            recorder.finish(matches!(answer, Ok(Answer::Ours(Body::Logic))));
        self.answers.push((instance, answer, faults));
        match take_announced_type() {
            "" => {}
            own => self.design.instances[instance].rust_type = own,
        }
        // An array is announced once for all its elements.
        if name.contains('$') && announced != element_type(announced) {
            announce_type(announced);
        }
    }

    fn visit_start_namespace(&mut self, name: &str, _interface: &dyn Block) {
        announce_type("");
        if let Some(block) = self.open.last_mut() {
            block.interfaces.push(name.to_owned());
        }
    }

    fn visit_end_namespace(&mut self, _name: &str, _interface: &dyn Block) {
        if let Some(block) = self.open.last_mut() {
            block.interfaces.pop();
        }
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let Some(&OpenBlock {
            instance: owner, ..
        }) = self.open.last()
        else {
            self.stray = true;
            return;
        };
        let role = match atom.kind() {
            AtomKind::InputParameter => Role::In,
            AtomKind::OutputParameter => Role::Out,
            AtomKind::InOutParameter => Role::InOut,
            AtomKind::Constant => Role::Constant,
            _ => Role::Local,
        };
        let net = Net {
            name: self.full_name(name),
            owner,
            role,
            ty: Type::of(&atom.descriptor()),
            value: number(&atom.verilog()),
        };
        self.design.instances[owner]
            .nets
            .push(self.design.nets.len());
        self.design.nets.push(net);
        self.signal_ids.push(atom.id());
    }
}

/// `T` for `[T; 4]` and `Vec<T>`, at any depth.
fn element_type(name: &'static str) -> &'static str {
    let array = name
        .strip_prefix('[')
        .and_then(|rest| rest.rsplit_once(';'))
        .map(|(element, _)| element);
    let vector = name
        .strip_prefix("alloc::vec::Vec<")
        .and_then(|rest| rest.strip_suffix('>'));
    array.or(vector).map_or(name, element_type)
}
