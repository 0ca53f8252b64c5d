//! Operations that can stand in for each other. Each line holds names that have one signature and,
//! for intrinsics, one way to spell their type suffixes.

use crate::Dice;

const INSTRUCTIONS: &[&str] = &[
    "add sub mul and or xor shl lshr ashr udiv sdiv urem srem",
    "fadd fsub fmul fdiv",
    "zext sext",
    "uitofp sitofp",
    "fptoui fptosi",
];

pub(super) const INT_PREDICATES: &str = "eq ne ugt uge ult ule sgt sge slt sle";
pub(super) const FLOAT_PREDICATES: &str = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une";

/// With the start that the names of a line share.
const INTRINSICS: &[(&str, &str)] = &[
    ("", "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
    ("", "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow"),
    ("", "smul.with.overflow umul.with.overflow"),
    ("", "fshl fshr"),
    ("", "ctpop bitreverse"),
    ("", "ctlz cttz abs"),
    ("", "scmp ucmp"),
    ("", "fptosi.sat fptoui.sat"),
    ("", "minnum maxnum minimum maximum copysign"),
    ("", "fabs floor ceil trunc rint round roundeven sqrt"),
    ("", "fma fmuladd"),
    ("vector.reduce.", "add mul and or xor smin smax umin umax"),
    ("vector.reduce.", "fmin fmax fminimum fmaximum"),
    ("aarch64.sve.", "add sub subr mul and orr eor bic smax smin umax umin sabd uabd smulh umulh"),
    ("aarch64.sve.", "add.u sub.u mul.u and.u orr.u eor.u smax.u smin.u umax.u umin.u"),
    ("aarch64.sve.", "fadd fsub fmul fmax fmin fmaxnm fminnm"),
    ("aarch64.sve.", "sqadd.x uqadd.x sqsub.x uqsub.x"),
    ("aarch64.sve.", "sdot udot"),
    ("aarch64.sve.", "saddv uaddv"),
    ("aarch64.sve.", "smaxv sminv umaxv uminv andv orv eorv"),
    ("aarch64.sve.", "sunpklo sunpkhi uunpklo uunpkhi"),
    ("aarch64.sve.", "zip1 zip2 uzp1 uzp2 trn1 trn2"),
    ("aarch64.sve.", "whilelo whilels whilelt whilele"),
    ("aarch64.sve.", "cmpeq cmpne cmpge cmpgt cmphi cmphs"),
    ("aarch64.sve.", "ptest.any ptest.first ptest.last"),
];

/// Another word of `line`, if `name` is one.
pub(super) fn another(line: &'static str, name: &str, dice: &mut Dice) -> Option<&'static str> {
    let (same, others): (Vec<_>, Vec<_>) = line.split(' ').partition(|word| *word == name);
    (!same.is_empty()).then(|| dice.pick(&others))
}

pub(super) fn another_opcode(name: &str, dice: &mut Dice) -> Option<&'static str> {
    INSTRUCTIONS.iter().find_map(|line| another(line, name, dice))
}

/// From base name to base name.
pub(super) fn another_intrinsic(name: &str, dice: &mut Dice) -> Option<String> {
    INTRINSICS.iter().find_map(|(start, line)| {
        Some(format!("{start}{}", another(line, name.strip_prefix(start)?, dice)?))
    })
}
