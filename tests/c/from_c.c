/* The header is C99, and a C caller gets a message. */
#include <spoke/spoke.h>

const char* refusal_from_c(void) { return spoke_queue_wait(NULL) == SPOKE_INVALID_ARGUMENT ? spoke_last_error() : ""; }
