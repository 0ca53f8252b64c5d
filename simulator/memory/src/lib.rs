//! Guest memory: a sparse 64-bit space whose input comes into being as the source reads it.
//!
//! A trial has one initial image, and any number of runs that each start from it. Three kinds of
//! thing can be accessed:
//!
//! - [`Input`]s, which pointer arguments and shared globals name, and those that pointers within
//!   them [`Link`] to. The runs of a trial share their contents, and what a run writes there is its
//!   [`Effects`].
//! - The [`Region`]s of the program being run: its own constants and variables.
//! - Stack blocks, which last from [`Memory::allocate`] to [`Memory::release`], and heap [`Block`]s.
//!
//! Beside each byte lies a shadow byte for the interpreter's poison and open values. Zero means an
//! ordinary value; memory knows no other meaning but [`POISON`].

mod access;
mod bus;
mod effects;
pub mod first_fault;
mod floor;
mod globals;
mod heap;
mod linked;
mod objects;
mod overruns;
mod page;
mod stop;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use bus::{NULL_BYTES, Transfer};
pub use effects::{Effects, InitialBytes, WrittenByte};
pub use globals::Globals;
pub use heap::{Block, is_heap};
pub use linked::Link;
pub use objects::{Bounds, Input, Region, STACK_TOP, STATIC_BASE, input_slot, is_stack, slot_of};
pub use overruns::{Overrun, PAGE_BYTES};
use page::{PAGE, Page};
pub use stop::{Ending, Exception, Stop};
use svesim_lanes::{ElementSize, Format};

/// The shadow of a poison byte.
pub const POISON: u8 = 1;

/// What a read takes its bytes for, so that new input can suit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Integers of 1 to 64 bits, each in whole bytes.
    Integer(u8),
    Float(Format),
    Pointer,
    /// Bytes that are only being copied. They are made in aligned words.
    Bytes,
}

impl Content {
    #[inline(always)]
    pub const fn of(size: ElementSize) -> Self {
        Self::Integer(if matches!(size, ElementSize::Q) { 64 } else { size.bits() as u8 })
    }

    pub const fn lane_bytes(self) -> usize {
        match self {
            Self::Integer(bits) => bits.div_ceil(8) as usize,
            Self::Float(format) => format.size().bytes(),
            Self::Pointer | Self::Bytes => 8,
        }
    }
}

/// Makes input on demand.
pub trait Filler: Send + Sync {
    /// The lane at `offset` bytes from an input's base or a link's home, and whether it is poison.
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool);
}

/// An object whose contents are input, by a name that the order of reads cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// An index into the inputs that the trial started with, and then into its globals.
    Input(usize),
    Link(Link),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    OutOfBounds,
    ReadOnly,
    /// The run touched more pages than its limit.
    Exhausted,

    /// The write that [`Memory::watch`] asked for.
    Watched,
}

/// A refused access. [`Memory::describe`] puts it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub access: Access,
    pub cause: Cause,
    pub address: u64,
    pub len: u32,
}

/// The rules of one run.
#[derive(Clone, Debug)]
pub struct Rules {
    pub bounds: Bounds,
    /// The program's own memory, by ascending address.
    pub regions: Arc<[Region]>,
    /// Reads may overrun within an aligned block of this many bytes: 1, 16 or [`PAGE_BYTES`]. Above
    /// 1, they may also within one of their own size.
    pub read_block: u64,
    /// The most memory that the run may touch, in bytes.
    pub limit: u64,
}

impl Default for Rules {
    fn default() -> Self {
        Self { bounds: Bounds::Discover, regions: Arc::new([]), read_block: 1, limit: 1 << 28 }
    }
}

/// Addresses within one page that have passed the bounds check.
#[derive(Clone, Copy, Default)]
struct Window {
    start: u64,
    readable: u16,
    writable: u16,
    page: u32,
}

const WINDOWS: usize = 128;

pub struct Memory {
    windows: [Window; WINDOWS],
    /// The first `used` belong to this trial; the rest are kept for later ones.
    pages: Vec<Page>,
    used: usize,
    index: FxHashMap<u64, u32>,
    /// The pages that this run has touched.
    active: Vec<u32>,
    /// Those that can grow: the first `arguments`, then the linked objects.
    inputs: Vec<objects::Extent>,
    arguments: usize,
    globals: Arc<Globals>,
    /// The index in `inputs` of each linked object.
    links: FxHashMap<Link, usize>,
    stack: Vec<std::ops::Range<u64>>,
    heap: heap::Heap,

    /// Inclusive address ranges that each lie in one object, for `inbounds`.
    known_bounds: [(u64, u64); 16],
    rules: Rules,
    filler: Option<Arc<dyn Filler>>,
    junk_seed: u64,
    watch: Option<access::Watch>,
    bus: bus::Bus,
    floor: floor::Floor,
    overruns: Vec<Overrun>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            windows: [Window::default(); WINDOWS],
            pages: Vec::new(),
            used: 0,
            index: FxHashMap::default(),
            active: Vec::new(),
            inputs: Vec::new(),
            arguments: 0,
            globals: Arc::default(),
            links: FxHashMap::default(),
            stack: Vec::new(),
            heap: heap::Heap::default(),
            known_bounds: [(1, 0); 16],
            rules: Rules::default(),
            filler: None,
            junk_seed: 0,
            watch: None,
            bus: bus::Bus::default(),
            floor: floor::Floor::default(),
            overruns: Vec::new(),
        }
    }
}

impl Memory {
    /// Memory that holds just `regions`, ready for a run.
    pub fn with_regions(regions: Vec<Region>) -> Self {
        let mut memory = Self::default();
        memory.start_run(Rules { regions: regions.into(), ..Rules::default() });
        memory
    }

    /// Memory whose trials all have `globals` among their inputs.
    pub fn with_globals(globals: Arc<Globals>) -> Self {
        Self { globals, ..Self::default() }
    }

    /// Forgets the last trial. With no filler, input is junk but for [`Self::set_initial`].
    pub fn start_trial(
        &mut self,
        inputs: &[Input],
        junk_seed: u64,
        filler: Option<Arc<dyn Filler>>,
    ) {
        self.used = 0;
        self.index.clear();
        self.active.clear();
        self.inputs.clear();
        self.links.clear();
        self.inputs.extend(inputs.iter().map(|input| objects::Extent::new(input, None)));
        self.arguments = inputs.len();
        self.junk_seed = junk_seed;
        self.filler = filler;
    }

    /// Goes back to the trial's initial image.
    pub fn start_run(&mut self, rules: Rules) {
        for page in self.active.drain(..) {
            self.pages[page as usize].active = false;
        }
        self.stack.clear();
        self.heap.clear();
        self.rules = rules;
        self.watch = None;
        self.overruns.clear();
        self.bus = bus::Bus::default();
        self.floor = floor::Floor::default();
        self.forget_checks();
    }

    fn forget_checks(&mut self) {
        self.windows = [Window::default(); WINDOWS];
        self.known_bounds = [(1, 0); 16];
    }

    /// The page of the initial image that holds `address`.
    fn image_page(&mut self, address: u64) -> usize {
        let base = address & !(PAGE as u64 - 1);
        *self.index.entry(base).or_insert_with(|| {
            if self.used == self.pages.len() {
                // Doubling would ask for twice the address space that the largest run needs.
                if self.used == self.pages.capacity() && self.used >= 1 << 14 {
                    self.pages.reserve_exact(self.used / 8);
                }
                self.pages.push(Page::EMPTY);
            }
            self.pages[self.used].assign(base, self.junk_seed);
            self.used += 1;
            self.used as u32 - 1
        }) as usize
    }

    /// The page that holds `address` in this run; `None` past the limit.
    fn run_page(&mut self, address: u64) -> Option<usize> {
        let index = self.image_page(address);
        if !self.pages[index].active {
            if (self.active.len() * PAGE) as u64 >= self.rules.limit {
                return None;
            }
            self.active.push(index as u32);
            self.load_page(index);
        }
        Some(index)
    }
}

/// Splits `len` bytes from `address` at page boundaries, into addresses and ranges of offsets.
fn pieces(address: u64, len: usize) -> impl Iterator<Item = (u64, std::ops::Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (at, start) = (address.wrapping_add(done as u64), done);
        done = len.min(done + PAGE - at as usize % PAGE);
        (start < len).then_some((at, start..done))
    })
}
