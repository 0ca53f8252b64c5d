//! Memory against a plain model: a byte array with a shadow.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use svesim_memory::{Bounds, Cause, Content, Input, Memory, Rules, input_slot};

const SPAN: usize = 5000;

/// One input, whose base is just short of a page boundary.
fn memory() -> (Memory, u64) {
    let (mut memory, base) = (Memory::default(), input_slot(0).start + (1 << 20) - 3);
    memory.start_trial(&[Input { name: "%p".into(), base, promised: base..base }], 1, None);
    memory.start_run(Rules::default());
    (memory, base)
}

fn read(memory: &mut Memory, address: u64, len: usize) -> (Vec<u8>, Vec<u8>) {
    let (mut bytes, mut shadow) = (vec![0; len], vec![0; len]);
    if memory.read(address, &mut bytes, Content::Bytes).unwrap() {
        memory.read_shadow(address, &mut shadow);
    }
    (bytes, shadow)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn fills_and_copies_match_the_model(steps in prop::collection::vec((0..2500usize, 0..2500usize, 0..2500usize, any::<(bool, u8, bool)>()), 1..12)) {
        let (mut memory, base) = memory();
        let initial = read(&mut memory, base, SPAN);
        let ((mut bytes, mut shadow), mut written) = (initial.clone(), vec![false; SPAN]);
        for (to, from, len, (copies, byte, poison)) in steps {
            if copies {
                memory.copy(base + to as u64, base + from as u64, len as u64).unwrap();
                bytes.copy_within(from..from + len, to);
                shadow.copy_within(from..from + len, to);
            } else {
                memory.fill(base + to as u64, byte, poison.into(), len as u64).unwrap();
                bytes[to..to + len].fill(byte);
                shadow[to..to + len].fill(poison.into());
            }
            written[to..to + len].fill(true);
        }
        prop_assert_eq!(read(&mut memory, base, SPAN), (bytes, shadow));
        let effects = memory.effects();
        prop_assert_eq!((base..).take(SPAN).map(|address| effects.get(address).is_some()).collect::<Vec<_>>(), written);

        memory.start_run(Rules::default());
        prop_assert_eq!(read(&mut memory, base, SPAN), initial);
    }
}

#[test]
fn an_input_is_as_large_as_the_discovering_run_made_it() {
    let (mut memory, base) = memory();
    read(&mut memory, base + 10, 10);
    assert!(memory.in_bounds(base, base + 100));
    memory.settle();
    for (bounds, size) in [(Bounds::Accessed, 20), (Bounds::Reached, 100)] {
        memory.start_run(Rules { bounds, ..Rules::default() });
        read(&mut memory, base, size);
        assert!(
            memory.in_bounds(base, base + size as u64)
                && !memory.in_bounds(base, base + size as u64 + 1)
        );
        let fault = memory.store::<4>(base + size as u64 - 1, 0).unwrap_err();
        assert_eq!(memory.describe(&fault), "writes 3 bytes past what the source touches of %p");
        assert_eq!(memory.load::<1>(base - 1).unwrap_err().cause, Cause::OutOfBounds);
        assert_eq!(memory.effects().count(), 0);
    }
}
