//! Pointer authentication, as with every key disabled: signing and checking change nothing.

use svesim_features::{Feature, Requires};

use super::branch::{indirect, indirect_call};
use super::transfer::{Offset, PreIndex, load};
use crate::cpu::LR;
use crate::op::{Op, effect, nothing};
use crate::table::{Branch, families};

const PAUTH: Requires = Requires::BASE.and(Feature::PAuth);

families! {
    {
        bits("110 11010110 00001 0 opc:3 data key rn:5 rd:5"),
        syntax("<x rd>, <xsp rn>"),
        needs(PAUTH);
        "pac<i|d data><a|b key>"  "opc=000" => nothing, is(Operation::SignPointer);
        "aut<i|d data><a|b key>"  "opc=001" => nothing, is(Operation::AuthenticatePointer);
        "pac<i|d data>z<a|b key>" "opc=010 rn=11111" => nothing, syntax("<x rd>"), is(Operation::SignPointer);
        "aut<i|d data>z<a|b key>" "opc=011 rn=11111" => nothing, syntax("<x rd>"), is(Operation::AuthenticatePointer);
        "xpac<i|d key>" "opc=100 data=0 rn=11111" => nothing, syntax("<x rd>"), is(Operation::StripPointer);
    }
    {
        bits("1101011 op:4 11111 00001 key rn:5 rm:5"),
        syntax("<x rn>, <xsp rm>"),
        needs(PAUTH),
        has(Property::Authenticates);
        "bra<a|b key>"   "op=1000" => indirect, branch(|_| Branch::Indirect);
        "blra<a|b key>"  "op=1001" => indirect_call, branch(|_| Branch::Call(None));
        "bra<a|b key>z"  "op=0000 rm=11111" => indirect, branch(|_| Branch::Indirect), syntax("<x rn>");
        "blra<a|b key>z" "op=0001 rm=11111" => indirect_call, branch(|_| Branch::Call(None)), syntax("<x rn>");
        "reta<a|b key>"  "op=0010 rn=11111 rm=11111" => |i| Some(Op { n: LR, ..indirect(i)? }),
            branch(|_| Branch::Return), syntax("");
    }
    {
        // Every code is zero.
        bits("1 0 0 11010110 rm:5 001100 rn:5 rd:5"),
        syntax("<x rd>, <x rn>, <xsp rm>"),
        needs(PAUTH),
        is(Operation::SignData);
        "pacga" "" => |i| Some(i.op(effect!(|cpu, op| cpu.set_x(op.d, 0))));
    }
    {
        bits("11 111 0 00 key s 1 imm9:9 back 1 rn:5 rt:5"),
        define("size = 3"), define("imm = 8*signed(s:imm9)"),
        needs(PAUTH),
        is(Operation::Load), has(Property::Authenticates);
        "ldra<a|b key>" "back=0" => load::<Offset>, syntax("<x rt>, [<xsp rn>(, #<imm>)]");
        "ldra<a|b key>" "back=1" => load::<PreIndex>, syntax("<x rt>, [<xsp rn>, #<imm>]!"),
            accepts("* <x rt>, [<xsp rn>]!", "imm == 0"), unpredictable("rt == rn && rn != 31");
    }
}
