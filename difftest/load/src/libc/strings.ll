; The functions of {{string.h|wchar.h}}. Each reads all that a caller must let it read, needed or not.

; The index of the first `c` among `n` characters, or else `n`.
define internal i64 @find.CHAR(ptr %s, CHAR %c, i64 %n) mustprogress {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %look ]
  %end = icmp eq i64 %i, %n
  br i1 %end, label %done, label %look
look:
  %p = getelementptr CHAR, ptr %s, i64 %i
  %char = load CHAR, ptr %p
  %next = add i64 %i, 1
  %found = icmp eq CHAR %char, %c
  br i1 %found, label %done, label %test
done:
  ret i64 %i
}

; The last `c` among `n` characters, or else null.
define internal ptr @last.CHAR(ptr %s, CHAR %c, i64 %n) mustprogress {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %look ]
  %last = phi ptr [ null, %entry ], [ %later, %look ]
  %end = icmp eq i64 %i, %n
  br i1 %end, label %done, label %look
look:
  %p = getelementptr CHAR, ptr %s, i64 %i
  %char = load CHAR, ptr %p
  %next = add i64 %i, 1
  %found = icmp eq CHAR %char, %c
  %later = select i1 %found, ptr %p, ptr %last
  br label %test
done:
  ret ptr %last
}

; The sign of the first difference among `n` characters.
define internal i32 @order.CHAR(ptr %s1, ptr %s2, i64 %n) mustprogress {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %look ]
  %order = phi i32 [ 0, %entry ], [ %later, %look ]
  %end = icmp eq i64 %i, %n
  br i1 %end, label %done, label %look
look:
  %p1 = getelementptr CHAR, ptr %s1, i64 %i
  %p2 = getelementptr CHAR, ptr %s2, i64 %i
  %char1 = load CHAR, ptr %p1
  %char2 = load CHAR, ptr %p2
  %next = add i64 %i, 1
  %here = call i32 @llvm.ucmp.i32.CHAR(CHAR %char1, CHAR %char2)
  %equal = icmp eq i32 %order, 0
  %later = select i1 %equal, i32 %here, i32 %order
  br label %test
done:
  ret i32 %order
}

; How many characters a string has among the first `n`, with its NUL.
define internal i64 @size.CHAR(ptr %s, i64 %n) {
  %length = call i64 @find.CHAR(ptr %s, CHAR 0, i64 %n)
  %ends = icmp ult i64 %length, %n
  %nul = zext i1 %ends to i64
  %size = add i64 %length, %nul
  ret i64 %size
}

; Character `i`, if that is one of the first `n`, or else null.
define internal ptr @within.CHAR(ptr %s, i64 %i, i64 %n) {
  %p = getelementptr CHAR, ptr %s, i64 %i
  %within = icmp ult i64 %i, %n
  %result = select i1 %within, ptr %p, ptr null
  ret ptr %result
}

; The bytes of `n` characters.
define internal i64 @bytes.CHAR(i64 %n) {
  %bytes = mul nuw i64 %n, {{1|4}}
  ret i64 %bytes
}

declare i32 @llvm.ucmp.i32.CHAR(CHAR, CHAR)

define i64 @{{strlen|wcslen}}(TEXT %s) "svesim-libc"="scan" {
  %length = call i64 @find.CHAR(ptr %s, CHAR 0, i64 -1)
  ret i64 %length
}

define i64 @{{strnlen|wcsnlen}}(TEXT %s, i64 noundef %n) "svesim-libc"="scan limit" {
  %length = call i64 @find.CHAR(ptr %s, CHAR 0, i64 %n)
  ret i64 %length
}

define ptr @{{memchr|wmemchr}}(TEXT %s, i32 noundef %c, i64 noundef %n) "svesim-libc"="scan block limit" {
  %char = {{trunc|bitcast}} i32 %c to CHAR
  %i = call i64 @find.CHAR(ptr %s, CHAR %char, i64 %n)
  %result = call ptr @within.CHAR(ptr %s, i64 %i, i64 %n)
  ret ptr %result
}

define ptr @{{strchr|wcschr}}(TEXT %s, i32 noundef %c) "svesim-libc"="scan" {
  %char = {{trunc|bitcast}} i32 %c to CHAR
  %size = call i64 @size.CHAR(ptr %s, i64 -1)
  %i = call i64 @find.CHAR(ptr %s, CHAR %char, i64 %size)
  %result = call ptr @within.CHAR(ptr %s, i64 %i, i64 %size)
  ret ptr %result
}

define ptr @{{strchrnul|wcschrnul}}(TEXT %s, i32 noundef %c) "svesim-libc"="scan" {
  %char = {{trunc|bitcast}} i32 %c to CHAR
  %length = call i64 @find.CHAR(ptr %s, CHAR 0, i64 -1)
  %i = call i64 @find.CHAR(ptr %s, CHAR %char, i64 %length)
  %result = getelementptr CHAR, ptr %s, i64 %i
  ret ptr %result
}

define ptr @{{strrchr|wcsrchr}}(TEXT %s, i32 noundef %c) "svesim-libc"="scan" {
  %char = {{trunc|bitcast}} i32 %c to CHAR
  %size = call i64 @size.CHAR(ptr %s, i64 -1)
  %result = call ptr @last.CHAR(ptr %s, CHAR %char, i64 %size)
  ret ptr %result
}

define i32 @{{memcmp|wmemcmp}}(TEXT %s1, TEXT %s2, i64 noundef %n) "svesim-libc"="compare block" "svesim-fixed"="sign" {
  %order = call i32 @order.CHAR(ptr %s1, ptr %s2, i64 %n)
  ret i32 %order
}

define i32 @{{strcmp|wcscmp}}(TEXT %s1, TEXT %s2) "svesim-libc"="compare" "svesim-fixed"="sign" {
  %size1 = call i64 @size.CHAR(ptr %s1, i64 -1)
  %size2 = call i64 @size.CHAR(ptr %s2, i64 -1)
  %size = call i64 @llvm.umin.i64(i64 %size1, i64 %size2)
  %order = call i32 @order.CHAR(ptr %s1, ptr %s2, i64 %size)
  ret i32 %order
}

define i32 @{{strncmp|wcsncmp}}(TEXT %s1, TEXT %s2, i64 noundef %n) "svesim-libc"="compare limit" "svesim-fixed"="sign" {
  %size1 = call i64 @size.CHAR(ptr %s1, i64 %n)
  %size2 = call i64 @size.CHAR(ptr %s2, i64 %n)
  %size = call i64 @llvm.umin.i64(i64 %size1, i64 %size2)
  %order = call i32 @order.CHAR(ptr %s1, ptr %s2, i64 %size)
  ret i32 %order
}

define ptr @{{memcpy|wmemcpy}}(TEXT noalias %s1, TEXT noalias %s2, i64 noundef %n) "svesim-libc"="copy block" {
  %bytes = call i64 @bytes.CHAR(i64 %n)
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  ret ptr %s1
}

define ptr @{{mempcpy|wmempcpy}}(TEXT noalias %s1, TEXT noalias %s2, i64 noundef %n) "svesim-libc"="copy block" {
  %bytes = call i64 @bytes.CHAR(i64 %n)
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  %end = getelementptr CHAR, ptr %s1, i64 %n
  ret ptr %end
}

define ptr @{{memmove|wmemmove}}(TEXT %s1, TEXT %s2, i64 noundef %n) "svesim-libc"="move block" {
  %bytes = call i64 @bytes.CHAR(i64 %n)
  call void @llvm.memmove.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  ret ptr %s1
}

define ptr @{{strcpy|wcscpy}}(TEXT noalias %s1, TEXT noalias %s2) "svesim-libc"="copy" {
  %size = call i64 @size.CHAR(ptr %s2, i64 -1)
  %bytes = call i64 @bytes.CHAR(i64 %size)
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  ret ptr %s1
}

define ptr @{{stpcpy|wcpcpy}}(TEXT noalias %s1, TEXT noalias %s2) "svesim-libc"="copy" {
  %length = call i64 @find.CHAR(ptr %s2, CHAR 0, i64 -1)
  %size = add i64 %length, 1
  %bytes = call i64 @bytes.CHAR(i64 %size)
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  %end = getelementptr CHAR, ptr %s1, i64 %length
  ret ptr %end
}

define ptr @{{strncpy|wcsncpy}}(TEXT noalias %s1, TEXT noalias %s2, i64 noundef %n) "svesim-libc"="copy" {
  %size = call i64 @size.CHAR(ptr %s2, i64 %n)
  %all = call i64 @bytes.CHAR(i64 %n)
  %bytes = call i64 @bytes.CHAR(i64 %size)
  call void @llvm.memset.p0.i64(ptr %s1, i8 0, i64 %all, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  ret ptr %s1
}

define ptr @{{stpncpy|wcpncpy}}(TEXT noalias %s1, TEXT noalias %s2, i64 noundef %n) "svesim-libc"="copy" {
  %length = call i64 @find.CHAR(ptr %s2, CHAR 0, i64 %n)
  %size = call i64 @size.CHAR(ptr %s2, i64 %n)
  %all = call i64 @bytes.CHAR(i64 %n)
  %bytes = call i64 @bytes.CHAR(i64 %size)
  call void @llvm.memset.p0.i64(ptr %s1, i8 0, i64 %all, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  %end = getelementptr CHAR, ptr %s1, i64 %length
  ret ptr %end
}

define ptr @{{strcat|wcscat}}(TEXT noalias %s1, TEXT noalias %s2) "svesim-libc"="append" {
  %start = call i64 @find.CHAR(ptr %s1, CHAR 0, i64 -1)
  %size = call i64 @size.CHAR(ptr %s2, i64 -1)
  %bytes = call i64 @bytes.CHAR(i64 %size)
  %to = getelementptr CHAR, ptr %s1, i64 %start
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %s2, i64 %bytes, i1 false)
  ret ptr %s1
}

define ptr @{{strncat|wcsncat}}(TEXT noalias %s1, TEXT noalias %s2, i64 noundef %n) "svesim-libc"="append limit" {
  %start = call i64 @find.CHAR(ptr %s1, CHAR 0, i64 -1)
  %length = call i64 @find.CHAR(ptr %s2, CHAR 0, i64 %n)
  %size = call i64 @size.CHAR(ptr %s2, i64 %n)
  %bytes = call i64 @bytes.CHAR(i64 %size)
  %to = getelementptr CHAR, ptr %s1, i64 %start
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %s2, i64 %bytes, i1 false)
  %end = getelementptr CHAR, ptr %to, i64 %length
  store CHAR 0, ptr %end
  ret ptr %s1
}

; How many characters at the start of `s1` are in `s2`, or are not.
define internal i64 @span.CHAR(ptr %s1, ptr %s2, i1 %inside) mustprogress {
entry:
  %length = call i64 @find.CHAR(ptr %s1, CHAR 0, i64 -1)
  %members = call i64 @find.CHAR(ptr %s2, CHAR 0, i64 -1)
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %look ]
  %end = icmp eq i64 %i, %length
  br i1 %end, label %done, label %look
look:
  %p = getelementptr CHAR, ptr %s1, i64 %i
  %char = load CHAR, ptr %p
  %next = add i64 %i, 1
  %at = call i64 @find.CHAR(ptr %s2, CHAR %char, i64 %members)
  %member = icmp ult i64 %at, %members
  %more = icmp eq i1 %member, %inside
  br i1 %more, label %test, label %done
done:
  ret i64 %i
}

define i64 @{{strspn|wcsspn}}(TEXT %s1, TEXT %s2) "svesim-libc"="inside" {
  %span = call i64 @span.CHAR(ptr %s1, ptr %s2, i1 true)
  ret i64 %span
}

define i64 @{{strcspn|wcscspn}}(TEXT %s1, TEXT %s2) "svesim-libc"="outside" {
  %span = call i64 @span.CHAR(ptr %s1, ptr %s2, i1 false)
  ret i64 %span
}

define ptr @{{strpbrk|wcspbrk}}(TEXT %s1, TEXT %s2) "svesim-libc"="outside" {
  %length = call i64 @find.CHAR(ptr %s1, CHAR 0, i64 -1)
  %span = call i64 @span.CHAR(ptr %s1, ptr %s2, i1 false)
  %result = call ptr @within.CHAR(ptr %s1, i64 %span, i64 %length)
  ret ptr %result
}

define ptr @{{strstr|wcsstr}}(TEXT %s1, TEXT %s2) "svesim-libc"="part" mustprogress {
entry:
  %length1 = call i64 @find.CHAR(ptr %s1, CHAR 0, i64 -1)
  %length2 = call i64 @find.CHAR(ptr %s2, CHAR 0, i64 -1)
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %look ]
  %reach = add i64 %i, %length2
  %end = icmp ugt i64 %reach, %length1
  br i1 %end, label %done, label %look
look:
  %p = getelementptr CHAR, ptr %s1, i64 %i
  %next = add i64 %i, 1
  %order = call i32 @order.CHAR(ptr %p, ptr %s2, i64 %length2)
  %found = icmp eq i32 %order, 0
  br i1 %found, label %done, label %test
done:
  %result = phi ptr [ null, %test ], [ %p, %look ]
  ret ptr %result
}

; Only for bytes.

define ptr @memset(TEXT %s, i32 noundef %c, i64 noundef %n) "svesim-libc"="fill block" {
  %char = trunc i32 %c to i8
  call void @llvm.memset.p0.i64(ptr %s, i8 %char, i64 %n, i1 false)
  ret ptr %s
}

define void @bzero(TEXT %s, i64 noundef %n) "svesim-libc"="fill block" {
  call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 %n, i1 false)
  ret void
}

define i32 @bcmp(TEXT %s1, TEXT %s2, i64 noundef %n) "svesim-libc"="compare block" "svesim-fixed"="zero" {
  %order = call i32 @order.i8(ptr %s1, ptr %s2, i64 %n)
  ret i32 %order
}

define ptr @memrchr(TEXT %s, i32 noundef %c, i64 noundef %n) "svesim-libc"="scan block" {
  %char = trunc i32 %c to i8
  %result = call ptr @last.i8(ptr %s, i8 %char, i64 %n)
  ret ptr %result
}

define ptr @rawmemchr(TEXT %s, i32 noundef %c) "svesim-libc"="scan block" {
  %char = trunc i32 %c to i8
  %i = call i64 @find.i8(ptr %s, i8 %char, i64 -1)
  %result = getelementptr i8, ptr %s, i64 %i
  ret ptr %result
}

define ptr @memccpy(TEXT noalias %s1, TEXT noalias %s2, i32 noundef %c, i64 noundef %n) "svesim-libc"="copy block" {
  %char = trunc i32 %c to i8
  %i = call i64 @find.i8(ptr %s2, i8 %char, i64 %n)
  %found = icmp ult i64 %i, %n
  %past = add i64 %i, 1
  %bytes = select i1 %found, i64 %past, i64 %n
  call void @llvm.memcpy.p0.p0.i64(ptr %s1, ptr %s2, i64 %bytes, i1 false)
  %end = getelementptr i8, ptr %s1, i64 %past
  %result = select i1 %found, ptr %end, ptr null
  ret ptr %result
}

define ptr @wmemset(ptr noundef nonnull align 4 %s, i32 noundef %c, i64 noundef %n) "svesim-libc"="fill block" mustprogress {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %set ]
  %end = icmp eq i64 %i, %n
  br i1 %end, label %done, label %set
set:
  %p = getelementptr i32, ptr %s, i64 %i
  store i32 %c, ptr %p
  %next = add i64 %i, 1
  br label %test
done:
  ret ptr %s
}

declare i64 @llvm.umin.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
