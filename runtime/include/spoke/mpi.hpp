// Several devices through MPI. Data is staged in host memory, so any MPI will do. See docs/mpi.md.
#pragma once

#include <spoke/library/routine.hpp>

// Only the C interface is used, and the old C++ one would need another library.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX
#endif
#include <mpi.h>

#include <cstdio>
#include <exception>

namespace spoke::mpi {

inline int rank(MPI_Comm group = MPI_COMM_WORLD) {
  int number = 0;
  MPI_Comm_rank(group, &number);
  return number;
}

inline int size(MPI_Comm group = MPI_COMM_WORLD) {
  int count = 0;
  MPI_Comm_size(group, &count);
  return count;
}

} // namespace spoke::mpi

namespace spoke::library {

struct pack_halo;

[[noreturn]] inline void end_job(const std::string& why, int status) {
  std::fflush(nullptr);
  std::fprintf(stderr, "rank %d of %d failed: %s\n", mpi::rank(), mpi::size(), why.c_str());
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

[[noreturn]] inline void end_job_for_exception() {
  try {
    if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
    end_job("std::terminate was called", 1);
  } catch (const std::exception& error) {
    end_job(error.what(), 1);
  } catch (...) {
    end_job("an exception of unknown type", 1);
  }
}

/// A group may have been told to return its errors.
inline void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw sycl::exception(sycl::errc::runtime, std::string("MPI: ") + text.data());
}

template <class T> MPI_Datatype mpi_type() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "all_reduce takes numbers of 32 or 64 bits");
  if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? MPI_FLOAT : MPI_DOUBLE;
  else if constexpr (std::is_signed_v<T>)
    return sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
  else
    return sizeof(T) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
}

inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace spoke::library

namespace spoke::mpi {

/// Starts MPI, calls `body`, and ends MPI. If the body throws, or returns a status other than 0, on any rank, the whole
/// job ends with that rank's message. So it does on an asynchronous error that has no handler.
template <class Body> int run(int& argc, char**& argv, Body body) {
  // The runtime has threads, but they never call MPI.
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  // An exception is left uncaught, so that no destructor gets to wait for another rank first.
  const std::terminate_handler earlier = std::set_terminate(library::end_job_for_exception);
  [&]() noexcept {
    if constexpr (std::is_void_v<decltype(body())>)
      body();
    else if (const int status = body(); status != 0)
      library::end_job("it returned " + std::to_string(status), status);
  }();
  std::set_terminate(earlier);
  MPI_Finalize();
  return 0;
}

/// Deals the devices that are like the default one, in turn, to the ranks on each machine. All ranks must call it.
inline sycl::device device_for_rank(MPI_Comm group = MPI_COMM_WORLD) {
  MPI_Comm machine = MPI_COMM_NULL;
  library::check_mpi(MPI_Comm_split_type(group, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  const int turn = rank(machine);
  MPI_Comm_free(&machine);
  const sycl::device best;
  // An index names one device.
  const char* chosen = std::getenv("SPOKE_DEVICE");
  if (chosen != nullptr && *chosen != '\0' && std::strspn(chosen, "0123456789") == std::strlen(chosen)) return best;
  std::vector<sycl::device> alike;
  for (const sycl::device& device : best.get_platform().get_devices())
    if (device.get_info<sycl::info::device::name>() == best.get_info<sycl::info::device::name>())
      alike.push_back(device);
  return alike[turn % alike.size()];
}

/// `rows` stretches of `length` elements, `pitch` apart, from the element `first` of a field.
struct region {
  std::size_t first, length, rows = 1, pitch = 0;
};

/// One direction of an exchange, as in MPI_Sendrecv. All ranks list theirs in the same order. MPI_PROC_NULL is nobody.
struct shift {
  region send;
  int to;
  region receive;
  int from;
};

/// Call start(), submit the work that needs no halo, and call finish(): the messages travel while that work runs.
/// All ranks make their exchanges in the same order.
template <class T> class halo_exchange {
public:
  halo_exchange(sycl::queue queue, const std::vector<shift>& shifts, MPI_Comm group = MPI_COMM_WORLD)
      : queue_(std::move(queue)) {
    const library::checks check("mpi::halo_exchange");
    for (const shift& one : shifts) {
      sends_.push_back(transfer_for(check, "send", one.send, "to", one.to, group));
      receives_.push_back(transfer_for(check, "receive", one.receive, "from", one.from, group));
    }
    // Its messages cannot be mistaken for the program's.
    library::check_mpi(MPI_Comm_dup(group, &group_));
  }
  halo_exchange(const halo_exchange&) = delete;
  halo_exchange& operator=(const halo_exchange&) = delete;
  ~halo_exchange() {
    last_.wait();
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended == 0 && std::uncaught_exceptions() == 0) MPI_Comm_free(&group_);
  }

  /// Copies the regions to send from the device, without waiting. Returns when they may be written again.
  sycl::event start(T* field, const events& after = {}) {
    const library::checks check("mpi::halo_exchange::start");
    if (is_started_) check.fail("the last exchange has not been finished");
    for (const auto* list : {&sends_, &receives_})
      for (const transfer& one : *list)
        check.array("field", field,
                    one.staged.empty() ? 0
                                       : one.where.first + (one.where.rows - 1) * one.where.pitch + one.where.length);
    field_ = field;
    is_started_ = true;
    last_ = queue_.submit([&](sycl::handler& group) {
      group.depends_on(after);
      group.depends_on(last_);
    });
    for (transfer& one : sends_) {
      if (one.staged.empty()) continue;
      if (one.packed) pack(one, true);
      last_ = queue_.copy(one.packed ? one.packed.get() : field + one.where.first, one.staged.data(), one.staged.size(),
                          last_);
    }
    return last_;
  }

  /// Waits for the neighbours. Returns when the regions that are received have been written on the device.
  sycl::event finish() {
    if (!std::exchange(is_started_, false))
      library::checks("mpi::halo_exchange::finish").fail("no exchange has been started");
    last_.wait_and_throw();
    const double began = library::seconds_now();
    const std::size_t count = sends_.size();
    std::vector<MPI_Request> requests(2 * count);
    std::vector<MPI_Status> outcomes(2 * count);
    for (std::size_t i = 0; i < count; ++i) {
      transfer &in = receives_[i], &out = sends_[i];
      library::check_mpi(
          MPI_Irecv(in.staged.data(), in.bytes(), MPI_BYTE, in.peer, static_cast<int>(i), group_, &requests[i]));
      library::check_mpi(MPI_Isend(out.staged.data(), out.bytes(), MPI_BYTE, out.peer, static_cast<int>(i), group_,
                                   &requests[count + i]));
    }
    library::check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), outcomes.data()));
    seconds_ += library::seconds_now() - began;
    for (std::size_t i = 0; i < count; ++i) {
      transfer& one = receives_[i];
      if (one.staged.empty()) continue;
      int bytes = 0;
      MPI_Get_count(&outcomes[i], MPI_BYTE, &bytes);
      if (bytes != one.bytes())
        library::checks("mpi::halo_exchange::finish")
            .fail("receive has " + std::to_string(one.bytes()) + " bytes, but rank " + std::to_string(one.peer) +
                  " sent " + std::to_string(bytes));
      last_ = queue_.copy(one.staged.data(), one.packed ? one.packed.get() : field_ + one.where.first,
                          one.staged.size(), last_);
      if (one.packed) pack(one, false);
    }
    return last_;
  }

  /// Spent in MPI so far, which includes waiting for slower neighbours.
  double seconds_in_mpi() const { return seconds_; }

private:
  struct transfer {
    int bytes() const { return static_cast<int>(staged.size() * sizeof(T)); }

    region where;
    int peer;
    std::vector<T> staged;
    /// On the device, for a region with gaps.
    std::shared_ptr<T> packed;
  };

  transfer transfer_for(const library::checks& check, const char* name, const region& where, const char* role, int peer,
                        MPI_Comm group) {
    if (peer == MPI_PROC_NULL) return {where, peer, {}, nullptr};
    if (peer < 0 || peer >= size(group))
      check.fail(std::string(role) + " is " + std::to_string(peer) + ", but there are " + std::to_string(size(group)) +
                 " ranks");
    const std::size_t count = check.product(name, where.rows, "its length", where.length);
    check.size(name, where.first);
    check.product(name, where.rows, "its pitch", where.pitch);
    if (count > INT_MAX / sizeof(T)) check.fail(std::string(name) + " is past the limit of 2 GiB");
    if (where.rows > 1 && where.pitch < where.length)
      check.fail(std::string("the pitch of ") + name + " is less than its length");
    transfer made{where, peer, std::vector<T>(count), nullptr};
    if (count == 0 || where.rows == 1 || where.pitch == where.length) return made;
    made.packed.reset(sycl::malloc_device<T>(count, queue_),
                      [queue = queue_](T* pointer) { sycl::free(pointer, queue); });
    if (!made.packed)
      throw sycl::exception(sycl::errc::memory_allocation,
                            "spoke::mpi::halo_exchange: there is no device memory for a halo");
    return made;
  }

  void pack(const transfer& one, bool gathers) {
    T *start = field_ + one.where.first, *packed = one.packed.get();
    const std::size_t length = one.where.length, pitch = one.where.pitch;
    last_ = queue_.parallel_for<library::pack_halo>(sycl::range<2>(one.where.rows, length), last_, [=](sycl::id<2> at) {
      T &spread = start[at[0] * pitch + at[1]], &dense = packed[at[0] * length + at[1]];
      gathers ? dense = spread : spread = dense;
    });
  }

  sycl::queue queue_;
  MPI_Comm group_ = MPI_COMM_NULL;
  std::vector<transfer> sends_, receives_;
  T* field_ = nullptr;
  bool is_started_ = false;
  sycl::event last_;
  double seconds_ = 0;
};

/// Combines device memory over all ranks, in place. Making it starts the copy to the host, and work that is submitted
/// before finish() runs while the ranks talk.
template <class T> class pending_all_reduce {
public:
  pending_all_reduce(sycl::queue queue, T* data, std::size_t n, MPI_Op operation = MPI_SUM,
                     MPI_Comm group = MPI_COMM_WORLD, const events& after = {})
      : queue_(std::move(queue)), data_(data), operation_(operation), group_(group) {
    const library::checks check("mpi::all_reduce");
    check.array("data", data, n);
    if (n > INT_MAX) check.fail("n is " + std::to_string(n) + ", and the limit is 2^31 - 1");
    staged_ = std::make_shared<std::vector<T>>(n);
    if (n != 0) copied_ = queue_.copy(data, staged_->data(), n, after);
  }
  pending_all_reduce(const pending_all_reduce&) = delete;
  pending_all_reduce& operator=(const pending_all_reduce&) = delete;
  ~pending_all_reduce() { copied_.wait(); }

  /// Waits for the other ranks. Returns when the result has been written on the device.
  sycl::event finish() {
    if (!staged_) library::checks("mpi::all_reduce").fail("it has been finished already");
    const std::shared_ptr<std::vector<T>> values = std::move(staged_);
    if (values->empty()) return {};
    copied_.wait_and_throw();
    library::check_mpi(MPI_Allreduce(MPI_IN_PLACE, values->data(), static_cast<int>(values->size()),
                                     library::mpi_type<T>(), operation_, group_));
    const sycl::event written = queue_.copy(values->data(), data_, values->size());
    // This keeps the host's copy until then.
    return queue_.submit([&](sycl::handler& group) {
      group.depends_on(written);
      group.host_task([values] {});
    });
  }

private:
  sycl::queue queue_;
  T* data_;
  MPI_Op operation_;
  MPI_Comm group_;
  std::shared_ptr<std::vector<T>> staged_;
  sycl::event copied_;
};

template <class T>
sycl::event all_reduce(sycl::queue& queue, T* data, std::size_t n, MPI_Op operation = MPI_SUM,
                       MPI_Comm group = MPI_COMM_WORLD, const events& after = {}) {
  return pending_all_reduce<T>(queue, data, n, operation, group, after).finish();
}

} // namespace spoke::mpi
