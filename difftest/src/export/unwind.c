// Part of driver.c: throws an exception through the programs' frames, with libgcc's unwinder.
//
// The C++ run-time library is a set of stubs like any other, so the driver has its own personality
// routine. It reads the table that llc writes for each function that has landing pads.
#include <unwind.h>

// The call that threw the exception which is in flight, if one is.
static const struct call *in_flight;

static uint64_t leb128(const uint8_t **at, bool is_signed) {
  uint64_t value = 0, shift = 0, byte;
  do byte = *(*at)++, value |= (byte & 0x7f) << shift, shift += 7;
  while (byte & 0x80);
  return is_signed && byte & 0x40 ? value | -(UINT64_C(1) << shift) : value;
}

// The parts of a DW_EH_PE_* encoding.
enum { ULEB128 = 1, DATA4 = 3, SIGNED = 8, PC_RELATIVE = 0x10, INDIRECT = 0x80, OMITTED = 0xff };

static size_t encoded_size(int encoding) { return (encoding & 7) == DATA4 ? 4 : 8; }

static uint64_t encoded(const uint8_t **at, int encoding) {
  if ((encoding & 7) == ULEB128) return leb128(at, encoding & SIGNED);
  uint64_t place = (uint64_t)*at, value = 0;
  memcpy(&value, *at, encoded_size(encoding));
  *at += encoded_size(encoding);
  if (encoded_size(encoding) == 4 && encoding & SIGNED) value = (uint64_t)(int32_t)value;
  if (value && encoding & PC_RELATIVE) value += place;
  return value && encoding & INDIRECT ? *(uint64_t *)value : value;
}

// The number of the first clause that catches the exception, or 0 for a cleanup, or -1 for neither.
static int64_t selector(const uint8_t *action, const uint8_t *types, int encoding) {
  for (int64_t found = -1;;) {
    int64_t clause = (int64_t)leb128(&action, true);
    if (clause < 0) finish(UNTRIED, "it unwinds to a filter");
    if (clause == 0) found = 0;
    if (clause > 0) {
      const uint8_t *entry = types - clause * encoded_size(encoding);
      uint64_t type = encoded(&entry, encoding);
      if (!type || type == (uint64_t)in_flight->type_info[side]) return clause;
    }
    const uint8_t *after_offset = action;
    int64_t next = (int64_t)leb128(&after_offset, true);
    if (!next) return found;
    action += next;
  }
}

static _Unwind_Reason_Code personality(int version, _Unwind_Action actions, uint64_t class,
                                       struct _Unwind_Exception *exception,
                                       struct _Unwind_Context *context) {
  const uint8_t *at = _Unwind_GetLanguageSpecificData(context), *types = NULL;
  if (!at) return _URC_CONTINUE_UNWIND;
  uint64_t function = _Unwind_GetRegionStart(context), call = _Unwind_GetIP(context) - 1 - function;
  int pads_encoding = *at++;
  uint64_t pads = pads_encoding == OMITTED ? function : encoded(&at, pads_encoding);
  int type_encoding = *at++;
  if (type_encoding != OMITTED) {
    uint64_t offset = leb128(&at, false);
    types = at + offset;
  }
  int encoding = *at++;
  uint64_t size = leb128(&at, false);
  for (const uint8_t *end = at + size; at < end;) {
    uint64_t start = encoded(&at, encoding), length = encoded(&at, encoding);
    uint64_t pad = encoded(&at, encoding), action = leb128(&at, false);
    if (call - start >= length || !pad) continue;
    int64_t chosen = action ? selector(end + action - 1, types, type_encoding) : 0;
    if (chosen < 0) break;
    _Unwind_SetGR(context, 0, (uint64_t)real(in_flight->exception));
    _Unwind_SetGR(context, 1, (uint64_t)chosen);
    _Unwind_SetIP(context, pads + pad);
    in_flight = NULL;
    return _URC_INSTALL_CONTEXT;
  }
  return _URC_CONTINUE_UNWIND;
}

// call.s has no unwinding tables, so the stack ends there.
static _Unwind_Reason_Code stop_at_end(int version, _Unwind_Action actions, uint64_t class,
                                       struct _Unwind_Exception *exception,
                                       struct _Unwind_Context *context, void *unused) {
  if (actions & _UA_END_OF_STACK) conclude(UNWINDS);
  return _URC_NO_REASON;
}

// It is entered in a callee's place, with the program's own return address.
static void throw(void) {
  static struct _Unwind_Exception exception;
  _Unwind_ForcedUnwind(&exception, stop_at_end, NULL);
  finish(UNTRIED, "its frames cannot be unwound");
}
