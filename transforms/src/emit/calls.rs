//! The procedure call standard: entering, leaving and calling.
//!
//! X29 points at the frame record. The scalable slots lie below it, and the fixed slots and
//! `alloca`s below those, from SP up, so that each has a simple address.

use std::collections::BTreeMap;

use svesim_abi::{Argument, CalleeSaved, Extension, Piece, Place};
use svesim_ir::{Arg, Attributes, BlockId, Call, Function, InstId, Op, Param, Type, Value};

use super::Result;
use super::data::symbol;
use super::home::{File, Home, Kind, Reg};
use super::legalize::signature::{Convention, IMAGE_BYTES, STACK_ARGUMENTS, image_offset};
use super::writer::{COUNTER, Writer, put};

/// The largest frame that needs no probe, even before a call.
const UNPROBED_BYTES: u64 = 1024;

/// A scalable `alloca` has room for the longest vectors, so that its offset is fixed.
const MAX_VSCALE: u64 = 16;

pub(super) struct Frame {
    convention: Convention,
    /// The offset from SP of the image of the argument registers.
    image: u64,
    saved: Vec<(Kind, Reg, Home)>,
    /// Each one's offset from SP.
    pub allocas: BTreeMap<InstId, u64>,
}

/// The symbol and the arguments, if this becomes a `bl`.
pub(super) fn callee(call: &Call) -> Option<(&str, &[Arg])> {
    match call.intrinsic() {
        None => Some((call.name()?, &call.args)),
        Some(name @ ("memcpy" | "memmove" | "memset")) => Some((name, call.args.get(..3)?)),
        Some(_) => None,
    }
}

/// Whether a function with these attributes has a streaming mode or ZA state to switch.
fn uses_sme(attributes: &Attributes) -> bool {
    attributes.iter().any(|attribute| attribute.name().starts_with("aarch64_"))
}

const NOT_IN_A_REGISTER: &str = "a call with an argument or result that is not in one register";

fn register_at(place: Place) -> Result<Reg> {
    match place {
        Place::X(number) => Ok(Reg(File::X, number)),
        Place::Z(number) => Ok(Reg(File::Z, number)),
        Place::P(number) => Ok(Reg(File::P, number)),
        Place::Stack(_) | Place::Block { .. } => Err(NOT_IN_A_REGISTER.into()),
    }
}

fn register(pieces: &[Piece]) -> Result<Reg> {
    let [piece] = pieces else { return Err(NOT_IN_A_REGISTER.into()) };
    register_at(piece.place)
}

fn pieces(argument: &Argument) -> Result<&[Piece]> {
    match argument {
        Argument::Pieces(pieces) => Ok(pieces),
        Argument::ByVal { .. } => Err("`byval`".into()),
    }
}

impl Writer<'_> {
    pub fn enter(&mut self, order: &[BlockId], convention: Convention) -> Result<Frame> {
        let function = self.function;
        for name in ["aarch64_pstate_sm_body", "aarch64_new_za", "aarch64_new_zt0", "naked"] {
            if function.attributes.has(name) {
                return Err(format!("attribute `{name}`"));
            }
        }
        let layout = &convention.layout;
        let saved = self.choose_saved(layout.callee_saved)?;
        let allocas = self.place_allocas(order)?;
        let image = self.allocation.fixed_bytes.next_multiple_of(16);
        if convention.has_image() {
            self.allocation.fixed_bytes = image + IMAGE_BYTES;
        }
        let is_scalable = self.allocation.homes.values().any(|(kind, _)| kind.is_scalable());
        if (is_scalable || self.allocation.vectors > 0) && !self.target.has_sve() {
            return Err("scalable vectors without SVE".into());
        }
        let most_bytes = self.allocation.fixed_bytes + 256 * self.allocation.vectors;
        if function.attributes.has("probe-stack") && most_bytes > UNPROBED_BYTES {
            return Err("stack probes".into());
        }
        if layout.callee_saved == CalleeSaved::Sve {
            let name = symbol(&function.name)?;
            put!(self, ".variant_pcs {name}");
        }
        if is_on(function, "branch-target-enforcement") {
            put!(self, "bti c");
        }
        if let Some(key) = signing_key(function) {
            put!(self, "paci{key}sp");
        }
        put!(self, "stp x29, x30, [sp, #-16]!", "mov x29, sp");
        for done in (0..self.allocation.vectors).step_by(32) {
            let vectors = (self.allocation.vectors - done).min(32);
            put!(self, "addvl sp, sp, #-{vectors}");
        }
        if self.allocation.fixed_bytes > 0 {
            self.set(Reg(File::X, 16), self.allocation.fixed_bytes.next_multiple_of(16));
            put!(self, "sub sp, sp, x16");
        }
        for &(kind, reg, slot) in &saved {
            self.copy(kind, slot, Home::Reg(reg));
        }
        if convention.has_image() {
            self.write_image(&convention, image)?;
        }
        // Those in registers go first, since the others pass through register 0.
        let mut on_stack = Vec::new();
        for (index, argument) in (0..).zip(&layout.arguments) {
            if convention.imaged.contains(&index) {
                continue;
            }
            let value = Value::Param(index);
            let (kind, Some(home)) = (self.kind(&value)?, self.home(&value)) else { continue };
            match pieces(argument)? {
                [Piece { place: Place::Stack(offset), .. }] => on_stack.push((kind, home, *offset)),
                pieces => self.copy(kind, home, Home::Reg(register(pieces)?)),
            }
        }
        for (kind, home, offset) in on_stack {
            let reg = Reg(kind.file(), 0);
            let name = reg.low(64);
            self.set(Reg(File::X, 16), offset + 16);
            put!(self, "ldr {name}, [x29, x16]");
            self.copy(kind, home, Home::Reg(reg));
        }
        Ok(Frame { convention, image, saved, allocas })
    }

    /// Saves the registers that lead to imaged values, and sets the parameter that points at them.
    fn write_image(&mut self, convention: &Convention, image: u64) -> Result<()> {
        for &index in &convention.imaged {
            for piece in pieces(&convention.layout.arguments[index as usize])? {
                self.move_image("str", piece.place, piece.scalable, image)?;
            }
        }
        for block in &convention.layout.blocks {
            self.move_image("str", block.pointer, false, image)?;
        }
        let address = Reg(File::X, 17);
        self.set(address, image);
        put!(self, "add x17, sp, x17", "add x16, x29, #16", "str x16, [x17, #{STACK_ARGUMENTS}]");
        if let Some(home) = self.home(&Value::Param(convention.layout.arguments.len() as u32)) {
            self.copy(Kind::Int, home, Home::Reg(address));
        }
        Ok(())
    }

    /// `str` or `ldr` between a register and its image.
    fn move_image(&mut self, op: &str, place: Place, is_scalable: bool, image: u64) -> Result<()> {
        let Some(offset) = image_offset(place) else { return Ok(()) };
        let name = match place {
            Place::Z(number) if !is_scalable => format!("q{number}"),
            _ => register_at(place)?.to_string(),
        };
        if is_scalable && !self.target.has_sve() {
            return Err("scalable vectors without SVE".into());
        }
        self.set(Reg(File::X, 16), image + offset);
        put!(self, "add x16, sp, x16", "{op} {name}, [x16]");
        Ok(())
    }

    /// Gives a slot to each register that the function must preserve and may change.
    fn choose_saved(&mut self, set: CalleeSaved) -> Result<Vec<(Kind, Reg, Home)>> {
        let z = match set {
            CalleeSaved::Base => Kind::Float,
            CalleeSaved::Sve => Kind::Vector,
            CalleeSaved::Most => return Err("calling convention `preserve_mostcc`".into()),
            CalleeSaved::All => return Err("calling convention `preserve_allcc`".into()),
            CalleeSaved::Vector => return Err("calling convention `aarch64_vector_pcs`".into()),
        };
        let mut saved = Vec::new();
        let files: [(Kind, Vec<u8>); 3] = [
            (Kind::Int, set.x().collect()),
            (z, set.z().collect()),
            (Kind::Predicate, set.p().collect()),
        ];
        for (kind, numbers) in files {
            for reg in numbers.into_iter().map(|number| Reg(kind.file(), number)) {
                // A callee may keep only the base set.
                let by_callee = kind.is_scalable() && self.allocation.has_calls;
                if by_callee || reg == COUNTER || self.allocation.uses(reg.0, reg.1) {
                    saved.push((kind, reg, self.allocation.slot(kind)));
                }
            }
        }
        Ok(saved)
    }

    fn place_allocas(&mut self, order: &[BlockId]) -> Result<BTreeMap<InstId, u64>> {
        let mut offsets = BTreeMap::new();
        for &block in order {
            for (id, inst) in self.function.block_insts(block) {
                let Op::Alloca { allocated, count, align } = &inst.op else { continue };
                let count = count.as_ref().map_or(Some(1), |n| n.as_constant()?.uniform_u64());
                let size = (allocated.alloc_size().zip(count))
                    .and_then(|(size, count)| size.bytes(MAX_VSCALE).checked_mul(count))
                    .filter(|&size| size < 1 << 32)
                    .filter(|_| block == BlockId::ENTRY && align.is_none_or(|align| align <= 16))
                    .ok_or("a dynamic or over-aligned `alloca`")?;
                let offset = self.allocation.fixed_bytes.next_multiple_of(16);
                self.allocation.fixed_bytes = offset + size.max(1);
                offsets.insert(id, offset);
            }
        }
        Ok(offsets)
    }

    /// Puts an argument or the result where the other side expects it.
    fn pass(&mut self, value: &Value, pieces: &[Piece]) -> Result<()> {
        let (d, bits) = (register(pieces)?, self.bits(value));
        self.fill(d, value)?;
        match pieces[0].extension {
            Extension::None => {}
            Extension::Zero(_) => put!(self, "ubfx {d}, {d}, #0, #{bits}"),
            Extension::Sign(_) => put!(self, "sbfx {d}, {d}, #0, #{bits}"),
        }
        Ok(())
    }

    pub fn leave(&mut self, value: Option<&Value>, frame: &Frame) -> Result<()> {
        let result = &frame.convention.layout.result;
        if let Some(value) = value {
            self.pass(value, result)?;
        } else if frame.convention.is_result_imaged {
            for piece in result {
                self.move_image("ldr", piece.place, piece.scalable, frame.image)?;
            }
        }
        for &(kind, reg, slot) in &frame.saved {
            self.copy(kind, Home::Reg(reg), slot);
        }
        put!(self, "mov sp, x29", "ldp x29, x30, [sp], #16");
        if let Some(key) = signing_key(self.function) {
            put!(self, "auti{key}sp");
        }
        put!(self, "ret");
        Ok(())
    }

    pub fn call(&mut self, call: &Call, name: &str, args: &[Arg]) -> Result<()> {
        let declared = self.symbols.function(name);
        let attributes = [&self.function.attributes, &call.attributes].into_iter();
        if attributes.chain(declared.map(|callee| &callee.attributes)).any(uses_sme) {
            return Err("a call from or to a function with SME attributes".into());
        }
        let param = |(index, arg): (usize, &Arg)| {
            let mut attributes = arg.attributes.clone();
            let own = declared.and_then(|callee| callee.params.get(index));
            attributes.own.extend(own.iter().flat_map(|param| param.attributes.iter().cloned()));
            Param { ty: self.function.type_of(&arg.value).clone(), name: None, attributes }
        };
        let signature = Function {
            params: args.iter().enumerate().map(param).collect(),
            variadic: call.fixed_args.is_some(),
            calling_conv: call.calling_conv.clone(),
            ..Function::new(name, self.ty().clone())
        };
        let layout = svesim_abi::Call::of(&signature).map_err(|error| error.to_string())?;
        for (arg, argument) in args.iter().zip(&layout.arguments) {
            self.pass(&arg.value, pieces(argument)?)?;
        }
        // The intrinsic's length may be narrower than `size_t`.
        if call.intrinsic().is_some() && self.bits(&args[2].value) < 64 {
            let bits = self.bits(&args[2].value);
            put!(self, "ubfx x2, x2, #0, #{bits}");
        }
        let name = symbol(name)?;
        put!(self, "bl {name}");
        if *self.ty() != Type::Void {
            self.pending.push((0, register(&layout.result)?));
        }
        Ok(())
    }
}

fn is_on(function: &svesim_ir::Function, name: &str) -> bool {
    function.attributes.string(name).is_some_and(|it| it != "false" && it != "none")
}

/// Every frame saves its return address, so `non-leaf` signs too.
fn signing_key(function: &svesim_ir::Function) -> Option<char> {
    let takes_b = function.attributes.string("sign-return-address-key") == Some("b_key");
    match is_on(function, "ptrauth-returns") {
        true => Some('b'),
        false => is_on(function, "sign-return-address").then_some(if takes_b { 'b' } else { 'a' }),
    }
}
