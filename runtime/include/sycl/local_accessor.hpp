// A local accessor: memory that the work-items of one work-group share.
#pragma once

#include <sycl/accessor.hpp>

namespace spoke::detail::accessors {

template <class T, int Dimensions, bool Atomic>
class local_accessor_base : public accessor_base<T, Dimensions, local_window<rank_of<Dimensions>>, Atomic> {
  static constexpr int rank = rank_of<Dimensions>;
  using base = typename local_accessor_base::accessor_base;

public:
  local_accessor_base() = default;
  template <int D = Dimensions, require<D == 0> = 0>
  local_accessor_base(sycl::handler& group, const sycl::property_list& = {}) : base(window(1, group)) {}
  template <int D = Dimensions, require<D != 0> = 0>
  local_accessor_base(sycl::range<rank> extent, sycl::handler& group, const sycl::property_list& = {})
      : base(window(extent, group)) {}

  sycl::local_ptr<T> get_pointer() const noexcept { return this->first(); }

protected:
  explicit local_accessor_base(const local_window<rank>& shared) : base(shared) {}

private:
  static local_window<rank> window(const sycl::range<rank>& extent, sycl::handler& group) {
    return {extent, request_local_memory(group, to_extents3(extent, 1), sizeof(T), alignof(T))};
  }
};

} // namespace spoke::detail::accessors

namespace sycl {

template <class DataT, int Dimensions = 1>
class local_accessor : public spoke::detail::accessors::local_accessor_base<DataT, Dimensions, false> {
  using base = spoke::detail::accessors::local_accessor_base<DataT, Dimensions, false>;

public:
  using value_type = DataT;
  template <access::decorated IsDecorated> using accessor_ptr = local_ptr<value_type, IsDecorated>;

  using base::base;
  local_accessor() = default;
  template <class T, spoke::detail::require<std::is_same_v<const T, DataT>> = 0>
  local_accessor(const local_accessor<T, Dimensions>& other) : base(spoke::detail::internals::state(other)) {}

  SPOKE_ASSIGNS_TO_ELEMENT(local_accessor)

  void swap(local_accessor& other) noexcept { std::swap(this->state_, other.state_); }
  template <access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }
};

/// The deprecated spelling.
template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public spoke::detail::accessors::local_accessor_base<DataT, Dimensions, AccessMode == access_mode::atomic> {
  using base = spoke::detail::accessors::local_accessor_base<DataT, Dimensions, AccessMode == access_mode::atomic>;

public:
  using value_type = DataT;
  using base::base;

  SPOKE_ASSIGNS_TO_ELEMENT(accessor)
};

} // namespace sycl

template <class T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>> : spoke::detail::identity_hash {};
