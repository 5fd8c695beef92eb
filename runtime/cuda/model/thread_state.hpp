// A thread's own objects that are still there for the program's static destructors, which make CUDA calls.
#pragma once

#include <pthread.h>

namespace spoke::cuda {

/// Unlike a thread_local object, it is not destroyed when the main thread calls exit().
template <class State> State& thread_state() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* state) { delete static_cast<State*>(state); });
    return made;
  }();
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new State);
  return *static_cast<State*>(pthread_getspecific(key));
}

} // namespace spoke::cuda
