//! Which parameters a pointer can be based on. It is worked out once, so a run pays nothing for it.

use svesim_ir::{Function, InstId, Op, Value};

/// Where a pointer can come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roots {
    /// The first 64 parameters, as bits.
    params: u64,
    /// An `alloca` or a constant.
    other: bool,
}

impl Roots {
    const OTHER: Self = Self { params: 0, other: true };
    pub const ANY: Self = Self { params: u64::MAX, other: true };

    fn or(self, that: Self) -> Self {
        Self { params: self.params | that.params, other: self.other | that.other }
    }

    pub fn possible_params(self) -> u64 {
        self.params
    }

    /// The bit of the one parameter that the pointer must come from, or zero.
    pub fn only_param(self) -> u64 {
        if self.params.is_power_of_two() && !self.other { self.params } else { 0 }
    }
}

pub(crate) struct Provenance(Vec<Roots>);

impl Provenance {
    pub fn new(function: &Function) -> Self {
        let cells = plain_cells(function);
        let cell = |ptr: &Value| match ptr {
            Value::Inst(id) if cells[id.index()] => Some(id.index()),
            _ => None,
        };
        let mut roots = Self(vec![Roots::default(); function.insts.len()]);
        // What each cell holds. Unoptimised code keeps every parameter in one.
        let mut held = roots.0.clone();
        // A pointer from memory, an integer or a callee is based only on those that have escaped.
        let mut escaped = Roots::OTHER;
        loop {
            let before = (roots.0.clone(), held.clone(), escaped);
            for (id, inst) in function.instructions() {
                let join = |values: &mut dyn Iterator<Item = &Value>| {
                    values.fold(Roots::default(), |all, value| all.or(roots.of(value)))
                };
                escaped = escaped.or(match &inst.op {
                    Op::Store { ptr, value, .. }
                        if cell(ptr).is_some() && !function.type_of(value).is_aggregate() =>
                    {
                        Roots::default()
                    }
                    Op::Load { ptr, .. } if !inst.ty.scalar().is_ptr() => {
                        cell(ptr).map_or(Roots::default(), |cell| held[cell])
                    }
                    op => join(&mut escaping(function, op).into_iter()),
                });
                roots.0[id.index()] = match &inst.op {
                    Op::Store { value, ptr, .. } => {
                        if let Some(cell) = cell(ptr) {
                            let is_ptr = function.type_of(value).scalar().is_ptr();
                            held[cell] =
                                held[cell].or(if is_ptr { roots.of(value) } else { escaped });
                        }
                        continue;
                    }
                    _ if !inst.ty.scalar().is_ptr() => continue,
                    Op::Alloca { .. } => Roots::OTHER,
                    Op::Load { ptr, .. } => cell(ptr).map_or(escaped, |cell| held[cell]),
                    Op::Gep { base, .. } => roots.of(base),
                    Op::Phi(_)
                    | Op::Select { .. }
                    | Op::Freeze(_)
                    | Op::InsertElement { .. }
                    | Op::ExtractElement { .. }
                    | Op::ShuffleVector { .. } => {
                        let operands = inst.op.operands().into_iter();
                        join(
                            &mut operands.filter(|value| function.type_of(value).scalar().is_ptr()),
                        )
                    }
                    _ => escaped,
                };
            }
            if before.0 == roots.0 && before.1 == held && before.2 == escaped {
                return roots;
            }
        }
    }

    pub fn of(&self, pointer: &Value) -> Roots {
        match pointer {
            Value::Param(index @ ..64) => Roots { params: 1 << index, other: false },
            Value::Inst(id) => self.0[id.index()],
            Value::Const(constant) if constant.kind == svesim_ir::ConstKind::Poison => {
                Roots::default()
            }
            _ => Roots::OTHER,
        }
    }
}

/// The operands whose pointers an instruction may put where [`Provenance`] does not follow them.
fn escaping<'f>(function: &Function, op: &'f Op) -> Vec<&'f Value> {
    let mut operands = match op {
        Op::Store { value, .. } => vec![value],
        Op::Call(call) if call.intrinsic().is_some_and(|it| it.starts_with("mem")) => Vec::new(),
        Op::Call(_) | Op::Other { .. } | Op::Cast { .. } | Op::InsertValue { .. } => {
            op.operands().to_vec()
        }
        _ => Vec::new(),
    };
    operands.retain(|value| {
        let ty = function.type_of(value);
        ty.scalar().is_ptr() || ty.is_aggregate()
    });
    operands
}

/// For each instruction, whether it is an `alloca` that is only ever loaded and stored directly.
fn plain_cells(function: &Function) -> Vec<bool> {
    let mut cells: Vec<_> =
        function.insts.iter().map(|inst| matches!(inst.op, Op::Alloca { .. })).collect();
    let mut escapes = |value: &Value| {
        if let Value::Inst(InstId(index)) = value {
            cells[*index as usize] = false;
        }
    };
    for (_, inst) in function.instructions() {
        match &inst.op {
            Op::Load { .. } => {}
            Op::Store { value, .. } => escapes(value),
            Op::Call(call)
                if call.name().is_some_and(|name| name.starts_with("llvm.lifetime.")) => {}
            op => op.operands().into_iter().for_each(&mut escapes),
        }
    }
    cells
}
