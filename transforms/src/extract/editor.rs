//! Edits a function while keeping its use counts true, since the one-use conditions depend on them.
//!
//! An instruction is erased when an edit takes away its last use. What was dead before stays.

use rustc_hash::FxHashMap;
use svesim_ir::UseLists;

use super::code::{Code, Def, Edits, New};
use super::flow::Flow;

pub(super) struct Editor<'a, C: Code> {
    pub code: &'a mut C,
    pub flow: Flow<C::Value>,
    uses: UseLists<C::Value>,
    edits: Edits<C::Value>,
    /// The extracts to try, last first.
    queue: Vec<C::Value>,
    /// The extracts to try again once a value is down to one use.
    waiting: FxHashMap<C::Value, Vec<C::Value>>,
}

impl<'a, C: Code> Editor<'a, C> {
    pub fn new(code: &'a mut C) -> Self {
        let (flow, values) = Flow::new(code);
        let is_extract = |value: &C::Value| matches!(code.def(value), Def::Extract { .. });
        let queue = values.into_iter().rev().filter(is_extract).collect();
        let uses = counted(code.reads()).collect();
        Self { code, flow, uses, edits: Edits::new(), queue, waiting: FxHashMap::default() }
    }

    pub fn commit(self) {
        self.code.commit(self.edits);
    }

    pub fn next_extract(&mut self) -> Option<C::Value> {
        std::iter::from_fn(|| self.queue.pop()).find(|value| !self.edits.erased.contains(value))
    }

    /// Whether `extract` alone reads `vector`, and so on back through any copies. If not, it waits until that changes.
    pub fn is_only_user(&mut self, extract: &C::Value, vector: &C::Value) -> bool {
        let mut link = vector.clone();
        while self.uses.count(&link) == 1 {
            match self.code.def(&link) {
                Def::Copy(source) => link = source,
                _ => return true,
            }
        }
        self.waiting.entry(link).or_default().push(extract.clone());
        false
    }

    pub fn redefine(&mut self, extract: &C::Value, new: New<C::Value>) {
        let old = self.code.pure_operands(extract).unwrap_or_default();
        self.code.redefine(extract, new);
        self.enter(extract);
        self.release(old);
    }

    /// Makes a value of the type of `like`.
    pub fn insert(&mut self, before: &C::Value, like: &C::Value, new: New<C::Value>) -> C::Value {
        let value = self.code.create(like, before, new);
        self.place(before, &value);
        value
    }

    pub fn insert_index(&mut self, before: &C::Value, lane: u64) -> C::Value {
        let index = self.code.index(before, lane);
        // In IR a constant is not an instruction.
        if self.code.pure_operands(&index).is_some() {
            self.place(before, &index);
        }
        index
    }

    fn place(&mut self, before: &C::Value, value: &C::Value) {
        self.edits.inserted.add(before.clone(), [value.clone()]);
        self.flow.put_before(before, value.clone());
        self.enter(value);
    }

    fn enter(&mut self, value: &C::Value) {
        for operand in self.code.pure_operands(value).unwrap_or_default() {
            self.uses.add(operand, ());
        }
        if matches!(self.code.def(value), Def::Extract { .. }) {
            self.queue.push(value.clone());
        }
    }

    fn release(&mut self, operands: Vec<C::Value>) {
        self.uses.release(counted(operands).collect(), |uses, value| {
            match uses.count(&value) {
                // IR's constants and parameters are not fully counted, but have no operands.
                0 => {
                    if let Some(operands) = self.code.pure_operands(&value) {
                        self.edits.erased.insert(value);
                        return counted(operands).collect();
                    }
                }
                1 => self.queue.extend(self.waiting.remove(&value).into_iter().flatten()),
                _ => {}
            }
            Vec::new()
        });
    }
}

/// The rules ask how many uses a value has, and never whose they are.
fn counted<V>(operands: Vec<V>) -> impl Iterator<Item = (V, ())> {
    operands.into_iter().map(|operand| (operand, ()))
}
