//! What a run is known to have left in memory. Nothing is known of a byte that is not listed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Possible;

#[derive(Clone)]
struct Byte {
    lane: Rc<Possible>,
    /// Its place in the lane, and the lane's size.
    at: u32,
    size: u32,
}

#[derive(Default)]
pub(super) struct Stores(BTreeMap<u64, Byte>);

impl Stores {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn forget(&mut self, address: u64, size: u64) {
        let known: Vec<_> = self.span(address, size).map(|it| *it.0).collect();
        known.iter().for_each(|address| _ = self.0.remove(address));
    }

    fn span(&self, address: u64, size: u64) -> impl Iterator<Item = (&u64, &Byte)> {
        self.0.range(address..address.saturating_add(size))
    }

    /// `size` is at most 8.
    pub fn write(&mut self, address: u64, size: u32, lane: Possible) {
        let lane = Rc::new(lane);
        for at in 0..size {
            self.0.insert(address.wrapping_add(at.into()), Byte { lane: lane.clone(), at, size });
        }
    }

    /// Makes memory undef. Only the start of a large object is followed.
    pub fn make_undef(&mut self, address: u64, size: u64, seed: u64) {
        self.forget(address, size);
        let lane = Rc::new(Possible::undef(8, seed));
        let bytes = (0..size.min(256)).map(|at| address.wrapping_add(at));
        self.0.extend(bytes.map(|it| (it, Byte { lane: lane.clone(), at: 0, size: 1 })));
    }

    pub fn copy(&mut self, to: u64, from: u64, size: u64) {
        let moved = |(at, byte): (&u64, &Byte)| (to.wrapping_add(at - from), byte.clone());
        let bytes: Vec<_> = self.span(from, size).map(moved).collect();
        self.forget(to, size);
        self.0.extend(bytes);
    }

    /// The lane that was stored at an address, if all of it is still there.
    fn whole(&self, address: u64, size: u32) -> Option<&Possible> {
        let first = self.0.get(&address).filter(|it| it.size == size)?;
        let is_part = |at: u32| {
            let byte = self.0.get(&address.wrapping_add(at.into()));
            byte.is_some_and(|it| it.at == at && Rc::ptr_eq(&it.lane, &first.lane))
        };
        (0..size).all(is_part).then_some(&first.lane)
    }

    pub fn read(&self, address: u64, size: u32) -> Possible {
        let bytes: Vec<_> =
            self.span(address, size.into()).map(|(_, it)| (&*it.lane, it.at)).collect();
        match self.whole(address, size) {
            Some(lane) => lane.clone(),
            None if bytes.len() == size as usize => Possible::of_bytes(&bytes),
            None => Possible::default(),
        }
    }

    /// By ascending address, each with its size. What is left of a lane comes byte by byte.
    pub fn lanes(&self) -> Vec<(u64, u32, Possible)> {
        let (mut lanes, mut next) = (Vec::new(), 0);
        for (&address, byte) in &self.0 {
            if address >= next {
                let size = self.whole(address, byte.size).map_or(1, |_| byte.size);
                lanes.push((address, size, self.read(address, size)));
                next = address.saturating_add(size.into());
            }
        }
        lanes
    }
}
