// What threads do together, in terms of the markers.
#include "frontend/ptx/library/library.hpp"
#include "spirv/ptx_messages.hpp"

namespace spoke::ptx {

extern "C" {

u32 ptx_match32(u32 own) {
  u32 alike = 0;
#pragma clang loop unroll(disable)
  for (u32 lane = 0; lane < 32; ++lane) alike |= u32{peek(0, lane) == own} << lane;
  return alike;
}

u32 ptx_match64(u64 own) {
  u32 alike = 0;
#pragma clang loop unroll(disable)
  for (u32 lane = 0; lane < 32; ++lane) alike |= u32{(peek(0, lane) | u64{peek(1, lane)} << 32) == own} << lane;
  return alike;
}

u32 ptx_reduce_lanes(u32 lanes, u32 operation, u32 is_signed) {
  enum : u32 { add, min, max, all_bits, any_bits };
  const u32 flip = is_signed != 0 && operation != add ? 1U << 31 : 0;
  u32 result = operation == min || operation == all_bits ? ~0U : 0;
#pragma clang loop unroll(disable)
  for (u32 lane = 0; lane < 32; ++lane) {
    const u32 x = peek(0, lane) ^ flip;
    const u32 joined = operation == add        ? result + x
                       : operation == min      ? smaller(result, x)
                       : operation == max      ? ~smaller(~result, ~x)
                       : operation == all_bits ? result & x
                       : operation == any_bits ? result | x
                                               : result ^ x;
    if ((lanes >> lane & 1) != 0) result = joined;
  }
  return result ^ flip;
}

/// The counter is never reset, since any one thread may have exited.
u32 ptx_count_votes(u32* counter, u32 vote) {
  const u32 before = *counter;
  barrier();
  if (vote != 0) atomic_add(counter, block_scope, relaxed, 1);
  barrier();
  return *counter - before;
}

/// A counter has the threads that have arrived in its low half, and above that how often it has been passed.
void ptx_counted_barrier(u32* counters, u32 number, u32 threads, u32 waits, u32 lane) {
  u32* const counter = counters + number;
  const u32 passes = atomic_load(counter, block_scope, relaxed) >> 16;
  meet(~0U, 0);
  // A warp counts for 32 threads, however many of them have exited.
  if (static_cast<u32>(__builtin_ctz(members())) == lane &&
      (atomic_add(counter, block_scope, acquire_release, 32) & 0xFFFF) + 32 == threads)
    atomic_add(counter, block_scope, acquire_release, 0x10000 - threads);
  while (waits != 0 && atomic_load(counter, block_scope, acquire) >> 16 == passes) step();
}

void ptx_lock(u32* lock) {
  while (atomic_swap(lock, device_scope, acquire, 0, 1) != 0) step();
}

void ptx_unlock(u32* lock) { atomic_store(lock, device_scope, release, 0); }

void ptx_print(MessageBuffer* buffer, u64 format, const u32* arguments, u32 count) {
  const u32 size = 2 + (count + 1) / 2;
  if (atomic_load(&buffer->lost, device_scope, relaxed) != 0) return;
  const u32 start = atomic_add(&buffer->used, device_scope, relaxed, size);
  if (start + size > MessageBuffer::capacity) {
    if (start <= MessageBuffer::capacity) buffer->words[start] = 0;
    return atomic_store(&buffer->lost, device_scope, relaxed, 1);
  }
  u64* const record = buffer->words + start;
  record[0] = size;
  record[1] = format;
  for (u32 i = 0; i < count; i += 2)
    record[2 + i / 2] = arguments[i] | (i + 1 < count ? u64{arguments[i + 1]} << 32 : 0);
}
}

} // namespace spoke::ptx
