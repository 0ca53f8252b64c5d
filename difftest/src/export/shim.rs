//! A call in IR, for a signature that two sides in IR may have and `svesim-abi` cannot lay out.
//!
//! `void @shim(ptr %function, ptr %arguments, ptr %result)` reads and writes each leaf as a
//! [`Leaf`](svesim_interp::Leaf) holds it, and leaves the convention to llc.

use std::fmt::Write;

use svesim_abi::{Argument, Block, Call, CalleeSaved, Extension, Piece, Place};
use svesim_exec::signature::Signature;
use svesim_interp::Shape;
use svesim_ir::{Attributes, CallingConv, Size, Type};

/// The attributes that decide how a value is passed.
const PASSING: [&str; 9] = [
    "zeroext",
    "signext",
    "inreg",
    "nest",
    "swiftself",
    "swiftasync",
    "alignstack",
    "align",
    "returned",
];
const STREAMING: [&str; 2] = ["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"];
const BOOLS: &str = "<vscale x 16 x i1>";

/// Each shape with its offset in a block, and the size of the block.
fn offsets(shapes: impl Iterator<Item = Shape>) -> (Vec<(Shape, u64)>, u64) {
    let mut end = 0;
    let placed = shapes.map(|shape| {
        let offset = end;
        end += (shape.bytes() as u64).next_multiple_of(16);
        (shape, offset)
    });
    (placed.collect(), end)
}

fn layouts(signature: &Signature) -> [(Vec<(Shape, u64)>, u64); 2] {
    [offsets(signature.leaves.iter().map(|it| it.shape)), offsets(signature.result.iter().copied())]
}

/// How the driver calls the shim.
pub(super) fn call(signature: &Signature) -> Call {
    let [(arguments, arguments_size), (result, result_size)] = layouts(signature);
    let fixed = |min_bytes| Size { min_bytes, scalable: false };
    let piece = |index, leaf: usize, (shape, offset): (Shape, u64)| Piece {
        leaf: leaf as u32,
        lanes: 0..shape.lanes as u32,
        scalable: false,
        bits: 0..8 * shape.lane.bytes() as u32,
        stride: 8 * shape.lane.bytes() as u32,
        extension: Extension::None,
        place: Place::Block { index, offset: fixed(offset) },
    };
    let argument = |param| {
        let own = signature.leaves.iter().zip(&arguments).filter(|it| it.0.param == param);
        Argument::Pieces(own.enumerate().map(|(leaf, it)| piece(0, leaf, *it.1)).collect())
    };
    let block = |n, size| Block { pointer: Place::X(n), size: fixed(size), align: 16 };
    Call {
        arguments: (0..signature.header.params.len()).map(argument).collect(),
        result: result.into_iter().enumerate().map(|(leaf, it)| piece(1, leaf, it)).collect(),
        stack_size: 0,
        blocks: vec![block(1, arguments_size), block(2, result_size)],
        callee_saved: CalleeSaved::Base,
    }
}

/// A type with its named structs spelled out.
fn literal(ty: &Type) -> String {
    match ty {
        Type::Array { elem, len } => format!("[{len} x {}]", literal(elem)),
        Type::Struct(body) => {
            let fields = body.fields.iter().map(literal).collect::<Vec<_>>().join(", ");
            if body.packed { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") }
        }
        _ => ty.to_string(),
    }
}

/// Each leaf of a type, with the indices that `extractvalue` takes for it.
fn leaves<'a>(ty: &'a Type, path: String, found: &mut Vec<(&'a Type, String)>) {
    match ty {
        Type::Void => {}
        Type::Array { .. } | Type::Struct(_) => (0..)
            .map_while(|index| Some((index, ty.member(index)?)))
            .for_each(|(index, member)| leaves(member, format!("{path}, {index}"), found)),
        _ => found.push((ty, path)),
    }
}

fn convention(convention: &CallingConv) -> &str {
    match convention {
        CallingConv::C => "ccc",
        CallingConv::Fast => "fastcc",
        CallingConv::VectorPcs => "aarch64_vector_pcs",
        CallingConv::SveVectorPcs => "aarch64_sve_vector_pcs",
        CallingConv::Other(text) => text,
    }
}

fn passing(attributes: &Attributes) -> String {
    let plain =
        attributes.iter().filter(|it| PASSING.contains(&it.name())).map(|it| format!("{it} "));
    let typed = ["byval", "sret"]
        .into_iter()
        .filter_map(|name| Some(format!("{name}({}) ", literal(attributes.type_of(name)?))));
    plain.chain(typed).collect()
}

#[derive(Default)]
struct Body {
    text: String,
    values: usize,
}

impl Body {
    fn add(&mut self, instruction: String) -> String {
        self.values += 1;
        _ = writeln!(self.text, "  %v{} = {instruction}", self.values);
        format!("%v{}", self.values)
    }

    /// The type that a leaf's bits have, and the wider one that holds them in memory, if any.
    fn types(ty: &Type, shape: Shape) -> (String, Option<String>) {
        match ty.scalar() {
            _ if ty.is_svcount() => (BOOLS.into(), Some("<vscale x 16 x i8>".into())),
            Type::Int(bits) if *bits as usize != 8 * shape.lane.bytes() => {
                let wide = ty.with_scalar(Type::Int(8 * shape.lane.bytes() as u32));
                (ty.to_string(), Some(wide.to_string()))
            }
            _ => (ty.to_string(), None),
        }
    }

    fn load(&mut self, ty: &Type, (shape, offset): (Shape, u64)) -> String {
        let (own, wide) = Self::types(ty, shape);
        let at = self.add(format!("getelementptr i8, ptr %arguments, i64 {offset}"));
        let mut value =
            self.add(format!("load {}, ptr {at}, align 16", wide.as_ref().unwrap_or(&own)));
        if let Some(wide) = wide {
            value = self.add(format!("trunc {wide} {value} to {own}"));
        }
        if ty.is_svcount() {
            let convert = "llvm.aarch64.sve.convert.from.svbool.taarch64.svcountt";
            value = self.add(format!("call {ty} @{convert}({BOOLS} {value})"));
        }
        value
    }

    fn store(&mut self, ty: &Type, mut value: String, (shape, offset): (Shape, u64)) {
        let (own, wide) = Self::types(ty, shape);
        if ty.is_svcount() {
            let convert = "llvm.aarch64.sve.convert.to.svbool.taarch64.svcountt";
            value = self.add(format!("call {BOOLS} @{convert}({ty} {value})"));
        }
        if let Some(wide) = &wide {
            value = self.add(format!("zext {own} {value} to {wide}"));
        }
        let at = self.add(format!("getelementptr i8, ptr %result, i64 {offset}"));
        _ = writeln!(self.text, "  store {} {value}, ptr {at}, align 16", wide.unwrap_or(own));
    }
}

pub(super) fn text(signature: &Signature) -> String {
    let (header, mut body) = (signature.header, Body::default());
    let [mut arguments, result] = layouts(signature).map(|it| it.0.into_iter());
    let leaves_of = |ty| {
        let mut found = Vec::new();
        leaves(ty, String::new(), &mut found);
        found
    };
    let mut operands = Vec::new();
    for param in &header.params {
        let (whole, mut value) = (literal(&param.ty), "zeroinitializer".to_owned());
        for ((ty, path), place) in leaves_of(&param.ty).into_iter().zip(&mut arguments) {
            let leaf = body.load(ty, place);
            value = match &*path {
                "" => leaf,
                _ => body.add(format!("insertvalue {whole} {value}, {ty} {leaf}{path}")),
            };
        }
        operands.push(format!("{whole} {}{value}", passing(&param.attributes)));
    }
    let modes = STREAMING.into_iter().filter(|it| header.attributes.has(it));
    let modes: String = modes.map(|it| format!(" \"{it}\"")).collect();
    let whole = literal(&header.return_type);
    _ = writeln!(
        body.text,
        "  {}call {} {}{whole} %function({}){modes}",
        if header.return_type == Type::Void { "" } else { "%returned = " },
        convention(&header.calling_conv),
        passing(&header.return_attributes),
        operands.join(", ")
    );
    for ((ty, path), place) in leaves_of(&header.return_type).into_iter().zip(result) {
        let value = match &*path {
            "" => "%returned".to_owned(),
            _ => body.add(format!("extractvalue {whole} %returned{path}")),
        };
        body.store(ty, value, place);
    }
    let features = header.attributes.iter().filter(|it| it.name().starts_with("target-"));
    let features: String = features.map(|it| format!(" {it}")).collect();
    format!(
        "; Calls %function with the arguments in memory, and stores its result.\n\
         define void @shim(ptr %function, ptr %arguments, ptr %result) nounwind{modes}{features} {{\n\
         {}  ret void\n}}\n",
        body.text
    )
}
