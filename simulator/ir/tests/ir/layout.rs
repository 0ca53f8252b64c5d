//! Sizes and alignments.

use svesim_ir::{Size, Type, parse_signature};

use crate::{opt, read};

fn ty(text: &str) -> Type {
    parse_signature(&format!("{text} ()")).unwrap().return_type
}

fn rows() -> Vec<(Type, Size, Size, u64)> {
    let size = |text: &str| Size {
        min_bytes: text.trim_end_matches('*').parse().unwrap(),
        scalable: text.ends_with('*'),
    };
    let row = |line: &str| {
        let cells: Vec<_> = line.split(" | ").collect();
        (ty(cells[0]), size(cells[1]), size(cells[2]), cells[3].parse().unwrap())
    };
    read("ir/layout.txt").lines().skip(1).map(row).collect()
}

#[test]
fn layouts_match_the_table() {
    for (ty, store, alloc, align) in rows() {
        assert_eq!(
            (ty.store_size(), ty.alloc_size(), ty.abi_align()),
            (Some(store), Some(alloc), Some(align)),
            "{ty}"
        );
    }
}

#[test]
fn fields_are_padded_unless_packed() {
    for (text, expected) in [("{ i8, i64, i16 }", [0, 8, 16]), ("<{ i8, i64, i16 }>", [0, 1, 9])] {
        let Type::Struct(body) = ty(text) else { panic!("{text} is a struct") };
        assert_eq!([0, 1, 2].map(|index| body.field_offset(index).unwrap().min_bytes), expected);
    }
}

#[test]
fn sizes_saturate() {
    let huge = ty("{ i8, [18446744073709551615 x [4294967296 x i64]], i64 }");
    assert_eq!(huge.alloc_size().unwrap().bytes(16), u64::MAX);
}

/// LLVM writes the ABI alignment on a store, says how many bytes it initializes, and folds the length of a step.
#[test]
#[ignore = "needs LLVM 22"]
fn the_table_matches_llvm() {
    for (ty, store, alloc, align) in rows() {
        let module = format!(
            "target triple = \"aarch64-unknown-linux-gnu\"
             define void @store(ptr %p, {ty} %x) {{ store {ty} %x, ptr %p  ret void }}
             define i64 @step(ptr %p) vscale_range(2,2) {{
               %q = getelementptr [1 x {ty}], ptr %p, i64 1
               %a = ptrtoint ptr %q to i64
               %b = ptrtoint ptr %p to i64
               %d = sub i64 %a, %b
               ret i64 %d
             }}"
        );
        let stored = svesim_oracle::text(opt().arg("-passes=function-attrs"), &module);
        assert!(stored.contains(&format!("ptr %p, align {align}\n")), "{stored}");
        if !store.scalable && store.min_bytes > 0 {
            assert!(stored.contains(&format!("initializes((0, {}))", store.min_bytes)), "{stored}");
        }
        let stepped = svesim_oracle::text(opt().arg("-passes=instcombine"), &module);
        assert!(stepped.contains(&format!("ret i64 {}\n", alloc.bytes(2))), "{ty}: {stepped}");
    }
}

/// The numbers are what opt 22 folds `getelementptr` to.
#[test]
fn a_stated_layout_changes_alignments_and_sizes() {
    let odd = "e-i64:64-i32:64-v256:64-v16:32-f64:32-p:64:32";
    for (text, name, align, size) in [
        ("", "i64", 4, 8),
        ("", "i65", 4, 12),
        ("", "i256", 4, 32),
        ("", "[3 x i65]", 4, 36),
        ("", "<3 x i32>", 16, 16),
        (odd, "i24", 8, 8),
        (odd, "<8 x i32>", 8, 32),
        (odd, "<2 x i8>", 4, 4),
        (odd, "double", 4, 8),
        (odd, "ptr", 4, 8),
    ] {
        let (layout, ty) = (svesim_ir::DataLayout::new(text), ty(name));
        let found = (layout.abi_align(&ty), layout.alloc_size(&ty).map(|it| it.min_bytes));
        assert_eq!(found, (Some(align), Some(size)), "{name} under `{text}`");
    }
}
