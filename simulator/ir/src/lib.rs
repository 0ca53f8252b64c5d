//! Textual LLVM IR for svesim: data model, reader, verifier and printer.
//!
//! A [`Module`] is plain data with public fields. [`Type`]s and [`Constant`]s are self-contained values, so they can be
//! compared across modules. A [`Function`] owns its blocks and an arena of instructions, named by [`BlockId`] and
//! [`InstId`]. Globals and functions refer to each other by name, without the `@`.
//!
//! ```
//! let module = svesim_ir::parse("define i32 @twice(i32 %x) { %y = shl nsw i32 %x, 1  ret i32 %y }")?;
//! let twice = module.function("twice").unwrap();
//! let (id, first) = twice.instructions().next().unwrap();
//! assert!(first.flags.contains(svesim_ir::Flags::NSW));
//! assert_eq!(twice.display_inst(id).to_string(), "%y = shl nsw i32 %x, 1");
//! # Ok::<(), svesim_ir::Error>(())
//! ```

mod attribute;
mod builder;
mod cfg;
mod constant;
mod data_layout;
mod dead;
mod edit;
mod error;
mod float;
mod function;
mod inst;
mod intrinsic;
mod keyword;
mod layout;
mod loops;
mod metadata;
pub mod mir;
mod module;
pub mod print;
mod read;
mod types;
mod uses;
mod verify;

pub use attribute::{Attribute, AttributeGroup, Attributes, FpClass};
pub use builder::Builder;
pub use cfg::{Cfg, Dominators};
pub use constant::{ConstExpr, ConstKind, Constant, Int};
pub use data_layout::DataLayout;
pub use error::{Error, Location};
pub use function::{Block, BlockId, CallingConv, Function, InstId, Param, Value};
pub use inst::{
    Arg, Atomic, BinaryOp, Bundle, Call, Callee, CastOp, Flags, FloatPredicate, InlineAsm, Inst,
    IntPredicate, MemoryAccess, Op, Ordering, Piece, Tail, UNREAD,
};
pub use intrinsic::mangle;
pub use layout::Size;
pub use loops::{Loop, Loops};
pub use metadata::{Attachment, DebugRecord, Metadata, MetadataId, MetadataNode};
pub use module::{Alias, Global, Hints, Linkage, Module, Symbol};
pub use read::outline;
pub use types::{FloatKind, StructType, TargetType, Type};
pub use uses::{UseLists, Uses};
pub use verify::verify;

/// Reads and verifies a module in the syntax of LLVM 14 to 23.
///
/// Types, constants and metadata may nest 128 deep, so code that walks them can use recursion.
pub fn parse(text: &str) -> Result<Module, Error> {
    let module = read::module(text)?;
    verify(&module)?;
    Ok(module)
}

/// As [`parse`], with types laid out by `layout` whatever the module states.
pub fn parse_with_layout(text: &str, layout: DataLayout) -> Result<Module, Error> {
    let module = read::module_with_layout(text, layout)?;
    verify(&module)?;
    Ok(module)
}

/// Reads a function header with no body, such as `void (ptr noalias, i64)`. The name is empty unless one is written.
pub fn parse_signature(text: &str) -> Result<Function, Error> {
    let function = read::signature(text)?;
    verify::signature(&function)?;
    Ok(function)
}
