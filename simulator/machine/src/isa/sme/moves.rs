//! Moves between ZA and Z registers, and the clearing of ZA.

use svesim_features::Feature;
use svesim_lanes::{select, vector};
use svesim_meaning::{Bits, Failure, Value};

use super::select::Selects::{self, Groups, Slices};
use super::select::{SME, SME2, SME2P1, Selection, ZaLanes, in_either_mode, with_za};
use crate::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

/// The larger the elements, the more bits of `at` name the tile, and the fewer the offset.
pub(super) const ONE_SLICE: [&str; 5] = [
    "size = sz + q",
    "tile = at >> (4 - size)",
    "imm = at & (15 >> size)",
    "count = 1",
    "q == 0 || sz == 3",
];

const COUNT: &str = "count = 2 << four";
const OFFSET_BITS: &str = "low = pick(size + four, 3, 2, 1, 0, 0)";
const TILE: &str = "tile = at >> low";
const OFFSET: &str = "imm = count * (at - (tile << low))";
const HAS_TILE: &str = "tile >> size == 0";

/// An array has no size, so a move of whole vectors may name any.
macro_rules! any_size {
    ($mnemonic:literal, to $size:literal) => {
        concat!(
            $mnemonic,
            " za.",
            $size,
            "[<w rk+8>, <offsets imm><groups count>], {<z 2*zn>.",
            $size,
            " * count}"
        )
    };
    ($mnemonic:literal, from $size:literal) => {
        concat!(
            $mnemonic,
            " {<z 2*zd>.",
            $size,
            " * count}, za.",
            $size,
            "[<w rk+8>, <offsets imm><groups count>]"
        )
    };
}

families! {
    {
        bits("11000000 sz:2 00000 q v rk:2 pg:3 zn:5 0 at:4"),
        define(ONE_SLICE[0]), define(ONE_SLICE[1]), define(ONE_SLICE[2]), define(ONE_SLICE[3]), when(ONE_SLICE[4]),
        syntax("za<tile tile><h|v v>.<T>[<w rk+12>, <offsets imm>], <pg>/m, <zn>.<T>"),
        alias("mov *", ""),
        needs(SME);
        "mova" "" => merge_into_za;
    }
    {
        bits("11000000 sz:2 00001 q v rk:2 pg:3 zero at:4 zd:5"),
        define(ONE_SLICE[0]), define(ONE_SLICE[1]), define(ONE_SLICE[2]), define(ONE_SLICE[3]), when(ONE_SLICE[4]);
        "mova" "zero=0" => merge_from_za, needs(SME), alias("mov *", ""),
            syntax("<zd>.<T>, <pg>/m, za<tile tile><h|v v>.<T>[<w rk+12>, <offsets imm>]");
        "movaz" "zero=1 pg=000" => |i| from_za(i, Slices), needs(SME2P1),
            syntax("<zd>.<T>, za<tile tile><h|v v>.<T>[<w rk+12>, <offsets imm>]");
    }
    {
        bits("11000000 size:2 000100 v rk:2 00 four zn:4 000 at:3"),
        define(COUNT), define(OFFSET_BITS), define(TILE), define(OFFSET),
        when(HAS_TILE), when("four == 0 || zn[0] == 0"),
        syntax("za<tile tile><h|v v>.<T>[<w rk+12>, <offsets(count) imm>], {<z 2*zn>.<T> * count}"),
        alias("mov *", ""),
        needs(SME2);
        "mova" "" => |i| into_za(i, Slices);
    }
    {
        bits("11000000 size:2 000110 v rk:2 00 four zero 0 at:3 zd:4 0"),
        define(COUNT), define(OFFSET_BITS), define(TILE), define(OFFSET),
        when(HAS_TILE), when("four == 0 || zd[0] == 0"),
        syntax("{<z 2*zd>.<T> * count}, za<tile tile><h|v v>.<T>[<w rk+12>, <offsets(count) imm>]");
        "mova"  "zero=0" => |i| from_za(i, Slices), needs(SME2), alias("mov *", "");
        "movaz" "zero=1" => |i| from_za(i, Slices), needs(SME2P1);
    }
    {
        bits("11000000 00 000100 0 rk:2 01 four zn:4 000 imm:3"),
        define(COUNT), define("span = 1"), define("size = 3"), when("four == 0 || zn[0] == 0"),
        syntax("za.d[<w rk+8>, <offsets imm><groups count>], {<z 2*zn>.d * count}"),
        alias("mov *", ""),
        accepts(any_size!("mov", to "b"), ""), accepts(any_size!("mov", to "h"), ""), accepts(any_size!("mov", to "s"), ""),
        accepts(any_size!("*", to "b"), ""), accepts(any_size!("*", to "h"), ""), accepts(any_size!("*", to "s"), ""),
        needs(SME2);
        "mova" "" => |i| into_za(i, Groups);
    }
    {
        bits("11000000 00 000110 0 rk:2 01 four zero 0 imm:3 zd:4 0"),
        define(COUNT), define("span = 1"), define("size = 3"), when("four == 0 || zd[0] == 0"),
        syntax("{<z 2*zd>.d * count}, za.d[<w rk+8>, <offsets imm><groups count>]"),
        accepts(any_size!("*", from "b"), ""), accepts(any_size!("*", from "h"), ""), accepts(any_size!("*", from "s"), "");
        "mova"  "zero=0" => |i| from_za(i, Groups), needs(SME2), alias("mov *", ""),
            accepts(any_size!("mov", from "b"), ""), accepts(any_size!("mov", from "h"), ""), accepts(any_size!("mov", from "s"), "");
        "movaz" "zero=1" => |i| from_za(i, Groups), needs(SME2P1);
    }
    {
        bits("11000000 00 001000 00000000 imm:8"),
        define("size = 3"),
        syntax("<tiles imm>"),
        needs(in_either_mode(Feature::Sme));
        "zero" "" => zero_tiles;
    }
    {
        bits("11000000 00 0011 opc:3 rk:2 0000000000 off:3"),
        define("span = pick(opc >> 1, 1 + opc[0], 2, 1 + 3*opc[0], 4)"), define("imm = span * off"), define("size = 3"),
        syntax("za.d[<w rk+8>, <offsets(span) imm>, <vgx2|vgx4 count/4>]"),
        needs(SME2P1);
        "zero" "opc=x00"         => zero_groups, define("count = 2 << opc[2]");
        "zero" "opc=01x off=0xx" => zero_groups, define("count = 2 << opc[0]");
        "zero" "opc=11x off=00x" => zero_groups, define("count = 2 << opc[0]");
        "zero" "opc=x01"         => zero_groups, define("count = 1"), when("imm < 16"),
            syntax("za.d[<w rk+8>, <offsets(span) imm>]");
    }
}

fn merge_into_za(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let slice = Slices.lanes(i, m)[0];
        slice.write(m.p(m.g, m.size).choose(m.z(m.n, m.size), slice.read()));
    });
    let run = effect!(|cpu, op| with_za(cpu, |cpu, za| {
        let selection = Selection::of(op, cpu.vl());
        let (offset, merged) = (selection.first(cpu), cpu.scratch(0));
        if cpu.is_all(op.g, op.size) {
            return selection.write(za, offset, cpu.z(op.n));
        }
        selection.read(za, offset, merged);
        select::merge(merged, cpu.p(op.g), op.size, cpu.z(op.n));
        selection.write(za, offset, merged);
    }));
    Some(Slices.op(i, run))
}

fn merge_from_za(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let slice = Slices.lanes(i, m)[0].read();
        m.set_z(m.d, m.p(m.g, m.size).choose(slice, m.z(m.d, m.size)));
    });
    let run = effect!(|cpu, op| with_za(cpu, |cpu, za| {
        let selection = Selection::of(op, cpu.vl());
        selection.read(za, selection.first(cpu), cpu.scratch(0));
        select::merge(cpu.z(op.d), cpu.p(op.g), op.size, cpu.scratch(0));
    }));
    Some(Slices.op(i, run))
}

/// A tile of doublewords has only two slices at the shortest length, and a move of four is UNDEFINED.
fn may_lack_slices(i: &Decoded, selects: Selects) -> bool {
    selects == Slices && i.get("count") << i.get("size") > 16
}

/// The selected lanes, which must exist.
fn moved(i: &Decoded, m: &Machine, selects: Selects) -> Vec<ZaLanes> {
    if may_lack_slices(i, selects) && m.svl.lanes(m.size) < 4 {
        Value::truth(true)
            .fail(Failure::Undefined("moves four slices of a tile that has two".into()));
        return Vec::new();
    }
    selects.lanes(i, m)
}

fn into_za(i: &Decoded, selects: Selects) -> Option<Op> {
    let general = i.general(|m| {
        (m.n..).zip(moved(i, m, selects)).for_each(|(n, lanes)| lanes.write(m.z(n, m.size)));
    });
    let run = effect!(|cpu, op| with_za(cpu, |cpu, za| {
        let selection = Selection::of(op, cpu.vl());
        for (member, offset) in selection.each(cpu) {
            selection.write(za, offset, cpu.z(op.n + member));
        }
    }));
    if may_lack_slices(i, selects) { general } else { Some(selects.op(i, run)) }
}

fn from_za(i: &Decoded, selects: Selects) -> Option<Op> {
    let clears = i.flag("zero");
    let general = i.general(|m| {
        for (d, lanes) in (m.d..).zip(moved(i, m, selects)) {
            m.set_z(d, lanes.read());
            if clears {
                lanes.clear();
            }
        }
    });
    let run = effect!(|cpu, op| with_za(cpu, |cpu, za| {
        let selection = Selection::of(op, cpu.vl());
        for (member, offset) in selection.each(cpu) {
            selection.read(za, offset, cpu.z(op.d + member));
        }
    }));
    if clears || may_lack_slices(i, selects) { general } else { Some(selects.op(i, run)) }
}

fn zero_tiles(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        for tile in (0..8).filter(|tile| m.imm >> tile & 1 == 1) {
            (0..m.svl.lanes(m.size)).for_each(|row| ZaLanes::row(m, tile, row).clear());
        }
    });
    Some(i.op(effect!(|cpu, op| clear_tiles(cpu, op.imm as u8))))
}

fn clear_tiles(cpu: &mut Cpu, mask: u8) {
    let granules = cpu.svl().granules();
    if mask == u8::MAX {
        return cpu.za.array.fill([0; 16]);
    }
    let vectors = vector::cells(&mut cpu.za.array).chunks_exact(granules).enumerate();
    for (_, cleared) in vectors.filter(|(at, _)| mask >> (at % 8) & 1 == 1) {
        vector::splat(cleared, svesim_lanes::ElementSize::D, 0);
    }
}

fn zero_groups(i: &Decoded) -> Option<Op> {
    i.general(|m| Groups.lanes(i, m).into_iter().for_each(ZaLanes::clear))
}
