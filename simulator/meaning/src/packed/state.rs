//! The quick ways to the state that a program runs on.

use svesim_lanes::{Bits, Fpcr, Granule, vector};

use super::{Lane, Shape};
use crate::{Access, Place, State, reinterpret};

/// Each method with a body is defined by [`State`], and a state may do it in fewer steps. Lanes of
/// a [predicate](Place::P) lie in elements of its size.
pub trait Packed: State<Lane> {
    /// With this a program makes its own [calls](State::call).
    fn fpcr(&self) -> Fpcr;

    /// It may leave anything after the last lane.
    fn read_packed(
        &mut self,
        place: Place,
        shape: Shape,
        to: &mut [Granule],
    ) -> Result<(), Self::Stop> {
        for (at, lane) in self.read(place, shape.bits, shape.lanes)?.iter().enumerate() {
            shape.set(vector::cells(to), at, lane.value);
        }
        Ok(())
    }

    /// Zeros follow the last lane, unless it is the only one.
    fn write_packed(
        &mut self,
        place: Place,
        shape: Shape,
        from: &svesim_lanes::Vector,
    ) -> Result<(), Self::Stop> {
        self.write(place, &Vec::from_iter((0..shape.lanes).map(|lane| shape.get(from, lane))))
    }

    /// ZA, if its bytes are all that reading and writing it touch.
    fn plain_za(&mut self) -> Option<&mut [u8]> {
        None
    }

    /// Lanes of `bits` bits in a row, where neither alignment nor shadow matters.
    fn load_bytes(&mut self, address: u64, bits: u32, to: &mut [u8]) -> Result<(), Self::Stop> {
        let addresses = &[Lane::constant(64, address.into())][..];
        let mask = &vec![Lane::truth(true); 8 * to.len() / bits as usize][..];
        let [lanes, _] = self.load(Access { addresses, mask, align: 1 }, bits)?;
        let bytes = reinterpret(&lanes, 8, to.len());
        to.iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte.value as u8);
        Ok(())
    }

    /// Likewise.
    fn store_bytes(&mut self, address: u64, bits: u32, from: &[u8]) -> Result<(), Self::Stop> {
        let addresses = &[Lane::constant(64, address.into())][..];
        let mask = &vec![Lane::truth(true); 8 * from.len() / bits as usize][..];
        let bytes = Vec::from_iter(from.iter().map(|&byte| Lane::constant(8, byte.into())));
        let lanes = reinterpret(&bytes, bits, mask.len());
        self.store(Access { addresses, mask, align: 1 }, &lanes, None)
    }
}
