//! The functions that the `libc` reference calls, against mpmath. Each line of accuracy.txt has a
//! call, and its result as a sum of two doubles.

use svesim_builtins::{Builtin, Guest, Kind, REFERENCE_PREFIX};
use svesim_lanes::Format;
use svesim_memory::{Content, Stop};

struct NoMemory;

impl Guest for NoMemory {
    fn read(&mut self, _: usize, _: u64, _: usize) -> Result<u64, Stop> {
        unreachable!("these functions are pure")
    }

    fn write(&mut self, _: usize, _: u64, _: u64, _: Content) -> Result<(), Stop> {
        unreachable!("these functions are pure")
    }

    fn leave_open(&mut self) {
        unreachable!("no argument is a NaN")
    }
}

fn call(name: &str, args: &[&str]) -> (Format, f64) {
    let bits = |at: usize, kind| match (args.get(at), kind) {
        (None, _) => 0,
        (Some(text), Kind::Float(format)) => format.nearest(text.parse().unwrap()),
        (Some(text), _) => text.parse::<i64>().unwrap() as u64,
    };
    let (format, result) = match Builtin::named(&format!("{REFERENCE_PREFIX}{name}")) {
        Some(Builtin::Math(math)) => {
            (math.format, math.call(std::array::from_fn(|at| bits(at, Kind::Float(math.format)))))
        }
        Some(Builtin::Library(function)) => {
            let mut values = [0; 4];
            function.params().enumerate().for_each(|(at, kind)| values[at] = bits(at, kind).into());
            let Some(Kind::Float(format)) = function.results().next() else { panic!("{name}") };
            (format, function.call(&mut NoMemory, values).unwrap()[0] as u64)
        }
        _ => panic!("there is no {name}"),
    };
    (format, format.to_f64(result))
}

#[test]
fn doubles_are_within_an_ulp_and_singles_all_but_correctly_rounded() {
    let lines = Vec::from_iter(include_str!("accuracy.txt").lines());
    assert!(lines.len() > 250);
    let mut worst = std::collections::BTreeMap::new();
    for line in lines {
        let words = Vec::from_iter(line.split(' '));
        let [name, ref args @ .., "=", high, low] = words[..] else { panic!("{line}") };
        let [high, low] = [high, low].map(|it| it.parse::<f64>().unwrap());
        let (format, ours) = call(name, args);
        let ulp = libm::scalbn(1.0, libm::ilogb(high) - format.fraction_bits() as i32);
        let error = ((ours - high) - low).abs() / ulp;
        let bound = if format == Format::Double { 1.0 } else { 0.500_001 };
        let so_far = worst.entry(name).or_insert(0f64);
        *so_far = so_far.max(error);
        assert!(error <= bound, "{line}: {ours:e} is {error} ulp away");
    }
    println!("{worst:.2?}");
}
