//! Arguments and results that are not one value in one register.
//!
//! They pass through an *image* of the argument registers in the frame, which the prologue writes
//! and the epilogue reads. Plain loads and stores then move each piece that `svesim-abi` names. The
//! function gains the image's address as its last parameter. Such an argument becomes an unused
//! `ptr`, and such a result `void`.

use svesim_abi::{Argument, Call, Extension, Piece, Place};
use svesim_ir::BinaryOp::{LShr, Or, Shl};
use svesim_ir::{Attributes, BlockId, Builder, Flags, Function, Op, Param, Type, Value};

use super::parts::{bits, is_legal};
use super::{from_integers, to_integers};

/// Where the image has the address of the arguments on the stack.
pub(crate) const STACK_ARGUMENTS: u64 = 72;
pub(crate) const IMAGE_BYTES: u64 = 256 * 9;

/// Where the image has a register, with room for any vector length.
pub(crate) fn image_offset(place: Place) -> Option<u64> {
    match place {
        Place::X(number) => Some(8 * u64::from(number)),
        Place::P(number) => Some(128 + 32 * u64::from(number)),
        Place::Z(number) => Some(256 + 256 * u64::from(number)),
        Place::Stack(_) | Place::Block { .. } => None,
    }
}

/// How a function is called.
pub(crate) struct Convention {
    pub layout: Call,
    /// The arguments that pass through the image.
    pub imaged: Vec<u32>,
    pub is_result_imaged: bool,
}

impl Convention {
    pub fn has_image(&self) -> bool {
        self.is_result_imaged || !self.imaged.is_empty()
    }
}

fn is_imaged(ty: &Type, pieces: &[Piece]) -> bool {
    ty.is_aggregate()
        || ty.is_vector() && !is_legal(ty)
        || matches!(ty, Type::Int(65..))
        || pieces.iter().any(|piece| matches!(piece.place, Place::Block { .. }))
}

pub(crate) fn run(function: &mut Function) -> Result<Convention, String> {
    let layout = Call::of(function).map_err(|error| error.to_string())?;
    let image = Value::Param(function.params.len() as u32);
    let is_result_imaged = is_imaged(&function.return_type, &layout.result);
    let imaged: Vec<_> = ((0..).zip(&layout.arguments).zip(&function.params))
        .filter_map(|((index, argument), param)| match argument {
            Argument::Pieces(pieces) if is_imaged(&param.ty, pieces) => Some((index, pieces)),
            _ => None,
        })
        .collect();
    let pointer = Param { ty: Type::PTR, name: None, attributes: Attributes::default() };
    if is_result_imaged || !imaged.is_empty() {
        function.params.push(pointer.clone());
    }
    for &(index, pieces) in &imaged {
        let ty = std::mem::replace(&mut function.params[index as usize], pointer.clone()).ty;
        let builder = Builder::at(function, BlockId::ENTRY, 0);
        let value = Mover { builder, layout: &layout, image: &image, pieces, leaf: 0 }.read(&ty);
        function.replace_uses(&Value::Param(index), &value);
    }
    if is_result_imaged {
        function.return_type = Type::Void;
        for block in function.block_ids() {
            let Some(&last) = function[block].insts.last() else { continue };
            let Op::Ret(result) = &mut function[last].op else { continue };
            let Some(result) = result.take() else { continue };
            let (builder, pieces) = (Builder::at_end(function, block), &layout.result);
            Mover { builder, layout: &layout, image: &image, pieces, leaf: 0 }.write(result);
        }
    }
    let imaged = imaged.into_iter().map(|(index, _)| index).collect();
    Ok(Convention { layout, imaged, is_result_imaged })
}

/// Moves one value, a leaf at a time.
struct Mover<'a> {
    builder: Builder<'a>,
    layout: &'a Call,
    image: &'a Value,
    pieces: &'a [Piece],
    leaf: u32,
}

fn member_count(ty: &Type) -> u32 {
    match ty {
        Type::Array { len, .. } => *len as u32,
        Type::Struct(body) => body.fields.len() as u32,
        _ => 0,
    }
}

/// A piece's lanes as integers of this width. One lane of a fixed vector is a scalar.
fn piece_type(piece: &Piece, bits: u32) -> Type {
    match piece.lanes.len() as u32 {
        1 if !piece.scalable => Type::Int(bits),
        lanes => Type::vector(Type::Int(bits), lanes, piece.scalable),
    }
}

impl<'a> Mover<'a> {
    fn next_leaf(&mut self) -> impl Iterator<Item = &'a Piece> + use<'a> {
        let leaf = self.leaf;
        self.leaf += 1;
        self.pieces.iter().filter(move |piece| piece.leaf == leaf)
    }

    fn address(&mut self, place: Place) -> Value {
        let (base, offset, is_scalable) = match place {
            Place::Stack(offset) => {
                let at = self.builder.gep(
                    &Type::I8,
                    self.image.clone(),
                    Value::i64(STACK_ARGUMENTS),
                    "",
                );
                (self.builder.load(&Type::PTR, at, 8, ""), offset, false)
            }
            Place::Block { index, offset } => {
                let at = self.address(self.layout.blocks[index].pointer);
                (self.builder.load(&Type::PTR, at, 8, ""), offset.min_bytes, offset.scalable)
            }
            _ => (self.image.clone(), image_offset(place).expect("it is a register"), false),
        };
        let unit = if is_scalable { Type::vector(Type::I8, 1, true) } else { Type::I8 };
        self.builder.gep(&unit, base, Value::i64(offset), "")
    }

    fn read(&mut self, ty: &Type) -> Value {
        if ty.is_aggregate() {
            return (0..member_count(ty)).fold(Value::poison(ty), |aggregate, index| {
                let element = self.read(ty.member(index.into()).expect("it is in range"));
                let op = Op::InsertValue { aggregate, element, indices: vec![index] };
                self.builder.push(op, ty.clone(), "")
            });
        }
        let mut whole = Value::poison(&ty.with_scalar(Type::Int(bits(ty))));
        let mut lane = Value::poison(&Type::Int(bits(ty)));
        for piece in self.next_leaf() {
            let (at, first) = (self.address(piece.place), piece.lanes.start.into());
            let loaded = self.builder.load(&piece_type(piece, piece.stride), at, 1, "");
            let part = self.builder.resize(loaded, piece.bits.len() as u32, false, "");
            let mut part = self.builder.resize(part, bits(ty), false, "");
            if self.builder.type_of(&part).is_vector() {
                whole = self.builder.vector_insert(whole, part, first, "");
                continue;
            }
            if piece.bits.start > 0 {
                let amount = Value::int(
                    ty.with_scalar(Type::Int(bits(ty))).scalar(),
                    piece.bits.start.into(),
                );
                part = self.builder.binary(Shl, Flags::empty(), part, amount, "");
                part = self.builder.binary(Or, Flags::empty(), part, lane, "");
            }
            lane = part.clone();
            whole = match ty.is_vector() {
                true => self.builder.insert_element(whole, part, Value::i64(first), ""),
                false => part,
            };
        }
        from_integers(&mut self.builder, whole, ty)
    }

    fn write(&mut self, value: Value) {
        let ty = self.builder.type_of(&value);
        if ty.is_aggregate() {
            for index in 0..member_count(&ty) {
                let member = self.builder.extract_value(value.clone(), index, "");
                self.write(member);
            }
            return;
        }
        let whole = to_integers(&mut self.builder, value);
        for piece in self.next_leaf() {
            let (part_type, first) = (piece_type(piece, bits(&ty)), piece.lanes.start.into());
            let mut part = match (ty.is_vector(), part_type.is_vector()) {
                (true, true) => self.builder.vector_extract(&part_type, whole.clone(), first, ""),
                (true, false) => self.builder.extract_element(whole.clone(), Value::i64(first), ""),
                (false, _) => whole.clone(),
            };
            if piece.bits.start > 0 {
                let amount = Value::int(&part_type, piece.bits.start.into());
                part = self.builder.binary(LShr, Flags::empty(), part, amount, "");
            }
            let part = self.builder.resize(part, piece.bits.len() as u32, false, "");
            let is_signed = matches!(piece.extension, Extension::Sign(_));
            let (part, at) =
                (self.builder.resize(part, piece.stride, is_signed, ""), self.address(piece.place));
            self.builder.store(part, at, 1);
        }
    }
}
