//! The typing rules of operations, shared by instructions and constant expressions.
//!
//! A rule gives the result type, or a complaint for the caller to place.

use crate::{BinaryOp, CastOp, ConstKind, Constant, Type};

pub(crate) type Outcome<T> = Result<T, String>;

/// Returns a complaint unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use ensure;

pub(crate) fn same(expected: &Type, found: &Type) -> Outcome<()> {
    ensure!(expected == found, "expected type {expected}, found {found}");
    Ok(())
}

pub(crate) fn pointer(ty: &Type) -> Outcome<()> {
    ensure!(ty.is_ptr(), "expected a pointer, found {ty}");
    Ok(())
}

pub(crate) fn alignment(bytes: u64) -> Outcome<()> {
    ensure!(
        bytes.is_power_of_two() && bytes <= 1 << 32,
        "an alignment must be a power of two up to 2^32, not {bytes}"
    );
    Ok(())
}

/// The types of other targets may have a size that we do not know.
pub(super) fn sized(ty: &Type) -> Outcome<()> {
    ensure!(matches!(ty, Type::Target(_)) || ty.store_size().is_some(), "{ty} has no size");
    Ok(())
}

/// Whether fast-math flags and `nofpclass` apply: floats, in vectors, arrays or a literal struct of one type.
pub(super) fn is_floating(ty: &Type) -> bool {
    match ty {
        Type::Array { elem, .. } => !matches!(**elem, Type::Struct(_)) && is_floating(elem),
        Type::Struct(body) => {
            let uniform =
                body.name.is_none() && body.fields.windows(2).all(|pair| pair[0] == pair[1]);
            uniform && body.fields.first().is_some_and(|field| field.scalar().is_float())
        }
        _ => ty.scalar().is_float(),
    }
}

pub(crate) fn binary(op: BinaryOp, lhs: &Type, rhs: &Type) -> Outcome<Type> {
    same(lhs, rhs)?;
    if op.is_float() {
        ensure!(lhs.scalar().is_float(), "{op} needs floating-point operands, not {lhs}");
    } else {
        ensure!(lhs.scalar().is_int(), "{op} needs integer operands, not {lhs}");
    }
    Ok(lhs.clone())
}

pub(crate) fn cast(op: CastOp, from: &Type, to: &Type) -> Outcome<()> {
    use CastOp::*;
    use Type::{Float, Int, Ptr};
    let valid = match (op, from.scalar(), to.scalar()) {
        (Bitcast, Ptr(a), Ptr(b)) => {
            a == b && from.shape().unwrap_or((1, false)) == to.shape().unwrap_or((1, false))
        }
        (Bitcast, Int(_) | Float(_), Int(_) | Float(_))
        | (Bitcast, Type::Byte(_), _)
        | (Bitcast, _, Type::Byte(_)) => {
            from.min_bits() == to.min_bits() && from.is_scalable() == to.is_scalable()
        }
        (Bitcast, Type::Target(_), _) => from == to,
        _ if from.shape() != to.shape() => false,
        (Trunc, Int(a), Int(b)) => a > b,
        (ZExt | SExt, Int(a), Int(b)) => a < b,
        (FpTrunc, Float(a), Float(b)) => a.bits() > b.bits(),
        (FpExt, Float(a), Float(b)) => a.bits() < b.bits(),
        (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
        (PtrToInt, Ptr(_), Int(_)) | (IntToPtr, Int(_), Ptr(_)) => true,
        (PtrToAddr, Ptr(space), Int(bits)) => *space != 0 || *bits == 64,
        (AddrSpaceCast, Ptr(a), Ptr(b)) => a != b,
        _ => false,
    };
    ensure!(valid, "cannot {op} {from} to {to}");
    Ok(())
}

pub(crate) fn extract_element(vector: &Type, index: &Type) -> Outcome<Type> {
    ensure!(vector.is_vector(), "expected a vector, found {vector}");
    ensure!(index.is_int(), "a lane index must be an integer, not {index}");
    Ok(vector.scalar().clone())
}

pub(crate) fn insert_element(vector: &Type, element: &Type, index: &Type) -> Outcome<Type> {
    same(&extract_element(vector, index)?, element)?;
    Ok(vector.clone())
}

pub(crate) fn shuffle(lhs: &Type, rhs: &Type, mask: &Constant) -> Outcome<Type> {
    let Type::Vector { elem, lanes, scalable } = lhs else {
        return Err(format!("expected a vector, found {lhs}"));
    };
    same(lhs, rhs)?;
    let shape =
        mask.ty.shape().filter(|shape| shape.1 == *scalable && *mask.ty.scalar() == Type::I32);
    let Some((result_lanes, _)) = shape else {
        let kind = if *scalable { "scalable" } else { "fixed" };
        return Err(format!("the mask must be a {kind} vector of i32, not {}", mask.ty));
    };
    let open = |constant: &Constant| matches!(constant.kind, ConstKind::Undef | ConstKind::Poison);
    let selectors = match &mask.kind {
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => &[],
        ConstKind::Splat(lane) => std::slice::from_ref(lane),
        ConstKind::Aggregate(lanes) => lanes.as_slice(),
        _ => return Err("a shuffle mask cannot be an expression".into()),
    };
    for selector in selectors.iter().filter(|selector| !open(selector)) {
        let index = selector.uniform_u64();
        ensure!(
            !scalable || index == Some(0),
            "a scalable mask must be zeroinitializer, undef or poison"
        );
        let limit = 2 * u64::from(*lanes);
        ensure!(
            index.is_some_and(|index| index < limit),
            "the mask selects {selector}, but the operands have {limit} lanes"
        );
    }
    Ok(Type::Vector { elem: elem.clone(), lanes: result_lanes, scalable: *scalable })
}

/// The type that `extractvalue` and `insertvalue` reach.
pub(crate) fn member<'t>(aggregate: &'t Type, indices: &[u32]) -> Outcome<&'t Type> {
    ensure!(!indices.is_empty(), "expected an index");
    indices.iter().try_fold(aggregate, |ty, &index| {
        ty.member(index.into()).ok_or_else(|| format!("{ty} has no member {index}"))
    })
}

/// Each index comes with its type, and its value if that is a constant.
pub(crate) fn gep<'a>(
    source: &Type,
    base: &Type,
    indices: impl Iterator<Item = (&'a Type, Option<&'a Constant>)>,
) -> Outcome<Type> {
    pointer(base.scalar())?;
    let mut result = base.clone();
    let mut ty = source;
    for (position, (index_ty, constant)) in indices.enumerate() {
        ensure!(
            index_ty.scalar().is_int(),
            "a getelementptr index must be an integer, not {index_ty}"
        );
        if index_ty.is_vector() && index_ty.shape() != result.shape() {
            ensure!(
                !result.is_vector(),
                "the index {index_ty} does not have the lanes of {result}"
            );
            result = index_ty.with_scalar(result);
        }
        ty = match ty {
            _ if position == 0 => sized(source).map(|()| source)?,
            Type::Array { elem, .. } | Type::Vector { elem, .. } => elem,
            Type::Struct(_) => {
                let field =
                    constant.filter(|_| *index_ty.scalar() == Type::I32 && !index_ty.is_scalable());
                let Some(field) = field.and_then(Constant::uniform_u64) else {
                    return Err(format!("an index into {ty} must be a constant i32"));
                };
                ty.member(field).ok_or_else(|| format!("{ty} has no member {field}"))?
            }
            _ => return Err(format!("getelementptr cannot index into {ty}")),
        };
    }
    Ok(result)
}
