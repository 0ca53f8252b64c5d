//! The emitter on the element types and operations that the machine lacks.

use std::fmt::Write;

use svesim_oracle::{llvm, text};

use crate::emit::{assert_agrees, emitted, read};

/// Functions whose operands and results are in memory, so that any type will do.
struct Cases {
    /// For each vscale, or `None` for scalars.
    lanes: Option<u32>,
    attributes: &'static str,
    module: String,
}

impl Cases {
    fn new(lanes: Option<u32>, attributes: &'static str) -> Self {
        Self { lanes, attributes, module: String::new() }
    }

    /// In `body`, `%a`, `%b` and `%c` are `T`, `%r` is `R`, `M` is a mask and `OP` is each of `ops`.
    fn add(&mut self, ops: &str, from: &str, to: &str, body: &str) {
        let of =
            |lane: &str| self.lanes.map_or(lane.into(), |n| format!("<vscale x {n} x {lane}>"));
        // Lanes of odd widths come from whole ones, which leaves junk above them.
        let is_odd = |ty: &str| self.lanes.is_some() && ty.starts_with('i') && ty != "i64";
        let load = |name| match is_odd(from) {
            true => format!("%w{name} = load W, ptr %p{name}  %{name} = trunc W %w{name} to T\n"),
            false => format!("%{name} = load T, ptr %p{name}\n"),
        };
        let store = match is_odd(to) {
            true => "\n%w = sext R %r to W  store W %w, ptr %out",
            false => "\nstore R %r, ptr %out",
        };
        let body = (["a", "b", "c"].map(load).concat() + body + store).replace('W', &of("i64"));
        let body = body.replace('T', &of(from)).replace('R', &of(to)).replace('M', &of("i1"));
        for op in ops.split(' ') {
            let (name, body) =
                (format!("{op}.{from}.{to}.{}", self.module.len()), body.replace("OP", op));
            let params = "ptr noalias %pa, ptr noalias %pb, ptr noalias %pc, ptr noalias %out";
            let attributes = self.attributes;
            writeln!(
                self.module,
                "define void @f.{name}({params}) {attributes} {{\n{body}\nret void\n}}"
            )
            .unwrap();
        }
    }

    fn constant(&self, ty: &str, number: i32) -> String {
        self.lanes.map_or(number.to_string(), |_| format!("splat ({ty} {number})"))
    }

    fn integers(&mut self, bits: u32) {
        let ty = &format!("i{bits}");
        let [one, width] = [1, bits as i32].map(|number| self.constant(ty, number));
        self.add("add sub mul xor", ty, ty, BINARY);
        self.add("udiv sdiv urem srem", ty, ty, &format!("%n = or T %b, {one}\n%r = OP T %a, %n"));
        let amount = format!("%n = urem T %b, {width}\n");
        self.add("shl lshr ashr", ty, ty, &format!("{amount}%r = OP T %a, %n"));
        self.add("sshl.sat ushl.sat", ty, ty, &(amount + &TWO.replace("%b", "%n")));
        self.add("eq ule ugt slt sge", ty, "i1", "%r = icmp OP T %a, %b");
        self.add("smin umax uadd.sat usub.sat sadd.sat ssub.sat", ty, ty, TWO);
        self.add("scmp ucmp", ty, "i3", TWO);
        self.add("abs ctlz cttz", ty, ty, "%r = call T @llvm.OP(T %a, i1 false)");
        self.add(
            if bits.is_multiple_of(16) { "ctpop bitreverse bswap" } else { "ctpop bitreverse" },
            ty,
            ty,
            ONE,
        );
        self.add("fshl fshr", ty, ty, THREE);
        let overflow = "%o = call {T, M} @llvm.OP.with.overflow(T %a, T %b)
            %v = extractvalue {T, M} %o, 0  %m = extractvalue {T, M} %o, 1
            %r = select M %m, T %c, T %v";
        self.add("uadd usub umul sadd ssub smul", ty, ty, overflow);
        let others: &[u32] = if self.lanes.is_some() { &[5, 64] } else { &[5, 64, 100, 256] };
        for &other in others.iter().filter(|&&other| other != bits) {
            self.add(
                if other < bits { "trunc" } else { "zext sext" },
                ty,
                &format!("i{other}"),
                CAST,
            );
        }
        for float in ["half", "float", "double"] {
            self.add("fptoui fptosi", float, ty, CAST);
            // The interpreter goes no further.
            if bits <= 112 {
                self.add("uitofp sitofp", ty, float, CAST);
            }
            if bits <= 64 {
                self.add("fptoui.sat fptosi.sat", float, ty, ONE);
            }
        }
    }

    fn floats(&mut self) {
        for ty in ["half", "bfloat"] {
            self.add("fadd fsub fmul fdiv", ty, ty, BINARY);
            self.add("oeq one ult uno", ty, "i1", "%r = fcmp OP T %a, %b");
            self.add("fneg freeze", ty, ty, "%r = OP T %a");
            self.add("fabs sqrt floor round rint", ty, ty, ONE);
            self.add("minnum maximum copysign", ty, ty, TWO);
        }
        self.add("uitofp sitofp", "i64", "bfloat", CAST);
        self.add("fptosi", "bfloat", "i64", CAST);
        self.add("fma fmuladd", "half", "half", THREE);
        for (short, long) in
            [("half", "float"), ("half", "double"), ("bfloat", "float"), ("bfloat", "double")]
        {
            self.add("fpext", short, long, CAST);
            self.add("fptrunc", long, short, CAST);
        }
        self.add("bitcast", "bfloat", "half", CAST);
        for ty in ["half", "float", "double"] {
            self.add("3 264 519", ty, "i1", "%r = call M @llvm.is.fpclass(T %a, i32 OP)");
            self.add("frem", ty, ty, BINARY);
            self.add("sin exp2", ty, ty, ONE);
        }
    }
}

const BINARY: &str = "%r = OP T %a, %b";
const CAST: &str = "%r = OP T %a to R";
const ONE: &str = "%r = call R @llvm.OP(T %a)";
const TWO: &str = "%r = call R @llvm.OP(T %a, T %b)";
const THREE: &str = "%r = call R @llvm.OP(T %a, T %b, T %c)";
const SVE: &str = "\"target-features\"=\"+sve\" vscale_range(1,2)";
const PLAIN: &str = "\"target-features\"=\"+neon\" vscale_range(1,1)";

fn integers() -> Vec<String> {
    let scalars = [1, 7, 24, 48, 65, 112, 128, 200].map(|bits| (None, bits));
    let vectors =
        [(16, 1), (16, 7), (4, 24), (2, 33), (8, 8), (2, 64)].map(|(n, bits)| (Some(n), bits));
    let module = |(lanes, bits): (Option<u32>, u32)| {
        let mut cases = Cases::new(lanes, if lanes.is_some() { SVE } else { PLAIN });
        cases.integers(bits);
        cases.module
    };
    scalars.into_iter().chain(vectors).map(module).collect()
}

fn floats() -> [String; 4] {
    [None, Some(2), Some(4), Some(8)].map(|lanes| {
        let mut cases = Cases::new(lanes, if lanes.is_some() { SVE } else { PLAIN });
        cases.floats();
        cases.module
    })
}

#[test]
fn integers_of_any_width_agree() {
    integers().iter().for_each(|module| _ = assert_agrees("integers", module, 32));
}

#[test]
fn short_floats_and_library_calls_agree() {
    floats().iter().for_each(|module| _ = assert_agrees("floats", module, 32));
}

#[test]
fn aggregates_and_lane_loops_agree() {
    assert_agrees("elements.ll", &read("emit/elements.ll"), 32);
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_mc_assembles_them() {
    for ir in integers().into_iter().chain(floats()).chain([read("emit/elements.ll")]) {
        text(llvm("llvm-mc").args(["-triple=aarch64", "-o", "/dev/null"]), &emitted(&ir).text);
    }
}
