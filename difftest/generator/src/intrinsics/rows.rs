//! The intrinsics that are called with any operands, and their signatures.
//!
//! A signature is a letter for each operand, `>`, and a letter for the result:
//!
//! | Letter | Stands for |
//! |---|---|
//! | `T`, `E`, `P` | the vector type, its element and its predicate |
//! | `I`, `H`, `Q` | integer vectors with elements as wide, half as wide and a quarter as wide |
//! | `W`, `B` | `<vscale x 2 x i64>` and `<vscale x 16 x i1>` |
//! | `x`, `w` | `i64` and `i32` |
//! | `r`, `h`, `l` | the immediate of a right, a narrowing and a left shift |
//! | `k`, `m`, `n`, `q` | a pattern, a multiplier, a lane of a granule, and a granule |

pub struct Row {
    pub names: &'static str,
    /// `b`, `h`, `s` and `d` are integers, and `H`, `S` and `D` floats.
    pub elements: &'static str,
    pub signature: &'static str,
    /// The types in the mangled name.
    pub overloads: &'static str,
    pub feature: &'static str,
    pub weight: u32,
}

const INT: &str = "bhsd";
const FLOAT: &str = "HSD";
const ANY: &str = "bhsdHSD";

macro_rules! rows {
    ($($weight:literal $feature:ident $elements:tt $signature:literal $overloads:literal $names:literal;)*) => {
        pub const ROWS: &[Row] = &[$(Row {
            names: $names,
            elements: $elements,
            signature: $signature,
            overloads: $overloads,
            feature: stringify!($feature),
            weight: $weight,
        },)*];
    };
}

rows! {
    24 sve INT "PTT>T" "T" "add sub subr mul smulh umulh smax smin umax umin sabd uabd and orr eor bic";
    14 sve INT "PTT>T" "T" "add.u sub.u mul.u smulh.u umulh.u smax.u smin.u umax.u umin.u sabd.u uabd.u and.u orr.u eor.u bic.u";
    9 sve INT "PTT>T" "T" "lsl lsr asr lsl.u lsr.u asr.u";
    9 sve "sd" "PTT>T" "T" "sdiv udiv sdivr udivr sdiv.u udiv.u";
    5 sve INT "TT>T" "T" "sqadd.x sqsub.x uqadd.x uqsub.x";
    5 sve INT "PTTT>T" "T" "mla mls mad msb mla.u mls.u";
    7 sve INT "TPT>T" "T" "abs neg not clz cls cnot cnt rbit";
    2 sve "hsd" "TPT>T" "T" "revb sxtb uxtb";
    2 sve "sd" "TPT>T" "T" "revh sxth uxth";
    2 sve "d" "TPT>T" "T" "revw sxtw uxtw";
    2 sve INT "PTr>T" "T" "asrd";
    3 sve "bhs" "PTW>T" "T" "asr.wide lsr.wide lsl.wide";
    10 sve INT "PTT>P" "T" "cmpeq cmpne cmpgt cmpge cmphi cmphs";
    9 sve "bhs" "PTW>P" "T" "cmpeq.wide cmpne.wide cmpgt.wide cmpge.wide cmplt.wide cmple.wide cmphi.wide cmphs.wide cmplo.wide cmpls.wide";
    3 sve INT "PT>x" "T" "uaddv saddv";
    4 sve INT "PT>E" "T" "andv orv eorv smaxv sminv umaxv uminv";
    2 sve "sd" "TQQ>T" "T" "udot sdot";
    14 sve FLOAT "PTT>T" "T" "fadd fsub fsubr fmul fdiv fdivr fmax fmin fmaxnm fminnm fabd fmulx";
    10 sve FLOAT "PTT>T" "T" "fadd.u fsub.u fmul.u fdiv.u fmax.u fmin.u fmaxnm.u fminnm.u fabd.u";
    8 sve FLOAT "PTTT>T" "T" "fmla fmls fnmla fnmls fmad fmsb fnmad fnmsb fmla.u fmls.u fnmla.u fnmls.u";
    6 sve FLOAT "TPT>T" "T" "fabs fneg fsqrt frintn frintp frintm frintz frinta frintx frinti";
    8 sve FLOAT "PTT>P" "T" "fcmpeq fcmpne fcmpgt fcmpge fcmpuo facgt facge";
    2 sve FLOAT "PET>E" "T" "fadda";
    3 sve FLOAT "PT>E" "T" "faddv fmaxv fminv fmaxnmv fminnmv";
    3 sve FLOAT "IPT>I" "IT" "fcvtzs fcvtzu";
    3 sve FLOAT "TPI>T" "TI" "scvtf ucvtf";
    9 sve ANY "PTT>T" "T" "sel sel sel splice clasta clastb";
    6 sve ANY "TPE>T" "T" "dup";
    2 sve INT "EE>T" "T" "index";
    3 sve ANY "TE>T" "T" "insr";
    7 sve ANY "TT>T" "T" "zip1 zip2 uzp1 uzp2 trn1 trn2";
    3 sve ANY "PP>P" "P" "zip1 zip2 uzp1 uzp2 trn1 trn2";
    5 sve "hsd" "H>T" "T" "uunpklo uunpkhi sunpklo sunpkhi";
    7 sve ANY "PT>E" "T" "lasta lastb";
    2 sve ANY "PET>E" "T" "clasta.n clastb.n";
    2 sve ANY "TTn>T" "T" "ext";
    2 sve "sdSD" "PT>T" "T" "compact";
    4 sve ANY "TI>T" "T" "tbl";
    3 sve ANY "Tq>T" "T" "dupq.lane";
    4 sve ANY "xx>P" "Px" "whilelt whilele whilelo whilels";
    3 sve ANY "ww>P" "Pw" "whilelt whilele whilelo whilels";
    3 sve ANY "PP>x" "P" "cntp";
    2 sve ANY "k>x" "" "cntb cnth cntw cntd";
    2 sve ANY "wkm>w" "" "sqincb.n32 uqinch.n32 sqdecw.n32 uqdecd.n32";
    1 sve ANY "xP>x" "P" "sqincp.n64 uqincp.n64 sqdecp.n64 uqdecp.n64";
    7 sve ANY "PPP>P" "P" "and.z orr.z eor.z bic.z orn.z nand.z nor.z";
    2 sve ANY "BB>B" "B" "brka.z brkb.z pfirst";
    2 sve ANY "BBB>B" "B" "brka brkb brkpa.z brkpb.z brkn.z";
    1 sve ANY "PP>P" "P" "pnext";
    8 sve2 INT "PTT>T" "T" "sqadd sqsub uqadd uqsub sqsub.u uqsub.u shadd uhadd srhadd urhadd shsub uhsub";
    5 sve2 INT "PTT>T" "T" "srshl urshl sqshl uqshl sqrshl uqrshl";
    2 sve2 INT "PTr>T" "T" "srshr urshr";
    3 sve2 INT "TTr>T" "T" "ssra usra srsra ursra sri xar";
    1 sve2 INT "TTl>T" "T" "sli";
    4 sve2 INT "TTT>T" "T" "saba uaba eor3 bcax bsl bsl1n bsl2n nbsl";
    2 sve2 "hsd" "THH>T" "T" "umlalb umlalt smlalb smlalt umlslb smlslt";
    2 sve2 "hsd" "TH>T" "T" "uaddwb uaddwt saddwb saddwt usubwb ssubwt";
    2 sve2 "hsd" "HH>T" "T" "uaddlb uaddlt saddlb saddlt umullb smullt";
    1 sve2 "hsd" "PTH>T" "T" "uadalp sadalp";
    2 sve2 "hsd" "Th>H" "T" "shrnb rshrnb sqshrnb uqrshrnb sqshrunb";
    1 sve2 "sd" "PTT>T" "T" "histcnt";
    1 sve2 ANY "TTI>T" "T" "tbl2 tbx";
    3 sve2 ANY "xx>P" "Px" "whilegt whilege whilehi whilehs";
    2 sve2 ANY "ww>P" "Pw" "whilegt whilege whilehi whilehs";
    3 sve2p1 INT "TTT>T" "T" "sclamp uclamp";
}
