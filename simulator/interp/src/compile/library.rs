//! Calls to the library functions that both engines share.

use num_traits::ToPrimitive;
use svesim_builtins::{Fixed, Guest, Kind, Library};
use svesim_ir::{BinaryOp, Call, IntPredicate, Op, Value};
use svesim_memory::{Access, Content, Stop};

use super::float::open_nans;
use super::memory::Accessor;
use super::{Compiled, Compiler, Refusal};
use crate::alias::{READ, WRITE};
use crate::frame::Slot;
use crate::run::{State, not_concrete};
use crate::shadow::{self, NAN, OPEN, UNDEF};
use crate::{LaneType, Shape};

struct Caller<'a, 's> {
    state: &'a mut State<'s>,
    /// One for each argument that is a pointer.
    accessors: &'a [Option<Accessor>],
    open: bool,
    /// Whether the function reads the same bytes whatever they hold, and has met undef among them.
    reads_all: bool,
    has_undef: bool,
}

impl Caller<'_, '_> {
    fn note(
        &mut self,
        argument: usize,
        access: Access,
        address: u64,
        len: usize,
    ) -> Result<(), Stop> {
        if let Some(accessor) = self.accessors[argument] {
            self.state.log.note(accessor.class, access, address, len);
        }
        self.state.spend(1).map_err(|stop| *stop)
    }
}

impl Guest for Caller<'_, '_> {
    /// LLVM merges comparisons into `memcmp` though later bytes may be poison, so only the source
    /// reading minds what the bytes are.
    fn read(&mut self, argument: usize, address: u64, bytes: usize) -> Result<u64, Stop> {
        let (mut value, mut shadows) = ([0; 8], [0; 8]);
        let State { memory, choices, .. } = self.state;
        let content = Content::Integer(8 * bytes as u8);
        if memory.read(address, &mut value[..bytes], content)? && choices.marks_open() {
            memory.read_shadow(address, &mut shadows[..bytes]);
        }
        self.note(argument, Access::Read, address, bytes)?;
        match shadow::from_memory(&shadows, LaneType::I64) {
            0 => Ok(u64::from_le_bytes(value)),
            doubt if self.reads_all && doubt & UNDEF != 0 => {
                self.has_undef = true;
                Ok(0)
            }
            doubt => Err(*not_concrete(doubt, "has a library function read")),
        }
    }

    fn write(
        &mut self,
        argument: usize,
        address: u64,
        value: u64,
        content: Content,
    ) -> Result<(), Stop> {
        let (bytes, State { memory, choices, .. }) = (content.lane_bytes(), &mut *self.state);
        memory.write(address, &value.to_le_bytes()[..bytes])?;
        if let Content::Float(format) = content
            && format.is_nan(value)
            && choices.marks_open()
        {
            let mut shadows = [0; 8];
            shadow::to_memory(NAN, LaneType::Float(format), &mut shadows[..bytes]);
            memory.write_shadow(address, &shadows[..bytes]);
        }
        self.note(argument, Access::Write, address, bytes)
    }

    fn leave_open(&mut self) {
        self.open = true;
    }
}

fn shape_of(kind: Kind) -> Shape {
    Shape::scalar(match kind {
        Kind::Int(bits) => LaneType::Int(bits),
        Kind::Float(format) => LaneType::Float(format),
        Kind::Ptr => LaneType::Ptr,
    })
}

impl Compiler<'_> {
    pub(super) fn library(
        &mut self,
        function: Library,
        call: &Call,
        args: Vec<Slot>,
    ) -> Compiled<Vec<Slot>> {
        let results = self.slots(&self.inst().ty)?;
        let shapes = |slots: &[Slot]| slots.iter().map(|slot| slot.shape()).collect::<Vec<_>>();
        if !function.params().map(shape_of).eq(shapes(&args))
            || !function.results().map(shape_of).eq(shapes(&results))
        {
            return Err(Refusal::Malformed("the arguments do not fit the function".into()));
        }
        let accessors = args.iter().zip(&call.args).map(|(slot, arg)| {
            (slot.lane == LaneType::Ptr).then(|| self.accessor(&arg.value, 1, READ | WRITE))
        });
        let accessors: Vec<_> = accessors.collect();
        let args: Vec<_> = args.into_iter().map(|arg| self.library_argument(arg)).collect();
        let touches_memory = accessors.iter().any(Option::is_some);
        let reads_all = matches!(call.name(), Some("memcmp" | "bcmp"));
        let (loose, leaves) = (!self.sees_only(function.fixed()), results.clone());
        self.emit_fallible(move |state| {
            let doubt = args.iter().fold(0, |all, &arg| all | state.frame.shadow(arg, 0));
            if doubt & !NAN != 0 {
                results.iter().for_each(|&d| state.frame.fill_shadow(d, shadow::derived(doubt)));
                let stop = touches_memory.then(|| not_concrete(doubt, "gives a library function"));
                return stop.map_or(Ok(()), Err);
            }
            let mut values = [0; 4];
            for (value, &arg) in values.iter_mut().zip(&args) {
                *value = state.frame.get_wide(arg, 0).to_u128().unwrap_or_default();
            }
            let mut caller =
                Caller { state, accessors: &accessors, open: false, reads_all, has_undef: false };
            let mut values = function.call(&mut caller, values)?;
            values[0] = function.varied(values[0], caller.state.choices.comparisons);

            if caller.has_undef {
                state.frame.set_word(results[0], 0);
                state.frame.fill_shadow(results[0], OPEN | UNDEF);
                return Ok(());
            }
            let open = caller.open || loose && values[0] != 0;
            state.choices.usage.met_undef |= open;
            for (&d, value) in results.iter().zip(values) {
                state.frame.data[d.at as usize] = value.to_le_bytes();
                // An open NaN may signal or have either sign, which `fmin` and `copysign` can tell.
                let told = doubt != 0 && !is_nan(d, value as u64);
                let open = (open || told) && state.choices.marks_open();
                state.frame.fill_shadow(d, if open { OPEN } else { 0 });
                if let LaneType::Float(format) = d.lane {
                    open_nans(state, d, format);
                }
            }
            Ok(())
        });
        Ok(leaves.into_iter().map(|leaf| self.library_result(leaf)).collect())
    }

    /// Whether the users of this instruction see no more of it than is `fixed`.
    fn sees_only(&self, fixed: Fixed) -> bool {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
        let result = Value::Inst(self.site.inst);
        let number = |value: &Value| value.as_constant()?.as_int()?.to_i64();
        let mut users = self.function.instructions().map(|(_, inst)| &inst.op);
        fixed == Fixed::All
            || users.all(|op| match op {
                _ if !op.operands().contains(&&result) => true,
                Op::ICmp { predicate, rhs, .. } => match (predicate, number(rhs)) {
                    (Eq | Ne, Some(0)) => true,
                    (_, Some(0)) | (Sgt | Sle, Some(-1)) | (Slt | Sge, Some(1)) => {
                        fixed == Fixed::Sign
                    }
                    _ => false,
                },
                Op::Binary { op: BinaryOp::LShr | BinaryOp::AShr, rhs, .. } => {
                    fixed == Fixed::Sign && number(rhs) == Some(31)
                }
                _ => false,
            })
    }
}

fn is_nan(slot: Slot, value: u64) -> bool {
    matches!(slot.lane, LaneType::Float(format) if format.is_nan(value))
}
