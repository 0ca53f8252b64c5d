//! Checks a call against its intrinsic's signature, which the IR verifier does not know.

use svesim_ir::Call;

use crate::compile::{Compiled, Refusal};
use crate::frame::Slot;
use crate::{Form, LaneType, Shape};

pub(crate) struct Intrinsic<'a> {
    pub call: &'a Call,
    pub args: Vec<Slot>,
    pub results: Vec<Shape>,
    /// The overloaded type cannot be a scalar.
    pub on_vectors: bool,
}

pub(super) fn require(holds: bool, otherwise: &str) -> Compiled<()> {
    if holds { Ok(()) } else { Err(Refusal::Malformed(otherwise.into())) }
}

pub(super) fn words(call: &Call) -> impl Iterator<Item = &str> {
    call.args.iter().filter_map(|arg| match &arg.value {
        svesim_ir::Value::Metadata(metadata) => metadata.as_str(),
        _ => None,
    })
}

impl Intrinsic<'_> {
    /// Checks a signature such as `"PTT>T"`: a letter for each argument, then for each leaf of
    /// the result.
    ///
    /// | Letter | Type |
    /// |---|---|
    /// | `T` `N` `F` `V` `B` | the overloaded type: any, of integers, of floats, a vector, a vector of `i1` |
    /// | `P` `I` `R` `A` | as many lanes as that type, of `i1`, integers, floats, pointers |
    /// | `E` | its lane |
    /// | `b` `w` `x` `i` | `i1`, `i32`, `i64`, an integer of at most 64 bits |
    /// | `p` `c` `v` | a pointer, `svcount`, any vector |
    pub fn check(&self, signature: &str) -> Compiled<()> {
        let (args, results) = signature.split_once('>').unwrap_or((signature, ""));
        require(args.len() == self.args.len(), &format!("it takes {} arguments", args.len()))?;
        require(results.len() == self.results.len(), "the result has the wrong type")?;
        let shapes = self.args.iter().map(|arg| arg.shape()).chain(self.results.iter().copied());
        let places: Vec<(char, Shape)> = args.chars().chain(results.chars()).zip(shapes).collect();
        let overloaded = places.iter().find(|(letter, _)| "TNFVB".contains(*letter));
        let t = overloaded.map_or(Shape::scalar(LaneType::BOOL), |place| place.1);
        for (at, &(letter, shape)) in places.iter().enumerate() {
            let is_int = matches!(shape.lane, LaneType::Int(_)) && shape.form != Form::Counter;
            let fits = match letter {
                'T' => shape == t,
                'N' => shape == t && is_int,
                'F' => shape == t && matches!(t.lane, LaneType::Float(_)),
                'V' => shape == t && t.form == Form::Vector,
                'B' => shape == t && shape == Shape::vector(LaneType::BOOL, t.lanes),
                'P' => shape == t.with_lane(LaneType::BOOL),
                'I' => shape == t.with_lane(shape.lane) && is_int,
                'R' => shape == t.with_lane(shape.lane) && matches!(shape.lane, LaneType::Float(_)),
                'A' => shape == t.with_lane(LaneType::Ptr),
                'E' => shape == Shape::scalar(t.lane),
                'b' => shape == Shape::scalar(LaneType::BOOL),
                'w' => shape == Shape::scalar(LaneType::Int(32)),
                'x' => shape == Shape::scalar(LaneType::I64),
                'i' => shape.form == Form::Scalar && is_int && shape.lane.bits() <= 64,
                'p' => shape == Shape::scalar(LaneType::Ptr),
                'c' => shape.form == Form::Counter,
                _ => shape.form == Form::Vector,
            };
            let scalar = "TNF".contains(letter) && shape.form != Form::Vector;
            if !fits || scalar && self.on_vectors {
                let place = if at < args.len() {
                    format!("argument {}", at + 1)
                } else {
                    "the result".into()
                };
                return Err(Refusal::Malformed(format!("{place} has the wrong type")));
            }
        }
        Ok(())
    }

    /// The first `N` arguments, once they fit the signature.
    pub fn take<const N: usize>(&self, signature: &str) -> Compiled<[Slot; N]> {
        self.check(signature)?;
        Ok(std::array::from_fn(|at| self.args[at]))
    }

    /// The same call, as one to an intrinsic that takes these arguments.
    pub fn with_args(&self, args: Vec<Slot>) -> Self {
        Self { args, results: self.results.clone(), ..*self }
    }

    /// The arguments that are metadata strings.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        words(self.call)
    }

    /// An `immarg`.
    pub fn immediate(&self, at: usize) -> Compiled<u64> {
        let value =
            self.call.args[at].value.as_constant().and_then(|constant| constant.uniform_u64());
        value.ok_or_else(|| Refusal::Malformed(format!("argument {} must be a constant", at + 1)))
    }

    pub fn immediate_among(&self, at: usize, allowed: &[u64]) -> Compiled<usize> {
        let value = self.immediate(at)?;
        require(
            allowed.contains(&value),
            &format!("argument {} must be one of {allowed:?}", at + 1),
        )?;
        Ok(value as usize)
    }
}
