// The modifiers that order and cache memory accesses.
#pragma once

#include "frontend/ptx/context.hpp"

namespace spoke::ptx {

/// NotAtomic if there is no such modifier.
inline llvm::AtomicOrdering take_order(Context& c) {
  using enum llvm::AtomicOrdering;
  constexpr std::array orders{NotAtomic, Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent};
  return orders[1 + c.take_any({"relaxed", "acquire", "release", "acq_rel", "sc"})];
}

inline llvm::SyncScope::ID take_scope(Context& c) {
  using enum lower::Scope;
  constexpr std::array scopes{device, work_group, device, device, system};
  return lower::sync_scope_for(c.b.getContext(), scopes[1 + c.take_any({"cta", "gpu", "gl", "sys"})]);
}

/// Hints change no result. One of them brings an operand, which is at `policy`.
inline void take_cache_hints(Context& c, std::size_t policy) {
  if (c.take("L2::cache_hint")) c.read(policy, b64);
  c.take_all("L1::");
  c.take_all("L2::");
}

} // namespace spoke::ptx
