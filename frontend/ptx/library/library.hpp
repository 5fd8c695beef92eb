// What the parts of the device library share. It is compiled to bitcode, and the translator calls it by name.
#pragma once

#include "frontend/ptx/library/modes.hpp"

#include <cstdint>

/// Declares one of the lowering's builtins or of the translator's markers.
#define BUILTIN(name) asm("builtin " name)

namespace spoke::ptx {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// As spoke/detail/device_builtin.hpp numbers them.
inline constexpr int block_scope = 2, device_scope = 3, relaxed = 0, acquire = 1, release = 2, acquire_release = 3;

void barrier() BUILTIN("ptx.barrier");
void step() BUILTIN("ptx.step");
void meet(u32 mask, u32 vote) BUILTIN("ptx.meet");
u32 peek(u32 word, u32 lane) BUILTIN("ptx.peek");
u32 members() BUILTIN("ptx.members");
u32 atomic_load(u32* word, int scope, int order) BUILTIN("atomic.load");
void atomic_store(u32* word, int scope, int order, u32 value) BUILTIN("atomic.store");
u32 atomic_add(u32* word, int scope, int order, u32 addend) BUILTIN("atomic.add");
u32 atomic_swap(u32* word, int scope, int order, u32 expected, u32 desired) BUILTIN("atomic.cmpxchg");

template <class T> T smaller(T a, T b) { return a < b ? a : b; }

} // namespace spoke::ptx
