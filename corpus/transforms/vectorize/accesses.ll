; What clang 22 makes at -O2, with no vectorising or unrolling, of the C above each function.
; `FOR` counts an i64 `i` up to `n`, and `R` is `restrict`.
target triple = "aarch64-unknown-linux-gnu"

; void backwards(float *R d, const float *R a, int n) { for (int i = n - 1; i >= 0; i--) d[i] = a[i] + 1; }
; rewrote: reversed access
; lacks: inbounds
define void @backwards(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i32 noundef %2) #0 {
  %4 = icmp sgt i32 %2, 0
  br i1 %4, label %5, label %7
5:
  %6 = zext nneg i32 %2 to i64
  br label %8
7:
  ret void
8:
  %9 = phi i64 [ %6, %5 ], [ %10, %8 ]
  %10 = add nsw i64 %9, -1
  %11 = getelementptr inbounds nuw float, ptr %1, i64 %10
  %12 = load float, ptr %11, align 4
  %13 = fadd float %12, 1.000000e+00
  %14 = getelementptr inbounds nuw float, ptr %0, i64 %10
  store float %13, ptr %14, align 4
  %15 = icmp samesign ugt i64 %9, 1
  br i1 %15, label %8, label %7
}

; void mirror(u16 *d, const u16 *a, i64 n) { FOR d[i] = a[n - 1 - i]; }
; rewrote: reversed access, consecutive access, run-time check
define void @mirror(ptr noundef writeonly captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %5, label %7
5:
  %6 = getelementptr i16, ptr %1, i64 %2
  br label %8
7:
  ret void
8:
  %9 = phi i64 [ 0, %5 ], [ %14, %8 ]
  %10 = xor i64 %9, -1
  %11 = getelementptr i16, ptr %6, i64 %10
  %12 = load i16, ptr %11, align 2
  %13 = getelementptr inbounds nuw i16, ptr %0, i64 %9
  store i16 %12, ptr %13, align 2
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %2
  br i1 %15, label %7, label %8
}

; void shift_up(i32 *a, i64 n) { for (i64 i = n; i > 0; i--) a[i] = a[i - 1] + 1; }
; rewrote: reversed access
; lacks: !svesim.fallback
define void @shift_up(ptr noundef captures(none) %0, i64 noundef %1) #0 {
  %3 = icmp sgt i64 %1, 0
  br i1 %3, label %5, label %4
4:
  ret void
5:
  %6 = phi i64 [ %11, %5 ], [ %1, %2 ]
  %7 = getelementptr i32, ptr %0, i64 %6
  %8 = getelementptr i8, ptr %7, i64 -4
  %9 = load i32, ptr %8, align 4
  %10 = add nsw i32 %9, 1
  store i32 %10, ptr %7, align 4
  %11 = add nsw i64 %6, -1
  %12 = icmp samesign ugt i64 %6, 1
  br i1 %12, label %5, label %4
}

; void shift_down(i32 *a, i64 n) { FOR a[i] = a[i + 1] * 3; }
; rewrote: consecutive access
; lacks: !svesim.fallback
define void @shift_down(ptr noundef captures(none) %0, i64 noundef %1) #0 {
  %3 = icmp sgt i64 %1, 0
  br i1 %3, label %5, label %4
4:
  ret void
5:
  %6 = phi i64 [ %7, %5 ], [ 0, %2 ]
  %7 = add nuw nsw i64 %6, 1
  %8 = getelementptr inbounds nuw i32, ptr %0, i64 %7
  %9 = load i32, ptr %8, align 4
  %10 = mul nsw i32 %9, 3
  %11 = getelementptr inbounds nuw i32, ptr %0, i64 %6
  store i32 %10, ptr %11, align 4
  %12 = icmp eq i64 %7, %1
  br i1 %12, label %4, label %5
}

; void near_dependence(i32 *a, i64 n) { FOR a[i + 3] = a[i] + 1; }
; refused: distance of 3
define void @near_dependence(ptr noundef captures(none) %0, i64 noundef %1) #0 {
  %3 = icmp sgt i64 %1, 0
  br i1 %3, label %5, label %4
4:
  ret void
5:
  %6 = phi i64 [ %11, %5 ], [ 0, %2 ]
  %7 = getelementptr inbounds nuw i32, ptr %0, i64 %6
  %8 = load i32, ptr %7, align 4
  %9 = add nsw i32 %8, 1
  %10 = getelementptr inbounds nuw i8, ptr %7, i64 12
  store i32 %9, ptr %10, align 4
  %11 = add nuw nsw i64 %6, 1
  %12 = icmp eq i64 %11, %1
  br i1 %12, label %4, label %5
}

; void far_dependence(i32 *a, i64 n) { FOR a[i + 64] = a[i] + 1; }
; rewrote: VF vscale x 4:
define void @far_dependence(ptr noundef captures(none) %0, i64 noundef %1) #0 {
  %3 = icmp sgt i64 %1, 0
  br i1 %3, label %5, label %4
4:
  ret void
5:
  %6 = phi i64 [ %11, %5 ], [ 0, %2 ]
  %7 = getelementptr inbounds nuw i32, ptr %0, i64 %6
  %8 = load i32, ptr %7, align 4
  %9 = add nsw i32 %8, 1
  %10 = getelementptr inbounds nuw i8, ptr %7, i64 256
  store i32 %9, ptr %10, align 4
  %11 = add nuw nsw i64 %6, 1
  %12 = icmp eq i64 %11, %1
  br i1 %12, label %4, label %5
}

; void unknown_distance(i32 *a, i64 k, i64 n) { FOR a[i + (k & 127)] = a[i] + 1; }
; rewrote: run-time check
define void @unknown_distance(ptr noundef captures(none) %0, i64 noundef %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %5, label %7
5:
  %6 = and i64 %1, 127
  br label %8
7:
  ret void
8:
  %9 = phi i64 [ 0, %5 ], [ %14, %8 ]
  %10 = getelementptr inbounds nuw i32, ptr %0, i64 %9
  %11 = load i32, ptr %10, align 4
  %12 = add nsw i32 %11, 1
  %13 = getelementptr inbounds nuw i32, ptr %10, i64 %6
  store i32 %12, ptr %13, align 4
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %2
  br i1 %15, label %7, label %8
}

; void gap(i32 *R d, const i32 *R a, i64 n) { FOR d[i] = a[3*i] + a[3*i+1]; }
; rewrote: gather
; lacks: interleave
define void @gap(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %6, label %5
5:
  ret void
6:
  %7 = phi i64 [ %15, %6 ], [ 0, %3 ]
  %8 = mul nuw nsw i64 %7, 12
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 %8
  %10 = load i32, ptr %9, align 4
  %11 = getelementptr inbounds nuw i8, ptr %9, i64 4
  %12 = load i32, ptr %11, align 4
  %13 = add nsw i32 %12, %10
  %14 = getelementptr inbounds nuw i32, ptr %0, i64 %7
  store i32 %13, ptr %14, align 4
  %15 = add nuw nsw i64 %7, 1
  %16 = icmp eq i64 %15, %2
  br i1 %16, label %5, label %6
}

; void strided(i32 *R d, const i32 *R a, u8 s, i64 n) { FOR d[i] = a[i * (s & 3)]; }
; rewrote: gather
define void @strided(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i8 noundef %2, i64 noundef %3) #0 {
  %5 = icmp sgt i64 %3, 0
  br i1 %5, label %6, label %9
6:
  %7 = and i8 %2, 3
  %8 = zext nneg i8 %7 to i64
  br label %10
9:
  ret void
10:
  %11 = phi i64 [ 0, %6 ], [ %16, %10 ]
  %12 = mul nuw nsw i64 %11, %8
  %13 = getelementptr inbounds nuw i32, ptr %1, i64 %12
  %14 = load i32, ptr %13, align 4
  %15 = getelementptr inbounds nuw i32, ptr %0, i64 %11
  store i32 %14, ptr %15, align 4
  %16 = add nuw nsw i64 %11, 1
  %17 = icmp eq i64 %16, %3
  br i1 %17, label %9, label %10
}

; void scatter(i32 *R d, const u8 *R x, i64 n) { FOR d[x[i]] = i; }
; rewrote: scatter
define void @scatter(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %6, label %5
5:
  ret void
6:
  %7 = phi i64 [ %13, %6 ], [ 0, %3 ]
  %8 = trunc i64 %7 to i32
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 %7
  %10 = load i8, ptr %9, align 1
  %11 = zext i8 %10 to i64
  %12 = getelementptr inbounds nuw i32, ptr %0, i64 %11
  store i32 %8, ptr %12, align 4
  %13 = add nuw nsw i64 %7, 1
  %14 = icmp eq i64 %13, %2
  br i1 %14, label %5, label %6
}

; void lookup_alias(u8 *d, const u8 *t, const u8 *x, i64 n) { FOR d[i] = t[x[i]]; }
; rewrote: gather, run-time check
define void @lookup_alias(ptr noundef writeonly captures(none) %0, ptr noundef readonly captures(none) %1, ptr noundef readonly captures(none) %2, i64 noundef %3) #0 {
  %5 = icmp sgt i64 %3, 0
  br i1 %5, label %7, label %6
6:
  ret void
7:
  %8 = phi i64 [ %15, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 %8
  %10 = load i8, ptr %9, align 1
  %11 = zext i8 %10 to i64
  %12 = getelementptr inbounds nuw i8, ptr %1, i64 %11
  %13 = load i8, ptr %12, align 1
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 %8
  store i8 %13, ptr %14, align 1
  %15 = add nuw nsw i64 %8, 1
  %16 = icmp eq i64 %15, %3
  br i1 %16, label %6, label %7
}

; void unbounded_index(i64 *d, const i64 *t, i64 n) { FOR d[i] = t[d[i]]; }
; refused: no known bounds
define void @unbounded_index(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %6, label %5
5:
  ret void
6:
  %7 = phi i64 [ %12, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds nuw i64, ptr %0, i64 %7
  %9 = load i64, ptr %8, align 8
  %10 = getelementptr inbounds i64, ptr %1, i64 %9
  %11 = load i64, ptr %10, align 8
  store i64 %11, ptr %8, align 8
  %12 = add nuw nsw i64 %7, 1
  %13 = icmp eq i64 %12, %2
  br i1 %13, label %5, label %6
}

; void uniform(i32 *d, const i32 *k, i64 n) { FOR d[i] += *k * 3; }
; rewrote: uniform load, uniform value
define void @uniform(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) #0 {
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %6, label %5
5:
  ret void
6:
  %7 = phi i64 [ %13, %6 ], [ 0, %3 ]
  %8 = load i32, ptr %1, align 4
  %9 = mul nsw i32 %8, 3
  %10 = getelementptr inbounds nuw i32, ptr %0, i64 %7
  %11 = load i32, ptr %10, align 4
  %12 = add nsw i32 %11, %9
  store i32 %12, ptr %10, align 4
  %13 = add nuw nsw i64 %7, 1
  %14 = icmp eq i64 %13, %2
  br i1 %14, label %5, label %6
}

; void either(i32 *R d, const i32 *R a, const i32 *R b, const u8 *R m, i64 n) { FOR d[i] = m[i] & 1 ? a[i] : b[i]; }
; rewrote: gather
define void @either(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef readonly captures(none) %2, ptr noalias noundef readonly captures(none) %3, i64 noundef %4) #0 {
  %6 = icmp sgt i64 %4, 0
  br i1 %6, label %8, label %7
7:
  ret void
8:
  %9 = phi i64 [ %18, %8 ], [ 0, %5 ]
  %10 = getelementptr inbounds nuw i8, ptr %3, i64 %9
  %11 = load i8, ptr %10, align 1
  %12 = and i8 %11, 1
  %13 = icmp eq i8 %12, 0
  %14 = select i1 %13, ptr %2, ptr %1
  %15 = getelementptr inbounds nuw i32, ptr %14, i64 %9
  %16 = load i32, ptr %15, align 4
  %17 = getelementptr inbounds nuw i32, ptr %0, i64 %9
  store i32 %16, ptr %17, align 4
  %18 = add nuw nsw i64 %9, 1
  %19 = icmp eq i64 %18, %4
  br i1 %19, label %7, label %8
}

; void poke(volatile i32 *d, i64 n) { FOR d[i] = 0; }
; refused: volatile
define void @poke(ptr noundef %0, i64 noundef %1) #0 {
  %3 = icmp sgt i64 %1, 0
  br i1 %3, label %5, label %4
4:
  ret void
5:
  %6 = phi i64 [ %8, %5 ], [ 0, %2 ]
  %7 = getelementptr inbounds nuw i32, ptr %0, i64 %6
  store volatile i32 0, ptr %7, align 4
  %8 = add nuw nsw i64 %6, 1
  %9 = icmp eq i64 %8, %1
  br i1 %9, label %4, label %5
}

; void hist_alias(u32 *h, const u8 *a, int n) { for (int i = 0; i < n; i++) h[a[i] >> 2]++; }
; rewrote: histogram, run-time check
define void @hist_alias(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i32 noundef %2) #0 {
  %4 = icmp sgt i32 %2, 0
  br i1 %4, label %5, label %7
5:
  %6 = zext nneg i32 %2 to i64
  br label %8
7:
  ret void
8:
  %9 = phi i64 [ 0, %5 ], [ %17, %8 ]
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 %9
  %11 = load i8, ptr %10, align 1
  %12 = lshr i8 %11, 2
  %13 = zext nneg i8 %12 to i64
  %14 = getelementptr inbounds nuw i32, ptr %0, i64 %13
  %15 = load i32, ptr %14, align 4
  %16 = add i32 %15, 1
  store i32 %16, ptr %14, align 4
  %17 = add nuw nsw i64 %9, 1
  %18 = icmp eq i64 %17, %6
  br i1 %18, label %7, label %8
}

; void hist_down(u16 *R h, const u8 *R a, u16 k, i64 n) { FOR if (a[i] & 1) h[a[i]] -= k; }
; rewrote: if-conversion, histogram
define void @hist_down(ptr noalias noundef captures(none) %0, ptr noalias noundef readonly captures(none) %1, i16 noundef %2, i64 noundef %3) #0 {
  %5 = icmp sgt i64 %3, 0
  br i1 %5, label %7, label %6
6:
  ret void
7:
  %8 = phi i64 [ %19, %18 ], [ 0, %4 ]
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 %8
  %10 = load i8, ptr %9, align 1
  %11 = and i8 %10, 1
  %12 = icmp eq i8 %11, 0
  br i1 %12, label %18, label %13
13:
  %14 = zext i8 %10 to i64
  %15 = getelementptr inbounds nuw i16, ptr %0, i64 %14
  %16 = load i16, ptr %15, align 2
  %17 = sub i16 %16, %2
  store i16 %17, ptr %15, align 2
  br label %18
18:
  %19 = add nuw nsw i64 %8, 1
  %20 = icmp eq i64 %19, %3
  br i1 %20, label %6, label %7
}

; void hist_seen(u32 *R h, u32 *R d, const u8 *R a, i64 n) { FOR d[i] = h[a[i]]++; }
; refused: share a bucket, and its value is used
define void @hist_seen(ptr noalias noundef captures(none) %0, ptr noalias noundef writeonly captures(none) %1, ptr noalias noundef readonly captures(none) %2, i64 noundef %3) #0 {
  %5 = icmp sgt i64 %3, 0
  br i1 %5, label %7, label %6
6:
  ret void
7:
  %8 = phi i64 [ %16, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 %8
  %10 = load i8, ptr %9, align 1
  %11 = zext i8 %10 to i64
  %12 = getelementptr inbounds nuw i32, ptr %0, i64 %11
  %13 = load i32, ptr %12, align 4
  %14 = add i32 %13, 1
  store i32 %14, ptr %12, align 4
  %15 = getelementptr inbounds nuw i32, ptr %1, i64 %8
  store i32 %13, ptr %15, align 4
  %16 = add nuw nsw i64 %8, 1
  %17 = icmp eq i64 %16, %3
  br i1 %17, label %6, label %7
}

; void hist_weighted(u32 *R h, const u32 *R w, const u8 *R a, i64 n) { FOR h[a[i]] += w[i]; }
; refused: share a bucket, and its increment varies
define void @hist_weighted(ptr noalias noundef captures(none) %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef readonly captures(none) %2, i64 noundef %3) #0 {
  %5 = icmp sgt i64 %3, 0
  br i1 %5, label %7, label %6
6:
  ret void
7:
  %8 = phi i64 [ %17, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds nuw i32, ptr %1, i64 %8
  %10 = load i32, ptr %9, align 4
  %11 = getelementptr inbounds nuw i8, ptr %2, i64 %8
  %12 = load i8, ptr %11, align 1
  %13 = zext i8 %12 to i64
  %14 = getelementptr inbounds nuw i32, ptr %0, i64 %13
  %15 = load i32, ptr %14, align 4
  %16 = add i32 %15, %10
  store i32 %16, ptr %14, align 4
  %17 = add nuw nsw i64 %8, 1
  %18 = icmp eq i64 %17, %3
  br i1 %18, label %6, label %7
}

attributes #0 = { vscale_range(1,16) "target-features"="+sve2p1" }
