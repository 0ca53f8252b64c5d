//! Reads and writes. A contiguous access is checked once, and one that hits a window not at all.

use std::ops::Range;

use svesim_lanes::vector;

use super::page::PAGE;
use super::{
    Access, Cause, Content, Fault, Link, Memory, POISON, Transfer, WINDOWS, Window, pieces,
};

pub(super) struct Watch {
    address: u64,
    writes: u64,
    stop_at: Option<u64>,
}

#[inline(always)]
pub(super) fn window_index(address: u64) -> usize {
    // Each slot starts elsewhere, since a loop is often at the same place in several objects.
    ((address ^ address >> 27) / PAGE as u64) as usize % WINDOWS
}

impl Memory {
    /// The page for an access that a window already allows.
    #[inline(always)]
    fn windowed(&self, address: u64, len: usize, access: Access) -> Option<usize> {
        let window = &self.windows[window_index(address)];
        let allowed = if access == Access::Read { window.readable } else { window.writable };
        let (offset, allowed) = (address.wrapping_sub(window.start), u64::from(allowed));
        (offset < allowed && len as u64 <= allowed - offset).then_some(window.page as usize)
    }

    /// Bytes whose read has nothing to check, nothing to discover and no shadow.
    #[inline(always)]
    pub fn plain(&self, address: u64, len: usize) -> Option<&[u8]> {
        let page = self.pages.get(self.windowed(address, len, Access::Read)?)?;
        page.plain(address as usize % PAGE..address as usize % PAGE + len)
    }

    /// Bytes whose write has nothing to check. They count as written, so the caller must fill them.
    #[inline(always)]
    pub fn plain_mut(&mut self, address: u64, len: usize) -> Option<&mut [u8]> {
        let index = self.windowed(address, len, Access::Write)?;
        self.pages.get_mut(index)?.written(address as usize % PAGE..address as usize % PAGE + len)
    }

    /// As [`Self::plain_mut`], but only in a page that keeps no record of writes. That takes so few
    /// host registers that a caller needs no stack frame.
    #[inline(always)]
    pub fn private_mut(&mut self, address: u64, len: usize) -> Option<&mut [u8]> {
        let index = self.windowed(address, len, Access::Write)?;
        let page = self.pages.get_mut(index).filter(|page| !(page.tracked | page.shadowed))?;
        page.bytes.get_mut(address as usize % PAGE..address as usize % PAGE + len)
    }

    /// Likewise for [`Self::plain`], in a page that keeps no record of reads.
    #[inline(always)]
    pub fn settled(&self, address: u64, len: usize) -> Option<&[u8]> {
        let page = self.pages.get(self.windowed(address, len, Access::Read)?)?;
        let bytes = page.bytes.get(address as usize % PAGE..address as usize % PAGE + len);
        bytes.filter(|_| !(page.discovering | page.shadowed))
    }

    /// Reads a vector of at most a register's length from [`Self::settled`] bytes, with no call.
    #[inline(always)]
    pub fn read_short(&self, address: u64, out: &mut [u8]) -> Option<()> {
        vector::copy_short(out, self.settled(address, out.len())?)
    }

    /// Writes one, to a page with no shadow.
    #[inline(always)]
    pub fn write_short(&mut self, address: u64, bytes: &[u8]) -> Option<()> {
        let index = self.windowed(address, bytes.len(), Access::Write)?;
        let page = self.pages.get_mut(index).filter(|page| !page.shadowed)?;
        let range = address as usize % PAGE..address as usize % PAGE + bytes.len();
        vector::copy_short(page.bytes.get_mut(range.clone())?, bytes)?;
        page.note_write(range);
        Some(())
    }

    /// As [`Self::plain`], for a vector, which may well lie across two pages.
    #[inline(always)]
    pub fn read_plain(&self, address: u64, out: &mut [u8]) -> Option<()> {
        match self.plain(address, out.len()) {
            Some(bytes) => out.copy_from_slice(bytes),
            None => self.read_across(address, out)?,
        }
        Some(())
    }

    /// Likewise. If it declines, it has written nothing.
    #[inline(always)]
    pub fn write_plain(&mut self, address: u64, bytes: &[u8]) -> Option<()> {
        match self.plain_mut(address, bytes.len()) {
            Some(place) => place.copy_from_slice(bytes),
            None => self.write_across(address, bytes)?,
        }
        Some(())
    }

    /// Objects never touch, so two windows that meet at the edge of a page are on one object.
    #[inline(never)]
    fn read_across(&self, address: u64, out: &mut [u8]) -> Option<()> {
        let (low, high) = out.split_at_mut_checked(PAGE - address as usize % PAGE)?;
        let next = address.wrapping_add(low.len() as u64);
        let parts = (self.plain(address, low.len())?, self.plain(next, high.len())?);
        low.copy_from_slice(parts.0);
        high.copy_from_slice(parts.1);
        Some(())
    }

    #[inline(never)]
    fn write_across(&mut self, address: u64, bytes: &[u8]) -> Option<()> {
        let (low, high) = bytes.split_at_checked(PAGE - address as usize % PAGE)?;
        let next = address.wrapping_add(low.len() as u64);
        self.windowed(next, high.len(), Access::Write)?;
        self.plain_mut(address, low.len())?.copy_from_slice(low);
        self.plain_mut(next, high.len())?.copy_from_slice(high);
        Some(())
    }

    /// Reads `out.len()` bytes. Gives `false` if they are sure to have no shadow.
    #[inline(always)]
    pub fn read(&mut self, address: u64, out: &mut [u8], content: Content) -> Result<bool, Fault> {
        match self.plain(address, out.len()) {
            Some(bytes) => out.copy_from_slice(bytes),
            None => return self.read_slowly(address, out, content),
        }
        Ok(false)
    }

    #[inline(always)]
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        match self.plain_mut(address, bytes.len()) {
            Some(place) => place.copy_from_slice(bytes),
            None => return self.write_slowly(address, bytes),
        }
        Ok(())
    }

    /// Reads `N` bytes, at most eight, as an integer.
    #[inline(always)]
    pub fn load<const N: usize>(&mut self, address: u64) -> Result<u64, Fault> {
        #[inline(never)]
        fn in_general<const N: usize>(memory: &mut Memory, address: u64) -> Result<u64, Fault> {
            let mut bytes = [0; N];
            memory.read(address, &mut bytes, Content::Integer(8 * N as u8))?;
            Ok(vector::from_bytes(&bytes))
        }
        match self.settled(address, N) {
            Some(bytes) => Ok(vector::from_bytes(bytes)),
            None => in_general::<N>(self, address),
        }
    }

    /// Writes the low `N` bytes of `value`.
    #[inline(always)]
    pub fn store<const N: usize>(&mut self, address: u64, value: u64) -> Result<(), Fault> {
        #[inline(never)]
        fn in_general<const N: usize>(
            memory: &mut Memory,
            address: u64,
            value: u64,
        ) -> Result<(), Fault> {
            memory.write(address, &value.to_le_bytes()[..N])
        }
        match self.private_mut(address, N) {
            Some(place) => vector::to_bytes(place, value),
            None => return in_general::<N>(self, address, value),
        }
        Ok(())
    }

    /// Checks an access whole, so that a refused one changes nothing, and opens a window on it.
    fn admit(&mut self, address: u64, len: usize, access: Access) -> Result<(), Fault> {
        if len == 0 || self.windowed(address, len, access).is_some() {
            return Ok(());
        }
        let fault = |cause| Fault { access, cause, address, len: len as u32 };
        let object = self.object_near(address).filter(|_| !self.is_freed(address));
        let object = object.ok_or(fault(Cause::OutOfBounds))?;
        let (bounds, writable) = (object.addresses, object.writable);
        let end = address.checked_add(len as u64).ok_or(fault(Cause::OutOfBounds))?;
        let is_within = bounds.start <= address && end <= bounds.end;
        if !(is_within || access == Access::Read && self.admit_overrun(&bounds, address..end)) {
            return Err(fault(Cause::OutOfBounds));
        }
        if access == Access::Write {
            if !writable {
                return Err(fault(Cause::ReadOnly));
            }
            if let Some(watch) = self.watch.as_mut().filter(|w| (address..end).contains(&w.address))
            {
                watch.writes += 1;
                if watch.stop_at == Some(watch.writes) {
                    return Err(fault(Cause::Watched));
                }
            }
        }
        let floor = self.floor.under(address);
        self.floor.crossed |= address < floor;
        let bounds = bounds.start.max(floor)..bounds.end;
        self.bus
            .log
            .iter_mut()
            .for_each(|log| log.push(Transfer { access, address, len: len as u64 }));
        for (at, _) in pieces(address, len) {
            let index = self.run_page(at).ok_or(fault(Cause::Exhausted))?;
            if self.bus.log.is_some() {
                continue;
            }
            let (page, watched) = (&self.pages[index], self.watch.is_some());
            let range = page.clip(&bounds);
            let readable = range.len() as u16;
            self.windows[window_index(at)] = Window {
                start: page.base + range.start as u64,
                readable,
                writable: if writable && !watched { readable } else { 0 },
                page: index as u32,
            };
        }
        Ok(())
    }

    /// The page of an address that this run has accessed.
    fn admitted(&mut self, address: u64) -> usize {
        self.windowed(address, 1, Access::Read).unwrap_or_else(|| self.image_page(address))
    }

    #[inline(never)]
    fn read_slowly(
        &mut self,
        address: u64,
        out: &mut [u8],
        content: Content,
    ) -> Result<bool, Fault> {
        if self.read_across(address, out).is_some() {
            return Ok(false);
        }
        let address = self.untagged(address);
        self.admit(address, out.len(), Access::Read)?;
        if !out.is_empty() {
            self.floor.note(Access::Read, address, out.len() == 8);
        }
        let mut shadowed = false;
        for (at, part) in pieces(address, out.len()) {
            let (index, offset) = (self.admitted(at), at as usize % PAGE);
            let range = offset..offset + part.len();
            if self.pages[index].discovering {
                self.discover(index, range.clone(), address, content);
            }
            let (page, refused) = (&self.pages[index], self.bus.refused_shadows);
            if refused != 0
                && page.shadowed
                && page.shadow[range.clone()].iter().any(|it| it & refused != 0)
            {
                let len = out.len() as u32;
                return Err(Fault { access: Access::Read, cause: Cause::Watched, address, len });
            }
            out[part].copy_from_slice(&page.bytes[range]);
            shadowed |= self.pages[index].shadowed;
        }
        Ok(shadowed)
    }

    /// Gives values to the new input in `range` of a page, in lanes that start at `origin`.
    fn discover(&mut self, index: usize, range: Range<usize>, origin: u64, content: Content) {
        let owner = self.owner(self.pages[index].base + range.start as u64);
        let origin = if content == Content::Bytes { origin & !7 } else { origin };
        let (page, mut pointers) = (&mut self.pages[index], Vec::new());
        if let (Some(filler), Some((owner, base))) = (&self.filler, owner) {
            let size = content.lane_bytes();
            let all_new =
                !page.settled.has_any(range.clone()) && !page.filled.has_any(range.clone());
            let mut skip = (page.base + range.start as u64 - origin) as usize % size;
            let mut at = range.start;
            while at < range.end {
                let offset = (page.base + at as u64).wrapping_sub(base + skip as u64) as i64;
                let (value, poison) = filler.lane(owner, offset, content);
                let lane = at..range.end.min(at + size - skip);
                if size == 8
                    && Link::of_pointer(value).is_some()
                    && !page.settled.has(at)
                    && !page.filled.has(at)
                {
                    pointers.push((base.wrapping_add_signed(offset), value));
                }
                if all_new && !poison {
                    vector::to_bytes(&mut page.initial[lane.clone()], value >> (8 * skip));
                    vector::to_bytes(&mut page.bytes[lane.clone()], value >> (8 * skip));
                } else {
                    for (at, byte) in lane.clone().zip(&value.to_le_bytes()[skip..]) {
                        if !page.settled.has(at) && !page.filled.has(at) {
                            (page.initial[at], page.bytes[at]) = (*byte, *byte);
                            page.filled.insert(at..at + 1);
                            if poison {
                                page.initial_poison.insert(at..at + 1);
                                page.shadow_mut()[at] = POISON;
                            }
                        }
                    }
                }
                (at, skip) = (lane.end, 0);
            }
            if all_new {
                page.filled.insert(range.clone());
            }
        }
        page.settled.insert(range);
        pointers.into_iter().for_each(|(holder, value)| self.link(holder, value));
    }

    #[inline(never)]
    fn write_slowly(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        if self.write_across(address, bytes).is_some() {
            return Ok(());
        }
        let address = self.untagged(address);
        self.admit(address, bytes.len(), Access::Write)?;
        if !bytes.is_empty() {
            self.floor.note(Access::Write, address, bytes == [0; 8]);
        }
        let lost = self.floor.under(address).saturating_sub(address).min(bytes.len() as u64);
        let (address, bytes) = (address + lost, &bytes[lost as usize..]);
        for (at, part) in pieces(address, bytes.len()) {
            let index = self.admitted(at);
            self.pages[index].write(at as usize % PAGE, &bytes[part]);
        }
        Ok(())
    }

    /// The shadow of bytes that have just been read.
    pub fn read_shadow(&mut self, address: u64, out: &mut [u8]) {
        for (at, part) in pieces(self.untagged(address), out.len()) {
            let (index, out) = (self.admitted(at), &mut out[part]);
            match &self.pages[index] {
                page if page.shadowed => {
                    out.copy_from_slice(&page.shadow[at as usize % PAGE..][..out.len()])
                }
                _ => out.fill(0),
            }
        }
    }

    /// Sets the shadow of bytes that have just been written, which cleared it.
    pub fn write_shadow(&mut self, address: u64, shadow: &[u8]) {
        for (at, part) in pieces(self.untagged(address), shadow.len()) {
            let index = self.admitted(at);
            self.pages[index].shadow_mut()[at as usize % PAGE..][..part.len()]
                .copy_from_slice(&shadow[part]);
        }
    }

    /// `memmove`, shadow included.
    pub fn copy(&mut self, to: u64, from: u64, len: u64) -> Result<(), Fault> {
        // Most copies are of small structs.
        if let Some(bytes) = [0; 64].get_mut(..len as usize).filter(|_| len > 0)
            && self.read_plain(from, bytes).and_then(|()| self.write_plain(to, bytes)).is_some()
        {
            return Ok(());
        }
        let (mut bytes, mut shadow) = ([0; PAGE], [0; PAGE]);
        let backwards = to.wrapping_sub(from) < len;
        for done in (0..len).step_by(PAGE) {
            let step = (len - done).min(PAGE as u64);
            let offset = if backwards { len - done - step } else { done };
            let (to, from, step) =
                (to.wrapping_add(offset), from.wrapping_add(offset), step as usize);
            let shadowed = self.read(from, &mut bytes[..step], Content::Bytes)?;
            if shadowed {
                self.read_shadow(from, &mut shadow[..step]);
            }
            self.write(to, &bytes[..step])?;
            if shadowed {
                self.write_shadow(to, &shadow[..step]);
            }
        }
        Ok(())
    }

    /// `memset`, with a shadow for the byte.
    pub fn fill(&mut self, to: u64, byte: u8, shadow: u8, len: u64) -> Result<(), Fault> {
        if let Some(index) = self.windowed(to, len as usize, Access::Write).filter(|_| len > 0) {
            self.pages[index].fill(to as usize % PAGE, byte, shadow, len as usize);
            return Ok(());
        }
        let bytes = [byte; PAGE];
        for done in (0..len).step_by(PAGE) {
            let (to, step) = (to.wrapping_add(done), (len - done).min(PAGE as u64) as usize);
            self.write(to, &bytes[..step])?;
            if shadow != 0 {
                self.write_shadow(to, &[shadow; PAGE][..step]);
            }
        }
        Ok(())
    }

    /// Counts this run's writes to one byte, and refuses the one numbered `stop_at`, from 1.
    /// That is how a report finds the instruction behind a wrong byte.
    pub fn watch(&mut self, address: u64, stop_at: Option<u64>) {
        self.watch = Some(Watch { address, writes: 0, stop_at });
        self.forget_checks();
    }

    pub fn watched_writes(&self) -> u64 {
        self.watch.as_ref().map_or(0, |watch| watch.writes)
    }
}
