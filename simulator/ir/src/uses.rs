//! Who uses each value.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::iter::repeat_n;

use rustc_hash::FxHashMap;

use crate::{BlockId, Function, InstId};

/// The users `U` of each value `V`, in IR or in MIR. With no `U`, uses are only counted.
///
/// An edit does not search a list, so a value may have any number of users.
pub struct UseLists<V, U = ()>(FxHashMap<V, List<U>>);

struct List<U> {
    /// With how many uses each has.
    users: BTreeMap<U, usize>,
    uses: usize,
}

impl<V: Eq + Hash, U: Copy + Ord> UseLists<V, U> {
    /// How many operands name `value`.
    pub fn count(&self, value: &V) -> usize {
        self.0.get(value).map_or(0, |list| list.uses)
    }

    /// In ascending order, and once each.
    pub fn users(&self, value: &V) -> impl Iterator<Item = U> + use<'_, V, U> {
        self.entries(value).map(|(&user, _)| user)
    }

    fn entries(&self, value: &V) -> impl Iterator<Item = (&U, &usize)> + use<'_, V, U> {
        self.0.get(value).into_iter().flat_map(|list| &list.users)
    }

    pub fn add(&mut self, value: V, user: U) {
        let list = self.0.entry(value).or_insert(List { users: BTreeMap::new(), uses: 0 });
        *list.users.entry(user).or_default() += 1;
        list.uses += 1;
    }

    /// Takes away one use, and says whether it was there.
    pub fn remove(&mut self, value: &V, user: U) -> bool {
        let Some(list) = self.0.get_mut(value) else { return false };
        match list.users.get_mut(&user) {
            None => return false,
            Some(1) => _ = list.users.remove(&user),
            Some(uses) => *uses -= 1,
        }
        list.uses -= 1;
        true
    }

    /// Takes away `uses`, last first, and shows `examine` each value that loses one. If it erases
    /// the value, it gives the uses that go with that, and they are released in turn.
    ///
    /// So code that was dead before stays, and so does a dead cycle, unlike with
    /// [`Function::erase_dead_code`].
    pub fn release(
        &mut self,
        mut uses: Vec<(V, U)>,
        mut examine: impl FnMut(&Self, V) -> Vec<(V, U)>,
    ) {
        while let Some((value, user)) = uses.pop() {
            if self.remove(&value, user) {
                uses.extend(examine(self, value));
            }
        }
    }

    /// As [`Self::release`], from values that may have no use already.
    pub fn sweep(
        &mut self,
        suspects: impl IntoIterator<Item = V>,
        mut examine: impl FnMut(&Self, V) -> Vec<(V, U)>,
    ) {
        for suspect in suspects {
            let uses = examine(self, suspect);
            self.release(uses, &mut examine);
        }
    }
}

impl<V: Eq + Hash, U: Copy + Ord> FromIterator<(V, U)> for UseLists<V, U> {
    fn from_iter<I: IntoIterator<Item = (V, U)>>(uses: I) -> Self {
        let mut lists = Self(FxHashMap::default());
        uses.into_iter().for_each(|(value, user)| lists.add(value, user));
        lists
    }
}

/// A block, and a position in it.
type Place = (BlockId, usize);

/// Who uses each instruction, and where each stands. It is a snapshot: edits do not update it.
pub struct Uses {
    /// The place puts the users in the order of the text.
    lists: UseLists<InstId, (Place, InstId)>,
    places: Vec<Option<Place>>,
}

impl Uses {
    pub fn new(function: &Function) -> Self {
        let (mut lists, mut places) = (UseLists::from_iter([]), vec![None; function.insts.len()]);
        for block in function.block_ids() {
            for (position, (id, inst)) in function.block_insts(block).enumerate() {
                let place = (block, position);
                places[id.index()] = Some(place);
                inst.op.used_insts().for_each(|used| lists.add(used, (place, id)));
            }
        }
        Self { lists, places }
    }

    /// Once for each use, in the order of the text. Debug information does not count.
    pub fn users(&self, id: InstId) -> impl Iterator<Item = InstId> {
        self.lists.entries(&id).flat_map(|(&(_, user), &uses)| repeat_n(user, uses))
    }

    /// An instruction's block and its position there; `None` if it is erased, or newer than this.
    pub fn place(&self, id: InstId) -> Option<Place> {
        *self.places.get(id.index())?
    }
}
