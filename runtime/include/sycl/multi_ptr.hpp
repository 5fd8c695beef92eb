// sycl::multi_ptr: a pointer that names its address space. The compiler infers spaces, so it holds a plain pointer.
#pragma once

#include <cstddef>
#include <iterator>
#include <spoke/detail/device_builtin.hpp>
#include <spoke/detail/require.hpp>
#include <sycl/access.hpp>
#include <type_traits>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode, target AccessTarget, access::placeholder IsPlaceholder>
class accessor;
template <class DataT, int Dimensions> class local_accessor;

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = T;

template <class ElementType, access::address_space Space, access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr {
  template <bool Condition> using require = spoke::detail::require<Condition>;
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;
  static constexpr bool is_generic = Space == access::address_space::generic_space;

  /// Adding const and going to void are implicit; going from derived to base is not offered.
  template <class From>
  static constexpr bool converts_from =
      std::is_convertible_v<From*, ElementType*> &&
      (std::is_void_v<ElementType> || std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<ElementType>>);

  static constexpr bool holds(access::address_space space) { return is_generic || space == Space; }
  static constexpr access::address_space space_of(target where) {
    if (where == target::local) return access::address_space::local_space;
    if (where == target::constant_buffer) return access::address_space::constant_space;
    return access::address_space::global_space;
  }

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  // The names of the legacy interface.
  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}
  template <bool Legacy = is_legacy, require<Legacy> = 0> multi_ptr(pointer address) : address_(address) {}
  template <bool Legacy = is_legacy, require<!Legacy> = 0> explicit multi_ptr(pointer address) : address_(address) {}

  template <class From, access::decorated Decoration, require<converts_from<From>> = 0>
  multi_ptr(const multi_ptr<From, Space, Decoration>& other) : address_(other.get()) {}

  template <class From, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder,
            require<converts_from<std::remove_const_t<From>> && holds(space_of(Target))> = 0>
  multi_ptr(const accessor<From, Dimensions, Mode, Target, IsPlaceholder>& source) {
    if constexpr (Target == target::device && !is_legacy)
      address_ = source.template get_multi_ptr<access::decorated::no>().get();
    else
      address_ = const_cast<std::remove_const_t<From>*>(static_cast<const From*>(source.get_pointer()));
  }
  template <class From, int Dimensions, require<converts_from<From> && holds(access::address_space::local_space)> = 0>
  multi_ptr(const local_accessor<From, Dimensions>& source)
      : address_(source.template get_multi_ptr<access::decorated::no>().get()) {}

  template <access::address_space From, access::decorated Decoration,
            require<is_generic && From != Space && From != access::address_space::constant_space> = 0>
  multi_ptr& operator=(const multi_ptr<ElementType, From, Decoration>& other) {
    address_ = other.get();
    return *this;
  }

  /// From void to an element type, and from the generic space to a named one.
  template <class To, access::address_space ToSpace, access::decorated Decoration,
            require<(std::is_void_v<ElementType> && !std::is_void_v<To> && ToSpace == Space) ||
                    (is_generic && ToSpace != Space && std::is_same_v<const To, const ElementType>)> = 0>
  explicit operator multi_ptr<To, ToSpace, Decoration>() const {
    return multi_ptr<To, ToSpace, Decoration>(static_cast<To*>(address_));
  }
  operator pointer() const { return address_; }

  pointer get() const { return address_; }
  pointer get_raw() const { return address_; }
  pointer get_decorated() const { return address_; }
  pointer operator->() const { return address_; }
  reference operator*() const { return *address_; }
  reference operator[](difference_type index) const { return address_[index]; }

  /// A hint, which Spoke leaves to the device's caches.
  void prefetch(std::size_t) const {}

  friend multi_ptr& operator+=(multi_ptr& p, difference_type n) { return p = p + n; }
  friend multi_ptr& operator-=(multi_ptr& p, difference_type n) { return p = p - n; }
  friend multi_ptr& operator++(multi_ptr& p) { return p += 1; }
  friend multi_ptr& operator--(multi_ptr& p) { return p -= 1; }
  friend multi_ptr operator++(multi_ptr& p, int) { return (p += 1) - 1; }
  friend multi_ptr operator--(multi_ptr& p, int) { return (p -= 1) + 1; }
  friend multi_ptr operator+(const multi_ptr& p, difference_type n) { return multi_ptr(p.address_ + n); }
  friend multi_ptr operator+(difference_type n, const multi_ptr& p) { return p + n; }
  friend multi_ptr operator-(const multi_ptr& p, difference_type n) { return multi_ptr(p.address_ - n); }

// Every other comparison is the built-in one, through the conversion to a pointer.
#define SPOKE_COMPARE_WITH_NULL(op)                                                                                    \
  friend bool operator op(const multi_ptr& p, std::nullptr_t) { return int{p.address_ != nullptr} op 0; }              \
  friend bool operator op(std::nullptr_t, const multi_ptr& p) { return 0 op int{p.address_ != nullptr}; }
  SPOKE_COMPARE_WITH_NULL(==)
  SPOKE_COMPARE_WITH_NULL(!=)
  SPOKE_COMPARE_WITH_NULL(<)
  SPOKE_COMPARE_WITH_NULL(>)
  SPOKE_COMPARE_WITH_NULL(<=)
  SPOKE_COMPARE_WITH_NULL(>=)
#undef SPOKE_COMPARE_WITH_NULL

private:
  pointer address_ = nullptr;
};

template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, target::device, IsPlaceholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>, access::address_space::global_space,
                 access::decorated::no>;
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, target::constant_buffer, IsPlaceholder>)
    -> multi_ptr<const T, access::address_space::constant_space, access::decorated::no>;
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, target::local, IsPlaceholder>)
    -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;
template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

/// Null if the pointer is not in that space. The host has only one.
template <access::address_space Space, access::decorated DecorateAddress, class ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* pointer) {
  using space = access::address_space;
  if constexpr (Space != space::generic_space) {
    constexpr int number = Space == space::private_space ? 0 : Space == space::local_space ? 3 : 1;
    if (SPOKE_ON_DEVICE() && !SPOKE_BUILTIN(bool, "is_in_space", pointer, number)) return nullptr;
  }
  return multi_ptr<ElementType, Space, DecorateAddress>(pointer);
}

template <class ElementType, access::address_space Space, access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* pointer) {
  return address_space_cast<Space, DecorateAddress>(pointer);
}

#define SPOKE_POINTER_ALIASES(space)                                                                                   \
  template <class T, access::decorated IsDecorated = access::decorated::legacy>                                        \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, IsDecorated>;                                 \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                                  \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
SPOKE_POINTER_ALIASES(global)
SPOKE_POINTER_ALIASES(local)
SPOKE_POINTER_ALIASES(private)
SPOKE_POINTER_ALIASES(generic)
#undef SPOKE_POINTER_ALIASES

template <class T> using constant_ptr = multi_ptr<T, access::address_space::constant_space, access::decorated::legacy>;

} // namespace sycl
