// Common reference semantics: copies of a SYCL object share one counted state inside the runtime.
#pragma once

#include <spoke/detail/export.hpp>

#include <cstddef>
#include <functional>

namespace spoke::detail {

class shared_object;

SPOKE_API void retain(shared_object* object) noexcept;
SPOKE_API void release(shared_object* object) noexcept;

/// One reference, or none. Unlike std::shared_ptr, it costs a user's build no template instantiation.
class shared_state {
public:
  shared_state() = default;
  explicit shared_state(shared_object* adopted) noexcept : object_(adopted) {}
  shared_state(const shared_state& other) noexcept : object_(other.object_) {
    if (object_) retain(object_);
  }
  shared_state(shared_state&& other) noexcept : object_(other.object_) { other.object_ = nullptr; }
  shared_state& operator=(shared_state other) noexcept {
    shared_object* const old = object_;
    object_ = other.object_;
    other.object_ = old;
    return *this;
  }
  ~shared_state() {
    if (object_) release(object_);
  }

  shared_object* get() const noexcept { return object_; }

private:
  shared_object* object_ = nullptr;
};

/// The one friend of the public classes, through which Spoke's own code reaches their private parts.
struct internals {
  template <class Object> static auto& state(Object& object) noexcept { return object.state_; }
  template <class Object> static std::size_t identity(const Object& object) noexcept { return object.identity(); }
  template <class Object, class... Arguments> static Object make(Arguments&&... arguments) {
    return Object(internals{}, static_cast<Arguments&&>(arguments)...);
  }
};

inline std::size_t identity_number(std::size_t serial) noexcept { return serial; }
inline std::size_t identity_number(const void* state) noexcept { return reinterpret_cast<std::size_t>(state); }

struct identity_hash {
  template <class Object> std::size_t operator()(const Object& object) const noexcept {
    return internals::identity(object);
  }
};

/// Refers to a function object that outlives the call it is passed to.
template <class Result, class Argument> class callback {
public:
  template <class Function>
  callback(internals, Function& function) noexcept
      : function_(&function),
        call_([](void* f, Argument argument) { return static_cast<Result>((*static_cast<Function*>(f))(argument)); }) {}

  Result operator()(Argument argument) const { return call_(function_, argument); }

private:
  void* function_;
  Result (*call_)(void*, Argument);
};

} // namespace spoke::detail

/// Makes a class's copies compare equal. The expression gives a pointer or number that only copies share.
#define SPOKE_IDENTIFIED_BY(Class, expression)                                                                         \
  friend struct ::spoke::detail::internals;                                                                            \
  friend bool operator==(const Class& a, const Class& b) noexcept { return a.identity() == b.identity(); }             \
  friend bool operator!=(const Class& a, const Class& b) noexcept { return a.identity() != b.identity(); }             \
  std::size_t identity() const noexcept { return ::spoke::detail::identity_number(expression); }
