// Part of driver.c: holds calls and returns to SME's interfaces, and hands ZA and ZT0 over.
//
// The driver's own code never touches ZA, so that keeps its state from one side's call to the next.

struct tpidr2_block { uint8_t *buffer; uint64_t slices; };

// These are in sme.s.
bool za_is_on(void);
struct tpidr2_block *get_tpidr2(void);
void set_tpidr2(struct tpidr2_block *), enable_za(void), __arm_za_disable(void);
void load_za(const void *), store_za(void *), load_zt0(const void *), store_zt0(void *);

static size_t za_size(void) { return 256 * svls[side] * svls[side]; }

static enum za_state za_state(void) {
  return !has_sme || !za_is_on() ? OFF : get_tpidr2() ? DORMANT : ACTIVE;
}

static void fill_image(uint8_t *bytes, size_t size, uint64_t seed, size_t first) {
  for (size_t at = 0; at < size; at++) bytes[at] = (uint8_t)(junk(seed, (first + at) / 8) >> at % 8 * 8);
}

// From the processor to `za_image`, and back.
static void read_za(void) {
  if (za_state() == OFF) return;
  store_za(za_image.za);
  if (has_zt0) store_zt0(za_image.zt0);
}

static void write_za(void) {
  if (za_state() == OFF) return;
  load_za(za_image.za);
  if (has_zt0) load_zt0(za_image.zt0);
}

static struct za_image za_before;
static _Alignas(16) uint8_t save_buffer[sizeof za_image.za];
static _Alignas(16) struct tpidr2_block lazy_save;

// The caller's part. Arguments are then put in `za_image`.
static void prepare_za(void) {
  if (ZA_ON_ENTRY == OFF) return;
  enable_za();
  fill_image(za_image.zt0, sizeof za_image.zt0, ~REGISTER_SEED, 0);
  fill_image(za_image.za, za_size(), ~REGISTER_SEED, 512);
  za_before = za_image;
  lazy_save = (struct tpidr2_block){save_buffer, 16 * svls[side]};
  if (ZA_ON_ENTRY == DORMANT) set_tpidr2(&lazy_save);
}

static void note_za(bool is_wrong, const char *what) {
  if (is_wrong && note_difference()) printf("  %s\n", what);
}

// After `read_za`, once the function has returned.
static void compare_za(const struct layout *layout) {
  if (!has_sme) return;
  enum za_state state = za_state();
  bool is_kept = !memcmp(za_image.za, za_before.za, za_size());
  note_za(state == OFF && get_tpidr2(), "ZA is off, and TPIDR2_EL0 is still set");
  if (ZA_ON_ENTRY == DORMANT && state == OFF) {
    note_za(memcmp(save_buffer, za_before.za, za_size()), "the caller's lazy save of ZA was not committed");
  } else if (state != ZA_ON_ENTRY) {
    note_za(true, "ZA is not in the state that it was called with");
  } else if (state != OFF && layout->za != SHARED) {
    note_za(!is_kept, "the caller's ZA has changed");
    note_za(state == DORMANT && get_tpidr2() != &lazy_save, "TPIDR2_EL0 has changed");
    note_za(state == ACTIVE && memcmp(za_image.zt0, za_before.zt0, 64), "the caller's ZT0 has changed");
  }
}

// What a callee with this layout finds.
static void check_interface(const struct layout *layout, const struct registers *registers) {
  if (!has_sme || IS_MODE_FORCED) return;
  if (layout->mode != EITHER && (layout->mode == STREAMING) != registers->streaming)
    finish(DIFFERENT, registers->streaming ? "it calls a function that is not streaming in streaming mode"
                                           : "it calls a streaming function outside streaming mode");
  if (layout->za == SHARED && za_state() != ACTIVE)
    finish(DIFFERENT, "it calls a function that shares ZA while ZA is not active");
  if (layout->za == PRIVATE && za_state() == ACTIVE)
    finish(DIFFERENT, "it calls a function that does not share ZA while ZA is active");
  read_za();
}

// What it does to the state that it does not share. Results are then put in `za_image`.
static void clobber_za(const struct layout *layout) {
  enum za_state state = za_state();
  read_za();
  if (state == DORMANT || (layout->za == SHARED && !layout->shares_zt0))
    fill_image(za_image.zt0, sizeof za_image.zt0, REGISTER_SEED, 0);
  write_za();
  if (state == DORMANT && CALLEES_COMMIT) __arm_za_disable();
}
