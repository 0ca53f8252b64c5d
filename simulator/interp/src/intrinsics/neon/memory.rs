//! Structured loads and stores. The pointer is the last argument.

use super::{NEON, require_registers};
use crate::compile::Compiler;
use crate::intrinsics::{Intrinsic, Lowered};
use crate::{LaneType, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// `ld1x2`: one vector after another.
    Consecutive,
    /// `ld2`: records with a lane from each vector.
    Records,
    /// `ld2r`: one record, in every lane.
    Repeated,
    /// `ld2lane`: one record, in the lane that an argument names.
    Lane,
}

/// Whether it loads, its layout, and how many vectors it has.
fn parse(name: &str) -> Option<(bool, Layout, usize)> {
    let (loads, rest) = match name.split_at_checked(2)? {
        (kind @ ("ld" | "st"), rest) => (kind == "ld", rest),
        _ => return None,
    };
    let (count, layout) = match rest.split_at_checked(1)? {
        ("1", rest) => (rest.strip_prefix('x')?, Layout::Consecutive),
        (count, "") => (count, Layout::Records),
        (count, "r") if loads => (count, Layout::Repeated),
        (count, "lane") => (count, Layout::Lane),
        _ => return None,
    };
    Some((loads, layout, count.parse().ok().filter(|count| (2..=4).contains(count))?))
}

impl Compiler<'_> {
    pub(super) fn neon_memory(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some((loads, layout, vectors)) = parse(name) else { return Ok(None) };
        self.needs(NEON)?;
        let data = "V".repeat(vectors);
        let results = if loads { &data } else { "" };
        call.check(&match layout {
            Layout::Lane => format!("{data}xp>{results}"),
            _ if loads => format!("p>{data}"),
            _ => format!("{data}p>"),
        })?;
        require_registers(call)?;
        let part = if loads { call.results[0] } else { call.args[0].shape() };
        let whole = matches!(layout, Layout::Consecutive | Layout::Records);
        let moved = Shape::vector(part.lane, if whole { vectors * part.lanes } else { vectors });
        let all = self.computed(moved.with_lane(LaneType::BOOL), |_| 1);
        let access = self.masked_access(call, call.args.len() - 1, all, 1);
        if whole {
            return self.transfer_vectors(call, access, vectors, layout == Layout::Records);
        }
        let index = (layout == Layout::Lane)
            .then(|| call.immediate_among(vectors, &Vec::from_iter(0..part.lanes as u64)))
            .transpose()?;
        if !loads {
            let record = self.permute(moved, &call.args, |field| Some((field, index?)));
            return self.masked_store(access, record);
        }
        let record = self.zeroing_load(access, moved)?;
        let field = |field: usize| match index {
            None => self.pick_lanes(record, part.lanes, |_| field),
            Some(index) => self.permute(part, &[record, call.args[field]], |lane| {
                Some(if lane == index { (0, field) } else { (1, lane) })
            }),
        };
        Ok(Some((0..vectors).map(field).collect()))
    }
}
