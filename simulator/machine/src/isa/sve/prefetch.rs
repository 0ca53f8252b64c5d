//! Prefetches, contiguous and gathering. They are hints, and never fault.

use svesim_features::Requires;

use crate::op::nothing;
use crate::table::families;

const GATHER: Requires = Requires::SVE.not_streaming();

const OPERATIONS: &str = "pldl1keep|pldl1strm|pldl2keep|pldl2strm|pldl3keep|pldl3strm|#|#|\
                          pstl1keep|pstl1strm|pstl2keep|pstl2strm|pstl3keep|pstl3strm|#|#";

families! {
    {
        names("prfop", OPERATIONS),
        needs(Requires::SVE),
        is(Operation::Prefetch);
        "prf<b|h|w|d msz>" "" => nothing,
            bits("1000010 11 1 imm6:6 0 msz:2 pg:3 rn:5 0 op:4"),
            syntax("<prfop op>, <pg>, [<xsp rn>(, #<signed(imm6)>, mul vl)]");
        "prf<b|h|w|d msz>" "" => nothing,
            bits("1000010 msz:2 00 rm:5 110 pg:3 rn:5 0 op:4"), when("rm != 31"),
            syntax("<prfop op>, <pg>, [<xsp rn>, <x rm>(, lsl #<msz>)]");
    }
    {
        names("prfop", OPERATIONS),
        needs(GATHER),
        is(Operation::Prefetch);
        "prf<b|h|w|d msz>" "" => nothing,
            bits("1 wide 00010 00 xs 1 zm:5 0 msz:2 pg:3 rn:5 0 op:4"),
            syntax("<prfop op>, <pg>, [<xsp rn>, <zm>.<t 2+wide>, <uxtw|sxtw xs>( #<msz>)]");
        "prf<b|h|w|d msz>" "" => nothing,
            bits("1100010 00 11 zm:5 1 msz:2 pg:3 rn:5 0 op:4"),
            syntax("<prfop op>, <pg>, [<xsp rn>, <zm>.d(, lsl #<msz>)]");
        "prf<b|h|w|d msz>" "" => nothing,
            bits("1 wide 00010 msz:2 00 imm5:5 111 pg:3 zn:5 0 op:4"), define("imm = imm5 << msz"),
            syntax("<prfop op>, <pg>, [<zn>.<t 2+wide>(, #<imm>)]");
    }
}
