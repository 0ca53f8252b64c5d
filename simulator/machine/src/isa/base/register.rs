//! Data processing on registers.

use svesim_features::{Feature, Requires};
use svesim_lanes::Nzcv;
use svesim_lanes::crypto::{CRC32, CRC32C};
use svesim_lanes::integer::{IntBinary, IntUnary};
use svesim_meaning::{Bits, Value, crypto};

use super::field::{Field, Word};
use super::integer::*;
use crate::cpu::ZR;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

/// Like [`compute`] of Rn and Rm, where Rm is shifted or extended as `field` says.
macro_rules! modified {
    ($field:ident($i:expr), |$a:ident, $b:ident| $body:expr) => {{
        let field = $field($i);
        $i.means(|m| {
            let ($a, $b) = (m.x(m.n, field.width), field.of(m.x(m.m, field.width)));
            Outcome::from($body).record(m);
        });
        match field {
            _ if field.is_whole() => modified!(@ $i, |b, _| b, |$a, $b| $body),
            _ if field.signed => field.on(modified!(@ $i, U::field, |$a, $b| $body)),
            _ => field.on(modified!(@ $i, U::unsigned_field, |$a, $b| $body)),
        }
    }};
    (@ $i:expr, $modify:expr, |$a:ident, $b:ident| $body:expr) => {
        sized!($i, |cpu, op| {
            let modify: fn(U, &Op) -> U = $modify;
            let ($a, $b) = (host(cpu.x(op.n) as U), host(modify(cpu.x(op.m) as U, op)));
            Outcome::from($body).write(cpu, op.d);
        })
    };
}

/// Sets Rd to Rn if the condition holds, and otherwise to `value` of Rm.
macro_rules! select {
    ($i:expr, |$b:ident| $value:expr) => {{
        $i.means(|m| {
            let [a, $b] = [m.n, m.m].map(|it| m.x(it, width($i)));
            m.set_x(m.d, m.holds($i.get("cond")).choose(a, $value));
        });
        let op = sized!($i, |cpu, op| {
            let (a, $b) = (cpu.x(op.n) as U, host(cpu.x(op.m) as U));
            let chosen = std::hint::select_unpredictable(op.passes(cpu.nzcv), a, $value.value);
            cpu.set_x(op.d, chosen as _);
        });
        Some(op?.conditional($i.get("cond")))
    }};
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
        "ands" "opc=11 n=0" => |i| modified!(shifted(i), |a, b| ands(a, b)),
            alias("tst <r rn>, <r rm>(, <shift shift> #<amount>)", "rd == 31"), is(Operation::And), has(Property::SetsFlags);
        "bics" "opc=11 n=1" => |i| modified!(shifted(i), |a, b| ands(a, !b)), has(Property::SetsFlags);
    }
    {
        bits("sf op:2 01011 shift:2 0 rm:5 amount:6 rn:5 rd:5"),
        when("shift != 3 && amount < 32 << sf"),
        syntax("<r rd>, <r rn>, <r rm>(, <shift shift> #<amount>)"),
        needs(Requires::BASE);
        "add" "op=00" => |i| modified!(shifted(i), |a, b| a + b), is(Operation::Add);
        "adds" "op=01" => |i| modified!(shifted(i), |a, b| adds(a, b)),
            alias("cmn <r rn>, <r rm>(, <shift shift> #<amount>)", "rd == 31"), is(Operation::Add), has(Property::SetsFlags);
        "sub" "op=10" => |i| modified!(shifted(i), |a, b| a - b),
            alias("neg <r rd>, <r rm>(, <shift shift> #<amount>)", "rn == 31"), is(Operation::Subtract);
        "subs" "op=11" => |i| modified!(shifted(i), |a, b| subs(a, b)),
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
        "add" "op=0" => |i| modified!(extended(i), |a, b| a + b), is(Operation::Add);
        "sub" "op=1" => |i| modified!(extended(i), |a, b| a - b), is(Operation::Subtract);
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
        "adds" "op=0" => |i| modified!(extended(i), |a, b| adds(a, b)), is(Operation::Add);
        "subs" "op=1" => |i| modified!(extended(i), |a, b| subs(a, b)), is(Operation::Subtract);
    }
    {
        bits("sf op s 11010000 rm:5 000000 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        needs(Requires::BASE);
        "adc"  "op=0 s=0" => |i| compute!(i, |n, m, carry| adcs(n, m, carry).value);
        "adcs" "op=0 s=1" => |i| compute!(i, |n, m, carry| adcs(n, m, carry)), has(Property::SetsFlags);
        "sbc"  "op=1 s=0" => |i| compute!(i, |n, m, carry| adcs(n, !m, carry).value), alias("ngc <r rd>, <r rm>", "rn == 31");
        "sbcs" "op=1 s=1" => |i| compute!(i, |n, m, carry| adcs(n, !m, carry)), alias("ngcs <r rd>, <r rm>", "rn == 31"), has(Property::SetsFlags);
    }
    {
        bits("sf op 1 11010010 rm:5 cond:4 00 rn:5 0 nzcv:4"),
        syntax("<r rn>, <r rm>, #<nzcv>, <cond cond>"),
        needs(Requires::BASE),
        has(Property::SetsFlags);
        "ccmn" "op=0" => |i| compare_if::<false>(i, false), is(Operation::ConditionalCompareNegative);
        "ccmp" "op=1" => |i| compare_if::<true>(i, false), is(Operation::ConditionalCompare);
    }
    {
        bits("sf op 1 11010010 imm:5 cond:4 10 rn:5 0 nzcv:4"),
        syntax("<r rn>, #<imm>, #<nzcv>, <cond cond>"),
        needs(Requires::BASE),
        has(Property::SetsFlags);
        "ccmn" "op=0" => |i| compare_if::<false>(i, true), is(Operation::ConditionalCompareNegative);
        "ccmp" "op=1" => |i| compare_if::<true>(i, true), is(Operation::ConditionalCompare);
    }
    {
        bits("sf op 0 11010100 rm:5 cond:4 0 o2 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>, <cond cond>"),
        needs(Requires::BASE);
        "csel" "op=0 o2=0" => |i| select!(i, |b| b);
        "csinc" "op=0 o2=1" => |i| select!(i, |b| b + 1),
            alias("cset <r rd>, <cond cond^1>", "rn == 31 && rm == 31 && cond < 14"),
            alias("cinc <r rd>, <r rn>, <cond cond^1>", "rm == rn && cond < 14");
        "csinv" "op=1 o2=0" => |i| select!(i, |b| !b),
            alias("csetm <r rd>, <cond cond^1>", "rn == 31 && rm == 31 && cond < 14"),
            alias("cinv <r rd>, <r rn>, <cond cond^1>", "rm == rn && cond < 14");
        "csneg" "op=1 o2=1" => |i| select!(i, |b| -b),
            alias("cneg <r rd>, <r rn>, <cond cond^1>", "rm == rn && cond < 14");
    }
    {
        bits("sf 00 11011 000 rm:5 o0 ra:5 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>, <r ra>"),
        alias("<mul|mneg o0> <r rd>, <r rn>, <r rm>", "ra == 31"),
        needs(Requires::BASE);
        "madd" "o0=0" => |i| compute!(i, |a, n, m| a + n * m);
        "msub" "o0=1" => |i| compute!(i, |a, n, m| a - n * m);
    }
    {
        bits("sf 00 11011 u 01 rm:5 o0 ra:5 rn:5 rd:5"),
        syntax("<x rd>, <w rn>, <w rm>, <x ra>"),
        alias("<smull|smnegl|umull|umnegl u:o0> <x rd>, <w rn>, <w rm>", "ra == 31"),
        needs(Requires::BASE);
        "smaddl" "sf=1 u=0 o0=0" => |i| compute!(i, |a, n, m| a + long_product(n, m, true));
        "smsubl" "sf=1 u=0 o0=1" => |i| compute!(i, |a, n, m| a - long_product(n, m, true));
        "umaddl" "sf=1 u=1 o0=0" => |i| compute!(i, |a, n, m| a + long_product(n, m, false));
        "umsubl" "sf=1 u=1 o0=1" => |i| compute!(i, |a, n, m| a - long_product(n, m, false));
    }
    {
        bits("sf 00 11011 u 10 rm:5 0 11111 rn:5 rd:5"),
        syntax("<x rd>, <x rn>, <x rm>"),
        needs(Requires::BASE);
        "smulh" "sf=1 u=0" => high_product::<true>;
        "umulh" "sf=1 u=1" => high_product::<false>;
    }
    {
        bits("sf 00 11010110 rm:5 00001 o1 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        needs(Requires::BASE);
        "udiv" "o1=0" => |i| compute!(i, |n, m| n.udiv(m));
        "sdiv" "o1=1" => |i| compute!(i, |n, m| n.sdiv(m));
    }
    {
        bits("sf 00 11010110 rm:5 0010 op2:2 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        accepts("<shift op2>v <r rd>, <r rn>, <r rm>", ""),
        needs(Requires::BASE);
        "lsl" "op2=00" => |i| compute!(i, |n, m| n.shl(m & (n.width() - 1)));
        "lsr" "op2=01" => |i| compute!(i, |n, m| n.lshr(m & (n.width() - 1)));
        "asr" "op2=10" => |i| compute!(i, |n, m| n.ashr(m & (n.width() - 1)));
        "ror" "op2=11" => |i| compute!(i, |n, m| n.rotate_right(m));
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
        "rbit" "opc=000" => |i| compute!(i, |n| n.reverse_bits());
        "rev16" "opc=001" => |i| compute!(i, |n| (n & EVEN_BYTES).shl(8) | n.lshr(8) & EVEN_BYTES);
        "rev32" "opc=010 sf=1" => |i| compute!(i, |n| n.swap_bytes().rotate_right(32));
        "rev" "opc=01x" => |i| compute!(i, |n| n.swap_bytes()),
            when("opc[0] == sf"),
            accepts("rev64 <x rd>, <x rn>", "sf == 1");
        "clz" "opc=100" => |i| compute!(i, |n| n.leading_zeros());
        "cls" "opc=101" => |i| compute!(i, |n| IntUnary::Cls.of(n));
    }
    {
        bits("sf 10 11010110 00000 00 opc:4 rn:5 rd:5"),
        syntax("<r rd>, <r rn>"),
        needs(CSSC);
        "ctz" "opc=0110" => |i| compute!(i, |n| n.trailing_zeros());
        "cnt" "opc=0111" => |i| compute!(i, |n| n.count_ones());
        "abs" "opc=1000" => |i| compute!(i, |n| n.abs());
    }
    {
        bits("sf 00 11010110 rm:5 0110 opc:2 rn:5 rd:5"),
        syntax("<r rd>, <r rn>, <r rm>"),
        needs(CSSC);
        "smax" "opc=00" => |i| compute!(i, |n, m| n.smax(m));
        "umax" "opc=01" => |i| compute!(i, |n, m| n.umax(m));
        "smin" "opc=10" => |i| compute!(i, |n, m| n.smin(m));
        "umin" "opc=11" => |i| compute!(i, |n, m| n.umin(m));
    }
}

const CSSC: Requires = Requires::BASE.and(Feature::Cssc);
const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;

fn shifted(i: &Decoded) -> Field {
    Field::shifted(width(i), i.get("shift"), i.get("amount") as u32)
}

fn extended(i: &Decoded) -> Field {
    Field::extended(width(i), i.get("option"), i.get("amount") as u32)
}

#[inline(always)]
fn long_product<B: Bits>(a: B, b: B, signed: bool) -> B {
    a.trunc(32).extend(a.width(), signed) * b.trunc(32).extend(a.width(), signed)
}

fn high_product<const SIGNED: bool>(i: &Decoded) -> Option<Op> {
    let operation = if SIGNED { IntBinary::Smulh } else { IntBinary::Umulh };
    i.means(|m| m.set_x(m.d, Value::apply(operation, &[m.x(m.n, 64), m.x(m.m, 64)])));
    Some(i.op(effect!(|cpu, op| {
        let wide = |n| if SIGNED { cpu.x(n) as i64 as u128 } else { cpu.x(n).into() };
        cpu.set_x(op.d, (wide(op.n).wrapping_mul(wide(op.m)) >> 64) as u64);
    })))
}

/// In the short cut the second operand is Rm plus `imm`, of which each form has only one.
fn compare_if<const SUBTRACT: bool>(i: &Decoded, is_immediate: bool) -> Option<Op> {
    i.means(|m| {
        let a = m.x(m.n, width(i));
        let b = if is_immediate { a.like(m.imm) } else { m.x(m.m, width(i)) };
        let flags = if SUBTRACT { subs(a, b) } else { adds(a, b) }.flags.expect("both set them");
        m.set_flags_if(i.get("cond"), flags, i.get("nzcv"));
    });
    let op = sized!(i, |cpu, op| {
        let (a, b) = (host(cpu.x(op.n) as U), host((cpu.x(op.m) | op.imm as u64) as U));
        let passed = op.passes(cpu.nzcv);
        if SUBTRACT { subs(a, b) } else { adds(a, b) }.write(cpu, ZR);
        if !passed {
            cpu.nzcv = Nzcv::from_bits(op.aux);
        }
    })?;
    let m = if is_immediate { ZR } else { op.m };
    Some(Op { m, aux: i.get("nzcv") as u8, ..op.conditional(i.get("cond")) })
}

fn crc(i: &Decoded, polynomial: u32) -> Option<Op> {
    i.general(|m| m.set_x(m.d, crypto::crc32(polynomial, m.x(m.n, 32), m.x(m.m, m.size.bits()))))
}
