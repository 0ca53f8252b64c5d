//! Gives every vector of a function fewer lanes at once. The verifier says whether it still fits.

use std::sync::Arc;

use svesim_ir::{ConstKind, Constant, Function, Op, Type, Value};

use super::tidy::listed;

#[derive(Clone, Copy)]
pub(super) enum Fewer {
    /// Scalars for vectors.
    None,
    /// Half the lanes, but at least two.
    Half,
}

impl Fewer {
    /// Nothing if no type changes, or if there is a call, whose name would have to change too.
    pub fn of(self, body: &Function) -> Option<Function> {
        let mut body = body.clone();
        let mut changed = false;
        let mut shrink = |ty: &mut Type| {
            let new = self.ty(ty);
            changed |= new != *ty;
            *ty = new;
        };
        shrink(&mut body.return_type);
        body.params.iter_mut().for_each(|param| shrink(&mut param.ty));
        for id in listed(&body) {
            let inst = &mut body[id];
            shrink(&mut inst.ty);
            match &mut inst.op {
                Op::Call(_) | Op::Other { .. } => return None,
                Op::ShuffleVector { mask, .. } => *mask = self.constant(mask)?,
                _ => {}
            }
            for operand in inst.op.operands_mut() {
                if let Value::Const(constant) = operand {
                    *constant = self.constant(constant)?;
                }
            }
        }
        changed.then_some(body)
    }

    fn ty(self, ty: &Type) -> Type {
        match (self, ty.shape()) {
            (Self::None, _) => ty.scalar().clone(),
            (Self::Half, Some((lanes @ 3.., scalable))) => {
                Type::vector(ty.scalar().clone(), lanes.div_ceil(2), scalable)
            }
            (Self::Half, _) => ty.clone(),
        }
    }

    fn constant(self, old: &Arc<Constant>) -> Option<Arc<Constant>> {
        let ty = self.ty(&old.ty);
        let kind = match (&old.kind, ty.shape()) {
            _ if ty == old.ty => return Some(old.clone()),
            (_, None) => return old.element(0),
            (ConstKind::Aggregate(all), Some((lanes, _))) => {
                ConstKind::Aggregate(all[..lanes as usize].to_vec())
            }
            (ConstKind::Expr(_) | ConstKind::Other { .. }, _) => return None,
            (kind, _) => kind.clone(),
        };
        Some(Constant::new(ty, kind))
    }
}
