//! What QEMU runs in place of an instruction that it lacks: older ones that do the same, as Arm's
//! pseudocode has it. They use spare registers and the flags, which are put back afterwards.

use std::sync::LazyLock;

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use svesim_features::{Features, Mode};
use svesim_lanes::ElementSize;
use svesim_machine::{
    Branch, EncodeError, Instruction, Operand, Operation, Property, Register, Resolver, Value,
    encode,
};

use crate::state::{PC, State, WINDOW, WINDOW_BYTES};
use crate::values::pick;

/// Where the driver puts a sequence: within reach of `b`, and far from any nearer branch.
pub const SEQUENCE: u64 = WINDOW + 0x400_0000;

static QEMU: LazyLock<Features> = LazyLock::new(|| {
    let lacking = "-sve2p2,-sme2p2,-sve-aes2,-sve-bfscale,-ssve-aes,-ssve-bitperm,-ssve-fexpa,\
                   -faminmax,-lut,-cmpbr,-fprcvt,-fp8,-sme-mop4";
    Features::DEFAULT.apply(lacking).unwrap()
});

pub fn is_new_to_qemu(instruction: &Instruction) -> bool {
    ![Mode::Normal, Mode::Streaming].iter().any(|&mode| instruction.requires().is_met(*QEMU, mode))
}

/// Those with which svesim finds the instruction legal just where QEMU does it or its equivalent.
pub fn features(instruction: &Instruction) -> Features {
    static STOOD_IN_FOR: LazyLock<Features> =
        LazyLock::new(|| Features::DEFAULT.apply("-ssve-aes").unwrap());
    if is_new_to_qemu(instruction) { *STOOD_IN_FOR } else { *QEMU }
}

/// Registers that an instruction does not name.
struct Spare {
    z: [u8; 8],
    x: [u8; 2],
    p: [u8; 2],
}

impl Spare {
    fn of(instruction: &Instruction) -> Self {
        fn first<const N: usize>(is_named: impl Fn(u8) -> bool) -> [u8; N] {
            let mut unnamed = (0..).filter(|&n| !is_named(n));
            std::array::from_fn(|_| unnamed.next().unwrap())
        }
        let named = instruction.registers();
        let has = |register| named.iter().any(|it| it.register == register);
        Self {
            z: first(|n| has(Register::Z(n)) || has(Register::V(n))),
            x: first(|n| has(Register::X(n))),
            p: first(|n| has(Register::P(n))),
        }
    }
}

struct Labels {
    pc: u64,
    all: Vec<(String, u64)>,
}

impl Resolver for Labels {
    fn pc(&self) -> u64 {
        self.pc
    }

    fn evaluate(&self, name: &str) -> Result<Value, EncodeError> {
        let found = self.all.iter().find(|it| it.0 == name);
        found.map_or_else(|| crate::Bare.evaluate(name), |it| Ok(Value::Address(it.1)))
    }
}

/// The words to run at [`SEQUENCE`], or none if QEMU can run the instruction itself.
pub fn words(instruction: &Instruction) -> Vec<u32> {
    let Some(text) = text(instruction).map(|it| it + "; b next") else { return Vec::new() };
    let mut labels = Labels { pc: SEQUENCE, all: vec![("next".into(), PC + 4)] };
    if let Branch::Conditional { target } = instruction.branch() {
        labels.all.push(("target".into(), target));
    }
    let mut lines = Vec::new();
    for part in text.split_inclusive([';', ':']).map(str::trim) {
        match part.strip_suffix(':') {
            Some(label) => labels.all.push((label.into(), SEQUENCE + 4 * lines.len() as u64)),
            None => lines.extend(Some(part.trim_end_matches(';')).filter(|it| !it.is_empty())),
        }
    }
    let word = |line| {
        let word = encode(line, &labels).unwrap_or_else(|error| panic!("`{line}`: {error}"));
        labels.pc += 4;
        word
    };
    lines.into_iter().map(word).collect()
}

/// Makes the state after a sequence look like that after its instruction.
pub fn restore(instruction: &Instruction, before: &State, after: &mut State) {
    if !is_new_to_qemu(instruction) && !is_prologue(instruction) {
        return;
    }
    if (SEQUENCE..SEQUENCE + 4096).contains(&after.header.pc) {
        after.header.pc = PC;
    }
    let (spare, mut before) = (Spare::of(instruction), before.clone());
    spare.z.iter().for_each(|&n| after.z_mut(n).copy_from_slice(before.z_mut(n)));
    spare.x.iter().for_each(|&n| after.header.x[n as usize] = before.header.x[n as usize]);
    spare.p.iter().for_each(|&n| after.set_p(n, before.p(n)));
    if !instruction.has(Property::SetsFlags) {
        after.header.nzcv = before.header.nzcv;
    }
}

fn is_prologue(instruction: &Instruction) -> bool {
    matches!(instruction.operation(), Operation::CopyMemory | Operation::SetMemory)
}

/// Gives a copy or a set a short run of bytes in the window, and a comparison values that are close.
pub fn aim(instruction: &Instruction, state: &mut State, rng: &mut ChaCha8Rng) {
    let (op, x) = (instruction.op(), &mut state.header.x);
    let mut set =
        |n: u8, value| x[..31].iter_mut().skip(n.into()).take(1).for_each(|it| *it = value);
    match instruction.operation() {
        Operation::FinishCopyOrSet => set(op.n, 0),
        Operation::CopyMemory | Operation::SetMemory => {
            let len: i64 = rng.random_range(0..=256) >> pick(rng, &[0, 0, 4]);
            let to = WINDOW + rng.random_range(512..WINDOW_BYTES);
            let apart: i64 = rng.random_range(-300..300) >> pick(rng, &[0, 4]);
            let is_forward = instruction.mnemonic().starts_with("cpyf");
            let apart = if is_forward && -apart < len { apart.abs() } else { apart };
            set(op.d, to);
            set(op.n, len as u64);
            set(op.m, to.wrapping_add_signed(apart));
        }
        Operation::CompareAndBranch if rng.random() => {
            let bound = match instruction.operands()[2] {
                Operand::Immediate(bound) => bound as u64,
                _ => {
                    let bound = rng.random();
                    set(op.m, bound);
                    bound
                }
            };
            let above = rng.random::<u64>().checked_shl(op.size.bits()).unwrap_or(0);
            set(op.d, bound.wrapping_add_signed(rng.random_range(-1..=1)) ^ above);
        }
        _ => {}
    }
}

/// Lines are parted by `;`.
fn text(it: &Instruction) -> Option<String> {
    // QEMU's prologue does only part of the work, where svesim's does all.
    if is_prologue(it) {
        let (text, at) = (it.to_string(), if it.mnemonic().starts_with("cpyf") { 4 } else { 3 });
        return Some(
            ["p", "m", "e"].map(|stage| [&text[..at], &text[at + 1..]].join(stage)).join(";"),
        );
    }
    if !is_new_to_qemu(it) {
        return None;
    }
    let (name, spare) = (it.mnemonic(), &Spare::of(it));
    Some(match name.as_str() {
        _ if it.operation() == Operation::CompareAndBranch => compare_and_branch(it, spare),
        _ if it.row().module() == "fp/convert" => through_general_register(it, spare),
        "famax" | "famin" | "fscale" | "bfscale" | "fmul" | "bfmul" => lane_by_lane(it, spare),
        _ if name.contains("mop4") => quarters(it, spare),
        "luti2" | "luti4" => look_up(it, spare),
        "compact" | "expand" | "firstp" | "lastp" => over_active_lanes(it, spare),
        "frint32x" | "frint32z" | "frint64x" | "frint64z" => round_each_scalar(it, spare),
        "aese" | "aesd" | "aesemc" | "aesdimc" => rounds(it, spare),
        "pmull" | "pmlal" => polynomial_products(it, spare),
        _ => merge_into_zeros(it, spare),
    })
}

fn compare_and_branch(it: &Instruction, Spare { x: [a, b], .. }: &Spare) -> String {
    let text = it.to_string();
    let [name, lhs, rhs, _] =
        Vec::from_iter(text.split([' ', ',']).filter(|it| !it.is_empty()))[..]
    else {
        unreachable!("{text}")
    };
    let (size, condition) = name[2..].split_at(name.len() - 4);
    let sign = if condition.starts_with('g') { 's' } else { 'u' };
    let compare = match size {
        "" if rhs.starts_with('#') => format!("mov x{b}, {rhs}; cmp {lhs}, {}{b}", &lhs[..1]),
        "" => format!("cmp {lhs}, {rhs}"),
        _ => format!("{sign}xt{size} w{a}, {lhs}; {sign}xt{size} w{b}, {rhs}; cmp w{a}, w{b}"),
    };
    format!("{compare}; b.{condition} taken; b next; taken: b target")
}

fn through_general_register(it: &Instruction, Spare { x: [x, _], .. }: &Spare) -> String {
    let (name, named) = (it.mnemonic(), it.registers());
    let (to, from) = (named[0], named[1]);
    let like = |size| if size == Some(ElementSize::D) { format!("x{x}") } else { format!("w{x}") };
    match name.ends_with("cvtf") {
        true => format!("fmov {0}, {from}; {name} {to}, {0}", like(from.size)),
        false => format!("{name} {0}, {from}; fmov {to}, {0}", like(to.size)),
    }
}

/// Puts the operation on all lanes of Z`a` and Z`b` in Z`out`.
fn on_all_lanes(it: &Instruction, spare: &Spare, [out, a, b]: [u8; 3]) -> String {
    let Spare { z: [s, t, ..], x: [x, y], p: [all, nan] } = spare;
    let (name, size) = (it.mnemonic(), it.op().size.suffix());
    let body = match name.as_str() {
        "fmul" | "bfmul" => format!("{name} z{out}.T, z{a}.T, z{b}.T"),
        "fscale" => format!("mov z{out}.d, z{a}.d; fscale z{out}.T, p{all}/m, z{out}.T, z{b}.T"),
        // A single has the range of a bfloat, and enough more digits for rounding twice to be harmless.
        "bfscale" => format!(
            "lsl z{s}.s, z{a}.s, #16; sxth z{t}.s, p{all}/m, z{b}.s;
             fscale z{s}.s, p{all}/m, z{s}.s, z{t}.s; bfcvt z{out}.h, p{all}/m, z{s}.s;
             mov z{s}.d, z{a}.d; and z{s}.s, z{s}.s, #0xffff0000; asr z{t}.s, z{b}.s, #16;
             fscale z{s}.s, p{all}/m, z{s}.s, z{t}.s; bfcvtnt z{out}.h, p{all}/m, z{s}.s"
        ),
        // Of FPCR only DN counts, and NaNs propagate with their signs.
        _ => format!(
            "mrs x{x}, fpcr; and x{y}, x{x}, #0x2000000; msr fpcr, x{y};
             fabs z{out}.T, p{all}/m, z{a}.T; fabs z{s}.T, p{all}/m, z{b}.T;
             f{} z{out}.T, p{all}/m, z{out}.T, z{s}.T;
             fcmuo p{nan}.T, p{all}/z, z{a}.T, z{b}.T; fadd z{s}.T, z{a}.T, z{b}.T;
             mov z{out}.T, p{nan}/m, z{s}.T; msr fpcr, x{x}",
            &name[2..]
        ),
    };
    format!("ptrue p{all}.b; {body};").replace(".T", &format!(".{size}"))
}

fn lane_by_lane(it: &Instruction, spare: &Spare) -> String {
    let (op, results) = (it.op(), &spare.z[4..]);
    let (d, out, size) = (op.d, results[0], op.size.suffix());
    let single = || on_all_lanes(it, spare, [out, op.n, op.m]);
    match &it.operands()[..] {
        [Operand::List(group), _, last] => {
            let step = u8::from(matches!(last, Operand::List(_)));
            let places = (0u8..).zip(&results[..group.len()]);
            let compute = places
                .clone()
                .map(|(at, &out)| on_all_lanes(it, spare, [out, op.n + at, op.m + at * step]));
            let write = places.map(|(at, out)| format!("mov z{}.d, z{out}.d;", d + at));
            let (x, all): (_, String) = (spare.x[0], compute.chain(write).collect());
            format!("mrs x{x}, svcr; tbnz x{x}, #0, streaming; udf #0; streaming: {all}")
        }
        [Operand::Register(named), _, _] => {
            let bytes = usize::from(named.lanes.unwrap()) * op.size.bytes();
            format!("{} mov v{d}.{bytes}b, v{out}.{bytes}b", single())
        }
        _ => format!("{} mov z{d}.{size}, p{}/m, z{out}.{size}", single(), op.g),
    }
}

fn look_up(it: &Instruction, spare: &Spare) -> String {
    let Spare { z: [s, t, u, ..], x: [x, y], p: [all, high] } = spare;
    let (op, bits) = (it.op(), if it.mnemonic() == "luti2" { 2 } else { 4 });
    let (d, n, m, each) = (op.d, op.n, op.m, op.size.bits() / bits);
    let (is_neon, letter) = (it.row().module().starts_with("neon"), op.size.suffix());
    let lanes = match is_neon {
        true => format!("mov x{x}, #{}", 16 / op.size.bytes()),
        false => format!("cnt{letter} x{x}"),
    };
    let indices = format!(
        "ptrue p{all}.b; index z{s}.T, #0, #1;
         mov z{t}.d, z{s}.d; and z{t}.T, z{t}.T, #{last}; mul z{t}.T, z{t}.T, #{bits};
         {lanes}; mov x{y}, #{part}; mul x{y}, x{x}, x{y}; lsr x{y}, x{y}, #{log}; mov z{u}.T, w{y};
         lsr z{s}.T, z{s}.T, #{log}; add z{s}.T, z{s}.T, z{u}.T; tbl z{s}.T, {{z{m}.T}}, z{s}.T;
         lsr z{s}.T, p{all}/m, z{s}.T, z{t}.T; and z{s}.T, z{s}.T, #{mask}",
        last = each - 1,
        part = op.index,
        log = each.ilog2(),
        mask = (1 << bits) - 1,
    );
    let entries = match &it.operands()[1] {
        Operand::List(tables) if tables.len() == 2 => format!(
            "tbl z{t}.h, {{z{n}.h}}, z{s}.h; cmphs p{high}.h, p{all}/z, z{s}.h, #8;
             sub z{s}.h, z{s}.h, #8; tbl z{s}.h, {{z{}.h}}, z{s}.h; mov z{t}.h, p{high}/m, z{s}.h",
            (n + 1) % 32
        ),
        _ => format!(
            "cmp x{x}, #{}; b.hs fits; udf #0; fits: tbl z{t}.T, {{z{n}.T}}, z{s}.T",
            1 << bits
        ),
    };
    let write = if is_neon { format!("v{d}.16b, v{t}.16b") } else { format!("z{d}.d, z{t}.d") };
    format!("{indices}; {entries}; mov {write}").replace(".T", &format!(".{letter}"))
}

/// Loops in which `pnext` visits each active lane.
fn over_active_lanes(it: &Instruction, spare: &Spare) -> String {
    let Spare { z: [s, t, u, ..], x: [x, _], p: [mask, lane] } = spare;
    let (op, letter) = (it.op(), it.op().size.suffix());
    let (d, n, g, bytes) = (op.d, op.n, op.g, op.size.bytes());
    let (start, step, end) = match it.mnemonic().as_str() {
        "compact" => (
            format!("rev p{mask}.T, p{g}.T; rev z{t}.T, z{n}.T; mov z{s}.b, #0"),
            format!("lastb {letter}{u}, p{lane}, z{t}.T; insr z{s}.T, {letter}{u}; b again"),
            format!("mov z{d}.d, z{s}.d"),
        ),
        "expand" => (
            format!("mov p{mask}.b, p{g}.b; mov z{t}.d, z{n}.d; mov z{s}.b, #0"),
            format!(
                "mov z{s}.T, p{lane}/m, {letter}{t}; ext z{t}.b, z{t}.b, z{t}.b, #{bytes}; b again"
            ),
            format!("mov z{d}.d, z{s}.d"),
        ),
        name => (
            format!("and p{mask}.b, p{g}/z, p{n}.b, p{n}.b; index z{t}.T, #0, #1; mov x{x}, #-1"),
            format!(
                "lastb {}{x}, p{lane}, z{t}.T; b {}",
                if bytes == 8 { 'x' } else { 'w' },
                if name == "firstp" { "done" } else { "again" }
            ),
            format!("mov {}, x{x}", it.to_string().split([' ', ',']).nth(1).unwrap()),
        ),
    };
    format!(
        "{start}; pfalse p{lane}.b; again: pnext p{lane}.T, p{mask}, p{lane}.T; b.eq done; {step};
         done: {end}"
    )
    .replace(".T", &format!(".{letter}"))
}

fn round_each_scalar(it: &Instruction, spare: &Spare) -> String {
    let (Spare { z: [s, t, u, ..], x: [x, _], .. }, op) = (spare, it.op());
    let (d, n, g, f, bytes) = (op.d, op.n, op.g, op.size.suffix(), op.size.bytes());
    let clear =
        if it.to_string().contains("/z") { format!("mov z{d}.b, #0") } else { String::new() };
    format!(
        "cntb x{x}; mov z{s}.d, z{n}.d;
         again: {} {f}{t}, {f}{s}; insr z{u}.{f}, {f}{t}; ext z{s}.b, z{s}.b, z{s}.b, #{bytes};
         subs x{x}, x{x}, #{bytes}; b.ne again;
         rev z{u}.{f}, z{u}.{f}; {clear}; mov z{d}.{f}, p{g}/m, z{u}.{f}",
        it.mnemonic()
    )
}

fn rounds(it: &Instruction, Spare { z: [key, s, ..], x: [x, y], .. }: &Spare) -> String {
    let (op, name) = (it.op(), it.mnemonic());
    let Operand::List(group) = &it.operands()[0] else { unreachable!("{it}") };
    let (round, mix) = name.split_at(4);
    let each = (op.d..).take(group.len()).map(|n| match mix {
        "" => format!("{round} z{n}.b, z{n}.b, z{key}.b;"),
        _ => format!("{round} z{n}.b, z{n}.b, z{key}.b; aes{mix} z{n}.b, z{n}.b;"),
    });
    format!(
        "cntd x{x}; sub x{x}, x{x}, #1; mov x{y}, #{}; and x{x}, x{x}, x{y}; mov z{s}.d, x{x};
         index z{key}.d, #0, #1; and z{key}.d, z{key}.d, #0xfffffffffffffff9;
         orr z{key}.d, z{key}.d, z{s}.d; tbl z{key}.d, {{z{}.d}}, z{key}.d; {}",
        2 * op.index,
        op.m,
        String::from_iter(each)
    )
}

fn polynomial_products(it: &Instruction, Spare { z: [s, t, ..], .. }: &Spare) -> String {
    let (d, n, m) = (it.op().d, it.op().n, it.op().m);
    let write = [(d, s), (d + 1, t)].map(|(d, product)| match it.mnemonic().as_str() {
        "pmull" => format!("mov z{d}.d, z{product}.d"),
        _ => format!("eor z{d}.d, z{d}.d, z{product}.d"),
    });
    format!("pmullb z{s}.q, z{n}.d, z{m}.d; pmullt z{t}.q, z{n}.d, z{m}.d; {}", write.join(";"))
}

fn quarters(it: &Instruction, Spare { x: [x, _], p: halves, .. }: &Spare) -> String {
    let [Operand::Tile(tile), Operand::List(rows), Operand::List(columns)] = &it.operands()[..]
    else {
        unreachable!("{it}")
    };
    let (name, [low, high]) = (it.mnemonic().replace('4', ""), halves);
    let each = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(row, column)| {
        let [zn, zm] = [rows[column % rows.len()], columns[row % columns.len()]]
            .map(|it| format!("{it}.{}", it.size.unwrap().suffix()));
        let (tile, size) = (tile.number, tile.size.suffix());
        format!("{name} za{tile}.{size}, p{}/m, p{}/m, {zn}, {zm}", halves[row], halves[column])
    });
    format!(
        "cntb x{x}; lsr x{x}, x{x}, #1; whilelo p{low}.b, xzr, x{x}; ptrue p{high}.b;
         not p{high}.b, p{high}/z, p{low}.b; {}",
        each.join(";")
    )
}

/// A zeroing form is its merging form on zeros. One that writes top halves keeps the bottom ones.
fn merge_into_zeros(it: &Instruction, Spare { z: [s, ..], .. }: &Spare) -> String {
    let (text, d) = (it.to_string(), it.op().d);
    assert!(text.contains("/z"), "`{text}` has no equivalent");
    let merging = text.replacen(&format!(" z{d}."), &format!(" z{s}."), 1).replace("/z", "/m");
    let bottoms = match it.mnemonic().as_str() {
        "fcvtnt" | "fcvtxnt" | "bfcvtnt" => {
            let half = it.registers()[0].size.unwrap().suffix();
            format!("trn1 z{s}.{half}, z{d}.{half}, z{s}.{half}")
        }
        _ => String::new(),
    };
    format!("mov z{s}.b, #0; {bottoms}; {merging}; mov z{d}.d, z{s}.d")
}
