//! The control flow of a function with its callees inlined, in an order that nests its loops.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_exec::Body;
use svesim_interp::meaning::{Edge, Exit};
use svesim_machine::Branch;

const MOST_POINTS: usize = 1 << 15;
const DEEPEST_LOOP: u32 = 16;

/// A segment of IR or an instruction's address, within one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub call: usize,
    pub at: u64,
}

pub struct Call {
    /// The index of a function of IR, or the address of machine code.
    pub function: u64,
    /// The point that makes it.
    pub caller: Option<Point>,
}

pub enum Element {
    Point(usize),
    /// The first of these is its header.
    Loop(usize, Vec<Element>),
}

pub struct Flow {
    /// The entry comes first.
    pub points: Vec<Point>,
    pub calls: Vec<Call>,
    /// The successors of each point, in the order of its exit's.
    pub next: Vec<Vec<usize>>,
    pub order: Vec<Element>,
}

impl Flow {
    /// The error names what proofs do not cover.
    pub fn of(body: &Body) -> Result<Self, String> {
        let (function, at) =
            if let Body::Machine(code) = body { (code.entry, code.entry) } else { (0, 0) };
        let (points, calls) = (vec![Point { call: 0, at }], vec![Call { function, caller: None }]);
        let mut flow = Self { points, calls, next: Vec::new(), order: Vec::new() };
        let mut indices = FxHashMap::from_iter([(flow.points[0], 0)]);
        while let Some(&point) = flow.points.get(flow.next.len()) {
            if flow.points.len() > MOST_POINTS {
                return Err("so much code".into());
            }
            let successors = flow.successors(body, point);
            let index = |point| {
                *indices.entry(point).or_insert_with(|| {
                    flow.points.push(point);
                    flow.points.len() - 1
                })
            };
            let next = successors.into_iter().map(index).collect();
            flow.next.push(next);
        }
        flow.order = Nester::new(&flow.next).order()?;
        Ok(flow)
    }

    /// Nothing, if the call is recursive.
    fn enter(&mut self, caller: Point, function: u64, at: u64) -> Vec<Point> {
        let mut callers = std::iter::successors(Some(caller), |it| self.calls[it.call].caller);
        if callers.any(|it| self.calls[it.call].function == function) {
            return Vec::new();
        }
        self.calls.push(Call { function, caller: Some(caller) });
        vec![Point { call: self.calls.len() - 1, at }]
    }

    fn successors(&mut self, body: &Body, point: Point) -> Vec<Point> {
        let Call { function, caller } = self.calls[point.call];
        let back = |by| Vec::from_iter(caller.map(|it| Point { at: it.at + by, ..it }));
        let places = match body {
            Body::Ir(meaning) => {
                match &meaning.functions[function as usize].segments[point.at as usize].exit {
                    Exit::Call { callee, .. } => return self.enter(point, *callee as u64, 0),
                    Exit::Return(_) => return back(1),
                    exit => edges(exit).iter().map(|it| it.segment as u64).collect(),
                }
            }
            Body::Machine(code) => match code.instruction(point.at).map(|it| it.branch()) {
                Ok(Branch::Call(Some(callee))) => return self.enter(point, callee, callee),
                Ok(Branch::Return) => return back(4),
                Ok(Branch::Call(None)) | Err(_) => Vec::new(),
                Ok(_) => code.successors(point.at),
            },
        };
        places.into_iter().map(|at| Point { at, ..point }).collect()
    }
}

pub fn edges(exit: &Exit) -> Vec<&Edge> {
    match exit {
        Exit::Jump(edge) => vec![edge],
        Exit::Branch { if_true, if_false, .. } => vec![if_true, if_false],
        Exit::Switch { cases, default, .. } => {
            cases.iter().map(|it| &it.1).chain([default]).collect()
        }
        Exit::Call { .. } | Exit::Return(_) | Exit::Stop(_) => Vec::new(),
    }
}

pub fn loops(elements: &[Element]) -> impl Iterator<Item = &[Element]> {
    elements
        .iter()
        .filter_map(|it| if let Element::Loop(_, body) = it { Some(&body[..]) } else { None })
}

/// Whether the two have as many loops, nested alike.
pub fn nest_alike(a: &[Element], b: &[Element]) -> bool {
    loops(a).count() == loops(b).count() && loops(a).zip(loops(b)).all(|(a, b)| nest_alike(a, b))
}

struct Nester {
    /// In reverse postorder.
    sorted: Vec<usize>,
    ranks: Vec<usize>,
    before: Vec<Vec<usize>>,
}

impl Nester {
    fn new(next: &[Vec<usize>]) -> Self {
        let (mut sorted, mut seen, mut path) =
            (Vec::new(), FxHashSet::from_iter([0]), vec![(0, next[0].iter())]);
        while let Some((point, left)) = path.last_mut() {
            match left.find(|&&it| seen.insert(it)) {
                Some(&new) => path.push((new, next[new].iter())),
                None => {
                    sorted.push(*point);
                    path.pop();
                }
            }
        }
        sorted.reverse();
        let (mut ranks, mut before) = (vec![0; next.len()], vec![Vec::new(); next.len()]);
        for (rank, &point) in sorted.iter().enumerate() {
            ranks[point] = rank;
            next[point].iter().for_each(|&it| before[it].push(point));
        }
        Self { sorted, ranks, before }
    }

    fn order(&self) -> Result<Vec<Element>, String> {
        self.nest(&self.sorted, 0)
    }

    /// At a `depth` above 0, the points are those of a loop.
    fn nest(&self, points: &[usize], depth: u32) -> Result<Vec<Element>, String> {
        let (mut elements, mut taken) = (Vec::new(), FxHashSet::default());
        for &point in points {
            let is_later = |it: &usize| self.ranks[*it] >= self.ranks[point];
            let mut pending = Vec::from_iter(self.before[point].iter().copied().filter(is_later));
            if taken.contains(&point) {
                continue;
            } else if pending.is_empty() || depth > 0 && point == points[0] {
                elements.push(Element::Point(point));
                continue;
            }
            let mut body = FxHashSet::from_iter([point]);
            while let Some(inner) = pending.pop() {
                if body.insert(inner) {
                    pending.extend(&self.before[inner]);
                }
            }
            if !body.iter().all(is_later) {
                return Err("a loop with two entries".into());
            } else if depth == DEEPEST_LOOP {
                return Err("loops that are nested so deeply".into());
            }
            let mut sorted = Vec::from_iter(body.iter().copied());
            sorted.sort_by_key(|&it| self.ranks[it]);
            elements.push(Element::Loop(point, self.nest(&sorted, depth + 1)?));
            taken.extend(body);
        }
        Ok(elements)
    }
}
