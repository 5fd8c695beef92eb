// The operations that only a device has. The plugin gives them their meaning; on the host they are never reached.
#pragma once

#ifdef __SPOKE_PLUGIN__

extern "C" bool spoke_on_device() noexcept;
template <class Result, class... Operands> Result spoke_device_builtin(const char* name, Operands...) noexcept;

/// True in a kernel and false on the host. The branch not taken is removed before a kernel is checked.
#define SPOKE_ON_DEVICE() (::spoke_on_device())

#else

template <class Result, class... Operands> Result spoke_device_builtin(const char*, Operands...) noexcept {
  __builtin_trap();
}

#define SPOKE_ON_DEVICE() false

#endif

/// SPOKE_BUILTIN(Result, "name", operands...). The name must be a string literal at this very call.
/// Operands and results are bool, integers, _Float16, float, double or pointers; never classes or vectors.
///
///   size_t global_id, global_offset, local_id, group_id, global_size, local_size, group_count (unsigned dimension)
///                                    OpenCL's numbering: dimension 0 varies fastest
///   size_t launch_range (unsigned dimension)
///                                    the extent that was asked for, before it was rounded up to whole groups
///   void*  local_memory ()           the start of the launch's local memory; kernels see it as aligned for any type
///   void*  group_scratch (size_t bytes)
///                                    local memory for group algorithms: a constant number of bytes for each
///                                    work-item of the group and one more. All calls give the same address
///   void   barrier (execution scope, memory scope)
///   void   fence (scope, order)
///   T      atomic.load (T*, scope, order)
///   void   atomic.store (T*, scope, order, T)
///   T      atomic.{xchg,add,sub,and,or,xor,min,max,umin,umax,fadd,fsub,fmin,fmax} (T*, scope, order, T)
///   T      atomic.cmpxchg (T*, scope, order, T expected, T desired)
///                                    strong, integers only; all atomics return the old value
///   unsigned sub_group.{id,count,local_id,size,max_size} ()
///   bool   sub_group.{any,all} (bool)
///   T      sub_group.{broadcast,shuffle} (T, unsigned lane)
///   T      sub_group.{reduce,inclusive,exclusive}.{iadd,fadd,smin,umin,fmin,smax,umax,fmax} (T)
///                                    T has 32 or 64 bits in atomics and sub-group operations
///   R      ocl.NAME (...)            the scalar form of an OpenCL.std instruction, such as ocl.rsqrt or ocl.u_mul_hi
///   T      convert.{s,u,f}{s,u,f}.{rte,rtz,rtp,rtn} (From)
///                                    a rounded conversion, from signed, unsigned or float to one of them
///   bool   is_in_space (void*, int)  0 is private, 1 global and 3 local
///   launch_data* launch_data ()      see launch_data.hpp; only valid beside prints () or specialization ()
///   void   prints ()                 asks for room for messages
///   void*  specialization (id*, size_t size, size_t alignment)
///                                    the constant's value; null in an external function, which looks for its key:
///   size_t specialization_key (id*)
///   void   work_items.group_scope () makes the kernel hierarchical
///   void   work_items.begin (bool is_parallel_for), work_items.end ()
///                                    start and end a function that every work-item of such a kernel runs
///   void   work_items.own (void*, size_t)
///                                    keeps a variable of its group scope private
///   void   visit (size_t x, size_t y, size_t z)
///                                    comes once before a reduction over a range works on each element
///   size_t visit.element (unsigned dimension, size_t coordinate)
///                                    gives the coordinate back; all that the user's kernel sees must come from here
///   void   trap (const char* literal)
///                                    ends the work-item and reports an asynchronous error
///
/// Scopes and orders are ints, numbered as sycl::memory_scope (work_item 0, sub_group, work_group, device, system)
/// and sycl::memory_order (relaxed 0, acquire, release, acq_rel, seq_cst). If not constant, the strongest is used.
#define SPOKE_BUILTIN(Result, ...) (::spoke_device_builtin<Result>(__VA_ARGS__))
