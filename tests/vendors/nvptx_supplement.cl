// What NVIDIA's driver has and libclc lacks, so that kernels which use it link.

// libclc leaves these to the back end, which has no code for them.
#define native_exp exp
#define native_exp10 exp10
#define native_log log
#define native_log2 log2
#define native_log10 log10
#define native_powr powr

// The 64-bit atomics.
#define DEFINE(space, type, name, builtin)                                                                             \
  static type __attribute__((overloadable)) atom_##name(volatile space type* object, type value) {                     \
    return builtin(object, value, __ATOMIC_RELAXED);                                                                   \
  }

#define DEFINE_ALL(space, type)                                                                                        \
  DEFINE(space, type, add, __atomic_fetch_add)                                                                         \
  DEFINE(space, type, sub, __atomic_fetch_sub)                                                                         \
  DEFINE(space, type, xchg, __atomic_exchange_n)                                                                       \
  DEFINE(space, type, min, __atomic_fetch_min)                                                                         \
  DEFINE(space, type, max, __atomic_fetch_max)                                                                         \
  DEFINE(space, type, and, __atomic_fetch_and)                                                                         \
  DEFINE(space, type, or, __atomic_fetch_or)                                                                           \
  DEFINE(space, type, xor, __atomic_fetch_xor)                                                                         \
  static type __attribute__((overloadable)) atom_cmpxchg(volatile space type* object, type expected, type value) {     \
    return __sync_val_compare_and_swap(object, expected, value);                                                       \
  }

DEFINE_ALL(__global, long)
DEFINE_ALL(__global, ulong)
DEFINE_ALL(__local, long)
DEFINE_ALL(__local, ulong)
#undef DEFINE_ALL
#undef DEFINE
