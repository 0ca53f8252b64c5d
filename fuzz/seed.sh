#!/bin/bash
# Fills fuzz/corpus/ from the project's test data, in small pieces. Needs llc and clang, as $LLC and $CLANG.
set -eu
cd "$(dirname "$0")"
mkdir -p corpus/{ir,mir,assembly,object}
llc=${LLC:-llc-22} clang=${CLANG:-clang-22} data=../corpus

# Cuts the files after $1 at each line that matches $1, into the folder $into.
cut_at() {
  awk -v mark="$1" -v into="corpus/$into" \
    'FNR == 1 || $0 ~ mark { close(out); out = into "/" length(mark) "-" NR } { print > out }' "${@:2}"
}
copy() {
  find $data -name "*.$1" -size -16k | while read -r file; do cp "$file" "corpus/$into/$(tr ./ _ <<<"$file")"; done
}

into=ir
copy ll
cp $data/ir/*.ll corpus/ir/
cut_at '^; error: ' $data/ir/malformed/*
cut_at '^$' $data/ir/*.ll

into=assembly
copy s
cut_at '^=> ' $data/asm/errors.txt
cut_at '^$' $data/asm/*.s
sed -i '/^=> /d' corpus/assembly/*

into=mir
copy mir
for source in opcodes varied; do
  $llc -mtriple=aarch64 -mattr=+sve2 -global-isel -global-isel-abort=0 -aarch64-enable-gisel-sve \
    -stop-after=irtranslator -simplify-mir $data/mir/$source.ll -o corpus/$source.mir
done
cut_at '^---$' $data/mir/*.mir corpus/{opcodes,varied}.mir

cp $data/objects/small.o corpus/object/
clang="$clang --target=aarch64-linux-gnu -march=armv9-a -O1"
for source in $data/objects/linked.c $data/asm/globals.c; do
  out=corpus/object/$(basename $source .c)
  $clang -c -fno-pic $source -o $out.o
  $clang -c -fPIC $source -o $out.pic.o
  link="-fuse-ld=lld -nostdlib -Wl,-z,max-page-size=4096,--unresolved-symbols=ignore-all"
  $clang $link -fPIC -shared $source -o $out.so
  $clang $link -static -Wl,-e,0 $source -o $out.exe
  $clang -S -fPIC $source -o corpus/assembly/$(basename $source .c).s
done

# Words for libFuzzer's `-dict`: the readers' own keywords, and the numbers and types at their edges.
words() {
  { grep -rhoE "$2" "${@:3}" | tr -d '"' | sort -u
    printf '%s\n' 0 -1 65535 4294967295 4294967296 9223372036854775807 -9223372036854775808 18446744073709551615
  } | sed 's/.*/"&"/' >"corpus/$1.dict"
}
words ir '"[a-z_.]{2,30}"|<(vscale x )?[0-9]+ x [a-z0-9]+>' ../simulator/ir/src $data/ir
words mir '\bG_[A-Z_]+|\b[sp][0-9]+\b|\$[a-z][0-9]\b|<(vscale x )?[0-9]+ x [sp][0-9]+>' ../simulator/ir/src/mir corpus/mir
words assembly '"[.:@]?[a-z_0-9]{2,20}:?"' ../simulator/machine/src/{asm,forms.txt}
