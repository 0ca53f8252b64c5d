//! Inline assembly that clobbers memory, against machine code, which has no instruction for it.
//!
//! Such assembly may read and write any input. So a byte that the source reads or writes on both
//! sides of it must be read or written as often by the target.

use rustc_hash::FxHashMap;
use svesim_exec::{Place, Ran};
use svesim_ir::{Callee, Inst};
use svesim_memory::Access;

use super::live::Dead;
use super::{Compared, call_of};

pub(super) fn clobbers_memory(inst: &Inst) -> bool {
    call_of(inst).is_some_and(|call| {
        matches!(&call.callee, Callee::Asm(it) if it.constraints.split(',').any(|it| it == "~{memory}"))
    })
}

fn bytes(ran: &Ran) -> impl Iterator<Item = (u64, Access)> {
    let inputs = ran.accesses.iter().filter(|it| it.is_input);
    inputs.flat_map(|it| it.addresses.clone().map(|at| (at, it.access)))
}

impl Compared<'_> {
    fn is_clobber(self, place: Place) -> bool {
        self.source.instruction(place).is_some_and(|it| clobbers_memory(it.1))
    }

    /// Whether the source has run one, and the target is machine code. Assembly cannot reach what
    /// a `noalias` parameter points to.
    pub fn has_unseen_clobber(self) -> bool {
        let functions = self.source.functions();
        self.target.ir().is_none()
            && self.places().any(|it| self.is_clobber(it))
            && !functions.iter().flat_map(|it| &it.1.params).any(|it| it.attributes.has("noalias"))
    }

    /// Looks at the instructions that each side ran on one input.
    pub fn merges_over_clobber(self, [ours, theirs]: &[Vec<Ran>; 2]) -> Option<String> {
        let mut spare = FxHashMap::<_, usize>::default();
        theirs.iter().flat_map(bytes).for_each(|it| *spare.entry(it).or_default() += 1);
        // For each byte and way, the last stretch between clobbers that has needed an access.
        let (dead, mut stretch, mut last) = (Dead::of(self.source), 0, FxHashMap::default());
        for ran in ours.iter().filter(|it| !dead.contains(it.place)) {
            stretch += usize::from(self.is_clobber(ran.place));
            for key @ (at, access) in bytes(ran) {
                let is_known = last.get(&(at, Access::Write)) == Some(&stretch);
                if is_known || last.insert(key, stretch) == Some(stretch) {
                    continue;
                }
                match spare.get_mut(&key) {
                    Some(0) => {}
                    Some(left) => {
                        *left -= 1;
                        continue;
                    }
                    // A read that the target makes nowhere was idle, unless it took a stored value.
                    None if access == Access::Read && last.contains_key(&(at, Access::Write)) => {}
                    None => continue,
                }
                let place = self.source.mention(Some(ran.place));
                return Some(format!(
                    "the target merges accesses across inline assembly that clobbers memory{place}"
                ));
            }
        }
        None
    }
}
