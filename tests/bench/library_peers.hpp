// Boost.Compute, CLBlast and OpenBLAS, on memory of their own. Each call waits, and returns an element of its result.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

struct _cl_device_id;

class Peers {
public:
  explicit Peers(_cl_device_id* device);
  ~Peers();

  void load(const std::vector<std::uint32_t>& values);
  std::uint32_t reduce();
  /// The last sum.
  std::uint32_t scan();
  void unsort(std::size_t count);
  /// The middle key.
  std::uint32_t sort(std::size_t count);

  /// Those of CLBlast and OpenBLAS that are installed. Each gives the last element of the product.
  std::vector<std::pair<std::string, std::function<float()>>> products(const std::vector<float>& a,
                                                                       const std::vector<float>& b, std::size_t n);

private:
  struct State;
  std::unique_ptr<State> state_;
};
