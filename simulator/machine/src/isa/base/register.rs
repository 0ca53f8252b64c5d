//! Data processing on registers.

use svesim_features::{Feature, Requires};
use svesim_lanes::Nzcv;
use svesim_lanes::crypto::{CRC32, CRC32C, crc32};

use super::integer::{Field, Word, sized};
use crate::cpu::{Cpu, ZR};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

/// Sets Rd to `value` of `a`, which is Rn, and `b`, which is Rm.
macro_rules! binary {
    ($i:expr, |$a:ident, $b:ident| $value:expr) => {
        sized!($i, |cpu, op| {
            let ($a, $b) = (cpu.x(op.n) as U, cpu.x(op.m) as U);
            $value
        })
    };
}

/// Like [`binary`], with Rm shifted or extended as `field` says, and with the flags at hand.
macro_rules! modified {
    ($field:ident($i:expr), $($function:tt)*) => {
        match $field($i) {
            field if field.is_whole(32 << $i.get("sf")) => modified!(@ $i, |b, _| b, $($function)*),
            field if field.is_signed() => field.on(modified!(@ $i, U::field, $($function)*)),
            field => field.on(modified!(@ $i, U::unsigned_field, $($function)*)),
        }
    };
    (@ $i:expr, $modify:expr, |$a:ident, $b:ident $(, $nzcv:ident)?| $value:expr) => {
        sized!($i, |cpu, op| {
            let modify: fn(U, &Op) -> U = $modify;
            let ($a, $b) = (cpu.x(op.n) as U, modify(cpu.x(op.m) as U, op));
            $(let $nzcv = &mut cpu.nzcv;)?
            $value
        })
    };
}

/// Sets Rd to Rn if the condition holds, and otherwise to `value` of Rm.
macro_rules! select {
    ($i:expr, |$b:ident| $value:expr) => {
        sized!($i, |cpu, op| {
            let (a, $b) = (cpu.x(op.n) as U, cpu.x(op.m) as U);
            std::hint::select_unpredictable(op.passes(cpu.nzcv), a, $value)
        })
        .map(|op| op.conditional($i.get("cond")))
    };
}

/// Sets Rd to `value` of the product of Rn and Rm, taken as `factor`s, and of Ra.
macro_rules! multiply {
    ($i:expr, $factor:ty, $accumulate:ident) => {
        sized!($i, |cpu, op| {
            let product = (cpu.x(op.n) as $factor as U).wrapping_mul(cpu.x(op.m) as $factor as U);
            (cpu.x(op.a) as U).$accumulate(product)
        })
    };
}

families! {
    {
        bits("sf opc:2 01010 shift:2 n rm:5 amount:6 rn:5 rd:5"),
        when("amount < 32 << sf"),
        syntax("<r rd>, <r rn>, <r rm>(, <shift shift> #<amount>)"),
        needs(Requires::BASE);
        "and" "opc=00 n=0" => |i| modified!(shifted(i), |a, b| a & b), is(Operation::And);
        "bic" "opc=00 n=1" => |i| modified!(shifted(i), |a, b| a & !b);
        "orr" "opc=01 n=0" => |i| modified!(shifted(i), |a, b| a | b),
            alias("mov <r rd>, <r rm>", "rn == 31 && shift:amount == 0"), is(Operation::Or);
        "orn" "opc=01 n=1" => |i| modified!(shifted(i), |a, b| a | !b),
            alias("mvn <r rd>, <r rm>(, <shift shift> #<amount>)", "rn == 31");
        "eor" "opc=10 n=0" => |i| modified!(shifted(i), |a, b| a ^ b), is(Operation::ExclusiveOr);
        "eon" "opc=10 n=1" => |i| modified!(shifted(i), |a, b| a ^ !b);
        "ands" "opc=11 n=0" => |i| modified!(shifted(i), |a, b, nzcv| (a & b).test(nzcv)),
            alias("tst <r rn>, <r rm>(, <shift shift> #<amount>)", "rd == 31"), is(Operation::And), has(Property::SetsFlags);
        "bics" "opc=11 n=1" => |i| modified!(shifted(i), |a, b, nzcv| (a & !b).test(nzcv)), has(Property::SetsFlags);
    }
    {
        bits("sf op:2 01011 shift:2 0 rm:5 amount:6 rn:5 rd:5"),
        when("shift != 3 && amount < 32 << sf"),
        syntax("<r rd>, <r rn>, <r rm>(, <shift shift> #<amount>)"),
        needs(Requires::BASE);
        "add" "op=00" => |i| modified!(shifted(i), |a, b| a.wrapping_add(b)), is(Operation::Add);
        "adds" "op=01" => |i| modified!(shifted(i), |a, b, nzcv| a.add_with_carry(b, false, nzcv)),
            alias("cmn <r rn>, <r rm>(, <shift shift> #<amount>)", "rd == 31"), is(Operation::Add), has(Property::SetsFlags);
        "sub" "op=10" => |i| modified!(shifted(i), |a, b| a.wrapping_sub(b)),
            alias("neg <r rd>, <r rm>(, <shift shift> #<amount>)", "rn == 31"), is(Operation::Subtract);
        "subs" "op=11" => |i| modified!(shifted(i), |a, b, nzcv| a.subtract(b, nzcv)),
            alias("cmp <r rn>, <r rm>(, <shift shift> #<amount>)", "rd == 31"),
            alias("negs <r rd>, <r rm>(, <shift shift> #<amount>)", "rn == 31"), is(Operation::Subtract), has(Property::SetsFlags);
    }
    {
        bits("sf op 0 01011 001 rm:5 option:3 amount:3 rn:5 rd:5"),
        define("wide = sf && option[1:0] == 3"),
        when("amount <= 4"),
        syntax("<rsp rd>, <rsp rn>, <r(wide) rm>, <extend option>( #<amount>)"),
        alias("* <rsp rd>, <rsp rn>, <r(wide) rm>(, lsl #<amount>)", "option == 2 + sf && (rd == 31 || rn == 31)"),
        needs(Requires::BASE);
        "add" "op=0" => |i| modified!(extended(i), |a, b| a.wrapping_add(b)), is(Operation::Add);
        "sub" "op=1" => |i| modified!(extended(i), |a, b| a.wrapping_sub(b)), is(Operation::Subtract);
    }
    {
        bits("sf op 1 01011 001 rm:5 option:3 amount:3 rn:5 rd:5"),
        define("wide = sf && option[1:0] == 3"),
        when("amount <= 4"),
        syntax("<r rd>, <rsp rn>, <r(wide) rm>, <extend option>( #<amount>)"),
        alias("<cmn|cmp op> <rsp rn>, <r(wide) rm>(, lsl #<amount>)", "rd == 31 && option == 2 + sf && rn == 31"),
        alias("<cmn|cmp op> <rsp rn>, <r(wide) rm>, <extend option>( #<amount>)", "rd == 31"),
        alias("* <r rd>, <rsp rn>, <r(wide) rm>(, lsl #<amount>)", "option == 2 + sf && rn == 31"),
        needs(Requires::BASE),
        has(Property::SetsFlags);
        "adds" "op=0" => |i| modified!(extended(i), |a, b, nzcv| a.add_with_carry(b, false, nzcv)), is(Operation::Add);
        "subs" "op=1" => |i| modified!(extended(i), |a, b, nzcv| a.subtract(b, nzcv)), is(Operation::Subtract);
    }
    {
        bits("sf op s 11010000 rm:5 000000 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        needs(Requires::BASE);
        "adc"  "op=0 s=0" => with_carry::<false, false>;
        "adcs" "op=0 s=1" => with_carry::<false, true>, has(Property::SetsFlags);
        "sbc"  "op=1 s=0" => with_carry::<true, false>, alias("ngc <r rd>, <r rm>", "rn == 31");
        "sbcs" "op=1 s=1" => with_carry::<true, true>, alias("ngcs <r rd>, <r rm>", "rn == 31"), has(Property::SetsFlags);
    }
    {
        bits("sf op 1 11010010 rm:5 cond:4 00 rn:5 0 nzcv:4"),
        syntax("<r rn>, <r rm>, #<nzcv>, <cond cond>"),
        needs(Requires::BASE),
        has(Property::SetsFlags);
        "ccmn" "op=0" => compare_if::<false>, is(Operation::ConditionalCompareNegative);
        "ccmp" "op=1" => compare_if::<true>, is(Operation::ConditionalCompare);
    }
    {
        bits("sf op 1 11010010 imm:5 cond:4 10 rn:5 0 nzcv:4"),
        syntax("<r rn>, #<imm>, #<nzcv>, <cond cond>"),
        needs(Requires::BASE),
        has(Property::SetsFlags);
        "ccmn" "op=0" => |i| Some(Op { m: ZR, ..compare_if::<false>(i)? }), is(Operation::ConditionalCompareNegative);
        "ccmp" "op=1" => |i| Some(Op { m: ZR, ..compare_if::<true>(i)? }), is(Operation::ConditionalCompare);
    }
    {
        bits("sf op 0 11010100 rm:5 cond:4 0 o2 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>, <cond cond>"),
        needs(Requires::BASE);
        "csel" "op=0 o2=0" => |i| select!(i, |b| b);
        "csinc" "op=0 o2=1" => |i| select!(i, |b| b.wrapping_add(1)),
            alias("cset <r rd>, <cond cond^1>", "rn == 31 && rm == 31 && cond < 14"),
            alias("cinc <r rd>, <r rn>, <cond cond^1>", "rm == rn && cond < 14");
        "csinv" "op=1 o2=0" => |i| select!(i, |b| !b),
            alias("csetm <r rd>, <cond cond^1>", "rn == 31 && rm == 31 && cond < 14"),
            alias("cinv <r rd>, <r rn>, <cond cond^1>", "rm == rn && cond < 14");
        "csneg" "op=1 o2=1" => |i| select!(i, |b| b.wrapping_neg()),
            alias("cneg <r rd>, <r rn>, <cond cond^1>", "rm == rn && cond < 14");
    }
    {
        bits("sf 00 11011 000 rm:5 o0 ra:5 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>, <r ra>"),
        alias("<mul|mneg o0> <r rd>, <r rn>, <r rm>", "ra == 31"),
        needs(Requires::BASE);
        "madd" "o0=0" => |i| multiply!(i, U, wrapping_add);
        "msub" "o0=1" => |i| multiply!(i, U, wrapping_sub);
    }
    {
        bits("sf 00 11011 u 01 rm:5 o0 ra:5 rn:5 rd:5"),
        syntax("<x rd>, <w rn>, <w rm>, <x ra>"),
        alias("<smull|smnegl|umull|umnegl u:o0> <x rd>, <w rn>, <w rm>", "ra == 31"),
        needs(Requires::BASE);
        "smaddl" "sf=1 u=0 o0=0" => |i| multiply!(i, i32, wrapping_add);
        "smsubl" "sf=1 u=0 o0=1" => |i| multiply!(i, i32, wrapping_sub);
        "umaddl" "sf=1 u=1 o0=0" => |i| multiply!(i, u32, wrapping_add);
        "umsubl" "sf=1 u=1 o0=1" => |i| multiply!(i, u32, wrapping_sub);
    }
    {
        bits("sf 00 11011 u 10 rm:5 0 11111 rn:5 rd:5"),
        syntax("<x rd>, <x rn>, <x rm>"),
        needs(Requires::BASE);
        "smulh" "sf=1 u=0" => |i| binary!(i, |a, b| ((i128::from(a.cast_signed()) * i128::from(b.cast_signed())) >> 64) as U);
        "umulh" "sf=1 u=1" => |i| binary!(i, |a, b| ((u128::from(a) * u128::from(b)) >> 64) as U);
    }
    {
        bits("sf 00 11010110 rm:5 00001 o1 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        needs(Requires::BASE);
        "udiv" "o1=0" => |i| binary!(i, |a, b| a.checked_div(b).unwrap_or(0));
        "sdiv" "o1=1" => |i| binary!(i, |a, b| if b == 0 { 0 } else { a.cast_signed().wrapping_div(b.cast_signed()) as U });
    }
    {
        bits("sf 00 11010110 rm:5 0010 op2:2 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        accepts("<shift op2>v <r rd>, <r rn>, <r rm>", ""),
        needs(Requires::BASE);
        "lsl" "op2=00" => |i| binary!(i, |a, b| a.wrapping_shl(b as u32));
        "lsr" "op2=01" => |i| binary!(i, |a, b| a.wrapping_shr(b as u32));
        "asr" "op2=10" => |i| binary!(i, |a, b| a.cast_signed().wrapping_shr(b as u32) as U);
        "ror" "op2=11" => |i| binary!(i, |a, b| a.rotate_right(b as u32));
    }
    {
        bits("sf 00 11010110 rm:5 010 c size:2 rn:5 rd:5"),
        when("sf == (size == 3)"),
        syntax("<w rd>, <w rn>, <r rm>"),
        needs(Requires::BASE.and(Feature::Crc));
        "crc32<b|h|w|x size>"  "c=0" => |i| crc(i, CRC32);
        "crc32c<b|h|w|x size>" "c=1" => |i| crc(i, CRC32C);
    }
    {
        bits("sf 10 11010110 00000 000 opc:3 rn:5 rd:5"),
        syntax("<r rd>, <r rn>"),
        needs(Requires::BASE);
        "rbit" "opc=000" => |i| sized!(i, |cpu, op| (cpu.x(op.n) as U).reverse_bits());
        "rev16" "opc=001" => |i| sized!(i, |cpu, op| ((cpu.x(op.n) & EVEN_BYTES) << 8 | cpu.x(op.n) >> 8 & EVEN_BYTES) as U);
        "rev32" "opc=010 sf=1" => |i| sized!(i, |cpu, op| cpu.x(op.n).swap_bytes().rotate_right(32) as U);
        "rev" "opc=01x" => |i| sized!(i, |cpu, op| (cpu.x(op.n) as U).swap_bytes()),
            when("opc[0] == sf"),
            accepts("rev64 <x rd>, <x rn>", "sf == 1");
        "clz" "opc=100" => |i| sized!(i, |cpu, op| (cpu.x(op.n) as U).leading_zeros() as U);
        "cls" "opc=101" => |i| sized!(i, |cpu, op| ((cpu.x(op.n) ^ cpu.x(op.n) << 1 | 1) as U).leading_zeros() as U);
    }
    {
        bits("sf 10 11010110 00000 00 opc:4 rn:5 rd:5"),
        syntax("<r rd>, <r rn>"),
        needs(CSSC);
        "ctz" "opc=0110" => |i| sized!(i, |cpu, op| (cpu.x(op.n) as U).trailing_zeros() as U);
        "cnt" "opc=0111" => |i| sized!(i, |cpu, op| (cpu.x(op.n) as U).count_ones() as U);
        "abs" "opc=1000" => |i| sized!(i, |cpu, op| (cpu.x(op.n) as U).cast_signed().unsigned_abs());
    }
    {
        bits("sf 00 11010110 rm:5 0110 opc:2 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        needs(CSSC);
        "smax" "opc=00" => |i| binary!(i, |a, b| a.cast_signed().max(b.cast_signed()) as U);
        "umax" "opc=01" => |i| binary!(i, |a, b| a.max(b));
        "smin" "opc=10" => |i| binary!(i, |a, b| a.cast_signed().min(b.cast_signed()) as U);
        "umin" "opc=11" => |i| binary!(i, |a, b| a.min(b));
    }
}

const CSSC: Requires = Requires::BASE.and(Feature::Cssc);
const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;

fn shifted(i: &Decoded) -> Field {
    Field::shifted(32 << i.get("sf"), i.get("shift"), i.get("amount"))
}

fn extended(i: &Decoded) -> Field {
    Field::extended(32 << i.get("sf"), i.get("option"), i.get("amount"))
}

fn with_carry<const SUBTRACT: bool, const FLAGS: bool>(i: &Decoded) -> Option<Op> {
    sized!(i, |cpu, op| {
        let b = if SUBTRACT { !cpu.x(op.m) } else { cpu.x(op.m) };
        let mut nzcv = cpu.nzcv;
        let sum = (cpu.x(op.n) as U).add_with_carry(b as U, nzcv.bits() & 2 != 0, &mut nzcv);
        if FLAGS {
            cpu.nzcv = nzcv;
        }
        sum
    })
}

/// The second operand is Rm plus `imm`, of which each form has only one.
fn compare_if<const SUBTRACT: bool>(i: &Decoded) -> Option<Op> {
    let op = sized!(i, |cpu, op| {
        let (b, passed) = (cpu.x(op.m) | op.imm as u64, op.passes(cpu.nzcv));
        let b = if SUBTRACT { !b } else { b };
        let sum = (cpu.x(op.n) as U).add_with_carry(b as U, SUBTRACT, &mut cpu.nzcv);
        if !passed {
            cpu.nzcv = Nzcv::from_bits(op.aux);
        }
        sum
    })?;
    Some(Op { d: ZR, aux: i.get("nzcv") as u8, ..op.conditional(i.get("cond")) })
}

fn crc(i: &Decoded, polynomial: u32) -> Option<Op> {
    fn accumulate(cpu: &Cpu, op: &Op) -> u64 {
        crc32(op.imm2 as u32, cpu.x(op.n) as u32, cpu.x(op.m), op.size).into()
    }
    let op = i.op(effect!(|cpu, op| cpu.set_x(op.d, accumulate(cpu, op))));
    Some(Op { imm2: polynomial.into(), ..op })
}
