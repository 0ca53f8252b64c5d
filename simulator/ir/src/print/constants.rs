//! Constants.

use std::fmt::{self, Display, Formatter};

use super::attributes::flags;
use super::{Name, Quoted, commas, each, show, when};
use crate::{ConstExpr, ConstKind, Constant, Int, Type, float};

/// In signed decimal.
impl Display for Int {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(small) => small.fmt(f),
            None => self.signed().fmt(f),
        }
    }
}

/// With its type: `i32 7`.
impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, untyped(self))
    }
}

pub(super) fn untyped(constant: &Constant) -> impl Display {
    show(move |f| match (&constant.kind, &constant.ty) {
        (ConstKind::Int(int), Type::Int(1)) => (int.to_i64() != Some(0)).fmt(f),
        (ConstKind::Int(int), _) => int.fmt(f),
        (ConstKind::Float(bits), Type::Float(kind)) => float::write(f, *bits, *kind),
        (ConstKind::Float(bits), _) => write!(f, "{bits:#X}"),
        (ConstKind::Null, _) => f.write_str("null"),
        (ConstKind::Undef, _) => f.write_str("undef"),
        (ConstKind::Poison, _) => f.write_str("poison"),
        (ConstKind::Zero, Type::Token) => f.write_str("none"),
        (ConstKind::Zero, _) => f.write_str("zeroinitializer"),
        (ConstKind::Splat(lane), _) => write!(f, "splat ({lane})"),
        (ConstKind::Aggregate(members), Type::Struct(body)) => {
            let space = when(!members.is_empty(), " ");
            write!(
                f,
                "{}{{{space}{}{space}}}{}",
                when(body.packed, "<"),
                commas(members.iter()),
                when(body.packed, ">")
            )
        }
        (ConstKind::Aggregate(lanes), Type::Vector { .. }) => {
            write!(f, "<{}>", commas(lanes.iter()))
        }
        (ConstKind::Aggregate(members), _) => write!(f, "[{}]", commas(members.iter())),
        (ConstKind::Bytes(bytes), _) => write!(f, "c{}", Quoted(bytes)),
        (ConstKind::Global(name), _) => write!(f, "@{}", Name(name)),
        (ConstKind::Expr(expr), ty) => expression(f, expr, ty),
        (ConstKind::Other { text, .. }, _) => f.write_str(text),
    })
}

fn expression(f: &mut Formatter<'_>, expr: &ConstExpr, ty: &Type) -> fmt::Result {
    match expr {
        ConstExpr::Gep { flags: set, in_range, source, base, indices } => {
            write!(f, "getelementptr{}", flags(*set))?;
            if let Some((low, high)) = in_range {
                write!(f, " inrange({low}, {high})")?;
            }
            write!(f, " ({source}, {base}{})", each(", ", indices))
        }
        ConstExpr::Cast { op, value } => write!(f, "{op} ({value} to {ty})"),
        ConstExpr::Binary { op, flags: set, lhs, rhs } => {
            write!(f, "{op}{} ({lhs}, {rhs})", flags(*set))
        }
        ConstExpr::ICmp { predicate, lhs, rhs } => write!(f, "icmp {predicate} ({lhs}, {rhs})"),
        ConstExpr::FCmp { predicate, lhs, rhs } => write!(f, "fcmp {predicate} ({lhs}, {rhs})"),
        ConstExpr::Select { condition, if_true, if_false } => {
            write!(f, "select ({condition}, {if_true}, {if_false})")
        }
        ConstExpr::ExtractElement { vector, index } => {
            write!(f, "extractelement ({vector}, {index})")
        }
        ConstExpr::InsertElement { vector, element, index } => {
            write!(f, "insertelement ({vector}, {element}, {index})")
        }
        ConstExpr::ShuffleVector { lhs, rhs, mask } => {
            write!(f, "shufflevector ({lhs}, {rhs}, {mask})")
        }
    }
}
