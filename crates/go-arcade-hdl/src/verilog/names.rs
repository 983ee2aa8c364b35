//! Rust's names in Verilog.

/// The keywords of SystemVerilog, which has all of Verilog's, and Icarus's additions.
const KEYWORDS: &str = "accept_on alias always always_comb always_ff always_latch and assert assign assume automatic \
    before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell chandle checker class \
    clocking cmos config const constraint context continue cover covergroup coverpoint cross deassign default \
    defparam design disable dist do edge else end endcase endchecker endclass endclocking endconfig endfunction \
    endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence \
    endspecify endtable endtask enum event eventually expect export extends extern final first_match for force \
    foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins \
    illegal_bins implements implies import incdir include initial inout input inside instance int integer \
    interconnect interface intersect join join_any join_none large let liblist library local localparam logic \
    longint macromodule matches medium modport module nand negedge nettype new nexttime nmos nor noshowcancelled \
    not notif0 notif1 null or output package packed parameter pmos posedge primitive priority program property \
    protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase \
    randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 \
    rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal \
    showcancelled signed small soft solve specify specparam static string strong strong0 strong1 struct supply0 \
    supply1 sync_accept_on sync_reject_on table tagged task throughout time timeprecision timeunit tran tranif0 \
    tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped \
    use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire with within wone \
    wor wreal xnor xor";

/// Verilator takes these for built-in objects even when they are escaped.
pub const BUILT_IN: [&str; 5] = ["this", "super", "mailbox", "process", "semaphore"];

/// An identifier that every tool reads as `name`. An escaped one keeps its name in netlists.
pub fn identifier(name: &str) -> String {
    static ALL: std::sync::LazyLock<std::collections::HashSet<&str>> =
        std::sync::LazyLock::new(|| KEYWORDS.split_whitespace().collect());
    if BUILT_IN.contains(&name) {
        format!("{name}$")
    } else if ALL.contains(name) {
        format!("\\{name} ")
    } else {
        name.to_owned()
    }
}

/// `Ball` for `game::pong::Ball<8>`.
pub fn short_type(rust_type: &str) -> String {
    let path = rust_type.split('<').next().unwrap_or_default();
    path.rsplit("::")
        .next()
        .unwrap_or_default()
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// `[7:0] `, or nothing for one bit.
pub fn range(width: usize) -> String {
    if width == 1 {
        String::new()
    } else {
        format!("[{}:0] ", width - 1)
    }
}

/// `width` bits of a name, from `low` up.
pub fn select(name: &str, low: usize, width: usize) -> String {
    match width {
        1 => format!("{name}[{low}]"),
        _ => format!("{name}[{}:{low}]", low + width - 1),
    }
}

pub fn literal(value: &num_bigint::BigUint, width: usize) -> String {
    match width {
        1 => format!("1'b{value}"),
        _ if value.bits() > 16 => format!("{width}'h{value:x}"),
        _ => format!("{width}'d{value}"),
    }
}
