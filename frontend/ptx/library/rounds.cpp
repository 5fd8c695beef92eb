// How the threads of a state machine decide who goes on. Each round has one barrier, between stamping and judging.
//
// A stamp is set by writing the round's number, so none is ever cleared. A stale one that happens to match only delays.
#include "frontend/ptx/library/library.hpp"

namespace spoke::ptx {
namespace {

u32 kind_of(u32 status) { return status % voted; }

/// The lanes of the thread's warp whose status has that bit. It reads eight at a time, and so past the last thread's.
u32 lanes_with(u32 bit, const u8* statuses, u32 thread, u32 threads) {
  const u32 first = thread & ~31U;
  u32 lanes = 0;
  for (u32 part = 0; part < 4; ++part) {
    const u64 eight = reinterpret_cast<const u64*>(statuses + first)[part] / bit & 0x0101'0101'0101'0101;
    lanes |= static_cast<u32>(eight * 0x0102'0408'1020'4080 >> 56) << 8 * part;
  }
  return threads - first < 32 ? lanes & ~(~0U << (threads - first)) : lanes;
}

static_assert(exited == 0 && at_barrier == 1 && at_meeting == 2 && at_step == 3);

/// Those of the lanes whose mask is the thread's own.
u32 with_same_mask(u32 lanes, const u32* masks, u32 thread) {
  u32 same = 0;
  for (; lanes != 0; lanes &= lanes - 1)
    if (masks[(thread & ~31U) + __builtin_ctz(lanes)] == masks[thread]) same |= lanes & -lanes;
  return same;
}

} // namespace

extern "C" {

void ptx_stamp(u8* stamps, u32 round, u32 status, u32 mask, u32 ran, u32 thread, u32 has_warps) {
  if (status != exited) stamps[someone_lives] = round;
  if (status != exited && status != at_barrier) stamps[someone_is_not_at_barrier] = round;
  if (has_warps == 0) return;
  if (ran != 0) stamps[someone_ran] = round;
  if (status != exited && (kind_of(status) != at_meeting || mask != ~0U))
    stamps[first_warp_stamp + thread / 32] = round;
}

u32 ptx_is_stamped(const u8* stamps, u32 stamp, u32 round) { return stamps[stamp] == static_cast<u8>(round); }

u32 ptx_may_go_on(const u8* stamps, const u8* statuses, const u32* masks, u32 round, u32 status, u32 mask, u32 thread,
                  u32 threads, u32 has_warps) {
  if (status == at_barrier) return 1 - ptx_is_stamped(stamps, someone_is_not_at_barrier, round);
  if (has_warps == 0 || kind_of(status) != at_meeting) return status == at_step;
  if (ptx_is_stamped(stamps, first_warp_stamp + thread / 32, round) == 0) return 1;
  // If nobody ran, a mask names lanes that will never come. GPUs often forgive that.
  if (ptx_is_stamped(stamps, someone_ran, round) == 0) return 1;
  if ((lanes_with(1, statuses, thread, threads) & mask) != 0) return 0;
  const u32 meeting = lanes_with(2, statuses, thread, threads) & mask;
  return with_same_mask(meeting, masks, thread) == meeting;
}

u32 ptx_members(const u8* statuses, u32 thread, u32 threads) {
  return lanes_with(2, statuses, thread, threads) & ~lanes_with(1, statuses, thread, threads);
}

u32 ptx_ballot(const u8* statuses, u32 thread, u32 threads) { return lanes_with(voted, statuses, thread, threads); }

/// At a step, the mask holds its number.
u32 ptx_active(const u8* statuses, const u32* masks, u32 thread, u32 threads) {
  if (statuses[thread] != at_step) return 0;
  return with_same_mask(lanes_with(1, statuses, thread, threads) & lanes_with(2, statuses, thread, threads), masks,
                        thread);
}
}

} // namespace spoke::ptx
