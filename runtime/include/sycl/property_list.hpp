// Properties, which adjust how a queue, buffer, accessor or reduction is made, and the list that carries them.
#pragma once

#include <sycl/exception.hpp>

#include <mutex>
#include <type_traits>

namespace spoke::detail {

enum property_bit : unsigned {
  in_order_bit = 1U << 0,
  enable_profiling_bit = 1U << 1,
  use_host_ptr_bit = 1U << 2,
  use_mutex_bit = 1U << 3,
  context_bound_bit = 1U << 4,
  no_init_bit = 1U << 5,
  initialize_to_identity_bit = 1U << 6,
};

/// The kinds of object that take properties.
enum class property_owner { none, queue, buffer, accessor, reduction };

template <class Object> inline constexpr property_owner property_owner_of = property_owner::none;

struct property_values {
  unsigned present = 0;
  std::mutex* mutex = nullptr;
  shared_state context;
};

struct any_property {};

template <property_bit Bit, property_owner Owner> struct property : any_property {
  static constexpr property_bit bit = Bit;
  static constexpr property_owner owner = Owner;

  /// A property with a value hides these two.
  void save(property_values&) const noexcept {}
  template <class Self> static Self load(const property_values&) { return Self(); }
};

template <class Property, class Object, class = void> inline constexpr bool is_property_for = false;
template <class Property, class Object>
inline constexpr bool is_property_for<Property, Object, std::enable_if_t<std::is_base_of_v<any_property, Property>>> =
    Property::owner == property_owner_of<Object>;

} // namespace spoke::detail

namespace sycl {

template <class Property> struct is_property : std::is_base_of<spoke::detail::any_property, Property> {};
template <class Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class Object>
struct is_property_of : std::bool_constant<spoke::detail::is_property_for<Property, Object>> {};
template <class Property, class Object>
inline constexpr bool is_property_of_v = is_property_of<Property, Object>::value;

class property_list {
public:
  property_list() = default;

  template <class... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) {
    state_.present = (0U | ... | Properties::bit);
    (properties.save(state_), ...);
  }

  template <class Property> bool has_property() const noexcept { return (state_.present & Property::bit) != 0; }

  template <class Property> Property get_property() const {
    if (!has_property<Property>())
      spoke::detail::fail(errc::invalid, "get_property: the object was not made with this property. Ask has_property "
                                         "first.");
    return Property::template load<Property>(state_);
  }

private:
  friend struct spoke::detail::internals;
  spoke::detail::property_values state_;
};

namespace property {

struct no_init : spoke::detail::property<spoke::detail::no_init_bit, spoke::detail::property_owner::accessor> {};

namespace queue {

struct in_order : spoke::detail::property<spoke::detail::in_order_bit, spoke::detail::property_owner::queue> {};

struct enable_profiling
    : spoke::detail::property<spoke::detail::enable_profiling_bit, spoke::detail::property_owner::queue> {};

} // namespace queue

namespace reduction {

struct initialize_to_identity
    : spoke::detail::property<spoke::detail::initialize_to_identity_bit, spoke::detail::property_owner::reduction> {};

} // namespace reduction

} // namespace property

inline constexpr property::no_init no_init{};
/// Its name in the provisional specification.
inline constexpr property::no_init noinit{};

} // namespace sycl

/// The property interface of a class. The expression gives the list that it was made with.
#define SPOKE_PROPERTIES_FROM(list)                                                                                    \
  template <class Property> bool has_property() const noexcept { return (list).template has_property<Property>(); }    \
  template <class Property> Property get_property() const { return (list).template get_property<Property>(); }
