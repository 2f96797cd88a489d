// The policy classes as the library's C code sees them. Users subclass them, so any call may
// throw; no exception gets past these functions.
#pragma once

#include "common/status.h"
#include "runtime/launch.h"

GN_BEGIN_C

typedef enum { GN_STREAMING_POLICY, GN_REDUCTION_POLICY } GnPolicyRole;

// A copy of `policy`, or the role's default if that is NULL. Gnomon_FreePolicy frees it.
GnStatus gn_policy_copy(const SUNCudaExecPolicy* policy, GnPolicyRole role,
                        SUNCudaExecPolicy** copy);

GnStatus gn_policy_copy_to_stream(const SUNCudaExecPolicy* policy, cudaStream_t stream,
                                  SUNCudaExecPolicy** copy);

GnStatus gn_policy_stream(const SUNCudaExecPolicy* policy, cudaStream_t* stream);

// Whether the policy's class overrides stream(), which may then give another stream at any time.
GnStatus gn_policy_overrides_stream(const SUNCudaExecPolicy* policy, bool* overrides);

// What the policy asks for `length` elements. Fails if CUDA could not launch that. No elements need
// no launch, so for those any grid will do.
GnStatus gn_policy_launch(const SUNCudaExecPolicy* policy, size_t length, GnLaunch* launch);

GN_END_C
