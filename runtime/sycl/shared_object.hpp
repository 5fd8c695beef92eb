// The counted base of the state that copies of a SYCL object share.
#pragma once

#include <spoke/detail/shared_state.hpp>

#include <atomic>
#include <utility>

namespace spoke::detail {

class shared_object {
public:
  shared_object() = default;
  shared_object(const shared_object&) = delete;
  shared_object& operator=(const shared_object&) = delete;
  virtual ~shared_object() = default;

private:
  friend void retain(shared_object* object) noexcept;
  friend void release(shared_object* object) noexcept;

  std::atomic<std::size_t> references_{1};
};

template <class State, class... Arguments> shared_state make_state(Arguments&&... arguments) {
  return shared_state(new State(std::forward<Arguments>(arguments)...));
}

template <class State> State& state_as(const shared_state& state) { return static_cast<State&>(*state.get()); }

[[noreturn]] void fail_moved_from();

/// The state of an object of a public class, which the user may have moved from.
template <class State> State& live_state(const shared_state& state) {
  if (!state.get()) fail_moved_from();
  return state_as<State>(state);
}

} // namespace spoke::detail
