//! Instructions.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::keyword::keywords;
use crate::{
    Attachment, Attributes, BlockId, CallingConv, Constant, DebugRecord, Location, Metadata, Type,
    Value,
};

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    /// The type of the result, or `Void`.
    pub ty: Type,
    pub name: Option<String>,
    pub flags: Flags,
    pub metadata: Vec<Attachment>,
    /// The debug records that stand before this instruction.
    pub debug_records: Vec<DebugRecord>,
    pub location: Location,
}

bitflags::bitflags! {
    /// The flags that follow an opcode, in the order that LLVM prints them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// The reader sets `NUSW` along with it.
        const INBOUNDS = 1;
        const NUSW = 1 << 1;
        const NUW = 1 << 2;
        const NSW = 1 << 3;
        const EXACT = 1 << 4;
        const DISJOINT = 1 << 5;
        const NNEG = 1 << 6;
        const SAMESIGN = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        /// All seven fast-math flags.
        const FAST = 0x7f << 8;
    }
}

impl Flags {
    pub(crate) const GEP: Flags = Self::INBOUNDS.union(Self::NUSW).union(Self::NUW);

    /// Each union comes before its parts.
    pub(crate) const WORDS: &[(&str, Flags)] = &[
        ("inbounds", Self::INBOUNDS.union(Self::NUSW)),
        ("inbounds", Self::INBOUNDS),
        ("nusw", Self::NUSW),
        ("nuw", Self::NUW),
        ("nsw", Self::NSW),
        ("exact", Self::EXACT),
        ("disjoint", Self::DISJOINT),
        ("nneg", Self::NNEG),
        ("samesign", Self::SAMESIGN),
        ("fast", Self::FAST),
        ("reassoc", Self::REASSOC),
        ("nnan", Self::NNAN),
        ("ninf", Self::NINF),
        ("nsz", Self::NSZ),
        ("arcp", Self::ARCP),
        ("contract", Self::CONTRACT),
        ("afn", Self::AFN),
    ];

    pub(crate) fn from_word(word: &str) -> Option<Flags> {
        Self::WORDS.iter().find(|(name, _)| *name == word).map(|(_, flags)| *flags)
    }
}

keywords! {
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinaryOp {
    pub fn allowed_flags(self) -> Flags {
        match self {
            Self::Add | Self::Sub | Self::Mul | Self::Shl => Flags::NUW | Flags::NSW,
            Self::UDiv | Self::SDiv | Self::LShr | Self::AShr => Flags::EXACT,
            Self::Or => Flags::DISJOINT,
            Self::URem | Self::SRem | Self::And | Self::Xor => Flags::empty(),
            Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem => Flags::FAST,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keywords! {
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
        FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
        PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
        Bitcast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

impl CastOp {
    pub fn allowed_flags(self) -> Flags {
        match self {
            Self::Trunc => Flags::NUW | Flags::NSW,
            Self::ZExt => Flags::NNEG,
            Self::UiToFp => Flags::NNEG | Flags::FAST,
            Self::SiToFp | Self::FpTrunc | Self::FpExt => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}

keywords! {
    IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

keywords! {
    /// As a number, bits 0 to 3 say whether it holds for equal, greater, less and unordered operands.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

keywords! {
    Ordering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
        AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    Tail { Tail = "tail", MustTail = "musttail", NoTail = "notail" }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atomic {
    pub ordering: Ordering,
    pub sync_scope: Option<String>,
}

/// How a load or store touches memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryAccess {
    /// In bytes. `None` means [`Type::abi_align`].
    pub align: Option<u64>,
    pub volatile: bool,
    pub atomic: Option<Box<Atomic>>,
}

#[derive(Clone, Debug)]
pub enum Op {
    Binary {
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
    },
    FNeg(Value),
    Freeze(Value),
    /// Casts to the instruction's type.
    Cast {
        op: CastOp,
        value: Value,
    },
    ICmp {
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Value,
        rhs: Value,
    },
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    Phi(Vec<(Value, BlockId)>),
    ExtractElement {
        vector: Value,
        index: Value,
    },
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    /// [`Constant::element`] gives each lane of the mask: an `i32` in range, undef or poison. A scalable mask is all
    /// zero, undef or poison.
    ShuffleVector {
        lhs: Value,
        rhs: Value,
        mask: Arc<Constant>,
    },
    ExtractValue {
        aggregate: Value,
        indices: Vec<u32>,
    },
    InsertValue {
        aggregate: Value,
        element: Value,
        indices: Vec<u32>,
    },
    Alloca {
        allocated: Type,
        count: Option<Value>,
        align: Option<u64>,
    },
    Load {
        ptr: Value,
        access: MemoryAccess,
    },
    Store {
        value: Value,
        ptr: Value,
        access: MemoryAccess,
    },
    /// `getelementptr`. An index into a struct is a constant with a [`Constant::uniform_u64`].
    Gep {
        source: Type,
        base: Value,
        indices: Vec<Value>,
    },
    Call(Box<Call>),
    Ret(Option<Value>),
    Br(BlockId),
    CondBr {
        condition: Value,
        if_true: BlockId,
        if_false: BlockId,
    },
    Switch {
        value: Value,
        default: BlockId,
        cases: Vec<(Arc<Constant>, BlockId)>,
    },
    Unreachable,
    /// A valid instruction that is modelled only as far as its operands and successors: `invoke`, `atomicrmw` and so on.
    /// It is printed as the opcode, then `call`, then `pieces`.
    Other {
        opcode: &'static str,
        terminator: bool,
        call: Option<Box<Call>>,
        pieces: Vec<Piece>,
    },
}

/// The opcode of an [`Op::Other`] whose one piece is a whole body, in a syntax that we do not know.
pub const UNREAD: &str = "";

/// Part of the text of an [`Op::Other`].
#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    /// Printed without its type.
    Value(Value),
    /// A successor, printed without `label`.
    Block(BlockId),
}

/// A call. The result type and fast-math flags are the instruction's.
#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    pub args: Vec<Arg>,
    /// For a variadic call, how many of the arguments are fixed parameters.
    pub fixed_args: Option<usize>,
    pub tail: Option<Tail>,
    pub calling_conv: CallingConv,
    pub return_attributes: Attributes,
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Debug)]
pub enum Callee {
    /// A symbol of the module, or an `llvm.*` intrinsic, which needs neither a declaration nor its type suffix.
    /// Only for an intrinsic must the call's types match the declaration, unless that is of an earlier release.
    Direct(String),
    Indirect(Value),
    Asm(InlineAsm),
}

#[derive(Clone, Debug)]
pub struct InlineAsm {
    /// `sideeffect` and the like.
    pub qualifiers: Vec<String>,
    pub template: String,
    pub constraints: String,
}

#[derive(Clone, Debug)]
pub struct Arg {
    pub value: Value,
    pub attributes: Attributes,
}

/// An operand bundle, such as `"align"(ptr %p, i64 16)`.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub tag: String,
    pub operands: Vec<Value>,
}

impl Call {
    /// A direct call with no attributes.
    pub fn new(name: impl Into<String>, args: impl IntoIterator<Item = Value>) -> Self {
        Self {
            callee: Callee::Direct(name.into()),
            args: args
                .into_iter()
                .map(|value| Arg { value, attributes: Attributes::default() })
                .collect(),
            fixed_args: None,
            tail: None,
            calling_conv: CallingConv::C,
            return_attributes: Attributes::default(),
            attributes: Attributes::default(),
            bundles: Vec::new(),
        }
    }

    /// The name of a direct callee.
    pub fn name(&self) -> Option<&str> {
        match &self.callee {
            Callee::Direct(name) => Some(name),
            _ => None,
        }
    }
}

impl Inst {
    pub fn new(op: Op, ty: Type) -> Self {
        let (metadata, debug_records) = (Vec::new(), Vec::new());
        Self {
            op,
            ty,
            name: None,
            flags: Flags::empty(),
            metadata,
            debug_records,
            location: Location::default(),
        }
    }

    /// The attached node of this kind, such as `tbaa`.
    pub fn attachment(&self, kind: &str) -> Option<&Metadata> {
        self.metadata
            .iter()
            .rev()
            .find(|attachment| attachment.kind == kind)
            .map(|attachment| &attachment.node)
    }

    /// Visits the operands, and the values inside metadata operands and debug records.
    pub fn visit_values(&mut self, visit: &mut impl FnMut(&mut Value)) {
        for operand in self.op.operands_mut() {
            match operand {
                Value::Metadata(metadata) => metadata.visit_values(visit),
                _ => visit(operand),
            }
        }
        self.debug_records
            .iter_mut()
            .flat_map(|record| &mut record.args)
            .for_each(|arg| arg.visit_values(visit));
    }
}

/// The body of `operands` and `operands_mut`.
macro_rules! operands {
    ($op:expr, $iter:ident $(, $mut:tt)?) => {{
        let (call, pieces) = match $op {
            Op::Binary { lhs, rhs, .. }
            | Op::ICmp { lhs, rhs, .. }
            | Op::FCmp { lhs, rhs, .. }
            | Op::ShuffleVector { lhs, rhs, .. }
            | Op::ExtractElement { vector: lhs, index: rhs }
            | Op::InsertValue { aggregate: lhs, element: rhs, .. }
            | Op::Store { value: lhs, ptr: rhs, .. } => return smallvec![lhs, rhs],
            Op::FNeg(value)
            | Op::Freeze(value)
            | Op::Cast { value, .. }
            | Op::ExtractValue { aggregate: value, .. }
            | Op::Load { ptr: value, .. }
            | Op::CondBr { condition: value, .. }
            | Op::Switch { value, .. } => return smallvec![value],
            Op::Select { condition, if_true, if_false } => return smallvec![condition, if_true, if_false],
            Op::InsertElement { vector, element, index } => return smallvec![vector, element, index],
            Op::Phi(incoming) => return incoming.$iter().map(|(value, _)| value).collect(),
            Op::Alloca { count: value, .. } | Op::Ret(value) => return value.$iter().collect(),
            Op::Gep { base, indices, .. } => return std::iter::once(base).chain(indices).collect(),
            Op::Br(_) | Op::Unreachable => return SmallVec::new(),
            Op::Call(call) => (Some(call), None),
            Op::Other { call, pieces, .. } => (call.$iter().next(), Some(pieces)),
        };
        let mut all = SmallVec::new();
        if let Some(call) = call {
            let Call { callee, args, bundles, .. } = &$($mut)? **call;
            all.extend(args.$iter().map(|Arg { value, .. }| value));
            all.extend(bundles.$iter().flat_map(|Bundle { operands, .. }| operands));
            if let Callee::Indirect(value) = callee {
                all.push(value);
            }
        }
        all.extend(pieces.into_iter().flatten().filter_map(|piece| match piece {
            Piece::Value(value) => Some(value),
            _ => None,
        }));
        all
    }};
}

/// The body of `blocks` and `blocks_mut`.
macro_rules! blocks {
    ($op:expr, $iter:ident) => {
        match $op {
            Op::Phi(incoming) => incoming.$iter().map(|(_, block)| block).collect(),
            Op::Br(target) => smallvec![target],
            Op::CondBr { if_true, if_false, .. } => smallvec![if_true, if_false],
            Op::Switch { default, cases, .. } => {
                std::iter::once(default).chain(cases.$iter().map(|(_, block)| block)).collect()
            }
            Op::Other { pieces, .. } => pieces
                .$iter()
                .filter_map(|piece| match piece {
                    Piece::Block(block) => Some(block),
                    _ => None,
                })
                .collect(),
            _ => SmallVec::new(),
        }
    };
}

impl Op {
    /// Every operand but shuffle masks and switch cases, which are always constants.
    pub fn operands(&self) -> SmallVec<[&Value; 4]> {
        operands!(self, iter)
    }

    pub fn operands_mut(&mut self) -> SmallVec<[&mut Value; 4]> {
        operands!(self, iter_mut, mut)
    }

    /// A terminator's successors, once for each edge, or a phi's incoming blocks.
    pub fn blocks(&self) -> SmallVec<[&BlockId; 4]> {
        blocks!(self, iter)
    }

    pub fn blocks_mut(&mut self) -> SmallVec<[&mut BlockId; 4]> {
        blocks!(self, iter_mut)
    }

    /// The words between the operands of an [`Op::Other`], such as `volatile`, `add`, `align` and `4`.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let pieces = if let Op::Other { pieces, .. } = self { &pieces[..] } else { &[] };
        pieces.iter().flat_map(|piece| match piece {
            Piece::Text(text) => text.split_whitespace(),
            _ => "".split_whitespace(),
        })
    }

    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Op::Ret(_)
                | Op::Br(_)
                | Op::CondBr { .. }
                | Op::Switch { .. }
                | Op::Unreachable
                | Op::Other { terminator: true, .. }
        )
    }

    pub fn opcode(&self) -> &'static str {
        match self {
            Op::Binary { op, .. } => op.name(),
            Op::FNeg(_) => "fneg",
            Op::Freeze(_) => "freeze",
            Op::Cast { op, .. } => op.name(),
            Op::ICmp { .. } => "icmp",
            Op::FCmp { .. } => "fcmp",
            Op::Select { .. } => "select",
            Op::Phi(_) => "phi",
            Op::ExtractElement { .. } => "extractelement",
            Op::InsertElement { .. } => "insertelement",
            Op::ShuffleVector { .. } => "shufflevector",
            Op::ExtractValue { .. } => "extractvalue",
            Op::InsertValue { .. } => "insertvalue",
            Op::Alloca { .. } => "alloca",
            Op::Load { .. } => "load",
            Op::Store { .. } => "store",
            Op::Gep { .. } => "getelementptr",
            Op::Call(_) => "call",
            Op::Ret(_) => "ret",
            Op::Br(_) | Op::CondBr { .. } => "br",
            Op::Switch { .. } => "switch",
            Op::Unreachable => "unreachable",
            Op::Other { opcode, .. } => opcode,
        }
    }
}
