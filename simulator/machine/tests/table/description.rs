//! What an instruction says of itself, against its text and against what it does.

use svesim_lanes::float::{FloatBinary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntTernary, Reduction};
use svesim_lanes::{ElementSize, While};
use svesim_machine::operand::{Offset, Select};
use svesim_machine::{
    Branch, Float, Instruction, LaneOperation, NamedRegister, Operand, Operation, Property,
    SystemRegister, decode, encode,
};

use crate::cases::{Case, cases};
use crate::state::PC;
use crate::{Bare, name, report, samples, selected};

fn instruction(text: &str) -> Instruction {
    decode(encode(text, &Bare).unwrap(), PC).unwrap()
}

/// Fails for each row that has a word of which `is_right` is false.
fn check_rows(is_right: impl Fn(&Instruction) -> bool) {
    report(selected().into_iter().filter_map(|row| {
        let wrong = samples(row, 64).into_iter().find(|it| !is_right(it))?;
        Some(format!("{wrong:?} is {:?} of {:?}", wrong.operation(), described(&wrong)))
    }));
}

fn register(named: &NamedRegister) -> String {
    let lanes = named.lanes.map_or(String::new(), |lanes| lanes.to_string());
    let size = named.size.filter(|_| !named.is_scalar);
    let suffix = size.map_or(String::new(), |size| format!(".{lanes}{}", size.suffix()));
    let predication = named.predication.map_or(String::new(), |it| format!("/{it:?}"));
    format!("{named}{suffix}{predication}")
}

fn described(instruction: &Instruction) -> String {
    let describe = |operand: Operand| match operand {
        Operand::Register(named) => register(&named),
        Operand::List(all) => all.iter().map(register).collect::<Vec<_>>().join("+"),
        Operand::Index(Some(named), number) => format!("Index({named}, {number})"),
        Operand::Label(address) => format!("pc{:+}", address.wrapping_sub(PC) as i64),
        Operand::Address(address) => {
            let offset = match address.offset {
                Offset::Register(index, modifier) => format!("{} {modifier:?}", register(&index)),
                other => format!("{other:?}"),
            };
            let writeback = address.writeback.map_or(String::new(), |it| format!(" {it:?}"));
            format!("[{} {offset}{writeback}]", register(&address.base))
        }
        Operand::Tile(tile) => tile.to_string(),
        Operand::Slices { tile, is_vertical, select: Select { register, offset, count } } => {
            format!(
                "{count} {} of {tile} from {register}+{offset}",
                ["rows", "columns"][usize::from(is_vertical)]
            )
        }
        Operand::Groups { size, select: Select { register, offset, count }, groups } => {
            format!("{groups} groups of {count} {size:?} from {register}+{offset}")
        }
        Operand::Modifier(modifier) => format!("{modifier:?}"),
        other => format!("{other:?}"),
    };
    let operands: Vec<_> = instruction.operands().into_iter().map(describe).collect();
    format!("{} {}", instruction.mnemonic(), operands.join("; "))
}

#[test]
fn operands_are_typed() {
    for (text, expected) in [
        ("cmp x1, #4096", "subs xzr; x1; Immediate(1); Lsl(12)"),
        ("mov w0, wsp", "add w0; wsp; Immediate(0); Lsl(0)"),
        ("tst w2, #0xfffffff0", "ands wzr; w2; Immediate(4294967280)"),
        ("add x0, sp, w2, sxth #3", "add x0; sp; w2; Extend { signed: true, from: H, shift: 3 }"),
        ("eor x0, x1, x2, ror #9", "eor x0; x1; x2; Ror(9)"),
        ("cset w3, lo", "csinc w3; wzr; wzr; Condition(Hs)"),
        ("b.lt #-8", "b.lt Condition(Lt); pc-8"),
        ("tbnz x4, #40, #16", "tbnz x4; Immediate(40); pc+16"),
        ("adrp x0, #4096", "adrp x0; pc+8"),
        ("ret", "ret x30"),
        ("mrs x9, tpidr_el0", "mrs x9; System(SystemRegister(\"TPIDR_EL0\"))"),
        ("dmb ish", "dmb Keyword(\"ish\")"),
        ("str xzr, [sp]", "str xzr; [sp Bytes(0)]"),
        ("stp d8, d9, [sp, #-32]!", "stp d8; d9; [sp Bytes(-32) PreIndex]"),
        ("ldr q0, [x1], #16", "ldr q0; [x1 Bytes(16) PostIndex]"),
        ("ldr w0, [x1, x2]", "ldr w0; [x1 x2 Lsl(0)]"),
        ("ldrh w0, [x1, w2, uxtw]", "ldrh w0; [x1 w2 Extend { signed: false, from: S, shift: 0 }]"),
        (
            "ld2 {v31.s, v0.s}[3], [x1], x2",
            "ld2 v31.s+v0.s; Index(None, 3); [x1 x2 Lsl(0) PostIndex]",
        ),
        ("sdot v0.4s, v1.16b, v2.4b[1]", "sdot v0.4s; v1.16b; v2.4b; Index(None, 1)"),
        ("movi v0.2s, #7, msl #8", "movi v0.2s; Immediate(7); Msl(8)"),
        ("fmov d1, #-1.5", "fmov d1; Float(-1.5)"),
        (
            "ld3h {z1.h - z3.h}, p2/z, [x0, #-6, mul vl]",
            "ld3h z1.h+z2.h+z3.h; p2/Zeroing; [x0 Vectors(-6)]",
        ),
        ("st1d {z0.d}, p0, [x0, z1.d, lsl #3]", "st1d z0.d; p0; [x0 z1.d Lsl(3)]"),
        ("ld1w {z0.s}, p0/z, [z1.s, #8]", "ld1w z0.s; p0/Zeroing; [z1.s Bytes(8)]"),
        ("neg z0.b, p1/m, z2.b", "neg z0.b; p1/Merging; z2.b"),
        ("cntw x0", "cntw x0; Pattern(31); Multiplier(1)"),
        ("psel p0, p1, p2.s[w13, 1]", "psel p0; p1; p2.s; Index(w13, 1)"),
        ("whilelo pn8.h, x0, x1, vlx4", "whilelo pn8.h; x0; x1; Keyword(\"vlx4\")"),
        ("smstart za", "smstart Keyword(\"za\")"),
        ("zero {za1.s, za3.s}", "zero Tiles(170)"),
        ("zero {zt0}", "zero Zt0"),
        ("movt x1, zt0[24]", "movt x1; Zt0; Index(None, 24)"),
        ("addva za7.d, p1/m, p2/m, z3.d", "addva za7.d; p1/Merging; p2/Merging; z3.d"),
        ("mov za1v.h[w13, 6:7], {z2.h, z3.h}", "mova 2 columns of za1.h from w13+6; z2.h+z3.h"),
        ("st1q za9h.q[w15, 0], p1, [sp]", "st1q 1 rows of za9.q from w15+0; p1; [sp xzr Lsl(4)]"),
        ("ldr za[w12, 3], [x0, #3, mul vl]", "ldr 1 groups of 1 None from w12+3; [x0 Vectors(3)]"),
        (
            "smlall za.s[w9, 4:7], {z0.b, z1.b}, z2.b[9]",
            "smlall 2 groups of 4 Some(S) from w9+4; z0.b+z1.b; z2.b; Index(None, 9)",
        ),
    ] {
        assert_eq!(described(&instruction(text)), expected);
    }
    assert!(instruction("mrs x0, fpsr").reads(SystemRegister::FPSR));
    assert!(!instruction("mrs x0, fpcr").reads(SystemRegister::FPSR));
    assert!(!instruction("msr fpsr, x0").reads(SystemRegister::FPSR));
}

#[test]
fn instructions_say_what_they_are() {
    for (text, expected) in [
        ("stlxp w0, x1, x2, [x3]", Operation::StoreExclusive),
        ("ldaxrb w0, [x1]", Operation::LoadExclusive),
        ("stadd w0, [x1]", Operation::ReadModifyWrite),
        ("ldff1b {z0.b}, p0/z, [x0]", Operation::LoadFirstFault),
        ("dc zva, x0", Operation::ZeroBlock),
        ("brk #1", Operation::Breakpoint),
        ("brka p0.b, p1/z, p2.b", Operation::Other),
        ("retaa", Operation::Branch),
        ("pacia x0, x1", Operation::SignPointer),
        ("cmn w0, #1", Operation::Add),
        ("add z0.s, z1.s, z2.s", Operation::Other),
        ("bfi x0, x1, #4, #4", Operation::Other),
        ("fcmla z0.s, p0/m, z1.s, z2.s, #90", Operation::Float(Float::Arithmetic)),
        ("fcvtzu w0, d1", Operation::Float(Float::ToInteger)),
    ] {
        assert_eq!(instruction(text).operation(), expected, "{text}");
    }
    assert!(instruction("retaa").has(Property::Authenticates));
    assert!(instruction("sqadd v0.4s, v1.4s, v2.4s").has(Property::SetsQc));
    assert!(!instruction("sqadd z0.s, z1.s, z2.s").has(Property::SetsQc));
}

#[test]
fn hints_are_what_their_aliases_say() {
    for number in 0..128 {
        let hint = instruction(&format!("hint #{number}"));
        let expected = match &hint.to_string()[..3] {
            "pac" => Operation::SignPointer,
            "aut" => Operation::AuthenticatePointer,
            "xpa" => Operation::StripPointer,
            "bti" => Operation::BranchTarget,
            _ => Operation::Hint,
        };
        assert_eq!(hint.operation(), expected, "{hint}");
    }
}

#[test]
fn kernels_have_an_identity() {
    let named: [(_, LaneOperation); _] = [
        ("subr z0.s, p0/m, z0.s, z1.s", IntBinary::Sub.into()),
        ("lsl z0.d, z1.d, #3", IntBinary::Lsl.into()),
        ("umax v0.8h, v1.8h, v2.8h", IntBinary::Umax.into()),
        ("mla z0.s, z1.s, z2.s[1]", IntTernary::Mla.into()),
        ("smaxv b0, p0, z1.b", Reduction::Smax.into()),
        ("whilelo {p0.s, p1.s}, x0, x1", While::Lo.into()),
        ("frsqrte v0.4s, v1.4s", FloatUnary::Frsqrte.into()),
        ("fdivr z0.h, p0/m, z0.h, z1.h", FloatBinary::Fdiv.into()),
    ];
    for (text, expected) in named {
        assert_eq!(instruction(text).lane_operation(), Some(expected), "{text}");
    }
    assert_eq!(instruction("add x0, x1, x2").lane_operation(), None);
}

/// Arm's mnemonics are regular enough to show a row that lacks its `is` or its `has`.
#[test]
fn operations_fit_mnemonics() {
    check_rows(|it| {
        let (mnemonic, operation) = (it.mnemonic(), it.operation());
        let starts = |stems: &[&str]| stems.iter().any(|stem| mnemonic.starts_with(stem));
        let is_bfloat = starts(&["bf"]) && mnemonic != "bfm";
        let is_neon =
            it.registers().iter().all(|it| !it.to_string().starts_with(['z', 'p', 'x', 'w']))
                && !it.registers().is_empty();
        operation.reads_memory() == starts(&["ld", "cas", "swp", "cpyp", "cpyfp"])
            && (!starts(&["st"]) || operation.writes_memory())
            && matches!(operation, Operation::Float(_))
                == (is_bfloat || starts(&["f", "scvtf", "ucvtf"]) && mnemonic != "firstp")
            && it.has(Property::BFloat) == is_bfloat
            && it.has(Property::SetsQc) == (is_neon && starts(&["sq", "uq", "suq", "usq"]))
            && (operation != Operation::Other || it.branch() == Branch::None)
            && (operation != Operation::Other || it.address().is_none() || mnemonic == "adr")
    });
}

#[test]
fn rows_say_whether_they_write_flags_and_memory() {
    report(selected().into_iter().filter_map(|row| {
        // For flags and for memory: whether a word claims to write there, and whether it does.
        let (mut claimed, mut seen) = ([false; 2], [false; 2]);
        for (count, Case { instruction, mut before, after }) in
            cases(row.into()).take(512).enumerate()
        {
            let Ok(mut after) = after else { continue };
            let claims =
                [instruction.has(Property::SetsFlags), instruction.operation().writes_memory()];
            let does = [
                before.header.nzcv != after.header.nzcv,
                before.window_mut() != after.window_mut(),
            ];
            for at in 0..2 {
                if does[at] && !claims[at] {
                    return Some(format!("{instruction:?} writes {does:?} and claims {claims:?}"));
                }
                claimed[at] |= claims[at];
                seen[at] |= does[at];
            }
            // A store-exclusive with no load before it fails.
            seen[1] |= instruction.operation() == Operation::StoreExclusive;
            if count >= 24 && claimed == seen {
                return None;
            }
        }
        (claimed != seen).then(|| format!("{} claims {claimed:?} and writes {seen:?}", name(row)))
    }));
}

#[test]
fn every_word_of_a_row_has_the_same_number_of_operands() {
    report(selected().into_iter().filter_map(|row| {
        let counts: Vec<_> = samples(row, 64).iter().map(|it| it.operands().len()).collect();
        counts.iter().any(|&count| count != counts[0]).then(|| name(row))
    }));
}

#[test]
fn shown_integers_are_those_of_the_text() {
    check_rows(|it| {
        let text = it.to_string();
        let printed = text.split('#').skip(1).filter_map(|rest| {
            let number = rest.split([',', ']']).next()?;
            match number.strip_prefix("0x") {
                Some(hex) => u64::from_str_radix(hex, 16).ok().map(|it| it as i64),
                None => number.parse().ok(),
            }
        });
        printed.eq(it.shown_integers())
    });
}

#[test]
fn the_size_in_memory_is_that_of_the_mnemonic_or_the_register() {
    use ElementSize::*;
    assert_eq!(instruction("stxr w0, x1, [x2]").memory_size(), Some(D));
    assert_eq!(instruction("ldrsh x0, [x1]").memory_size(), Some(H));
    assert_eq!(instruction("ld1sb {z0.d}, p0/z, [x0]").memory_size(), Some(B));
    assert_eq!(instruction("prfd pldl1keep, p0, [x0]").memory_size(), None);
    check_rows(|it| {
        let (mnemonic, operands) = (it.mnemonic(), it.operands());
        let is_sve = matches!(&operands[..], [Operand::List(all), ..] if all[0].to_string().starts_with('z'));
        let expected = match mnemonic.as_bytes() {
            [b'l', b'd', b'r', b'a', _] => Some(D),
            [.., b'b'] => Some(B),
            [.., b'h'] => Some(H),
            [.., b'w'] => Some(S),
            [.., b'd'] if is_sve || it.requires().za => Some(D),
            [.., b'q'] => Some(Q),
            [_, _, b'r'] if it.requires().za => None,
            _ => operands.iter().flat_map(Operand::registers).next().and_then(|it| it.size),
        };
        !matches!(
            it.operation(),
            Operation::Load
                | Operation::LoadFirstFault
                | Operation::LoadNonFault
                | Operation::Store
        ) || it.memory_size() == expected
    });
}
