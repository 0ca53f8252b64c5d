//! The part of `input.h` that world.h describes: what the source showed its world, and what that did.

use std::collections::BTreeMap;

use svesim_exec::record::{Asking, Call, Callee, Prototype, Sight, View, Visit};
use svesim_exec::{Output, Spot};
use svesim_interp::Leaf;
use svesim_ir::{Function, Type};
use svesim_memory::Ending;
use svesim_refine::Judge;

use super::callees::Role;
use super::expected::Expected;
use super::frame::Frame;
use super::memory::Image;
use super::quote::{c_bytes, c_string};
use super::rows::{layout, list, mask, stores, table, value};
use super::runs::{is_own_address, string_at};
use super::world::World;

struct Tables<'a> {
    world: &'a World<'a>,
    image: &'a Image,
    judge: &'a Judge<'a>,
    /// Each distinct one once, since a loop makes many calls alike.
    layouts: Vec<String>,
    /// Of the source's own objects, by their start.
    ids: BTreeMap<u64, usize>,
}

/// A list that ends with zero.
fn numbers(all: impl IntoIterator<Item = u64>) -> String {
    format!("{{{}0}}", all.into_iter().map(|it| format!("{it:#x}, ")).collect::<String>())
}

fn ending(ending: Option<&Ending>) -> &'static str {
    match ending {
        None => "RETURNS",
        Some(Ending::Trap) => "TRAPS",
        Some(Ending::Exit(_)) => "EXITS",
        Some(Ending::Unwind(_)) => "UNWINDS",
    }
}

fn role(role: Role) -> String {
    match role {
        Role::Foreign => "FOREIGN",
        Role::Event => "EVENT",
        Role::Abort => "ABORT",
        Role::Query(Asking::Nothing) => "QUERY",
        Role::Query(Asking::Anything) => "SPECULATABLE",
        Role::Query(Asking::Unrecorded) => "UNRECORDED",
        Role::Allocator { kind, never_fails } => return format!("{kind}, {never_fails}"),
        Role::Resume => "RESUME",
    }
    .into()
}

fn given(leaves: &[Leaf]) -> String {
    list("struct value", leaves.iter().map(|it| value("", None, it, &[])))
}

/// From the first byte that has one right value to the last, since a target need have no others.
fn contents(view: &View) -> String {
    let start = view.shadows.iter().position(|&it| it == 0).unwrap_or(0);
    let end = view.shadows.iter().rposition(|&it| it == 0).map_or(0, |at| at + 1);
    let bits: Vec<u8> =
        view.shadows[start..end].iter().map(|&it| if it == 0 { 0xff } else { 0 }).collect();
    format!("{{{start}, {}, {}, {}}}", end - start, c_bytes(&view.bytes[start..end]), mask(&bits))
}

impl Tables<'_> {
    fn layout(&mut self, prototype: &Prototype) -> String {
        let Prototype { header, params, shapes, results, interface, vl, .. } = prototype;
        let Some(frame) = Frame::plain(header, *vl) else {
            return "NULL".into();
        };
        let shared = [
            prototype.za_arguments().map(|(at, it)| (at, it, shapes[at])).collect(),
            prototype.za_results().map(|(at, it)| (at, it, results[at])).collect(),
        ];
        let text = layout(&frame, params, *interface, shared);
        let index = self.layouts.iter().position(|it| *it == text).unwrap_or(self.layouts.len());
        if index == self.layouts.len() {
            self.layouts.push(text);
        }
        format!("&layout_{index}")
    }

    /// Where each side has a symbol, by the names that run.sh gives.
    fn symbol(&self, name: &str) -> String {
        let pair = self.judge.pair;
        let global = pair.globals.iter().position(|it| it.name[1..] == *name);
        let stem = match (global, self.world.symbols.iter().position(|it| it == name)) {
            _ if name == pair.signature.header.name => "function".into(),
            (Some(index), _) => format!("global_{index}"),
            (_, Some(index)) => format!("symbol_{index}"),
            _ => unreachable!("the world lists the symbols that it uses"),
        };
        format!("{{source_{stem}, target_{stem}}}")
    }

    fn view(&mut self, view: &View) -> String {
        let View { object, is_known, is_block, .. } = view;
        let next = self.ids.len() + 1;
        let id = if view.is_copy { 0 } else { *self.ids.entry(object.start).or_insert(next) };
        let size = object.end - object.start;
        format!("{:#x}, {size}, {id}, {is_known}, {is_block}, {}", object.start, contents(view))
    }

    /// `name` is that of a value, by its index.
    fn sight(&mut self, sight: &Sight, name: &dyn Fn(usize) -> String) -> String {
        let (source, memory) = (&self.judge.pair.source, &self.judge.memory);
        let effects = sight.effects.cloned().unwrap_or_default();
        let output = Output { value: sight.values.to_vec(), effects, ..Output::default() };
        let mut expected = Expected::new(&output, memory);
        expected.free_addresses(|it| is_own_address(source, memory, it));
        for &(leaf, bits) in sight.padding {
            let bytes = expected.result[leaf].1.iter_mut().zip(bits.to_le_bytes());
            bytes.for_each(|(mask, padding)| *mask &= !padding);
        }
        let mut views: Vec<_> = sight.views.iter().map(|it| self.view(it)).collect();
        let mut pointers = Vec::new();
        for (spot, to) in &sight.roots {
            pointers.push(match spot {
                Spot::Lane { leaf, lane } => {
                    format!("IN_VALUE, {leaf}, {lane}, {}, {}", to.view, to.offset)
                }
                Spot::Byte(address) => {
                    format!("IN_INPUT, 0, {address:#x}, {}, {}", to.view, to.offset)
                }
            });
        }
        // A string is known by its bytes.
        for (at, leaf) in sight.values.iter().enumerate().filter(|it| it.1.shape.lane.bytes() == 8)
        {
            for lane in (0..leaf.shape.lanes).filter(|&lane| leaf.shadow[lane] == 0) {
                let Some(bytes) = string_at(source, memory, leaf.get(lane)) else { continue };
                pointers.push(format!("IN_VALUE, {at}, {lane}, {}, 0", views.len()));
                views.push(format!(
                    "0, {0}, 0, false, false, {{0, {0}, {1}}}",
                    bytes.len(),
                    c_bytes(&bytes)
                ));
            }
        }
        for (index, view) in sight.views.iter().enumerate() {
            let own = view.pointers.iter();
            pointers.extend(
                own.map(|(at, to)| format!("IN_VIEW, {index}, {at}, {}, {}", to.view, to.offset)),
            );
        }
        let values = expected.result.iter().enumerate();
        format!(
            "{{{},\n   {},\n   {}, (const uint64_t[]){},\n   {}, {},\n   {}}}",
            list(
                "struct value",
                values.map(|(at, (leaf, bits))| value(&name(at), None, leaf, bits))
            ),
            sight
                .effects
                .map_or("NULL".into(), |_| list("struct stretch", stores(&expected, self.image))),
            sight.reads_inputs,
            numbers(sight.exceptions.iter().map(|&it| memory.input(it).base)),
            list("struct view", views.clone()),
            views.len(),
            list("struct pointer", pointers)
        )
    }

    fn visit(&mut self, visit: &Visit) -> String {
        let header = &visit.prototype.header;
        format!(
            "{}, {}, {}, {},\n   {}",
            c_string(&format!("@{}", header.name)),
            self.symbol(&header.name),
            self.layout(visit.prototype),
            given(visit.args),
            self.sight(&visit.result, &|_| "result".into())
        )
    }

    fn call(&mut self, call: &Call) -> String {
        let Prototype { header, params, shapes, results, .. } = &**call.prototype;
        let stub = self.world.callees.iter().position(|it| call.callee.is(&it.name));
        let mut fields = vec![
            c_string(&call.callee.name(&self.judge.memory)),
            match (call.callee, stub) {
                (Callee::At(address), _) => format!(".address = {address:#x}"),
                (_, Some(index)) => format!(".stub = callee_{index}"),
                (_, None) => unreachable!("each callee that the source names has a stub"),
            },
            format!(".layout = {}", self.layout(call.prototype)),
            format!(".sight = {}", self.sight(&call.sight, &|at| call.prototype.argument_name(at))),
            format!(
                ".visits = {}",
                list("struct visit", call.visits.iter().map(|it| self.visit(it)))
            ),
        ];
        let writes = call.writes.iter().filter(|it| !it.1.is_empty());
        let writes =
            writes.map(|(at, bytes)| format!("{at:#x}, {}, {}", bytes.len(), c_bytes(bytes)));
        fields.extend([
            format!(".writes = {}", list("struct stretch", writes)),
            format!(".frees = (const uint64_t[]){}", numbers(call.frees.iter().copied())),
            format!(".results = {}", given(call.results)),
            format!(".ending = {}", ending(call.ending)),
            format!(".touches = {{{}, {}}}", call.touches[0], call.touches[1]),
            format!(".digest = {:#x}, .is_needed = {}", call.digest, call.is_needed),
        ]);
        let returned = params.iter().position(|&it| header.params[it].attributes.has("returned"));
        let returned = returned.filter(|&at| shapes[at..].starts_with(results));
        fields.extend(returned.map(|at| format!(".returned = {}", at + 1)));
        if let Some(Ending::Unwind(exception)) = call.ending {
            fields.push(format!(".exception = {:#x}", exception.pointer));
            fields.extend(
                exception.type_info.iter().map(|it| format!(".type_info = {}", self.symbol(it))),
            );
        }
        fields.join(",\n   ")
    }
}

pub(super) fn text(world: &World, image: &Image, judge: &Judge) -> String {
    let mut tables = Tables { world, image, judge, layouts: Vec::new(), ids: BTreeMap::new() };
    let (record, mut calls) = (&world.record, String::new());
    for (comment, name, all) in [
        ("The calls that have effects, in order.", "events", &record.events),
        ("The calls that write nothing.", "queries", &record.queries),
    ] {
        let rows = all.iter().map(|it| tables.call(it));
        calls += &table(comment, &format!("const struct call {name}"), rows);
    }
    for (when, all) in ["before", "after"].into_iter().zip(&record.visits) {
        let comment = format!("The world's calls {when} that of the function.");
        let rows = all.iter().map(|it| tables.visit(it));
        calls += &table(&comment, &format!("const struct visit visits_{when}"), rows);
    }
    let last = tables.sight(&record.last, &|_| String::new());
    let allocator = Frame::plain(&Function::new("", Type::Void), judge.pair.source.vl);
    let allocator = layout(
        &allocator.expect("a plain call can be laid out"),
        &[],
        svesim_interp::interface::Interface::PLAIN,
        Default::default(),
    );

    let stubs = (0..world.callees.len()).map(|at| format!("STUB(callee_{at})\n"));
    // A side that defines it overrides this.
    let symbols = (0..world.symbols.len()).map(|at| {
        format!("__attribute__((weak)) char source_symbol_{at}[1], target_symbol_{at}[1];\n")
    });
    let layouts = (tables.layouts.iter().enumerate())
        .map(|(at, it)| format!("static const struct layout layout_{at} = {it};\n"));
    let callees = (world.callees.iter().enumerate()).map(|(at, it)| {
        format!("{}, callee_{at}, {}", c_string(&format!("@{}", it.name)), role(it.role))
    });
    format!(
        "\n{}static const struct layout allocator_layout = {allocator};\n{}{calls}\n\
         static const struct sight last_sight = {last};\n\
         static const uint64_t failed_allocations[] = {}; // counted from 1\n\
         static const uint64_t freed_inputs[] = {};\n\n\
         #define ENDING {}\n#define LIVE_BLOCKS {}\n#define OWN_OBJECTS {}\n#define HAS_DIGESTS {}\n",
        stubs.chain(symbols).chain(layouts).collect::<String>(),
        table("name, stub, role", "const struct callee callees", callees),
        numbers(record.failures.iter().map(|&it| it as u64 + 1)),
        numbers(record.freed.iter().copied()),
        ending(record.ending),
        record.live_blocks,
        tables.ids.len(),
        record.is_attentive
    )
}
