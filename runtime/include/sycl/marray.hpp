// sycl::marray: an array of numbers with element-wise operators, laid out like std::array.
#pragma once

#include <spoke/detail/elementwise_operators.hpp>

namespace sycl {

template <class DataT, std::size_t NumElements>
class marray : public spoke::detail::elementwise::operators<marray<DataT, NumElements>> {
public:
  struct spoke_shape {
    static constexpr bool is_array = true;
    static constexpr std::size_t count = NumElements;
    using element = DataT;
    using value = marray;
    template <class Other> using with = marray<Other, NumElements>;
    using mask = with<bool>;
    static constexpr bool truth = true;
  };

  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  constexpr marray() : elements_{} {}
  constexpr explicit marray(const DataT& value) : marray(spoke::detail::generate<marray>([&](int) { return value; })) {}

  /// From scalars and arrays whose elements add up to NumElements.
  template <class First, class... Rest,
            spoke::detail::require<(sizeof...(Rest) > 0) &&
                                   (spoke::detail::elements_given<First, DataT>() + ... +
                                    spoke::detail::elements_given<Rest, DataT>()) == long{NumElements}> = 0>
  constexpr marray(const First& first, const Rest&... rest) : elements_{} {
    spoke::detail::concatenate(elements_, first, rest...);
  }
  template <class Function, int... I>
  constexpr marray(spoke::detail::generate_tag, const Function& function, std::integer_sequence<int, I...>)
      : elements_{static_cast<DataT>(function(I))...} {}

  constexpr marray& operator=(const DataT& value) { return *this = marray(value); }

  constexpr operator spoke::detail::sole_element_t<DataT, NumElements>() const {
    if constexpr (NumElements == 1)
      return elements_[0];
    else
      return {};
  }

  static constexpr std::size_t size() noexcept { return NumElements; }
  constexpr reference operator[](std::size_t index) { return elements_[index]; }
  constexpr const_reference operator[](std::size_t index) const { return elements_[index]; }
  constexpr iterator begin() { return elements_; }
  constexpr const_iterator begin() const { return elements_; }
  constexpr iterator end() { return elements_ + NumElements; }
  constexpr const_iterator end() const { return elements_ + NumElements; }

private:
  DataT elements_[NumElements];
};

template <class T, class... Rest,
          spoke::detail::require<!spoke::detail::has_elements<T> && (std::is_same_v<T, Rest> && ...)> = 0>
marray(T, Rest...) -> marray<T, sizeof...(Rest) + 1>;

} // namespace sycl
