//! For `#[derive(LogicBlock)]`.

use rust_hdl::prelude::*;

/// Reports each `q.next`, which a constructor can set but RustHDL's `Probe` cannot see.
pub trait Registers {
    fn announce_registers(&self);
}

/// Method lookup falls back to this for a field that is not [`Registers`].
pub trait NotRegisters {
    fn announce_registers(&self) {}
}

impl<T> NotRegisters for &T {}

impl<T: Synth> Registers for DFF<T> {
    fn announce_registers(&self) {
        crate::source::channel::announce_register(self.q.id(), &|| self.q.next.verilog());
    }
}

impl<R: Registers, const N: usize> Registers for [R; N] {
    fn announce_registers(&self) {
        self.iter().for_each(R::announce_registers);
    }
}

impl<R: Registers> Registers for Vec<R> {
    fn announce_registers(&self) {
        self.iter().for_each(R::announce_registers);
    }
}

/// Shows every signal as connected, which RustHDL's `Simulation` demands. Only running `update` on
/// symbols can tell, so it is `write_verilog` that names a signal with no driver.
pub struct Connected<T>(pub T);

impl Probe for Connected<&mut dyn Probe> {
    fn visit_start_scope(&mut self, name: &str, block: &dyn Block) {
        self.0.visit_start_scope(name, block);
    }

    fn visit_end_scope(&mut self, name: &str, block: &dyn Block) {
        self.0.visit_end_scope(name, block);
    }

    fn visit_start_namespace(&mut self, name: &str, interface: &dyn Block) {
        self.0.visit_start_namespace(name, interface);
    }

    fn visit_end_namespace(&mut self, name: &str, interface: &dyn Block) {
        self.0.visit_end_namespace(name, interface);
    }

    fn visit_atom(&mut self, name: &str, signal: &dyn Atom) {
        match signal.connected() {
            true => self.0.visit_atom(name, signal),
            false => self.0.visit_atom(name, &Connected(signal)),
        }
    }
}

macro_rules! forward {
    ($($method:ident -> $result:ty),*) => {$(
        fn $method(&self) -> $result {
            self.0.$method()
        }
    )*};
}

impl Atom for Connected<&dyn Atom> {
    fn connected(&self) -> bool {
        true
    }

    forward!(bits -> usize, changed -> bool, kind -> AtomKind, descriptor -> TypeDescriptor);
    forward!(vcd -> VCDValue, id -> usize, verilog -> VerilogLiteral, constraints -> Vec<PinConstraint>);
}
