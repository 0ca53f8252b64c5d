//! IR that runs as machine code, since it calls some. Machine code makes one choice where IR leaves
//! several open, and goes on where IR is undefined.

use svesim_ir::{BinaryOp, CastOp, ConstKind, Flags, Function, Inst, Module, Op};

use crate::file::File;

pub struct Lowered {
    pub(crate) module: Module,
    /// The symbol of machine code that it needs, and that symbol's file.
    pub cause: [String; 2],
    /// Whether the machine code shows all that the IR allows, so that to differ from it is wrong.
    pub is_exact: bool,
}

/// These have one result for all operands.
const PLAIN_INTRINSICS: [&str; 17] = [
    "lifetime.",
    "memcpy",
    "memmove",
    "memset",
    "smax",
    "smin",
    "umax",
    "umin",
    "bswap",
    "ctpop",
    "fsh",
    "sadd.",
    "ssub.",
    "smul.",
    "uadd.",
    "usub.",
    "umul.",
];

fn is_exact(inst: &Inst, is_guarded: bool) -> bool {
    use BinaryOp::*;
    let is_open = |value: &svesim_ir::Value| {
        value
            .as_constant()
            .is_some_and(|it| matches!(it.kind, ConstKind::Undef | ConstKind::Poison))
    };
    let is_total = || match &inst.op {
        Op::Binary { op: Shl | LShr | AShr | UDiv | SDiv | URem | SRem, rhs, .. } => {
            rhs.as_constant().is_some()
        }
        Op::Unreachable | Op::Freeze(_) | Op::ExtractElement { .. } | Op::InsertElement { .. } => {
            false
        }
        op => !op.operands().into_iter().any(is_open),
    };
    let is_address = matches!(inst.op, Op::Gep { .. });
    match &inst.op {
        // Their results may be fused, or any NaN.
        Op::Binary { op: FAdd | FSub | FMul | FDiv | FRem, .. } => false,
        Op::Cast {
            op: CastOp::FpTrunc | CastOp::FpExt | CastOp::FpToSi | CastOp::FpToUi, ..
        } => false,
        Op::Call(call) => call.intrinsic().is_none_or(|name| {
            name == "ubsantrap" || PLAIN_INTRINSICS.iter().any(|it| name.starts_with(it))
        }),
        _ if inst.flags.intersects(Flags::FAST) => false,
        _ => is_guarded || is_total() && (is_address || inst.flags.is_empty()),
    }
}

impl Lowered {
    /// `is_guarded` if it checks its integers for undefined behaviour itself.
    pub(crate) fn new(module: Module, cause: [String; 2], is_guarded: bool) -> Self {
        let mut insts = module.definitions().flat_map(|it| it.instructions());
        let is_exact = insts.all(|it| is_exact(it.1, is_guarded));
        drop(insts);
        Self { module, cause, is_exact }
    }
}

impl File {
    pub fn lowered(&self) -> Option<&Lowered> {
        self.joined.as_ref()?.lowered.as_ref()
    }

    /// The function of IR that states a function's signature, though it may run as machine code.
    pub fn header_of(&self, name: &str) -> Option<&Function> {
        let lowered = || self.lowered()?.module.function(name).filter(|it| !it.is_declaration());
        self.ir_function(name).or_else(lowered)
    }
}
