// Memory orders, memory scopes and fences.
#pragma once

#include <spoke/detail/device_builtin.hpp>

namespace sycl {

// The device builtins rely on the values of both enumerations.
enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order == memory_order::relaxed) return;
  if (SPOKE_ON_DEVICE())
    SPOKE_BUILTIN(void, "fence", static_cast<int>(scope), static_cast<int>(order));
  else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

} // namespace sycl
