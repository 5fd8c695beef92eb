// The rest of the runtime API, so that any program loads.
#include "runtime/cuda/runtime_api/api.hpp"

#define REFUSED(name)                                                                                                  \
  SPOKE_EXPORT int name() { return refuse_call(this_api, #name); }
#include "runtime_api_unsupported.inc"

struct ChannelFormat {
  int x, y, z, w, kind;
};

/// It has no way to fail, and only fills a record in.
SPOKE_EXPORT ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) { return {x, y, z, w, kind}; }
