//! Loads and stores of one register or a pair, and prefetches.

use svesim_features::Requires;

use super::transfer::*;
use crate::cpu::ZR;
use crate::op::{Op, nothing};
use crate::table::{Decoded, families};

const PREFETCH: &str = "\
    pldl1keep|pldl1strm|pldl2keep|pldl2strm|pldl3keep|pldl3strm|#/pldslckeep|#/pldslcstrm|\
    plil1keep|plil1strm|plil2keep|plil2strm|plil3keep|plil3strm|#/plislckeep|#/plislcstrm|\
    pstl1keep|pstl1strm|pstl2keep|pstl2strm|pstl3keep|pstl3strm|#/pstslckeep|#/pstslcstrm";
const INDEX: &str = "-|-|uxtw|lsl|-|-|sxtw|sxtx";
const WIDE: &str = "wide = size == 3 || opc == 2";
/// An amount of 0 is written out only if `s` is set, so its absence needs a value of its own.
const AMOUNT: &str = "amount = pick(s, -1, size)";

families! {
    {
        bits("size:2 111 0 01 opc:2 imm12:12 rn:5 rt:5"),
        define(WIDE), define("imm = imm12 << size"),
        syntax("<r(wide) rt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::BASE);
        "str<b|h|| size>"  "opc=00" => store::<Offset>, is(Operation::Store);
        "ldr<b|h|| size>"  "opc=01" => load::<Offset>, is(Operation::Load);
        "ldrs<b|h|w size>" "opc=1x" => load_signed::<Offset>, is(Operation::Load);
        "prfm" "size=11 opc=10" => nothing, names("prfop", PREFETCH), syntax("<prfop rt>, [<xsp rn>(, #<imm>)]"),
            is(Operation::Prefetch);
    }
    {
        bits("size:2 111 0 00 opc:2 0 imm9:9 00 rn:5 rt:5"),
        define(WIDE), define("imm = signed(imm9)"),
        syntax("<r(wide) rt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::BASE);
        "stur<b|h|| size>" "opc=00" => store::<Offset>,
            accepts("str<b|h|| size> <r(wide) rt>, [<xsp rn>, #<imm>]", ""), is(Operation::Store);
        "ldur<b|h|| size>" "opc=01" => load::<Offset>,
            accepts("ldr<b|h|| size> <r(wide) rt>, [<xsp rn>, #<imm>]", ""), is(Operation::Load);
        "ldurs<b|h|w size>" "opc=1x" => load_signed::<Offset>,
            accepts("ldrs<b|h|w size> <r(wide) rt>, [<xsp rn>, #<imm>]", ""), is(Operation::Load);
        "prfum" "size=11 opc=10" => nothing, names("prfop", PREFETCH), syntax("<prfop rt>, [<xsp rn>(, #<imm>)]"),
            accepts("prfm <prfop rt>, [<xsp rn>, #<imm>]", ""), is(Operation::Prefetch);
    }
    {
        bits("size:2 111 0 00 opc:2 0 imm9:9 10 rn:5 rt:5"),
        define(WIDE), define("imm = signed(imm9)"),
        syntax("<r(wide) rt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::BASE);
        "sttr<b|h|| size>"  "opc=00" => store::<Offset>, is(Operation::Store);
        "ldtr<b|h|| size>"  "opc=01" => load::<Offset>, is(Operation::Load);
        "ldtrs<b|h|w size>" "opc=1x" => load_signed::<Offset>, is(Operation::Load);
    }
    {
        bits("size:2 111 0 00 opc:2 0 imm9:9 01 rn:5 rt:5"),
        define(WIDE), define("imm = signed(imm9)"),
        unpredictable("rt == rn && rn != 31"),
        syntax("<r(wide) rt>, [<xsp rn>], #<imm>"),
        needs(Requires::BASE);
        "str<b|h|| size>"  "opc=00" => store::<PostIndex>, is(Operation::Store);
        "ldr<b|h|| size>"  "opc=01" => load::<PostIndex>, is(Operation::Load);
        "ldrs<b|h|w size>" "opc=1x" => load_signed::<PostIndex>, is(Operation::Load);
    }
    {
        bits("size:2 111 0 00 opc:2 0 imm9:9 11 rn:5 rt:5"),
        define(WIDE), define("imm = signed(imm9)"),
        unpredictable("rt == rn && rn != 31"),
        syntax("<r(wide) rt>, [<xsp rn>, #<imm>]!"),
        needs(Requires::BASE);
        "str<b|h|| size>"  "opc=00" => store::<PreIndex>, is(Operation::Store);
        "ldr<b|h|| size>"  "opc=01" => load::<PreIndex>, is(Operation::Load);
        "ldrs<b|h|w size>" "opc=1x" => load_signed::<PreIndex>, is(Operation::Load);
    }
    {
        bits("size:2 111 0 00 opc:2 1 rm:5 option:3 s 10 rn:5 rt:5"),
        define(WIDE), define(AMOUNT), names("index", INDEX),
        syntax("<r(wide) rt>, [<xsp rn>, <r(option[0]) rm>(, <index option ?3>( #<amount ?-1>))]"),
        accepts("* <r(wide) rt>, [<xsp rn>, <r(option[0]) rm>, <index option> #<0>]", "s == 0"),
        needs(Requires::BASE);
        "str<b|h|| size>"  "opc=00" => |i| indexed(i, store::<Scaled>, store::<Indexed>), is(Operation::Store);
        "ldr<b|h|| size>"  "opc=01" => |i| indexed(i, load::<Scaled>, load::<Indexed>), is(Operation::Load);
        "ldrs<b|h|w size>" "opc=1x" => |i| indexed(i, load_signed::<Scaled>, load_signed::<Indexed>), is(Operation::Load);
    }
    {
        bits("size:2 111 0 00 10 1 rm:5 option:3 s 10 rn:5 rt:5"),
        define(AMOUNT), names("index", INDEX), names("prfop", PREFETCH),
        when("rt < 24"),
        syntax("<prfop rt>, [<xsp rn>, <r(option[0]) rm>(, <index option ?3>( #<amount ?-1>))]"),
        needs(Requires::BASE),
        is(Operation::Prefetch);
        "prfm" "size=11" => nothing;
    }
    {
        bits("11 111 0 00 10 1 rm:5 high 1 low:2 10 rn:5 11 kind:3"),
        syntax("<pldkeep|pstkeep|#|#|pldstrm|pststrm high:low:kind>, <x rm>, [<xsp rn>]"),
        needs(Requires::BASE),
        is(Operation::Prefetch);
        "rprfm" "" => nothing;
    }
    {
        bits("low:2 111 1 01 high l imm12:12 rn:5 vt:5"),
        define("size = high:low"), define("imm = imm12 << size"),
        syntax("<f vt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::FP);
        "str" "l=0" => store_simd::<Offset>, is(Operation::Store);
        "ldr" "l=1" => load_simd::<Offset>, is(Operation::Load);
    }
    {
        bits("low:2 111 1 00 high l 0 imm9:9 mode:2 rn:5 vt:5"),
        define("size = high:low"), define("imm = signed(imm9)"),
        syntax("<f vt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::FP);
        "stur" "l=0 mode=00" => store_simd::<Offset>, accepts("str <f vt>, [<xsp rn>, #<imm>]", ""), is(Operation::Store);
        "ldur" "l=1 mode=00" => load_simd::<Offset>, accepts("ldr <f vt>, [<xsp rn>, #<imm>]", ""), is(Operation::Load);
        "str" "l=0 mode=01" => store_simd::<PostIndex>, syntax("<f vt>, [<xsp rn>], #<imm>"), is(Operation::Store);
        "ldr" "l=1 mode=01" => load_simd::<PostIndex>, syntax("<f vt>, [<xsp rn>], #<imm>"), is(Operation::Load);
        "str" "l=0 mode=11" => store_simd::<PreIndex>, syntax("<f vt>, [<xsp rn>, #<imm>]!"), is(Operation::Store);
        "ldr" "l=1 mode=11" => load_simd::<PreIndex>, syntax("<f vt>, [<xsp rn>, #<imm>]!"), is(Operation::Load);
    }
    {
        bits("low:2 111 1 00 high l 1 rm:5 option:3 s 10 rn:5 vt:5"),
        define("size = high:low"), define(AMOUNT), names("index", INDEX),
        syntax("<f vt>, [<xsp rn>, <r(option[0]) rm>(, <index option ?3>( #<amount ?-1>))]"),
        accepts("* <f vt>, [<xsp rn>, <r(option[0]) rm>, <index option> #<0>]", "s == 0"),
        needs(Requires::FP);
        "str" "l=0" => |i| indexed(i, store_simd::<Scaled>, store_simd::<Indexed>), is(Operation::Store);
        "ldr" "l=1" => |i| indexed(i, load_simd::<Scaled>, load_simd::<Indexed>), is(Operation::Load);
    }
    {
        bits("opc:2 011 v 00 imm19:19 rt:5"),
        define("imm = 4*signed(imm19)"),
        needs(Requires::BASE);
        "ldr" "v=0 opc=0x" => |i| literal(i, load::<Literal>(i)),
            define("size = 2 + opc"), syntax("<r(opc) rt>, <label imm>"), is(Operation::Load);
        "ldrsw" "v=0 opc=10" => |i| literal(i, load_signed::<Literal>(i)),
            define("size = 2"), define("wide = 1"), syntax("<x rt>, <label imm>"), is(Operation::Load);
        "prfm" "v=0 opc=11" => nothing, names("prfop", PREFETCH), syntax("<prfop rt>, <label imm>"), is(Operation::Prefetch);
        "ldr" "v=1" => |i| literal(i, load_simd::<Literal>(i)),
            define("size = 2 + opc"), syntax("<f rt>, <label imm>"), needs(Requires::FP), is(Operation::Load);
    }
    {
        bits("sf signs 101 0 0 mode:2 l imm7:7 rt2:5 rn:5 rt:5"),
        define("size = 2 + sf"), define("imm = signed(imm7) << size"), define("wide = sf | signs"),
        when("sf + signs < 2"),
        unpredictable("l && rt == rt2 || mode[0] && rn != 31 && (rt == rn || rt2 == rn)"),
        syntax("<r(wide) rt>, <r(wide) rt2>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::BASE);
        "stnp"  "mode=00 l=0 signs=0" => store_pair::<Offset>, is(Operation::Store);
        "ldnp"  "mode=00 l=1 signs=0" => load_pair::<Offset>, is(Operation::Load);
        "stp"   "mode=10 l=0 signs=0" => store_pair::<Offset>, is(Operation::Store);
        "ldp"   "mode=10 l=1 signs=0" => load_pair::<Offset>, is(Operation::Load);
        "ldpsw" "mode=10 l=1 signs=1" => load_signed_pair::<Offset>, is(Operation::Load);
        "stp"   "mode=01 l=0 signs=0" => store_pair::<PostIndex>, syntax(GENERAL_POST), is(Operation::Store);
        "ldp"   "mode=01 l=1 signs=0" => load_pair::<PostIndex>, syntax(GENERAL_POST), is(Operation::Load);
        "ldpsw" "mode=01 l=1 signs=1" => load_signed_pair::<PostIndex>, syntax(GENERAL_POST), is(Operation::Load);
        "stp"   "mode=11 l=0 signs=0" => store_pair::<PreIndex>, syntax(GENERAL_PRE), is(Operation::Store);
        "ldp"   "mode=11 l=1 signs=0" => load_pair::<PreIndex>, syntax(GENERAL_PRE), is(Operation::Load);
        "ldpsw" "mode=11 l=1 signs=1" => load_signed_pair::<PreIndex>, syntax(GENERAL_PRE), is(Operation::Load);
    }
    {
        bits("opc:2 101 1 0 mode:2 l imm7:7 vt2:5 rn:5 vt:5"),
        define("size = 2 + opc"), define("imm = signed(imm7) << size"),
        unpredictable("l && vt == vt2"),
        syntax("<f vt>, <f vt2>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::FP);
        "stnp" "mode=00 l=0" => store_simd_pair::<Offset>, is(Operation::Store);
        "ldnp" "mode=00 l=1" => load_simd_pair::<Offset>, is(Operation::Load);
        "stp"  "mode=10 l=0" => store_simd_pair::<Offset>, is(Operation::Store);
        "ldp"  "mode=10 l=1" => load_simd_pair::<Offset>, is(Operation::Load);
        "stp"  "mode=01 l=0" => store_simd_pair::<PostIndex>, syntax("<f vt>, <f vt2>, [<xsp rn>], #<imm>"), is(Operation::Store);
        "ldp"  "mode=01 l=1" => load_simd_pair::<PostIndex>, syntax("<f vt>, <f vt2>, [<xsp rn>], #<imm>"), is(Operation::Load);
        "stp"  "mode=11 l=0" => store_simd_pair::<PreIndex>, syntax("<f vt>, <f vt2>, [<xsp rn>, #<imm>]!"), is(Operation::Store);
        "ldp"  "mode=11 l=1" => load_simd_pair::<PreIndex>, syntax("<f vt>, <f vt2>, [<xsp rn>, #<imm>]!"), is(Operation::Load);
    }
}

const GENERAL_POST: &str = "<r(wide) rt>, <r(wide) rt2>, [<xsp rn>], #<imm>";
const GENERAL_PRE: &str = "<r(wide) rt>, <r(wide) rt2>, [<xsp rn>, #<imm>]!";

type Transfer = fn(&Decoded) -> Option<Op>;

/// Most indices are X registers, which need no extension.
fn indexed(i: &Decoded, scaled: Transfer, extended: Transfer) -> Option<Op> {
    let field = index(i);
    match i.get("option") & 3 {
        3 => Some(Op { imm: 1 << field.to, ..scaled(i)? }),
        _ => field.on(extended(i)),
    }
}

/// A literal's address is known, so it is an offset from zero.
fn literal(i: &Decoded, op: Option<Op>) -> Option<Op> {
    Some(Op { n: ZR, imm: i.target() as i64, ..op? })
}
