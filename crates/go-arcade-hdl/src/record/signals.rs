//! A block's signals, in RustHDL's order of reads and writes.
//!
//! A block's own outputs and locals read as what has been assigned to them so far. Every other
//! read, and one before any assignment, sees the simulator's previous pass: once that has settled,
//! it is the net's final value.

use anyhow::{Result, anyhow, bail, ensure};

use super::places::{Holder, Place};
use super::{Handle, Operand, Recorder, Run, Skipped, Term};
use crate::circuit::checks;
use crate::circuit::graph::Node;
use crate::circuit::operators::Value;
use crate::source::{NetId, Role, rust_spelling};

impl Recorder {
    /// `.val()`.
    pub fn signal(&self, line: u32, signal: Handle) -> Handle {
        self.at(line).term(|run| {
            let place = run.signals(signal)?;
            run.read_signal(&place)
        })
    }

    /// `link` passes inputs inward and outputs outward. `join` lets each output drive its mate.
    pub fn wire(&self, is_link: bool, this: Handle, other: Handle) -> Handle {
        self.effect(|run| match (run.signals(this)?, run.signals(other)?) {
            (Place::Signals(this), Place::Signals(other)) => run.wire(is_link, &this, &other),
            _ => bail!(
                "a signal picks an end of `link` or `join`: loop over the array, and put the call in an `if`"
            ),
        })
    }

    /// `clock!`, or if the children also keep their values, `dff_setup!`.
    pub fn clock(&self, block: Handle, clock: &str, children: &[&str], holds: bool) -> Handle {
        let clock = self.field(block, clock);
        for child in children {
            let child = self.field(block, child);
            self.effect(|run| match (run.signals(clock)?, run.signals(child)?) {
                (Place::Signals(clock), Place::Signals(child)) => run.clock(&clock, &child, holds),
                _ => bail!("a signal picks this block: give every block its clock"),
            });
        }
        super::UNIT
    }
}

impl Run {
    fn signals(&mut self, handle: Handle) -> Result<Place> {
        match self.pointee(self.operands[handle.0].clone()) {
            Operand::Place(place) => Ok(place),
            Operand::Term(_) => Err(Skipped.into()),
        }
    }

    fn read_signal(&mut self, place: &Place) -> Result<Term> {
        match place {
            Place::Signals(name) => Ok(Term::Value(self.read_net(self.net(name)?))),
            Place::Picked { index, options } => {
                let values = options.iter().map(|each| self.read_signal(each));
                let values = values.collect::<Result<Vec<_>>>()?;
                Ok(self.pick(*index, &values))
            }
            _ => bail!("only a signal has a `val` in hardware: rename this method"),
        }
    }

    pub(super) fn settled(&mut self, net: NetId) -> Value {
        let ty = self.design.nets[net].ty.clone();
        let node = self.circuit.graph.add(Node::Net(net), ty.width());
        Value { node, ty }
    }

    pub(super) fn read_net(&mut self, net: NetId) -> Value {
        let signal = &self.design.nets[net];
        if signal.role == Role::Constant {
            let node = Node::Constant(signal.value.clone(), rust_spelling(&signal.name).into());
            let (node, ty) = (
                self.circuit.graph.add(node, signal.ty.width()),
                signal.ty.clone(),
            );
            Value { node, ty }
        } else if signal.owner == self.instance {
            self.so_far(&self.state.clone(), net)
        } else {
            self.settled(net)
        }
    }

    pub(super) fn next(&self, net: NetId) -> Place {
        Place::Part {
            of: Holder::Net(net),
            low: 0,
            ty: self.design.nets[net].ty.clone(),
        }
    }

    /// A field of a block, an interface or a signal, or an element of an array of them.
    pub(super) fn inside(&self, path: &str, name: &str) -> Result<Place> {
        Ok(match (self.names.get(path), path) {
            (Some(&net), _) if name == "next" => self.next(net),
            (Some(_), _) => {
                bail!("`.{name}` of a signal is not hardware: use `.val()` and `.next`")
            }
            (None, "") => Place::Signals(name.to_owned()),
            (None, _) => Place::Signals(format!("{path}${name}")),
        })
    }

    /// The nets at or inside `name`, each with the rest of its own name.
    fn members(&self, name: &str) -> impl Iterator<Item = (&str, NetId)> {
        let following = self.names.range(name.to_owned()..);
        let following =
            following.map_while(move |(full, &net)| Some((full.strip_prefix(name)?, net)));
        following.filter(|(rest, _)| rest.is_empty() || rest.starts_with('$'))
    }

    /// How many elements the array called `name` has.
    pub(super) fn count_signals(&self, name: &str) -> Result<usize> {
        let exists = |index: &usize| self.members(&format!("{name}${index}")).next().is_some();
        match (0..).take_while(exists).count() {
            0 if self.is_out_of_sight(name) => Err(self.unknown(name)),
            count => Ok(count),
        }
    }

    pub(super) fn net(&self, name: &str) -> Result<NetId> {
        self.names
            .get(name)
            .copied()
            .ok_or_else(|| self.unknown(name))
    }

    fn is_out_of_sight(&self, name: &str) -> bool {
        let mut children = self.design.instances[self.instance].children.iter();
        let is_inside =
            |&child: &usize| name.starts_with(&format!("{}$", self.design.instances[child].name));
        is_hidden(name) || children.any(is_inside)
    }

    fn unknown(&self, name: &str) -> anyhow::Error {
        let remedy = if is_hidden(name) {
            "is hidden from RustHDL by its `_`: rename it, or index it with a constant"
        } else if self.is_out_of_sight(name) {
            "is inside a child: give the child a `Signal<In, _>` or `Signal<Out, _>` for it"
        } else {
            "is not a signal of this block: make it a field of one that derives `LogicBlock`"
        };
        anyhow!("`{}` {remedy}", rust_spelling(name))
    }

    pub(super) fn require_drivable(&mut self, net: NetId) -> Result<()> {
        self.assigned_at.entry(net).or_insert(self.line);
        let signal = &self.design.nets[net];
        match (signal.role, signal.owner == self.instance) {
            (Role::Out | Role::Local, true) | (Role::In, false) => Ok(()),
            (Role::InOut, _) => {
                bail!("an `InOut` signal cannot be assigned: link it to a `TristateBuffer`")
            }
            (_, true) => bail!(
                "a block cannot drive its own input `{}`: make it a `Signal<Out, _>`, or assign it in the parent",
                rust_spelling(&signal.name)
            ),
            (_, false) => bail!(
                "a block cannot drive its child's output `{}`: assign one of the child's inputs",
                rust_spelling(&self.design.local_name(self.instance, net))
            ),
        }
    }

    pub(super) fn connect(&mut self, target: NetId, source: NetId) -> Result<()> {
        let (value, always) = (self.read_net(source), self.circuit.graph.constant(true, 1));
        self.write(&self.next(target), &Term::Value(value), always)
    }

    fn clock(&mut self, clock: &str, child: &str, holds: bool) -> Result<()> {
        let port = |name| self.net(&format!("{child}${name}"));
        let Ok(own_clock) = port("clock") else {
            let mut elements = 0..self.count_signals(child)?;
            return elements
                .try_for_each(|index| self.clock(clock, &format!("{child}${index}"), holds));
        };
        let held = holds
            .then(|| anyhow::Ok((port("d")?, port("q")?)))
            .transpose()?;
        self.connect(own_clock, self.net(clock)?)?;
        held.map_or(Ok(()), |(d, q)| self.connect(d, q))
    }

    pub(super) fn wire(&mut self, is_link: bool, this: &str, other: &str) -> Result<()> {
        let members = self
            .members(this)
            .map(|(suffix, net)| (suffix.to_owned(), net));
        let members: Vec<_> = members.collect();
        ensure!(!members.is_empty(), self.unknown(this));
        for (suffix, near) in members {
            let far = self.net(&format!("{other}{suffix}"))?;
            match self.design.nets[near].role {
                Role::InOut => {
                    let reached = self.reached();
                    ensure!(
                        self.circuit.graph.value(reached).is_some(),
                        "`InOut` signals cannot be joined under a condition: move the call out of the branch"
                    );
                    self.circuit.short(&self.design, self.instance, near, far)?;
                }
                role if (role == Role::In) == is_link => self.connect(far, near)?,
                _ => self.connect(near, far)?,
            }
        }
        Ok(())
    }

    pub(super) fn drive(&mut self) {
        if !std::mem::replace(&mut self.flow.is_reached, true) {
            return self.refuse("`update` always panics: finish it");
        }
        let (nets, mut drivers): (Vec<NetId>, Vec<_>) = self.state.assigned.iter().unzip();
        self.circuit.graph.share_adders(&mut drivers);
        for (net, driver) in nets.into_iter().zip(drivers) {
            self.circuit.drivers[net] = Some(driver);
        }
        for (net, fault) in checks::find_undriven(&self.design, self.instance, &mut self.circuit) {
            let line = self.assigned_at.get(&net).copied();
            self.line = line.or(self.start).unwrap_or_default();
            self.refuse(&fault);
        }
    }
}

fn is_hidden(name: &str) -> bool {
    name.split('$').any(|part| part.starts_with('_'))
}
