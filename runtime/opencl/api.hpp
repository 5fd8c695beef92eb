// OpenCL's headers and the checking of its calls. Only this folder's .cpp files include it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "runtime/opencl/driver_turn.hpp"
#include "runtime/opencl/error.hpp"
#include "runtime/opencl/handles.hpp"

#include <string>
#include <vector>

namespace spoke::opencl {

/// "CL_OUT_OF_RESOURCES (-5)".
std::string describe_status(cl_int status);

[[noreturn]] void throw_failure(cl_int status, const char* call);

inline void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) [[unlikely]]
    throw_failure(status, call);
}

/// `ask(bytes, destination, bytes_needed)` is a clGet...Info call. The list is empty if the driver has no answer.
template <class Item, class Ask> std::vector<Item> query_list(Ask ask) {
  std::size_t bytes = 0;
  if (ask(0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<Item> items(bytes / sizeof(Item));
  if (items.empty() || ask(items.size() * sizeof(Item), items.data(), nullptr) != CL_SUCCESS) return {};
  return items;
}

/// Without the blanks that some drivers pad it with.
template <class Ask> std::string query_text(Ask ask) {
  std::vector<char> characters = query_list<char>(ask);
  characters.push_back('\0');
  const std::string text = characters.data();
  const std::size_t first = text.find_first_not_of(" \n");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \n") - first + 1);
}

} // namespace spoke::opencl
