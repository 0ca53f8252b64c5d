// Part of driver.c: plays the callees and the other callers that the source met.

static size_t followed;
static bool asked[sizeof queries / sizeof *queries];
// How often other memory, and the callees' own, may have been written.
static uint64_t epochs[2];

static const char *const endings[] = {"a return", "a trap", "an exit", "unwinding"};

// Starts a line that the caller ends with what came instead.
static void print_expected(void) {
  const struct call *next = &events[followed];
  if (next->name) printf("  expected call %zu, to %s, got ", followed + 1, next->name);
  else printf("  expected %s, got ", endings[ENDING]);
}

static void stop_if_different(const char *format, const char *name, size_t number) {
  if (!differences) return;
  printf(format, name, number);
  finish(DIFFERENT, NULL);
}

static void make_visits(const struct visit *visits) {
  // A visit from a callee must not disturb the call that is under way.
  struct registers outer = before;
  uint64_t outer_sp = own_sp;
  for (const struct visit *it = visits; it->name; it++) {
    if (!it->layout) finish(UNTRIED, "the driver cannot lay out a call to another of its functions");
    uint64_t sp = ((uint64_t)__builtin_frame_address(0) - MARGIN - it->layout->stack_size) & -4096;
    call_function(it->function[side], NULL, it->layout, it->arguments, sp);
    epochs[0]++;
    uint8_t **got = take(it->result.values, it->layout->result, &after, sp, true);
    compare_sight(&it->result, got, true);
    compare_convention(it->layout);
    stop_if_different("  that is when the world calls %s\n", it->name, 0);
  }
  before = outer, own_sp = outer_sp;
}

static uint8_t **arguments_of(const struct call *call, struct registers *registers) {
  if (!call->layout) finish(UNTRIED, "the driver cannot lay out a call to one of its callees");
  check_interface(call->layout, registers);
  uint8_t **got = take(call->sight.values, call->layout->arguments, registers, registers->sp, true);
  for (const struct byval *it = call->layout->byvals; it->size; it++)
    *(uint64_t *)got[it->value] = registers->sp + it->offset;
  return got;
}

// Whatever a callee may change becomes junk.
static void clobber(const struct layout *layout, struct registers *registers) {
  struct registers spoiled;
  scramble(&spoiled, vscale_in(registers->streaming), junk(REGISTER_SEED, followed));
  size_t z_kept = layout->kept_z_bytes ? layout->kept_z_bytes : 256;
  for (int n = 0; n < 32; n++) {
    size_t kept = layout->kept_z >> n & 1 ? z_kept : 0;
    memcpy(registers->z[n] + kept, spoiled.z[n] + kept, 256 - kept);
    if (n < 30 && !(layout->kept_x >> n & 1)) registers->x[n] = spoiled.x[n];
    if (n < 16 && !(layout->kept_p >> n & 1)) memcpy(registers->p[n], spoiled.p[n], 32);
  }
  registers->nzcv = spoiled.nzcv;
  clobber_za(layout);
  for (uint64_t at = 0; at < layout->stack_size; at++)
    ((uint8_t *)registers->sp)[at] = (uint8_t)junk(REGISTER_SEED, at);
}

static void give_results(const struct call *call, uint8_t **got, const struct shift *shifts,
                         struct registers *registers) {
  clobber(call->layout, registers);
  for (const struct piece *it = call->layout->result; it->lanes; it++) {
    const struct value *value = &call->results[it->value];
    uint8_t *bytes = call->returned ? got[call->returned - 1 + it->value] : bytes_of(value);
    if (!call->returned && value->kind == POINTER && value->lanes == 1) {
      uint64_t address;
      memcpy(&address, value->bytes, 8);
      *(uint64_t *)bytes = counterpart(&call->sight, shifts, address);
    }
    put(it, bytes, value->lane_size, registers);
  }
  write_za();
}

static void start_unwinding(const struct call *thrower, struct registers *registers) {
  in_flight = thrower;
  registers->streaming = false;
  __arm_za_disable();
}

static void follow(const struct call *call, struct registers *registers) {
  uint8_t **got = arguments_of(call, registers);
  const struct shift *shifts = compare_sight(&call->sight, got, false);
  stop_if_different("  that is what %s sees in call %zu\n", call->name, ++followed);
  epochs[0] += call->touches[0], epochs[1] += call->touches[1];
  make_visits(call->visits);
  for (const struct stretch *it = call->writes; it->size; it++)
    memcpy((void *)counterpart(&call->sight, shifts, it->address),
           with_pointers_moved(it->bytes, it->size, 1, POINTER), it->size);
  for (const uint64_t *it = call->frees; *it; it++) release((uint64_t)real(*it));
  if (call->ending == EXITS) conclude(EXITS);
  if (call->ending == UNWINDS) start_unwinding(call, registers);
  else give_results(call, got, shifts, registers);
}

static bool is_question(const struct call *query, struct registers *registers) {
  is_quiet = true;
  compare_sight(&query->sight, arguments_of(query, registers), false);
  bool is_same = !differences;
  is_quiet = false, differences = 0;
  uint64_t epoch = query->touches[0] * epochs[0] + query->touches[1] * epochs[1];
  return is_same && (!HAS_DIGESTS || digest(&query->sight, epoch) == query->digest);
}

static void ask(const struct callee *callee, struct registers *registers) {
  const struct call *found = NULL, *like = NULL;
  for (const struct call *it = queries; it->name; it++) {
    if (it->stub != callee->stub) continue;
    like = it;
    if (is_question(it, registers)) found = it, asked[it - queries] = true;
  }
  if (found) {
    uint8_t **got = arguments_of(found, registers);
    return give_results(found, got, compare_sight(&found->sight, got, false), registers);
  }
  if (callee->role == UNRECORDED)
    finish(UNTRIED, "it asks a function that writes nothing for an answer that was not recorded");
  // With no call to go by, only the registers of a result are known to be free, and they stay.
  if (callee->role == SPECULATABLE) return like ? clobber(like->layout, registers) : (void)0;
  printf("  it calls %s with arguments or memory that no call of the source's has\n", callee->name);
  finish(DIFFERENT, NULL);
}

static void resume(struct registers *registers) {
  for (size_t at = followed; at--;)
    if (events[at].ending == UNWINDS && (uint64_t)real(events[at].exception) == registers->x[0])
      return start_unwinding(&events[at], registers);
  finish(DIFFERENT, "it resumes what is no exception");
}

static void play(uint64_t address, struct registers *registers) {
  const struct callee *callee = callees;
  while (callee->name && (uint64_t)callee->stub != address) callee++;
  const struct call *next = &events[followed];
  if (next->name && address == (next->stub ? (uint64_t)next->stub : (uint64_t)real(next->address)))
    return follow(next, registers);
  switch (callee->name ? callee->role : EVENT) {
  case FOREIGN: finish(UNTRIED, "it calls a function that it does not define, and that the source never calls");
  case QUERY: case SPECULATABLE: case UNRECORDED: return ask(callee, registers);
  case RESUME: return resume(registers);
  case ABORT:
    if (!next->name && ENDING == TRAPS) conclude(TRAPS);
    // fall through
  case EVENT:
    print_expected(), printf("a call to ");
    callee->name ? (void)printf("%s", callee->name) : print_place(address);
    printf("\n"), finish(DIFFERENT, NULL);
  default: {
    check_interface(&allocator_layout, registers);
    uint64_t block = allocate(callee, registers->x[0], registers->x[1]);
    clobber(&allocator_layout, registers);
    registers->x[0] = block;
  }
  }
}

// call.s comes here from each stub, with the address that was called in x16, and goes on at x17.
void answer(struct registers *registers) {
  // What the unwinder calls is a personality routine, whatever its name.
  if (in_flight) return (void)(registers->x[17] = (uint64_t)personality);
  if (registers->sp % 16) finish(DIFFERENT, "it makes a call while sp is no multiple of 16");
  protect(PROT_READ | PROT_WRITE);
  play(registers->x[16], registers);
  protect(guard.protection);
  registers->x[17] = in_flight ? (uint64_t)throw : registers->x[30];
}

static void compare_queries(void) {
  for (const struct call *it = queries; it->name; it++)
    if (it->is_needed && !asked[it - queries] && note_difference())
      printf("  it leaves out a call to %s, which might never return\n", it->name);
}
