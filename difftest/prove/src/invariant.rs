//! Guesses what holds at the headers of two loops, from their first trips. A guess is then proved,
//! so a wrong one costs only the proof.

use std::collections::{BTreeMap, BTreeSet};

use svesim_lanes::Bits;
use svesim_meaning::Place;
use svesim_terms::{Bounds, Model, Rewriter, Term, Values};

use crate::Stop;
use crate::attempt::{Claims, SOURCE, TARGET};
use crate::lane::{Lane, UNDEF, all, any};
use crate::memory::Contents;
use crate::objects::Region;
use crate::outputs::without_undef;
use crate::provenance;
use crate::state::{Key, State, reshaped, total_bits};
use crate::world::World;

const SAMPLES: u64 = 16;

/// What is said of one lane.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Each trip adds a step, which may be zero.
    Affine(Lane, Term),
    /// It equals the others of this class, of which there are some on each side.
    Equal(usize),
    /// It and the others of this number have the same sum on each side.
    Summed(usize),
    Free,
}

/// A value or a register that a loop changes.
struct Carried {
    side: usize,
    key: Key,
    bits: u32,
    rules: Vec<Rule>,
}

pub struct Invariant {
    carried: Vec<Carried>,
    written: BTreeSet<Region>,
    /// The number of a trip.
    count: Term,
}

fn shadow_key((call, place): Key) -> Option<Key> {
    if let Place::Value(at) = place { Some((call, Place::Shadow(at))) } else { None }
}

fn lanes(
    state: &State,
    key: Key,
    (bits, count): (u32, usize),
    world: &mut World,
) -> Option<Vec<Lane>> {
    let values = reshaped(&state.get(key, world)?, bits, count).into_iter();
    Some(match shadow_key(key) {
        Some(key) => values
            .zip(state.places.get(&key)?.iter())
            .map(|(value, &shadow)| Lane { value, shadow })
            .collect(),
        None => values.map(Lane::from).collect(),
    })
}

fn sum(lanes: &[Lane]) -> Term {
    Term::sum(lanes[0].value.width(), lanes.iter().map(|it| (it.value, 1)), 0)
}

/// The places that are not the same in two states at one header, but for those that are not live.
fn changed(a: &State, b: &State) -> impl Iterator<Item = Key> + use<> {
    let differs = |key: &&Key| match (a.places.get(key), key.1) {
        (None, Place::Value(_) | Place::Shadow(_)) => false,
        (old, _) => old != b.places.get(key),
    };
    let keys = Vec::from_iter(a.places.keys().chain(b.places.keys()).filter(differs).copied());
    keys.into_iter().map(|(call, place)| {
        (call, if let Place::Shadow(at) = place { Place::Value(at) } else { place })
    })
}

fn written(a: &State, b: &State, world: &mut World) -> Vec<Region> {
    let is_written = |(region, new): &(&Region, &Contents)| match a.memory.get(region) {
        Some(old) => !old.is_same(new),
        None => !world.start_of(**region).is_same(new),
    };
    b.memory.iter().filter(is_written).map(|it| *it.0).collect()
}

/// The values of some terms on random inputs.
struct Samples(Vec<Values>);

impl Samples {
    /// `None` if they are always equal, which says little.
    fn of(&mut self, terms: [Term; 3]) -> Option<(u32, Vec<[u128; 3]>)> {
        let all = Vec::from_iter(self.0.iter_mut().map(|values| terms.map(|it| values.of(it))));
        all.iter().any(|it| *it != [it[0]; 3]).then(|| (terms[0].width(), all))
    }
}

fn affine([a, b, c]: [Lane; 3]) -> Option<Rule> {
    (b.value - a.value == c.value - b.value && ((2..=64).contains(&a.value.width()) || a == b))
        .then(|| Rule::Affine(a, b.value - a.value))
}

impl Invariant {
    /// It says only that the regions which are written between two trips hold the same.
    pub fn of_memory([before, after]: [&[State; 2]; 2], world: &mut World) -> Result<Self, Stop> {
        let each = before.iter().zip(after).flat_map(|(a, b)| written(a, b, world));
        let written = BTreeSet::from_iter(each);
        if written.iter().any(|it| !it.is_output()) {
            return Err(Stop::Uncovered("a loop that writes to its stack".into()));
        }
        Ok(Self { carried: Vec::new(), written, count: world.names.fresh(64) })
    }

    /// From the states of both sides before each of the first three trips. Also gives its work.
    pub fn guess(heads: [&[State; 2]; 3], world: &mut World) -> Result<(Self, u64), Stop> {
        let mut samples = Samples(
            (0..SAMPLES)
                .map(|it| Values::new(Model { seed: Some(it), ..Model::default() }))
                .collect(),
        );
        let mut this = Self::of_memory([heads[0], heads[2]], world)?;
        let (mut classes, mut histories) = (BTreeMap::<_, Vec<(usize, usize)>>::new(), Vec::new());
        for side in [SOURCE, TARGET] {
            let [a, b, c] = heads.map(|it| &it[side]);
            for key in BTreeSet::from_iter(changed(a, b).chain(changed(b, c))) {
                let (Some(first), Some(last)) = (a.get(key, world), c.get(key, world)) else {
                    continue;
                };
                let whole = world.junk(key).map_or(total_bits(&first), |it| total_bits(&it));
                let mut view = |bits: u32| {
                    let [a, b, c] =
                        [a, b, c].map(|it| lanes(it, key, (bits, (whole / bits) as usize), world));
                    Some(Vec::from_iter(
                        a?.into_iter().zip(b?).zip(c?).map(|((a, b), c)| [a, b, c]),
                    ))
                };
                // A mask is made anew by each trip, and junk is not live.
                let is_plain = a.places.contains_key(&key) && (last[0].width() > 1 || whole == 1);
                let mut signature =
                    |it: &[Lane; 3]| is_plain.then(|| samples.of(it.map(|it| it.value)))?;
                // A register may have been copied as lanes of any size.
                let others = classes
                    .keys()
                    .map(|it: &(u32, _)| it.0)
                    .filter(|&it| is_plain && it >= 8 && whole.is_multiple_of(it));
                let widths = BTreeSet::from_iter(others.filter(|_| shadow_key(key).is_none()));
                let views = Vec::from_iter(
                    widths.into_iter().chain([last[0].width()]).filter_map(&mut view),
                );
                let mut explained = |view: &Vec<[Lane; 3]>| {
                    let is_known = |it: &&[Lane; 3]| {
                        affine(**it).is_some()
                            || signature(it).is_some_and(|it| classes.contains_key(&it))
                    };
                    view.iter().filter(is_known).count() as u32 * view[0][0].value.width()
                };
                let is_clear =
                    views.len() == 1 || views.last().is_some_and(|it| affine(it[0]).is_some());
                let view = if is_clear {
                    views.into_iter().last()
                } else {
                    views.into_iter().max_by_key(&mut explained)
                };
                let Some(view) = view else { continue };
                let rules = Vec::from_iter(
                    view.iter().map(|&it| affine(it).filter(|_| is_plain).unwrap_or(Rule::Free)),
                );
                for (lane, history) in
                    view.iter().enumerate().filter(|it| rules[it.0] == Rule::Free)
                {
                    signature(history).into_iter().for_each(|it| {
                        classes.entry(it).or_default().push((this.carried.len(), lane))
                    });
                }
                this.carried.push(Carried { side, key, bits: view[0][0].value.width(), rules });
                histories.push(is_plain.then_some(view));
            }
        }
        for (class, members) in classes.values().enumerate() {
            if this.carried[members[0].0].side != this.carried[members[members.len() - 1].0].side {
                members
                    .iter()
                    .for_each(|&(at, lane)| this.carried[at].rules[lane] = Rule::Equal(class));
            }
        }
        this.find_sums(&histories, &mut samples);
        Ok((this, samples.0.iter().map(Values::work).sum()))
    }

    /// Pairs the accumulators that hold the same in other groups.
    fn find_sums(&mut self, histories: &[Option<Vec<[Lane; 3]>>], samples: &mut Samples) {
        let mut sums = BTreeMap::new();
        for (at, view) in histories.iter().enumerate() {
            let Some(view) = view.as_ref().filter(|_| self.carried[at].rules.contains(&Rule::Free))
            else {
                continue;
            };
            let totals = [0, 1, 2].map(|trip| sum(&Vec::from_iter(view.iter().map(|it| it[trip]))));
            match samples.of(totals) {
                Some(signature) if self.carried[at].side == SOURCE => {
                    _ = sums.insert(signature, at)
                }
                signature => {
                    let other = signature.and_then(|it| sums.remove(&it));
                    other
                        .into_iter()
                        .flat_map(|it| [it, at])
                        .for_each(|it| self.carried[it].rules.fill(Rule::Summed(at)));
                }
            }
        }
        // A class may have lost one of its sides.
        let sides = |class| {
            BTreeSet::from_iter(
                self.carried.iter().filter(|it| it.rules.contains(&class)).map(|it| it.side),
            )
        };
        let classes =
            self.carried.iter().flat_map(|it| &it.rules).filter(|it| matches!(it, Rule::Equal(_)));
        let lone = Vec::from_iter(classes.copied().filter(|&it| sides(it).len() < 2));
        self.carried
            .iter_mut()
            .flat_map(|it| &mut it.rules)
            .filter(|it| lone.contains(it))
            .for_each(|it| *it = Rule::Free);
    }

    fn read(&self, states: &[State; 2], world: &mut World) -> Result<Vec<Vec<Lane>>, Stop> {
        let each = self
            .carried
            .iter()
            .map(|it| lanes(&states[it.side], it.key, (it.bits, it.rules.len()), world));
        each.collect::<Option<_>>().ok_or(Stop::NoInvariant)
    }

    /// Its class, if the lanes of that are equal even where they are poison, as scalars mostly are.
    fn strict_class(&self, rule: Rule) -> Option<usize> {
        let Rule::Equal(class) = rule else { return None };
        self.carried.iter().any(|it| it.side == SOURCE && it.rules == [rule]).then_some(class)
    }

    /// The number of the trip that is this far past any one.
    pub fn trip(&self, later: u32) -> Term {
        self.count + later
    }

    /// Claims the part that [`loosen`](Self::loosen) keeps and that need not hold on entry.
    pub fn claim_scalars(
        &self,
        given: Term,
        entry: &[State; 2],
        claims: &mut Claims,
        world: &mut World,
    ) -> Result<(), Stop> {
        let (values, mut equals) = (self.read(entry, world)?, BTreeMap::new());
        let rules = self.carried.iter().flat_map(|it| it.rules.iter().map(|&rule| (it.side, rule)));
        // The target comes last, and a class is what its last lane there is.
        for ((side, rule), lane) in
            Vec::from_iter(rules.zip(values.iter().flatten())).into_iter().rev()
        {
            if let Some(class) = self.strict_class(rule) {
                let common = *equals.entry(class).or_insert(without_undef(*lane));
                claims.facts.push([given, lane.value.equals(common.value)]);
                claims
                    .lanes
                    .push((given, if side == TARGET { [common, *lane] } else { [*lane, common] }));
            }
        }
        Ok(())
    }

    /// Claims that it holds before a trip, where `given` does.
    pub fn claim(
        &self,
        given: Term,
        trip: Term,
        states: &mut [State; 2],
        claims: &mut Claims,
        world: &mut World,
    ) -> Result<(), Stop> {
        let (values, compares) = (self.read(states, world)?, provenance::compares(world.pair));
        let mut equals = BTreeMap::new();
        // The target comes last, and a class is what its first lane there is.
        for (at, (carried, lanes)) in self.carried.iter().zip(&values).enumerate().rev() {
            for (&rule, &lane) in carried.rules.iter().zip(lanes) {
                let expected = match rule {
                    Rule::Affine(start, step) => affine_at(start, step, trip),
                    Rule::Equal(class) => *equals.entry(class).or_insert(without_undef(lane)),
                    Rule::Summed(_) | Rule::Free => continue,
                };
                if compares && carried.bits == 64 && shadow_key(carried.key).is_some() {
                    // Equal addresses may still be pointers to different objects.
                    let finder = world.finder(carried.side == SOURCE);
                    claims.facts.push([given, !finder.are_apart(lane.value, expected.value, true)]);
                }
                if self.strict_class(rule).is_some() {
                    claims.facts.push([given, lane.value.equals(expected.value)]);
                }
                claims.lanes.push((
                    given,
                    if carried.side == SOURCE { [lane, expected] } else { [expected, lane] },
                ));
            }
            if let Rule::Summed(other) = carried.rules[0]
                && other != at
            {
                let given = given & !any(lanes.iter().map(|it| it.is_poison()));
                claims.facts.push([given, all(values[other].iter().map(|it| it.is_plain()))]);
                claims.facts.push([given, sum(lanes).equals(sum(&values[other]))]);
            }
        }
        for &region in &self.written {
            claims.add_memory(given, states.each_mut(), region, true, world);
        }
        Ok(())
    }

    /// Whether a trip has changed only what it speaks of.
    pub fn covers(&self, before: &[State; 2], after: &[State; 2], world: &mut World) -> bool {
        [SOURCE, TARGET].into_iter().all(|side| {
            let is_carried = |key| self.carried.iter().any(|it| (it.side, it.key) == (side, key));
            let regions = written(&before[side], &after[side], world);
            changed(&before[side], &after[side]).all(is_carried)
                && regions.iter().all(|it| self.written.contains(it))
        })
    }

    fn write(&self, states: &mut [State; 2], values: Vec<Vec<Lane>>) {
        for (Carried { side, key, .. }, lanes) in self.carried.iter().zip(values) {
            states[*side].places.insert(*key, lanes.iter().map(|it| it.value).collect());
            states[*side].places.extend(
                shadow_key(*key).map(|key| (key, lanes.iter().map(|it| it.shadow).collect())),
            );
        }
    }

    /// Copies what it speaks of from one pair of states to another.
    pub fn take(
        &self,
        from: &[State; 2],
        to: &mut [State; 2],
        world: &mut World,
    ) -> Result<(), Stop> {
        self.read(from, world).map(|values| self.write(to, values))
    }

    /// Any states before a trip, as far as the affine lanes and the scalars tell.
    pub fn loosen(&self, trip: Term, states: &mut [State; 2], world: &mut World) {
        let mut equals = BTreeMap::new();
        let lanes = |carried: &Carried| {
            let most = if shadow_key(carried.key).is_some() { UNDEF } else { 0 };
            let lane = |&rule: &Rule| match (rule, self.strict_class(rule)) {
                (Rule::Affine(start, step), _) => affine_at(start, step, trip),
                (_, Some(class)) => *equals
                    .entry(class)
                    .or_insert_with(|| any_lane(carried.bits, shared_shadow(world), world)),
                _ => any_lane(carried.bits, most, world),
            };
            carried.rules.iter().map(lane).collect()
        };
        let values = self.carried.iter().map(lanes).collect();
        self.write(states, values);
        for (side, state) in [&world.pair.source, &world.pair.target].into_iter().zip(states) {
            let most = if side.ir().is_some() { UNDEF } else { 0 };
            state
                .memory
                .extend(self.written.iter().map(|&region| (region, any_contents(most, world))));
        }
    }

    /// Makes it hold of two states before a trip. Gives what puts their old terms in the new ones.
    pub fn impose(
        &self,
        trip: Term,
        states: &mut [State; 2],
        world: &mut World,
    ) -> Result<Rewriter, Stop> {
        let most = shared_shadow(world);
        let (mut values, mut equals, mut renamed) =
            (self.read(states, world)?, BTreeMap::new(), Vec::new());
        let (mut sums, mut shared) = (BTreeMap::<_, Lane>::new(), BTreeMap::new());
        for (&rule, lane) in
            self.carried.iter().flat_map(|it| &it.rules).zip(values.iter().flatten())
        {
            if let Some(class) = self.strict_class(rule) {
                shared.entry(class).or_insert(Some(lane.value)).take_if(|it| *it != lane.value);
            }
        }
        for (carried, lanes) in self.carried.iter().zip(&mut values) {
            for (&rule, lane) in carried.rules.iter().zip(lanes.iter_mut()) {
                let old = lane.value;
                *lane = match rule {
                    Rule::Affine(start, step) => affine_at(start, step, trip),
                    // A scalar that is one term already keeps its ties to the masks.
                    Rule::Equal(class) => *equals.entry(class).or_insert_with(|| {
                        let any = any_lane(carried.bits, most, world);
                        Lane {
                            value: shared.get(&class).copied().flatten().unwrap_or(any.value),
                            ..any
                        }
                    }),
                    Rule::Summed(_) => any_lane(carried.bits, most, world),
                    Rule::Free => continue,
                };
                if self.strict_class(rule).is_some() && old.known().is_none() && old != lane.value {
                    renamed.push((old, lane.value));
                }
            }
            if let Rule::Summed(number) = carried.rules[0] {
                let own = Lane {
                    value: sum(lanes),
                    shadow: any(lanes.iter().map(|it| it.is_poison())).zext(2),
                };
                let whole = *sums.entry(number).or_insert(own);
                if carried.side == TARGET {
                    lanes[0].value = lanes[0].value + whole.value - own.value;
                    lanes.iter_mut().for_each(|it| it.shadow = whole.shadow);
                }
            }
        }
        let mut rewriter = Rewriter::new(renamed);
        for (_, lane) in self
            .carried
            .iter()
            .flat_map(|it| &it.rules)
            .zip(values.iter_mut().flatten())
            .filter(|it| *it.0 == Rule::Free)
        {
            *lane =
                Lane { value: rewriter.rewrite(lane.value), shadow: rewriter.rewrite(lane.shadow) };
        }
        self.write(states, values);
        for &region in &self.written {
            let contents = any_contents(most, world);
            states.iter_mut().for_each(|it| _ = it.memory.insert(region, contents.clone()));
        }
        Ok(rewriter)
    }
}

fn affine_at(start: Lane, step: Term, trip: Term) -> Lane {
    // The product is kept apart from the constant, so that one trip's lanes add up to the next's.
    let (later, bits) = (trip.parts().1, step.width());
    Lane { value: start.value + (trip - later).resize(bits, false) * step + step * later, ..start }
}

/// The greatest shadow of what both sides hold. Machine code has none, so the IR need have none.
fn shared_shadow(world: &World) -> u128 {
    (world.pair.source.ir().is_some() && world.pair.target.ir().is_some()).into()
}

fn any_lane(bits: u32, most: u128, world: &mut World) -> Lane {
    let (value, name) = (world.names.fresh(bits), world.names.fresh_name());
    world.objects.carried.insert(value);
    if most == 0 {
        value.into()
    } else {
        Lane { value, shadow: world.names.within(name, 2, Bounds::between(0, most)) }
    }
}

fn any_contents(most: u128, world: &mut World) -> Contents {
    let name = world.names.fresh_name();
    let start = world.any_memory(name, most);
    world.objects.carried.insert(start[0]);
    Contents::new(start, 0)
}
