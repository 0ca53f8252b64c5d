//! What an instruction is. Rows say so with `is` and `has`, and an alias changes nothing: `cmp` is a
//! [`Subtract`](Operation::Subtract) that [sets flags](Property::SetsFlags).

/// An instruction is exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Load,
    LoadExclusive,
    LoadFirstFault,
    LoadNonFault,
    Store,
    StoreExclusive,
    /// `ldadd` and its like, and `swp`.
    ReadModifyWrite,
    CompareAndSwap,
    /// `dc zva`.
    ZeroBlock,
    /// The prologue of a `cpy*` or of a `set*`, which does all the work.
    CopyMemory,
    SetMemory,
    /// Their main instructions and epilogues.
    FinishCopyOrSet,
    Prefetch,

    /// Any branch, call or return that tests no register. `Instruction::branch` says where to.
    Branch,
    BranchIfZero,
    BranchIfNonzero,
    BranchIfBitClear,
    BranchIfBitSet,
    /// `cb<cc>`, `cbb<cc>` and `cbh<cc>`.
    CompareAndBranch,
    /// `brk`.
    Breakpoint,
    /// `udf`.
    Undefined,

    Hint,
    /// `bti`.
    BranchTarget,
    Barrier,
    ClearExclusive,
    CacheMaintenance,
    ReadSystemRegister,
    WriteSystemRegister,
    /// `smstart` and `smstop`.
    SwitchMode,

    SignPointer,
    AuthenticatePointer,
    StripPointer,
    /// `pacga`.
    SignData,

    // These work on general registers. Their vector namesakes have a `LaneOperation`.
    Add,
    Subtract,
    And,
    Or,
    ExclusiveOr,
    /// `movk`.
    MoveKeep,
    /// `adr` and `adrp`.
    PcRelative,
    ConditionalCompare,
    ConditionalCompareNegative,
    /// `addvl` and `addpl`.
    AddVectorLength,
    /// `addsvl` and `addspl`.
    AddStreamingLength,

    Float(Float),
    /// Some other function from registers to registers.
    Other,
}

/// A floating-point operation, on scalars or on vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    /// From floats to a float, other than below. Rounding and changes of format are among them.
    Arithmetic,
    /// Arithmetic into ZA. It raises no exception, and its only NaN is the default one.
    Accumulate,
    SquareRoot,
    ReciprocalEstimate,
    ReciprocalRootEstimate,
    ReciprocalRootStep,
    Compare,
    ConditionalCompare,
    /// The conversions, and `flogb`.
    ToInteger,
    FromInteger,
    Move,
    Select,
    /// `fabs`, `fneg`, `fexpa` and `ftssel`, which never look at a value as a number.
    Bitwise,
}

/// What an instruction may have besides its operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// It writes NZCV.
    SetsFlags,
    /// It sets FPSR.QC if it saturates, as SVE's instructions do not.
    SetsQc,
    /// It authenticates the address that it branches to or loads from.
    Authenticates,
    /// Its 16-bit lanes are bfloats.
    BFloat,
}

impl Operation {
    pub fn reads_memory(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Load | LoadExclusive
                | LoadFirstFault
                | LoadNonFault
                | ReadModifyWrite
                | CompareAndSwap
                | CopyMemory
        )
    }

    pub fn writes_memory(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Store
                | StoreExclusive
                | ReadModifyWrite
                | CompareAndSwap
                | ZeroBlock
                | CopyMemory
                | SetMemory
        )
    }
}

impl Float {
    /// Whether it can raise a floating-point exception.
    pub fn may_raise(self) -> bool {
        !matches!(self, Float::Accumulate | Float::Move | Float::Select | Float::Bitwise)
    }
}
